from grader import task
from grader.checking import About, Student, _

from ..calls import Draw
from ..common import form, formats
from ..common.answers import draws_the_queens

EVERY_CALL = Draw.SIZES + Draw.EXAMPLE + Draw.BOARDS_8


@task("pintaTablero", 2, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(Draw.SIZES, draws_the_queens)


@task("pintaTablero", 1, _("the course's examples"))
def test_course_example(student: Student) -> None:
    student.must(Draw.EXAMPLE, draws_the_queens)


@task("pintaTablero", 2.5, _("each queen in her place on 8 x 8"))
def test_other_boards(student: Student) -> None:
    student.must(Draw.BOARDS_8, draws_the_queens)


@task("pintaTablero", 2, _("only `*` and `.`, one row to a line"), About.FORM)
def test_symbols(student: Student) -> None:
    student.needs_one_of(test_other_boards, test_other_sizes)
    student.should(EVERY_CALL, formats.is_drawn_as_asked)


@task("pintaTablero", 1, form.ARGUMENT, About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs_one_of(test_other_boards, test_other_sizes)
    student.should(EVERY_CALL, form.leaves_its_argument)


@task("pintaTablero", 0.5, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs_one_of(test_other_boards, test_other_sizes)
    form.works_again(student, (*Draw.EXAMPLE, Draw.BOARDS_8[0], Draw.SIZES[0]))
    form.works_in_a_row(student, EVERY_CALL)


@task("pintaTablero", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs_one_of(test_other_boards, test_other_sizes)
    form.fits_the_skeleton(student, EVERY_CALL)
