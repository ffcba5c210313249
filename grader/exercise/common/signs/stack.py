"""Signs of a mistake in the search with a stack."""

from grader.checking import _, sign

from .. import reading
from ..evidence import QueensEvidence
from ..stack_search import recurses

TASKS = ("resolverPila",)


@sign(
    "empty-stack",
    TASKS,
    _("The stack runs empty"),
    _("With no solution, the search pops every queen. What should the function do then?"),
)
def empty_stack(seen: QueensEvidence) -> bool:
    return seen.only_failed("no_solution") and bool(seen.crashes("IndexError"))


@sign(
    "tuple-modified",
    TASKS,
    _("A tuple cannot be changed"),
    _("A record is a tuple, and no part of a tuple can be assigned to. It can only be replaced."),
)
def tuple_modified(seen: QueensEvidence) -> bool:
    return bool(seen.crashes("TypeError", "'tuple' object does not support item assignment"))


@sign(
    "zero-based",
    TASKS,
    _("The stack counts from 0"),
    _("In part 2, rows and columns count from 1."),
)
def zero_based(seen: QueensEvidence) -> bool:
    stacks = [reading.records(reply.value) for reply in seen.replies if reply.value]
    from_zero = all(stack and any(0 in record for record in stack) for stack in stacks)
    return seen.only_failed("records_from_one") and from_zero


@sign(
    "recursive",
    TASKS,
    _("The search is recursive"),
    _("Here your own stack should do the job of the recursive calls."),
)
def recursive(seen: QueensEvidence) -> bool:
    return seen.only_failed("searches_in_a_loop", "slides_order") and recurses(seen.student)
