from grader import task
from grader.checking import (
    About,
    Student,
    _,
    blocked,
)

from ..calls import First, case
from ..common import form, formats, methods
from ..common.answers import completes_the_board, is_right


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
    student.needs(searches)
    methods.stops_early(student)


@task("primeraSolucion", 1, _("the first in ascending order"), About.FORM)
def test_is_the_first(student: Student) -> None:
    student.needs(searches)
    student.should(First.SIZES, formats.is_the_first)
    student.should(First.BOARD_8, formats.is_the_first)
    if student.passes(test_stops_at_the_first) and student.passes(test_other_sizes):
        student.should((First.TOO_LARGE_TO_LIST,), formats.is_the_first)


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
