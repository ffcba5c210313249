"""The calls that the checks make, each with the reference's answer.

Within a group, cheap calls come first: a function that never ends is then found out cheaply.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from grader.exercise import reference
from grader.grading.cases import Case

FUEL_PER_SQUARE = 5_000  # What the reference spends on one column of one call of disponibles.
FUEL_PER_TRY = 13_000
EXAMPLE_BOARD = [0, 4, 7, 5, 2, 6, 1, 3]
_LISTABLE = 10  # Up to this size, a program may list a whole board's solutions and then filter.

Cases = tuple[Case, ...]
_made: dict[tuple[str, str], Case] = {}


def case(task: str, *args: Any) -> Case:
    """Equal calls are one object, so that every check shares the student's one reply."""
    key = (task, repr(args))
    if key not in _made:
        _made[key] = _new_case(task, args)
    return _made[key]


def board_size(task: str, args: Sequence[Any]) -> int:
    if task == "resolverPila":
        return int(args[0])
    if task == "pintaTablero":
        return len(args[0])
    if task == "hayConflicto":
        return int(max(4, *map(max, args[0])))
    return int(args[1]) if len(args) > 1 else 8


def size_of(call: Case) -> int:
    return board_size(call.task, call.args)


def _new_case(task: str, args: tuple[Any, ...]) -> Case:
    n = board_size(task, args)
    row = FUEL_PER_SQUARE * max(n, 4)
    degenerate = n < 4  # Such boards are the smallest, but show little.
    if task in ("disponibles", "hayConflicto"):
        value = getattr(reference, task)(*args)
        return Case(task, args, value, "", row, row, (degenerate, len(args[0]), n))
    run = reference.run(task, *args)
    work = row * (1 + run.nodes + run.output.count("\n")) + FUEL_PER_TRY * len(run.tries)
    may_list = task != "pintaTablero" and n <= _LISTABLE
    allowance = max(work, row * len(prefixes(min(n, 8)))) if may_list else work
    value = [list(record) for record in run.value] if run.tries and run.value else run.value
    spied = "hayConflicto" if run.tries and n <= 6 else None
    return Case(task, args, value, run.output, work, allowance, (degenerate, n, work), spied)


@cache
def prefixes(n: int) -> list[list[int]]:
    """Every legal placement of the first rows, shortest first."""
    found: list[list[int]] = [[]]
    for ocup in found:  # It grows as it is walked.
        found += [[*ocup, c] for c in reference.disponibles(ocup, n)]
    return found


@cache
def slides_tries(n: int) -> list[reference.Stack]:
    return reference.run("resolverPila", n).tries


def _solutions(n: int) -> list[list[int]]:
    return [ocup for ocup in prefixes(n) if len(ocup) == n]


def _first_and_mirror(n: int) -> list[list[int]]:
    first = reference.run("primeraSolucion", [], n).value
    return [first, [n - 1 - c for c in first]]


def _each(task: str, calls: Iterable[tuple[Any, ...]]) -> Cases:
    return tuple(dict.fromkeys(case(task, *args) for args in calls))


def _stack(ocup: list[int], column: int) -> tuple[reference.Stack]:
    return ([(row + 1, c + 1) for row, c in enumerate([*ocup, column])],)


def _lone_attacks() -> Iterable[tuple[reference.Stack]]:
    """For each height of stack, each queen and each direction: that attack and no other."""
    found: dict[tuple[int, int, int], tuple[list[int], int]] = {}
    for ocup in prefixes(8)[: -len(_solutions(8))]:
        k = len(ocup)
        hits = [c + side * (k - row) for row, c in enumerate(ocup) for side in (-1, 0, 1)]
        for index, column in enumerate(hits):
            if (k, *divmod(index, 3)) not in found and 0 <= column < 8 and hits.count(column) == 1:
                found[k, *divmod(index, 3)] = ocup, column
    return (_stack(*pair) for pair in found.values())


_LARGE = {n: _first_and_mirror(n) for n in (9, 10, 12)}
_PARTIAL_8 = [ocup for ocup in prefixes(8) if 2 <= len(ocup) <= 6][::37]


