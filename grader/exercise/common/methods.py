"""Rules about how a search goes about its work, whatever its answers."""

from itertools import zip_longest

from grader.checking import BASE, HEADROOM, Failure, Student, Verdict, _, blocked

from ..probes import (
    DEAD_ENDS,
    FIRST_FROM_THE_LEFT,
    FIRST_NEARLY_DONE,
    FIRST_ON_5,
    FIRST_ON_8,
    TOO_LARGE_TO_LIST,
)
from .answers import completes_the_board, is_right
from .stack_search import digests, follows_the_slides, recurses, traced, tries


def is_recursive(student: Student) -> None:
    """Judged on dead ends, where nothing is printed, so a slip in printing does not hide it."""
    has_ended = has_recursed = False
    for measured in filter(None, map(student.measure, DEAD_ENDS)):
        has_ended = True
        # A recursive test of one square is over in a few lines. A search's recursion lasts.
        if has_recursed := measured.longest_recursion > min(measured.steps / 3, 200):
            break
    if not has_ended:
        raise blocked()
    assert has_recursed, _("The search in `resolver` is not recursive.")


def stops_early(student: Student) -> None:
    """The first solution of 13 x 13 is 112 calls away, and the last over four million."""
    if not is_right(student.ask(FIRST_ON_5)):
        # It cannot be taken to a larger board, so its costs on 8 x 8 must tell.
        calls = FIRST_ON_8, FIRST_FROM_THE_LEFT, FIRST_NEARLY_DONE
        empty, begun, full = map(student.fuel_used, calls)
        does_search, stays_in_column_0 = empty > 3 * full, empty < 2 * begun
        if not (does_search and stays_in_column_0):
            raise blocked()
        return
    # On 8 x 8 it is 113 calls away, from an empty board as from column 0. That sets the budget.
    own = student.fuel_used(FIRST_ON_8)
    own = min(own, student.fuel_used(FIRST_FROM_THE_LEFT)) if own > BASE else own
    reply = student.ask(TOO_LARGE_TO_LIST, fuel=2 * BASE + HEADROOM * own)
    if reply.ran_away:
        what = _("`{call}` did far more work than the first solution needs.", call=str(reply.case))
        hint = _("Give up a choice as soon as it fails, and stop as soon as you have a solution.")
        raise Failure(what, reply, verdict=Verdict.OVER_BUDGET, hint=hint)
    student.must((TOO_LARGE_TO_LIST,), completes_the_board)


def keeps_the_slides_order(student: Student) -> None:
    for reply in traced(student):
        if follows_the_slides(student, reply):
            continue
        call, mine = str(reply.case), digests(tries(student, reply))
        if not mine and not is_right(reply):
            raise blocked()
        if not mine:
            what = _("`{call}` never asks `hayConflicto`, so its order cannot be seen.", call=call)
            raise Failure(what, reply)
        pairs = enumerate(zip_longest(mine, reply.case.spied_digests), 1)
        number = next((number for number, (a, b) in pairs if a != b), len(mine))
        what = _("`{call}` differs from the slides at attempt {number}.", call=call, number=number)
        raise Failure(what, reply)


def uses_a_loop(student: Student) -> None:
    assert not recurses(student), _(
        "`resolverPila` searches by recursion, and a loop is asked for."
    )
