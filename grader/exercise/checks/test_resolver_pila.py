from functools import partial

from grader import task
from grader.checking import About, Student, _, blocked

from .. import reference
from ..calls import OnStack, case
from ..common import form, formats, methods
from ..common.answers import is_right, stacks_a_solution
from ..common.stack_search import traced, tries


def solves_some_board(student: Student) -> None:
    replies = [*student.replies(OnStack.TRACED), *student.replies(OnStack.BOARD_8)]
    if not any(map(is_right, replies)):
        raise blocked()


@task("resolverPila", 2, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(OnStack.SIZES, stacks_a_solution)


@task("resolverPila", 1, _("a solution on 8 x 8"))
def test_eight(student: Student) -> None:
    student.must(OnStack.BOARD_8, stacks_a_solution)


@task("resolverPila", 2, _("boards with no solution"))
def test_no_solution(student: Student) -> None:
    student.needs(solves_some_board)
    for n in (2, 3):
        assert student.resolverPila(n) is None, _("There is no solution, so it should be `None`.")


@task("resolverPila", 5, _("it tries positions in the slides' order"), About.METHOD)
def test_slides_order(student: Student) -> None:
    methods.keeps_the_slides_order(student)


@task("resolverPila", 7, _("it searches in a loop"), About.METHOD)
def test_searches_in_a_loop(student: Student) -> None:
    student.needs_one_of(solves_some_board, test_slides_order)
    methods.uses_a_loop(student)
    assert meets_conflicts(student) or works_harder_on_harder_boards(student), _(
        "`resolverPila` does not search: hard boards cost it no more than easy."
    )


def meets_conflicts(student: Student) -> bool:
    """A table may have its answer confirmed, but it never tries a square that is attacked."""
    asked = (tries(student, reply)[:30] for reply in traced(student))
    return any(sum(map(reference.hayConflicto, stacks)) >= 5 for stacks in asked)


def works_harder_on_harder_boards(student: Student) -> bool:
    """The slides need 15 tries at n = 5, 171 at n = 6 and 876 at n = 8."""
    easy = student.measure(case("resolverPila", 5))
    for n, times in ((6, 2.5), (8, 4.5), (4, 1.2)):
        hard = student.measure(case("resolverPila", n))
        if easy and hard and hard.steps > max(times * easy.steps, 50):
            return True
    return False


@task("resolverPila", 1, _("records of (row, column), counted from 1"), About.FORM)
def test_records_from_one(student: Student) -> None:
    student.needs(solves_some_board)
    student.should(OnStack.SIZES, partial(formats.is_the_stack, student))
    student.should(OnStack.BOARD_8, partial(formats.is_the_stack, student))


@task("resolverPila", 1, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(solves_some_board)
    form.works_again(student, (*OnStack.SIZES[:2], OnStack.UNSOLVABLE[0]))


@task("resolverPila", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs(solves_some_board)
    form.fits_the_skeleton(student, OnStack.SIZES)
