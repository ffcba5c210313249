"""Mistakes about which squares a queen attacks.

Each is written as a wrong disponibles. It is also a wrong hayConflicto: the top queen is in
conflict when her column is not among those offered. So it takes `ocup` and `n`, and returns the
columns. `@disponibles_mistake` is for one that hayConflicto cannot make.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import permutations

from grader.checking import Reply, _

from .. import reference
from ..calls import case
from ..common.evidence import QueensEvidence
from ..common.sizes import size_of
from .evidence import programs

TASKS = ("disponibles", "hayConflicto")
WrongProgram = Callable[[list[int], int], list[int] | None]  # None where any answer would fit.
_WIDE = 30  # hayConflicto knows no board size.


def _fits(seen: QueensEvidence, program: WrongProgram) -> bool:
    def same(reply: Reply) -> bool:
        if seen.task == "disponibles":
            offered = program(reply.case.args[0], size_of(reply.case))
            return offered is None or (reply.finished and reply.value == offered)
        *below, top = (column - 1 for _row, column in reply.case.args[0])
        offered = program(below, _WIDE)
        return offered is None or (reply.finished and reply.value == (top not in offered))

    fits = seen.has_no_slip("ascending", "returns_a_boolean") and all(map(same, seen.replies))
    if fits and seen.task == "hayConflicto":
        # Testing the bottom queen against the rest answers as testing the top against her does.
        only_below = seen.student.ask(case("hayConflicto", [(1, 1), (2, 2), (3, 8)]))
        return same(only_below) or program([0, 3], _WIDE) != _spared_by_the_first([0, 3], _WIDE)
    return fits


mistake = programs(TASKS, _fits)
disponibles_mistake = programs(["disponibles"], _fits)


def _without(struck: Iterable[int], n: int) -> list[int]:
    return sorted(set(range(n)).difference(struck))


def _at_distance(ocup: list[int], n: int, distance: Callable[[int], int]) -> list[int]:
    """The course's method, with the distance to the queen of each row as given."""
    return _without((c + s * distance(row) for row, c in enumerate(ocup) for s in (-1, 0, 1)), n)


def _spared_by_the_first(ocup: list[int], n: int) -> list[int]:
    return _without(_targets(ocup)[0], n)


def _targets(ocup: list[int], sides: Iterable[int] = (0, 1, -1)) -> list[list[int]]:
    return [[c + side * (len(ocup) - row) for side in sides] for row, c in enumerate(ocup)]


def _along(ocup: list[int], n: int, *sides: int) -> list[int]:
    return _without((x for targets in _targets(ocup, sides) for x in targets), n)


@mistake(
    "no-diagonals",
    _("Attacks along the diagonals are missed"),
    _("A queen attacks her column and two diagonals. All three count, every time."),
    chained=(None, (0, 1, -1), (0, -1, 1)),
)
def no_diagonals(ocup: list[int], n: int, chained: tuple[int, ...] | None) -> list[int]:
    free = list(range(n))
    for targets in _targets(ocup, chained or (0,)):
        for x in [x for x in targets if x in free][:1]:
            free.remove(x)
    return free


@mistake(
    "one-diagonal",
    _("Only one diagonal is checked"),
    _("A queen attacks along two diagonals, and your function sees only one of them."),
    side=(1, -1),
)
def one_diagonal(ocup: list[int], n: int, side: int) -> list[int]:
    return _along(ocup, n, 0, side)


@mistake(
    "no-column",
    _("Attacks along a column are missed"),
    _("Your function sees the diagonals. A queen also attacks straight down."),
)
def no_column(ocup: list[int], n: int) -> list[int]:
    return _along(ocup, n, 1, -1)


@mistake(
    "diagonal-next-row-only",
    _("The diagonals reach only one row"),
    _("A diagonal does not end at the next row. It runs on to the edge of the board."),
)
def diagonal_next_row_only(ocup: list[int], n: int) -> list[int]:
    return _at_distance(ocup, n, lambda row: int(row == len(ocup) - 1))


@mistake(
    "only-first-queen",
    _("Only the first queen counts"),
    _("The others are never looked at. When can the function know that no queen attacks?"),
)
def only_first_queen(ocup: list[int], n: int) -> list[int] | None:
    return _spared_by_the_first(ocup, n) if ocup else None


