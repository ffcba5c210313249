from grader import task
from grader.checking import About, Case, Oracle, Student, _

from ..attacks import attacker
from ..calls import Conflict
from ..common import form, formats, reading
from ..common.answers import tells_if_attacked


def shares_a_column(call: Case) -> bool:
    *below, top = call.args[0]
    return any(column == top[1] for _row, column in below)


def is_safe(call: Case) -> bool:
    *below, top = call.args[0]
    return attacker(top, below) is None


# Each group holds the safe stacks too, so that no constant passes it.
SEVERAL = [call for call in Conflict.STACKS if len(call.args[0]) > 1]
COLUMNS = tuple(call for call in SEVERAL if is_safe(call) or shares_a_column(call))
DIAGONALS = tuple(call for call in SEVERAL if not shares_a_column(call))


@task("hayConflicto", 0.5, _("the course's examples"))
def test_course_examples(student: Student, reference: Oracle) -> None:
    for pila in ([(1, 1), (2, 2)], [(1, 1), (2, 3)], [(1, 1)]):
        assert reading.truth(student.hayConflicto(pila[:])) == reference.hayConflicto(pila)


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
    student.needs_one_of(test_sees_columns, test_sees_diagonals)
    student.should(Conflict.STACKS, formats.is_a_boolean)


@task("hayConflicto", 1, form.ARGUMENT, About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs_one_of(test_sees_columns, test_sees_diagonals)
    student.should(Conflict.STACKS, form.leaves_its_argument)


@task("hayConflicto", 0.5, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs_one_of(test_sees_columns, test_sees_diagonals)
    form.works_again(student, Conflict.EXAMPLES)
    form.works_in_a_row(student, Conflict.STACKS)


@task("hayConflicto", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs_one_of(test_sees_columns, test_sees_diagonals)
    form.fits_the_skeleton(student, Conflict.STACKS)