class Available:
    EXAMPLES = _each("disponibles", [([3, 5],), ([3, 5, 0, 4],)])
    SAMPLE_8 = _each("disponibles", ((ocup,) for ocup in [*prefixes(8)[1:9], *_PARTIAL_8]))
    ALL_8 = _each("disponibles", ((ocup,) for ocup in prefixes(8)))
    SMALL = _each("disponibles", ((p, n) for n in (4, 5, 6, 1, 2, 3) for p in prefixes(n)))
    LARGER = _each(
        "disponibles",
        [(ocup, n) for n in (7, 8) for ocup in prefixes(n)[1::100]]
        + [(board[:k], n) for n, boards in _LARGE.items() for board in boards for k in range(n)],
    )


class Solve:
    ALL_8 = _each("resolver", [([],)])
    PREFIXED_8 = _each("resolver", [([0, 4, 7, 5],), ([3, 5],), ([0, 2],), (EXAMPLE_BOARD,)])
    SIZES = _each(
        "resolver",
        [([], 4), ([2], 4), ([], 5), ([1, 3, 0, 2], 4), ([], 6), ([3, 1], 7), ([1, 4, 6], 9)],
    )
    ONE_SQUARE = _each("resolver", [([], 1)])
    UNSOLVABLE = _each("resolver", [([], 2), ([], 3), ([0], 4)])
    DRAWING_8 = _each("resolver", [([0, 6], 8, True), ([0, 4, 7, 5], 8, False), ([0, 4, 7, 5],)])
    DRAWING_4 = _each("resolver", [([], 4, True)])
    DRAWING_GIVEN = _each("resolver", [(EXAMPLE_BOARD, 8, True)])
    DEAD_ENDS = _each("resolver", [([0, 2],), ([0], 6)])


class Draw:
    EXAMPLE = _each("pintaTablero", [(EXAMPLE_BOARD,)])
    BOARDS_8 = _each("pintaTablero", ((board,) for board in _solutions(8)[1::10]))
    SIZES = _each(
        "pintaTablero",
        [(board,) for n in (4, 5, 6, 7, 1) for board in _solutions(n)[:2]]
        + [(boards[0],) for boards in _LARGE.values()],
    )


class First:
    SIZES = _each(
        "primeraSolucion",
        [([], 4), ([2], 4), ([], 5), ([], 6), ([], 7), ([], 1), ([1, 3, 0, 2], 4)]
        + [([1, 4, 6], 9), ([4, 0], 9)],
    )
    BOARD_8 = _each(
        "primeraSolucion", [([0, 4, 7, 5],), ([3, 5],), ([6, 1],), ([],), (EXAMPLE_BOARD,)]
    )
    UNSOLVABLE = _each(
        "primeraSolucion", [([], 3), ([], 2), ([0], 4), ([0, 2, 4, 1, 3],), ([0, 2],)]
    )
    TOO_LARGE_TO_LIST = case("primeraSolucion", [], 13)


class Conflict:
    EXAMPLES = _each("hayConflicto", [([(1, 1), (2, 2)],), ([(1, 1), (2, 3)],), ([(1, 1)],)])
    STACKS = _each(
        "hayConflicto",
        [_stack(p, c) for n in (4, 5) for p in prefixes(n) if len(p) < n for c in range(n)]
        + [*_lone_attacks()]
        + [_stack(p[:-1], p[-1]) for p in [*_PARTIAL_8, *_solutions(8)[::23]]]
        + [_stack(_LARGE[12][0][:rows], c) for rows in (9, 11) for c in range(12)],
    )


class Stack:
    SIZES = _each("resolverPila", [(4,), (5,), (6,), (1,), (7,), (9,)])
    BOARD_8 = _each("resolverPila", [(8,)])
    UNSOLVABLE = _each("resolverPila", [(2,), (3,)])
    TRACED = _each("resolverPila", [(4,), (5,), (6,)])


def every_call() -> Cases:
    """All the groups above, each call once."""
    tasks = (Available, Solve, Draw, First, Conflict, Stack)
    groups = [group for task in tasks for name, group in vars(task).items() if name.isupper()]
    return tuple(dict.fromkeys(c for g in groups for c in ([g] if isinstance(g, Case) else g)))