@mistake(
    "only-newest-queen",
    _("Only the queen in the row above counts"),
    _("Every queen on the board attacks, and no later one undoes what an earlier one showed."),
)
def only_newest_queen(ocup: list[int], n: int) -> list[int] | None:
    return reference.disponibles(ocup[-1:], n) if ocup else None


@mistake(
    "newest-queen-skipped",
    _("The queen in the row above is skipped"),
    _("Her attacks are missed. Follow your function by hand with a single queen placed."),
)
def newest_queen_skipped(ocup: list[int], n: int) -> list[int]:
    return _without((x for targets in _targets(ocup)[:-1] for x in targets), n)


@mistake(
    "distance-not-lowered",
    _("The distance never changes"),
    _("Every queen is taken to be as far as the first. Each is one row nearer than the last."),
)
def distance_not_lowered(ocup: list[int], n: int) -> list[int]:
    return _at_distance(ocup, n, lambda _row: len(ocup))


@mistake(
    "distance-off-by-one",
    _("The distance is off by one"),
    _("How many rows away is the queen just above? See what your function takes it to be."),
    error=(1, -1),
)
def distance_off_by_one(ocup: list[int], n: int, error: int) -> list[int]:
    return _at_distance(ocup, n, lambda row: len(ocup) - row + error)


@mistake(
    "distance-reversed",
    _("The distance runs the wrong way"),
    _("The queen in the first row is the farthest from the new one, not the nearest."),
    first=(1, 0),
)
def distance_reversed(ocup: list[int], n: int, first: int) -> list[int]:
    return _at_distance(ocup, n, lambda row: row + first)


@mistake(
    "distance-always-one",
    _("Every queen is taken to be one row away"),
    _("A diagonal moves one column for each row, so a farther queen attacks farther aside."),
)
def distance_always_one(ocup: list[int], n: int) -> list[int]:
    return _at_distance(ocup, n, lambda _row: 1)


@disponibles_mistake(
    "negative-index",
    _("A diagonal wraps round the left edge"),
    _("It comes back on the right. Remember that a negative index counts from the end of a list."),
)
def negative_index(ocup: list[int], n: int) -> list[int]:
    return _without((x + n if x < 0 else x for targets in _targets(ocup) for x in targets), n)


@mistake(
    "column-zero-missed",
    _("Attacks on the first column are missed"),
    _("The column at the left edge is on the board too, and can be attacked like any other."),
    straight_too=(False, True),
)
def column_zero_missed(ocup: list[int], n: int, straight_too: bool) -> list[int]:
    struck = [x for targets in _targets(ocup) for x in targets if x > 0]
    return _without(struck if straight_too else struck + ocup, n)


@disponibles_mistake(
    "one-try",
    _("One failed removal skips the others"),
    _("When a line inside `try` fails, Python skips the rest of that block."),
    code=r"\btry\b",
    sides=tuple(permutations((0, 1, -1))),
    lowers_inside=(False, True),
)
def one_try(ocup: list[int], n: int, sides: tuple[int, ...], lowers_inside: bool) -> list[int]:
    free, k = list(range(n)), len(ocup)
    for c in ocup:
        with suppress(ValueError):
            for side in sides:
                free.remove(c + side * k)
            k -= lowers_inside
        k -= not lowers_inside
    return free


@disponibles_mistake(
    "remove-while-iterating",
    _("The list shrinks while it is walked"),
    _("Removing from a list inside a `for` over that same list makes the loop skip an element."),
    code=r"(?s)for \w+ in (\w+):.*\b\1\.(remove|pop)\(",
    queen_by_queen=(False, True),
)
def remove_while_iterating(ocup: list[int], n: int, queen_by_queen: bool) -> list[int]:
    free, targets = list(range(n)), _targets(ocup)
    for struck in targets if queen_by_queen else [[x for some in targets for x in some]]:
        for x in free:
            if x in struck:
                free.remove(x)
    return free


@disponibles_mistake(
    "one-based",
    _("Columns are counted from 1"),
    _("In part 1, rows and columns count from 0. Only the stack counts from 1."),
    shift=(0, 1),
)
def one_based(ocup: list[int], n: int, shift: int) -> list[int]:
    return [x + 1 for x in reference.disponibles([c - shift for c in ocup], n)]
