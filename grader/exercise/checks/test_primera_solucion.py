from grader import task
from grader.checking import (
    BASE,
    HEADROOM,
    About,
    Failure,
    Reply,
    Student,
    Verdict,
    _,
    blocked,
    returned_but,
)

from .. import form
from ..answers import completes_the_board, is_right
from ..calls import EXAMPLE_BOARD, First, case


def searches(student: Student) -> None:
    """It completes given queens or works harder on a harder board. No table of firsts does."""
    replies = [*student.replies(First.SIZES), *student.replies(First.BOARD_8)]
    found = [reply for reply in replies if is_right(reply) and reply.value]
    if sum(bool(reply.case.args[0] and reply.value[0]) for reply in found) >= 2:
        return
    easy, hard = (student.measure(case("primeraSolucion", [], n)) for n in (5, 6))
    if not (len(found) >= 3 and easy and hard and hard.steps > 2.5 * easy.steps):
        raise blocked()


@task("primeraSolucion", 1, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(First.SIZES, completes_the_board)


@task("primeraSolucion", 1.5, _("a solution on 8 x 8, starting from `ocup`"))
def test_eight(student: Student) -> None:
    student.must(First.BOARD_8, completes_the_board)


@task("primeraSolucion", 1, _("boards with no solution"))
def test_no_solution(student: Student) -> None:
    student.needs(searches)
    student.must(First.UNSOLVABLE, completes_the_board)


@task("primeraSolucion", 0.5, _("a board that is already full, and the board of one square"))
def test_edges(student: Student) -> None:
    student.needs_one_of(test_eight, test_other_sizes)
    student.must(First.EDGES, completes_the_board)


@task("primeraSolucion", 3, _("it stops at the first"), About.METHOD)
def test_stops_at_the_first(student: Student) -> None:
    """The first solution of 13 x 13 is 112 calls away, and the last over four million."""
    student.needs(searches)
    if not is_right(student.ask(case("primeraSolucion", [], 5))):
        # It cannot be taken to a larger board, so its costs on 8 x 8 must tell.
        empty, begun, full = (
            student.cost(case("primeraSolucion", ocup)) for ocup in ([], [0], EXAMPLE_BOARD[:7])
        )
        does_search, stays_in_column_0 = empty > 3 * full, empty < 2 * begun
        if not (does_search and stays_in_column_0):
            raise blocked()
        return
    # On 8 x 8 it is 113 calls away, from an empty board as from column 0. That sets the budget.
    own = student.cost(case("primeraSolucion", []))
    own = min(own, student.cost(case("primeraSolucion", [0]))) if own > BASE else own
    reply = student.ask(First.TOO_LARGE_TO_LIST, fuel=2 * BASE + HEADROOM * own)
    if reply.ran_away:
        what = _("`{call}` did far more work than the first solution needs.", call=str(reply.case))
        hint = _("Give up a choice as soon as it fails, and stop as soon as you have a solution.")
        raise Failure(what, reply, verdict=Verdict.OVER_BUDGET, hint=hint)
    student.must((First.TOO_LARGE_TO_LIST,), completes_the_board)


@task("primeraSolucion", 1, _("the first in ascending order"), About.FORM)
def test_is_the_first(student: Student) -> None:
    def is_the_first(reply: Reply) -> None:
        if is_right(reply) and reply.value != reply.case.value:
            raise returned_but(reply, _("the first is `{first}`", first=reply.case.value))

    student.needs(searches)
    student.should(First.SIZES, is_the_first)
    student.should(First.BOARD_8, is_the_first)
    if student.passes(test_stops_at_the_first) and student.passes(test_other_sizes):
        student.should((First.TOO_LARGE_TO_LIST,), is_the_first)


@task("primeraSolucion", 0.5, form.ARGUMENT, About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(searches)
    for group in (First.SIZES, First.BOARD_8, First.UNSOLVABLE, First.EDGES):
        student.should(group, form.leaves_its_argument)


@task("primeraSolucion", 0.5, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(searches)
    form.works_again(student, (*First.SIZES[:3], First.UNSOLVABLE[3], First.BOARD_8[0]))


@task("primeraSolucion", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs(searches)
    form.fits_the_skeleton(student, First.SIZES + First.BOARD_8)
