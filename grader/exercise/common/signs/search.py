"""Signs of a mistake in the recursive search."""

from itertools import pairwise

from grader.checking import NESTED, _, digest, sign

from ...probes import (
    FIRST_DONE,
    FIRST_FROM_THE_LEFT,
    FIRST_FROM_THE_RIGHT,
    FIRST_ON_5,
    FIRST_ON_8,
    FIRST_SPIED,
)
from ..answers import is_right, listed
from ..evidence import QueensEvidence
from ..sizes import size_of

TASKS = ("resolver", "primeraSolucion")


@sign(
    "counter-not-global",
    TASKS,
    _("The counter belongs to another scope"),
    _("Assigning to a name inside a function makes it a new, local one, unless you say otherwise."),
)
def counter_not_global(seen: QueensEvidence) -> bool:
    return any(crash.hides_number for crash in seen.crashes("UnboundLocalError"))


@sign(
    "list-plus-int",
    TASKS,
    _("A number is added to a list"),
    _("The pseudocode adds a column to the list. In Python, `+` joins a list only to a list."),
)
def list_plus_int(seen: QueensEvidence) -> bool:
    crashes = seen.crashes("TypeError", r"concatenate list \(not \"int\"|'int' object is not iter")
    return bool(crashes) and all(crash.operation == "BINARY_OP" for crash in crashes)


@sign(
    "append-returns-none",
    TASKS,
    _("`append` does not return the list"),
    _("`append` changes the list and returns `None`, so `None` is what the next call receives."),
)
def append_returns_none(seen: QueensEvidence) -> bool:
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
def str_plus_int(seen: QueensEvidence) -> bool:
    message = r"concatenate str \(not \"(int|list)\"|str instance, int found|\+=?: 'int' and 'str'"
    return bool(seen.crashes("TypeError", message))


@sign(
    "no-progress",
    TASKS,
    _("The function calls itself with the same list"),
    _("Each recursive call must be one step nearer the end. What does the new call receive?"),
)
def no_progress(seen: QueensEvidence) -> bool:
    crashes = [r.crash if r.trap is None else seen.student.watched(r).crash for r in seen.wrong]
    return bool(crashes) and all(crash and crash.repeats for crash in crashes)


def _numbers(seen: QueensEvidence) -> list[list[int]]:
    """The numbers that each call gave its solutions, if the numbering is all that is wrong."""
    if not seen.only_failed("numbering", "second_call"):  # A later call goes on from that count.
        return []
    found = ([entry.number or 0 for entry in listed(reply).entries] for reply in seen.replies)
    return [numbers for numbers in found if numbers]


@sign(
    "counter-stuck",
    ["resolver"],
    _("The counter does not advance"),
    _("Every solution gets the same number. The count must grow, and last from call to call."),
)
def counter_stuck(seen: QueensEvidence) -> bool:
    found = _numbers(seen)
    return bool(found) and all(len(set(numbers)) == 1 for numbers in found)


@sign(
    "counter-misplaced",
    ["resolver"],
    _("The counter does not match the solutions"),
    _("It should count solutions and nothing else, and the first one printed is number 1."),
)
def counter_misplaced(seen: QueensEvidence) -> bool:
    found = _numbers(seen)
    gaps = {b - a for numbers in found for a, b in pairwise(numbers)}
    off_by_one = gaps == {1} and {numbers[0] for numbers in found} in ({0}, {2})
    return off_by_one or (len(gaps) > 1 and min(gaps) > 0)


@sign(
    "debug-output",
    ["resolver"],
    _("Extra lines are printed"),
    _("Only the solutions may be printed, and nothing else, not even to see what is going on."),
)
def debug_output(seen: QueensEvidence) -> bool:
    entries = (entry for reply in seen.replies for entry in listed(reply).entries)
    return seen.only_failed("line_format") and all(entry.well_formed for entry in entries)


@sign(
    "line-format",
    ["resolver"],
    _("The lines have another format"),
    _("Compare your line with the example, character by character."),
)
def line_format(seen: QueensEvidence) -> bool:
    others = (line for reply in seen.replies for _at, line in listed(reply).others)
    return seen.only_failed("line_format") and all(
        "solu" in line.lower() or not any(map(str.isalpha, line)) for line in others
    )


@sign(
    "not-recursive",
    ["resolver"],
    _("The search is not recursive"),
    _("This task is to practise recursion: let each call place one queen."),
)
def not_recursive(seen: QueensEvidence) -> bool:
    return seen.only_failed("recursive") and not seen.wrong


@sign(
    "result-dropped",
    ["primeraSolucion"],
    _("The recursive call's result is dropped"),
    _("A solution found deep down must be handed back by every call on the way up."),
)
def result_dropped(seen: QueensEvidence) -> bool:
    if not seen.wrong or any(r.value is not None or r.output or not r.finished for r in seen.wrong):
        return False
    found = [r for r in seen.replies if r.value and len(r.case.args[0]) < size_of(r.case) - 1]
    measured = seen.student.measure(FIRST_ON_5)
    knows_the_end = is_right(seen.student.ask(FIRST_DONE))
    # A search that misses every solution has no result to drop.
    asked = seen.student.ask(FIRST_SPIED).spied or []
    gets_there = FIRST_SPIED.spied_digests[-1] in map(digest, asked)
    is_recursive = measured is not None and measured.nesting >= NESTED
    return not found and knows_the_end and gets_there and is_recursive


@sign(
    "does-not-stop",
    ["primeraSolucion"],
    _("The search goes on after the first solution"),
    _("Once a solution is found, no other column needs trying, at any level."),
)
def does_not_stop(seen: QueensEvidence) -> bool:
    if not seen.only_failed("stops_at_the_first", "is_the_first"):
        return False
    if not all(reply.ran_away for reply in seen.wrong):
        return False
    # A search that stops does as much from an empty board as from column 0, and less from 7.
    calls = FIRST_ON_8, FIRST_FROM_THE_LEFT, FIRST_FROM_THE_RIGHT
    empty, left, right = map(seen.student.fuel_used, calls)
    finished = all(is_right(seen.student.ask(call)) for call in calls)
    return finished and (empty > 3 * left or abs(empty - right) < empty / 20)
