"""The calls that the checks make. They follow the reference, should its rules be changed.

Within a group, cheap calls come first: a function that never ends is then found out cheaply.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import Any

from grader.checking import Case, Cases

from . import reference
from .attacks import Square, attacker
from .common.sizes import is_edge, size_of
from .reference import REFERENCE

_SEARCHES = ("resolver", "primeraSolucion", "resolverPila")
_LARGEST = 12  # The largest board on which the helpers are tried.


@cache
def prefixes(n: int) -> list[list[int]]:
    """Every legal placement of the first rows, shortest first."""
    found: list[list[int]] = [[]]
    for ocup in found:  # It grows as it is walked.
        found += [[*ocup, c] for c in reference.disponibles(ocup, n) if len(ocup) < n]
    return found


def _unfinished(n: int) -> list[list[int]]:
    return [ocup for ocup in prefixes(n) if len(ocup) < n]


def _solutions(n: int) -> list[list[int]]:
    return [ocup for ocup in prefixes(n) if len(ocup) == n]


def _legal(ocup: list[int], n: int) -> list[int]:
    """The placement or, if the rules forbid it, its mirror image, or else as much as they allow."""
    for given in (ocup, [n - 1 - c for c in ocup]):
        if all(c in reference.disponibles(given[:row], n) for row, c in enumerate(given)):
            return given
    return _legal(ocup[:-1], n)


def case(task: str, *args: Any) -> Case:
    if task in ("disponibles", "resolver", "primeraSolucion"):
        args = (_legal(args[0], args[1] if args[1:] else 8), *args[1:])
    return _ranked(REFERENCE.case(task, *args))


def _ranked(call: Case) -> Case:
    if not call.rank:
        n = size_of(call)
        call.rank = (is_edge(call) or n < 4, n)  # Tiny boards are the smallest, but show little.
        if call.task in _SEARCHES:
            _budget(call, n)
    return call


def _budget(call: Case, n: int) -> None:
    is_stack = call.task == "resolverPila"
    start: tuple[list[int], ...] = () if is_stack else ([],)
    call.warm_up = tuple(case(call.task, *start, size) for size in (4, 5, 6) if size < n)
    if n > 6 and not is_stack and call.args != (HALF_BOARD,):
        call.warm_up += (case(call.task, HALF_BOARD),)
    if n <= 10:  # A program may list a whole board's solutions, and then filter.
        whole_board: tuple[Any, ...] = ([], n) if n < 7 else ([],)
        call.budget_like = REFERENCE.case("resolver", *whole_board)
    if is_stack and 2 <= n <= 6:
        call.spied = "hayConflicto"


@cache
def spied_on(n: int) -> Case:
    """resolverPila on any board, with its tries recorded."""
    usual = case("resolverPila", n)
    return Case(
        usual.task, usual.args, {}, usual.rank, "hayConflicto", usual.budget_like, usual.warm_up
    )


def _each(task: str, calls: Iterable[tuple[Any, ...]], are_legal: bool = False) -> Cases:
    made = (_ranked(REFERENCE.case(task, *a)) if are_legal else case(task, *a) for a in calls)
    return tuple(dict.fromkeys(made))


def _stack(ocup: list[int], column: int) -> tuple[reference.Stack]:
    return ([(row + 1, c + 1) for row, c in enumerate([*ocup, column])],)


def _lone_attacks() -> Iterator[tuple[reference.Stack]]:
    """For each height of stack, each queen and each direction: that attack and no other."""
    found: dict[tuple[int, int], tuple[list[int], int]] = {}
    for ocup in _unfinished(8):
        k = len(ocup)
        hits = [c + side * (k - row) for row, c in enumerate(ocup) for side in (-1, 0, 1)]
        for index, column in enumerate(hits):
            if (k, index) not in found and 0 <= column < 8 and hits.count(column) == 1:
                found[k, index] = ocup, column
    return (_stack(*pair) for pair in found.values())


def _far_attacks() -> Iterator[tuple[list[int], int]]:
    """For each distance that 8 x 8 lacks: queens, and a column that only the first one attacks."""
    for rows in range(8, _LARGEST):
        for column in (0, rows):
            if ocup := _grown_sparing([0], (rows, column)):
                yield ocup, column
                yield [_LARGEST - 1 - c for c in ocup], _LARGEST - 1 - column


def _grown_sparing(ocup: list[int], square: Square) -> list[int] | None:
    """The placement, grown as far as the square's row with queens that do not attack it."""
    if len(ocup) == square[0]:
        return ocup
    free = (
        c for c in reference.disponibles(ocup, _LARGEST) if not attacker(square, [(len(ocup), c)])
    )
    return next(filter(None, (_grown_sparing([*ocup, c], square) for c in free)), None)


def _unattacked_tops() -> Iterator[tuple[reference.Stack]]:
    """For each square, a stack that does not attack it, so that a rule about one square shows."""
    for row, placements in groupby(_unfinished(8), len):
        below = list(placements)
        for column in range(8):
            safe = (ocup for ocup in below if not attacker((row, column), list(enumerate(ocup))))
            yield from (_stack(ocup, column) for ocup in islice(safe, 1))


EXAMPLE_BOARD = _solutions(8)[0]
HALF_BOARD = EXAMPLE_BOARD[:4]
_LARGE = {n: reference.primeraSolucion([], n) or [] for n in (9, 10, _LARGEST)}
_FAR_ATTACKS = list(_far_attacks())
_PARTIAL_8 = [ocup for ocup in prefixes(8) if 2 <= len(ocup) <= 6][::37]
_EDGES = [([], 1), *((board, 4) for board in _solutions(4)[:1]), (EXAMPLE_BOARD,)]


