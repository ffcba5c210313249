from grader.exercise.answers import draws_the_queens, is_right, misdrawn
from grader.exercise.calls import Draw
from grader.exercise.habits import leaves_its_argument, works_again
from grader.exercise.home.fair import tidy_lines
from grader.grading.cases import Reply
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _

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
    def is_drawn_as_asked(reply: Reply) -> None:
        if is_right(reply) and tidy_lines(reply.output) != tidy_lines(reply.case.output):
            raise misdrawn(reply, _("has the queens in their places, but not the layout asked for"))

    student.needs(test_other_boards, test_other_sizes)
    student.should(EVERY_CALL, is_drawn_as_asked)


@task("pintaTablero", 1, _("the argument is left as it was"), About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(test_other_boards, test_other_sizes)
    student.should(EVERY_CALL, leaves_its_argument)


@task("pintaTablero", 0.5, _("a second call"), About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(test_other_boards, test_other_sizes)
    works_again(student, (*Draw.EXAMPLE, Draw.BOARDS_8[0], Draw.SIZES[0]))
