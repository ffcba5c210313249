from grader.exercise.answers import completes_the_board, is_right
from grader.exercise.calls import EXAMPLE_BOARD, First, case
from grader.exercise.habits import leaves_its_argument, works_again
from grader.grading.budget import BASE, HEADROOM
from grader.grading.cases import Failure, Reply, blocked, returned_but
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _
from grader.results import Verdict


def finds_several(student: Student) -> None:
    """No constant does, and no table of first solutions: some of these begin with given queens."""
    replies = [*student.replies(First.SIZES), *student.replies(First.BOARD_8)]
    found = [r for r in replies if is_right(r) and r.value[0] != 0 and r.case.args[0]]
    if len(found) < 2:
        raise blocked()


@task("primeraSolucion", 1.5, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(First.SIZES, completes_the_board)


@task("primeraSolucion", 1.5, _("a solution on 8 x 8, starting from `ocup`"))
def test_eight(student: Student) -> None:
    student.must(First.BOARD_8, completes_the_board)


@task("primeraSolucion", 1, _("boards with no solution"))
def test_no_solution(student: Student) -> None:
    student.needs(finds_several)
    student.must(First.UNSOLVABLE, completes_the_board)


@task("primeraSolucion", 3, _("it stops at the first"), About.METHOD)
def test_stops_at_the_first(student: Student) -> None:
    """The first solution of 13 x 13 is 112 calls away, and the last over four million."""
    student.needs(finds_several)
    if not is_right(student.ask(case("primeraSolucion", [], 5))):
        # It cannot be taken to a larger board, so its costs on 8 x 8 must tell.
        empty, begun, full = (
            student.cost(case("primeraSolucion", ocup)) for ocup in ([], [0], EXAMPLE_BOARD)
        )
        if not 3 * full < empty < 2 * begun:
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

    student.needs(finds_several)
    student.should(First.SIZES, is_the_first)
    student.should(First.BOARD_8, is_the_first)
    if First.TOO_LARGE_TO_LIST in student.seen:
        student.should((First.TOO_LARGE_TO_LIST,), is_the_first)


@task("primeraSolucion", 0.5, _("the argument is left as it was"), About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(finds_several)
    for group in (First.SIZES, First.BOARD_8, First.UNSOLVABLE):
        student.should(group, leaves_its_argument)


@task("primeraSolucion", 0.5, _("a second call"), About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(finds_several)
    works_again(student, (*First.SIZES[:3], First.UNSOLVABLE[3], First.BOARD_8[0]))
