from grader import task
from grader.checking import About, Student, _, blocked

from ..calls import Available
from ..common import form, formats, reading
from ..common.answers import (
    offers_every_safe_column,
    offers_no_attacked_column,
    offers_the_safe_columns,
)

GROUPS = (Available.SIZES, Available.ALL_8, Available.EDGES)


def works_it_out(student: Student) -> None:
    """Its answers depend on the queens, and mostly hold a safe column: no constant's do."""
    offers = [
        (reading.columns(r.value) or [], r.case.value) for r in student.replies(Available.SAMPLE_8)
    ]
    useful = [tuple(offer) for offer, safe in offers if set(offer) & set(safe)]
    if len(useful) < len(Available.SAMPLE_8) / 3 or len(set(useful)) < 5:
        raise blocked()


@task("disponibles", 1, _("the course's examples"))
def test_course_examples(student: Student) -> None:
    student.must(Available.EXAMPLES, offers_the_safe_columns)


@task("disponibles", 4, _("every placement on 8 x 8"))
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
    student.must(Available.SIZES, offers_the_safe_columns)


@task("disponibles", 1, _("a board that is already full, and the board of one square"))
def test_edges(student: Student) -> None:
    student.needs_one_of(test_every_prefix, test_other_sizes)
    student.must(Available.EDGES, offers_the_safe_columns)


@task("disponibles", 2, _("a list in ascending order"), About.FORM)
def test_ascending(student: Student) -> None:
    student.needs(works_it_out)
    for group in GROUPS:
        student.should(group, formats.is_an_ascending_list)


@task("disponibles", 2, form.ARGUMENT, About.FORM)
def test_argument_unchanged(student: Student) -> None:
    student.needs(works_it_out)
    for group in GROUPS:
        student.should(group, form.leaves_its_argument)


@task("disponibles", 1, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(works_it_out)
    form.works_again(student, Available.EXAMPLES)
    for group in GROUPS:
        form.works_in_a_row(student, group)


@task("disponibles", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs(works_it_out)
    form.fits_the_skeleton(student, Available.SAMPLE_8)
