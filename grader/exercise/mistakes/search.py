"""Mistakes in the recursive search.

A wrong program here yields what resolver would print. Its first item is primeraSolucion's answer.
"""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from operator import eq, ge

from grader.checking import NESTED, Case, Reply, _, sign

from ..answers import is_right, listed
from ..calls import EXAMPLE_BOARD, case, size_of
from ..reference import disponibles
from .evidence import Evidence, programs

TASKS = ("resolver", "primeraSolucion")
Boards = Iterator[list[int]]
Test = Callable[[int, int], bool]
_MOST = 3000


def _fits(seen: Evidence, program: Callable[[list[int], int], Boards]) -> bool:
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


@sign(
    "counter-not-global",
    TASKS,
    _("The counter belongs to another scope"),
    _("Assigning to a name inside a function makes it a new, local one, unless you say otherwise."),
)
def counter_not_global(seen: Evidence) -> bool:
    return any(crash.hides_number for crash in seen.crashes("UnboundLocalError"))


@sign(
    "list-plus-int",
    TASKS,
    _("A number is added to a list"),
    _("The pseudocode adds a column to the list. In Python, `+` joins a list only to a list."),
)
def list_plus_int(seen: Evidence) -> bool:
    crashes = seen.crashes("TypeError", r"concatenate list \(not \"int\"|'int' object is not iter")
    return bool(crashes) and all(crash.operation == "BINARY_OP" for crash in crashes)


@sign(
    "append-returns-none",
    TASKS,
    _("`append` does not return the list"),
    _("`append` changes the list and returns `None`, so `None` is what the next call receives."),
)
def append_returns_none(seen: Evidence) -> bool:
    crashes = seen.crashes("TypeError|AttributeError", "NoneType")
    return (
        bool(crashes)
        and all(crash.given_none for crash in crashes)
        and seen.has_code(r"[(=,]\s*\S+\.append\(")
    )


@sign(
    "str-plus-int",
    TASKS,
    _("Text is joined to a number"),
    _("Java turns a number into text when you join them. Python has to be asked to."),
)
def str_plus_int(seen: Evidence) -> bool:
    message = r"concatenate str \(not \"(int|list)\"|str instance, int found|\+=?: 'int' and 'str'"
    return bool(seen.crashes("TypeError", message))


@sign(
    "no-progress",
    TASKS,
    _("The function calls itself with the same list"),
    _("Each recursive call must be one step nearer the end. What does the new call receive?"),
)
def no_progress(seen: Evidence) -> bool:
    crashes = [r.crash if r.trap is None else seen.student.watched(r).crash for r in seen.wrong]
    return bool(crashes) and all(crash and crash.repeats for crash in crashes)


def _numbers(seen: Evidence) -> list[list[int]]:
    """The numbers that each call gave its solutions, if the numbering is all that is wrong."""
    if not seen.only_failed("numbering"):
        return []
    found = ([entry.number or 0 for entry in listed(reply).entries] for reply in seen.replies)
    return [numbers for numbers in found if numbers]


@sign(
    "counter-stuck",
    ["resolver"],
    _("The counter does not advance"),
    _("Every solution gets the same number. The count must grow, and last from call to call."),
)
def counter_stuck(seen: Evidence) -> bool:
    found = _numbers(seen)
    return bool(found) and all(len(set(numbers)) == 1 for numbers in found)


@sign(
    "counter-misplaced",
    ["resolver"],
    _("The counter advances at the wrong moment"),
    _("It should count solutions and nothing else, and the first one printed is number 1."),
)
def counter_misplaced(seen: Evidence) -> bool:
    found = _numbers(seen)
    gaps = {b - a for numbers in found for a, b in pairwise(numbers)}
    off_by_one = gaps == {1} and {numbers[0] for numbers in found} in ({0}, {2})
    return off_by_one or (len(gaps) > 1 and min(gaps) > 0)


@sign(
    "debug-output",
    ["resolver"],
    _("Extra lines are printed"),
    _("The solutions are right. Nothing else may be printed, not even to see what is going on."),
)
def debug_output(seen: Evidence) -> bool:
    entries = (entry for reply in seen.replies for entry in listed(reply).entries)
    return seen.only_failed("line_format") and all(entry.well_formed for entry in entries)


@sign(
    "line-format",
    ["resolver"],
    _("The lines have another format"),
    _("The solutions are right. Compare your line with the example, character by character."),
)
def line_format(seen: Evidence) -> bool:
    others = (line for reply in seen.replies for _at, line in listed(reply).others)
    return seen.only_failed("line_format") and all(
        "solu" in line.lower() or not any(map(str.isalpha, line)) for line in others
    )


@sign(
    "not-recursive",
    ["resolver"],
    _("The search is not recursive"),
    _("The output is right. This task is to practise recursion: let each call place one queen."),
)
def not_recursive(seen: Evidence) -> bool:
    return seen.only_failed("recursive") and not seen.wrong


_SPIED_SEARCH = Case("primeraSolucion", ([], 4), spied="disponibles")


@sign(
    "result-dropped",
    ["primeraSolucion"],
    _("The recursive call's result is dropped"),
    _("A solution found deep down must be handed back by every call on the way up."),
)
def result_dropped(seen: Evidence) -> bool:
    if not seen.wrong or any(r.value is not None or r.output or not r.finished for r in seen.wrong):
        return False
    found = [r for r in seen.replies if r.value and len(r.case.args[0]) < size_of(r.case) - 1]
    measured = seen.student.measure(case("primeraSolucion", [], 5))
    knows_the_end = is_right(seen.student.ask(case("primeraSolucion", EXAMPLE_BOARD)))
    # A search that misses every solution has no result to drop.
    asked = seen.student.ask(_SPIED_SEARCH).spied or []
    gets_there = (_SPIED_SEARCH.value or [])[:-1] in asked
    is_recursive = measured is not None and measured.nesting >= NESTED
    return not found and knows_the_end and gets_there and is_recursive


@sign(
    "does-not-stop",
    ["primeraSolucion"],
    _("The search goes on after the first solution"),
    _("Once a solution is found, no other column needs trying, at any level."),
)
def does_not_stop(seen: Evidence) -> bool:
    if not seen.only_failed("stops_at_the_first", "is_the_first"):
        return False
    if not all(reply.ran_away for reply in seen.wrong):
        return False
    # A search that stops does as much from an empty board as from column 0, and less from 7.
    calls = [case("primeraSolucion", ocup) for ocup in ([], [0], [7])]
    empty, left, right = map(seen.student.cost, calls)
    finished = all(is_right(seen.student.ask(call)) for call in calls)
    return finished and (empty > 3 * left or abs(empty - right) < empty / 20)