class Available:
    EXAMPLES = _each("disponibles", [([3, 5],), ([3, 5, 0, 4],)])
    SAMPLE_8 = _each("disponibles", ((ocup,) for ocup in [*prefixes(8)[1:9], *_PARTIAL_8]))
    ALL_8 = _each("disponibles", ((ocup,) for ocup in _unfinished(8)), are_legal=True)
    SIZES = _each(
        "disponibles",
        [(ocup, n) for n in (4, 5, 6, 2, 3) for ocup in _unfinished(n)]
        + [(ocup, n) for n in (7, 8) for ocup in _unfinished(n)[1::100]]
        + [(board[:k], n) for n, board in _LARGE.items() for k in range(n)]
        + [([n - 1 - c for c in board[:k]], n) for n, board in _LARGE.items() for k in range(n)]
        + [(ocup, _LARGEST) for ocup, _column in _FAR_ATTACKS],
    )
    EDGES = _each("disponibles", [*_EDGES, *((board,) for board in _solutions(8)[::9])])


class Solve:
    ALL_8 = _each("resolver", [([],)])
    PREFIXED_8 = _each("resolver", [(HALF_BOARD,), ([3, 5],), ([0, 2],), (EXAMPLE_BOARD[:7],)])
    SIZES = _each("resolver", [([], 4), ([2], 4), ([], 5), ([], 6), ([3, 1], 7), ([1, 4, 6], 9)])
    EDGES = _each("resolver", _EDGES)
    UNSOLVABLE = _each("resolver", [([], 2), ([], 3), ([0], 4)])
    DRAWING_8 = _each("resolver", [([0, 6], 8, True), (HALF_BOARD, 8, False), (HALF_BOARD,)])
    DRAWING_4 = _each("resolver", [([], 4, True), ([1], 4, True)])
    DRAWING_GIVEN = _each("resolver", [(EXAMPLE_BOARD, 8, True)])
    DEAD_ENDS = _each("resolver", [([0, 2],), ([0], 6)])
    STUCK = case("resolver", [0, 2, 4, 1, 3])


class Draw:
    EXAMPLE = _each("pintaTablero", [(EXAMPLE_BOARD,)])
    BOARDS_8 = _each("pintaTablero", ((board,) for board in _solutions(8)[1::10]))
    SIZES = _each(
        "pintaTablero",
        [(board,) for n in (4, 5, 6, 7, 1) for board in _solutions(n)[:2]]
        + [(board,) for board in _LARGE.values()],
    )


class First:
    SIZES = _each(
        "primeraSolucion",
        [([], 4), ([2], 4), ([], 5), ([], 6), ([], 7), ([1, 4, 6], 9), ([4, 0], 9)],
    )
    BOARD_8 = _each("primeraSolucion", [(HALF_BOARD,), ([3, 5],), ([6, 1],), ([],)])
    EDGES = _each("primeraSolucion", _EDGES)
    UNSOLVABLE = _each(
        "primeraSolucion", [([], 3), ([], 2), ([0], 4), ([0, 2, 4, 1, 3],), ([0, 2],)]
    )
    TOO_LARGE_TO_LIST = case("primeraSolucion", [], 13)


class Conflict:
    EXAMPLES = _each("hayConflicto", [([(1, 1), (2, 2)],), ([(1, 1), (2, 3)],), ([(1, 1)],)])
    STACKS = _each(
        "hayConflicto",
        [_stack(ocup, c) for n in (4, 5) for ocup in _unfinished(n) for c in range(n)]
        + [*_lone_attacks(), *_unattacked_tops()]
        + [_stack(p, c) for p in {len(p): p for p in _unfinished(8)}.values() for c in range(8)]
        + [_stack(_LARGE[_LARGEST][:rows], c) for rows in (9, 11) for c in range(_LARGEST)]
        + [_stack(ocup, column) for ocup, column in _FAR_ATTACKS],
    )


class OnStack:
    SIZES = _each("resolverPila", [(4,), (5,), (6,), (1,), (7,), (9,)])
    BOARD_8 = _each("resolverPila", [(8,)])
    UNSOLVABLE = _each("resolverPila", [(2,), (3,)])
    TRACED = _each("resolverPila", [(4,), (5,), (6,)])


def every_call() -> Cases:
    """All the groups above, each call once."""
    groups = (
        group
        for task in (Available, Solve, Draw, First, Conflict, OnStack)
        for name, group in vars(task).items()
        if name.isupper()
    )
    return tuple(dict.fromkeys(c for g in groups for c in ([g] if isinstance(g, Case) else g)))


# The public tests show these calls' answers too, beside the docstrings' examples.
PUBLIC = (
    *_each("disponibles", [([0], 4), ([2], 4), ([0, 3], 4), ([3, 0], 5), ([4, 1, 3], 6)]),
    *(Solve.SIZES[0], Solve.SIZES[1], Solve.SIZES[3]),
    *(*Solve.DRAWING_4, Draw.SIZES[0], First.SIZES[1]),
    *_each(
        "hayConflicto",
        [_stack([1], 0), _stack([1], 1), _stack([2], 0)]
        + [_stack(ocup, column) for ocup in ([0, 3], [3, 0]) for column in (0, 1, 2)],
    ),
)
