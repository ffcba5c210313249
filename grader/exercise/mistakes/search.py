"""Mistakes in the recursive search.

A wrong program here takes `ocup` and `n`, and yields the placements that resolver would print. The
first of them is primeraSolucion's answer.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from operator import eq, ge

from grader.checking import Reply, _

from ..common.answers import listed
from ..common.evidence import QueensEvidence
from ..common.sizes import size_of
from ..reference import disponibles
from .evidence import programs

TASKS = ("resolver", "primeraSolucion")
Boards = Iterator[list[int]]
Test = Callable[[int, int], bool]
_MOST = 3000


def _fits(seen: QueensEvidence, program: Callable[[list[int], int], Boards]) -> bool:
    def same(reply: Reply) -> bool:
        given = list(reply.case.args[0])
        boards = map(tuple, program(given, size_of(reply.case)))
        if seen.task == "resolver":
            fits = listed(reply).solutions == list(islice(boards, _MOST))
        else:
            first = next(boards, None)
            fits = reply.value == (first and list(first)) or not (first or reply.value)
        return fits and given == (reply.changed or reply.case.args)[0]

    return seen.has_no_slip("ascending", "argument_unchanged", "is_the_first") and all(
        reply.finished and same(reply) for reply in seen.replies
    )


mistake = programs(TASKS, _fits)


def _search(ocup: list[int], full: int, width: int, reached: Test = eq) -> Boards:
    if reached(len(ocup), full):
        yield ocup
    else:
        for c in disponibles(ocup, width):
            yield from _search([*ocup, c], full, width, reached)


@mistake(
    "return-in-loop",
    _("Only the first free column is tried"),
    _("What if that column leads nowhere? See what keeps your search from trying the next."),
)
def return_in_loop(ocup: list[int], n: int) -> Boards:
    while free := disponibles(ocup, n):
        ocup = [*ocup, free[0]]
    return iter([ocup] if len(ocup) == n else [])


@programs(["resolver"], _fits)(
    "first-only",
    _("Only the first solution is printed"),
    _("This task asks for all of them, so the search must go on after it has found one."),
)
def first_only(ocup: list[int], n: int) -> Boards:
    return islice(_search(ocup, n, n), 1)


@mistake(
    "no-undo",
    _("A choice is never taken back"),
    _("After trying one column, the list must be as it was before you try the next."),
    reached=(eq, ge),
    copies=("never", "once", "per call", "on the way in"),
    asks_again=(False, True),
)
def no_undo(ocup: list[int], n: int, reached: Test, copies: str, asks_again: bool) -> Boards:
    def place(queens: list[int]) -> Boards:
        if reached(len(queens), n):
            yield list(queens)
            return
        grown = list(queens) if copies == "per call" else queens
        for c in range(n) if asks_again else disponibles(queens, n):
            if not asks_again or c in disponibles(grown, n):
                grown.append(c)
                yield from place(list(grown) if copies == "on the way in" else grown)

    return place(list(ocup) if copies == "once" else ocup)


@mistake(
    "n-not-passed",
    _("`n` is lost on the way"),
    _("Somewhere inside, the size is 8 again. A call that is not given `n` uses that default."),
    code=r"(?ms)\A(?!.*^(?! *def )[^\n]*\b8\b)",  # With an 8 written out, that is the cause.
    lost_in=("recursion", "disponibles", "both"),
    reached=(eq, ge),
)
def n_not_passed(ocup: list[int], n: int, lost_in: str, reached: Test) -> Boards:
    if lost_in == "disponibles" or reached(len(ocup), n):
        yield from _search(ocup, n, 8, reached)
    else:
        for c in disponibles(ocup, n if lost_in == "recursion" else 8):
            yield from _search([*ocup, c], 8, 8, reached)


@mistake(
    "base-case-off",
    _("The search stops one row early"),
    _("How long is the list when all the queens are placed? Compare that with your base case."),
    reached=(eq, ge),
)
def base_case_off(ocup: list[int], n: int, reached: Test) -> Boards:
    return _search(ocup, n - 1, n, reached)


@mistake(
    "dead-ends-printed",
    _("A dead end is taken for a solution"),
    _("Having no column left does not always mean that all the queens are placed."),
)
def dead_ends_printed(ocup: list[int], n: int) -> Boards:
    def place(queens: list[int]) -> Boards:
        free = disponibles(queens, n)
        yield from [] if free else [queens]
        for c in free:
            yield from place([*queens, c])

    return place(ocup)
