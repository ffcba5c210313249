from grader.exercise import reading
from grader.exercise.answers import (
    offers_every_safe_column,
    offers_no_attacked_column,
    offers_the_safe_columns,
)
from grader.exercise.calls import Available
from grader.exercise.habits import leaves_its_argument, works_again
from grader.grading.cases import Reply, blocked, returned_but
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _

OTHER_SIZES = Available.SMALL + Available.LARGER
GROUPS = (OTHER_SIZES, Available.ALL_8)


def works_it_out(student: Student) -> None:
    """Its answers depend on the queens, and mostly hold a safe column: no constant's do."""
    offers = [
        (tuple(reading.columns(reply.value) or ()), reply.case.value)
        for reply in student.replies(Available.SAMPLE_8)
        if reply.case.value
    ]
    useful = [offer for offer, safe in offers if set(offer) & set(safe)]
    if len(useful) < len(Available.SAMPLE_8) / 3 or len(set(useful)) < 5:
        raise blocked()


@task("disponibles", 1, _("the course's examples"))
def test_course_examples(student: Student) -> None:
    student.must(Available.EXAMPLES, offers_the_safe_columns)


@task("disponibles", 5, _("every placement on 8 x 8"))
def test_every_prefix(student: Student) -> None:
    student.must(Available.ALL_8, offers_the_safe_columns)


@task("disponibles", 2, _("no attacked column"))
def test_no_attacked_column(student: Student) -> None:
    student.needs(works_it_out)
    student.must(Available.SAMPLE_8, offers_no_attacked_column)


@task("disponibles", 2, _("every safe column"))
def test_every_safe_column(student: Student) -> None:
    student.needs(works_it_out)
    student.must(Available.SAMPLE_8, offers_every_safe_column)


@task("disponibles", 4, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(OTHER_SIZES, offers_the_safe_columns)


@task("disponibles", 2, _("a list in ascending order"), About.FORM)
def test_ascending(student: Student) -> None:
    def is_an_ascending_list(reply: Reply) -> None:
        offered = reading.columns(reply.value)
        if reply.value is None and not reply.case.value:
            raise returned_but(reply, _("with no safe column, it should return an empty list"))
        if offered and reply.value != sorted(offered):
            raise returned_but(reply, _("it should be a list, in ascending order"))

    student.needs(works_it_out)
    for group in GROUPS:
        student.should(group, is_an_ascending_list)


@task("disponibles", 2, _("the argument is left as it was"), About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(works_it_out)
    for group in GROUPS:
        student.should(group, leaves_its_argument)


@task("disponibles", 1, _("a second call"), About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(works_it_out)
    works_again(student, Available.EXAMPLES)
