from grader.grading.cases import Failure, blocked
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _

TITLE = _("the skeleton's name and defaults")


@task("disponibles", 1, TITLE, About.FORM)
@task("resolver", 1, TITLE, About.FORM)
@task("pintaTablero", 1, TITLE, About.FORM)
@task("primeraSolucion", 1, TITLE, About.FORM)
@task("hayConflicto", 1, TITLE, About.FORM)
@task("resolverPila", 1, TITLE, About.FORM)
def test_signature(student: Student) -> None:
    wanted = student.task
    if not student.has_earned:
        raise blocked()
    if student.name not in (wanted.name, *wanted.aliases):
        what = _("`{name}` should be called `{task}`.", name=student.name[:60], task=wanted.name)
        raise Failure(what)
    if student.caller.needs > len(wanted.parameters) - len(wanted.defaults):
        what = _("`{task}` lacks the default values that the skeleton gives.", task=wanted.name)
        raise Failure(what)
