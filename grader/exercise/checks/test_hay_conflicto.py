from grader.exercise import reading
from grader.exercise.answers import is_right, tells_if_attacked
from grader.exercise.calls import Conflict
from grader.exercise.habits import leaves_its_argument, works_again
from grader.grading.cases import Case, Reply, returned_but
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _


def shares_a_column(call: Case) -> bool:
    *below, top = call.args[0]
    return any(column == top[1] for _row, column in below)


# Each group holds the safe stacks too, so that no constant passes it.
SEVERAL = [call for call in Conflict.STACKS if len(call.args[0]) > 1]
COLUMNS = tuple(call for call in SEVERAL if not call.value or shares_a_column(call))
DIAGONALS = tuple(call for call in SEVERAL if not shares_a_column(call))


@task("hayConflicto", 0.5, _("the course's examples"))
def test_course_examples(student: Student) -> None:
    student.must(Conflict.EXAMPLES, tells_if_attacked)


@task("hayConflicto", 4, _("every stack"))
def test_every_stack(student: Student) -> None:
    student.must(Conflict.STACKS, tells_if_attacked)


@task("hayConflicto", 1, _("attacks along a column"))
def test_sees_columns(student: Student) -> None:
    student.must(COLUMNS, tells_if_attacked)


@task("hayConflicto", 1, _("attacks along both diagonals"))
def test_sees_diagonals(student: Student) -> None:
    student.must(DIAGONALS, tells_if_attacked)


@task("hayConflicto", 1, _("it returns `True` or `False`"), About.FORM)
def test_returns_a_boolean(student: Student) -> None:
    def is_a_boolean(reply: Reply) -> None:
        if is_right(reply) and reply.value != reading.truth(reply.value):
            raise returned_but(reply, _("it should return `{right}`", right=reply.case.value))

    student.needs(test_sees_columns, test_sees_diagonals)
    student.should(Conflict.STACKS, is_a_boolean)


@task("hayConflicto", 1, _("the argument is left as it was"), About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(test_sees_columns, test_sees_diagonals)
    student.should(Conflict.STACKS, leaves_its_argument)


@task("hayConflicto", 0.5, _("a second call"), About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(test_sees_columns, test_sees_diagonals)
    works_again(student, Conflict.EXAMPLES)
