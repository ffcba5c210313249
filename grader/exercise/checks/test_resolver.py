from itertools import chain

from grader import task
from grader.checking import About, Cases, Rule, Student, _, blocked

from ..calls import Solve
from ..common import form, formats, methods
from ..common.answers import (
    listed,
    lists_as_many,
    lists_the_solutions,
    right_solutions,
)

GROUPS = (Solve.SIZES, Solve.PREFIXED_8, Solve.ALL_8)


def prints_solutions(student: Student) -> None:
    """Three right ones, which is more than a constant line or two."""
    found = set()
    for reply in chain(*map(student.replies, GROUPS)):
        printed = listed(reply).solutions
        is_one_board = len(set(printed)) == 1 < len(printed)  # It may be right by chance.
        if len(reply.case.args[0]) <= 2 and not is_one_board:
            found |= set(printed) & set(right_solutions(reply))
        if len(found) >= 3:
            return
    raise blocked()


def explores(student: Student) -> None:
    """It works much harder at a deep dead end than where no column is left."""
    deep, stuck = student.measure(Solve.DEAD_ENDS[0]), student.measure(Solve.STUCK)
    if not (deep and stuck and deep.steps > min(max(3 * stuck.steps, 60), 1000)):
        raise blocked()


def drawing_calls(student: Student) -> Cases:
    return Solve.DRAWING_8 + (Solve.DRAWING_4 if student.passes(test_other_sizes) else ())


def every_listing_keeps(student: Student, rule: Rule) -> None:
    student.needs(prints_solutions)
    drawn = drawing_calls(student) if student.passes(test_draws_when_asked) else ()
    for group in (*GROUPS, drawn):
        student.should(group, rule)


@task("resolver", 4, _("other board sizes"))
def test_other_sizes(student: Student) -> None:
    student.must(Solve.SIZES, lists_the_solutions)


@task("resolver", 3, _("the number of solutions on other sizes"))
def test_other_counts(student: Student) -> None:
    student.must(Solve.SIZES, lists_as_many)


@task("resolver", 1, _("starting from `ocup`"))
def test_prefixes(student: Student) -> None:
    student.must(Solve.PREFIXED_8, lists_the_solutions)


@task("resolver", 2, _("the number of solutions on 8 x 8"))
def test_counts_92(student: Student) -> None:
    student.must(Solve.ALL_8, lists_as_many)


@task("resolver", 2, _("the right solutions on 8 x 8"))
def test_lists_the_92(student: Student) -> None:
    student.must(Solve.ALL_8, lists_the_solutions)


@task("resolver", 1, _("a board that is already full, and the board of one square"))
def test_one_square(student: Student) -> None:
    student.needs(prints_solutions)
    student.must(Solve.EDGES, lists_the_solutions)


@task("resolver", 2, _("boards with no solution"))
def test_no_solution(student: Student) -> None:
    student.needs(test_other_counts)
    student.must(Solve.UNSOLVABLE, lists_the_solutions)


@task("resolver", 6, _("it is recursive"), About.METHOD)
def test_recursive(student: Student) -> None:
    student.needs_one_of(prints_solutions, explores)
    methods.is_recursive(student)


@task("resolver", 2, _("the format of each line, and nothing else printed"), About.FORM)
def test_line_format(student: Student) -> None:
    every_listing_keeps(student, formats.prints_only_lines_in_the_format)
    if student.passes(test_other_counts):
        student.should(Solve.EDGES + Solve.UNSOLVABLE, formats.prints_only_lines_in_the_format)


@task("resolver", 1, _("solutions numbered from 1"), About.FORM)
def test_numbering(student: Student) -> None:
    every_listing_keeps(student, formats.counts_from_one)


@task("resolver", 1, _("solutions in ascending order"), About.FORM)
def test_ascending(student: Student) -> None:
    every_listing_keeps(student, formats.lists_in_ascending_order)


@task("resolver", 2, _("boards only with `pintar=True`"), About.FORM)
def test_draws_when_asked(student: Student) -> None:
    student.needs_one_of(test_prefixes, test_other_sizes)
    student.must(drawing_calls(student), formats.draws_if_asked)


@task("resolver", 1, form.ARGUMENT, About.FORM)
def test_argument_unchanged(student: Student) -> None:
    every_listing_keeps(student, form.leaves_its_argument)
    if student.passes(test_draws_when_asked):
        student.should(Solve.DRAWING_GIVEN, form.leaves_its_argument)


@task("resolver", 1, form.SECOND_CALL, About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(prints_solutions)
    drawing = Solve.DRAWING_4 if student.passes(test_other_sizes) else ()
    form.works_again(student, (*Solve.SIZES[:3], Solve.PREFIXED_8[0], *drawing))


@task("resolver", 1, form.SIGNATURE, About.FORM)
def test_signature(student: Student) -> None:
    student.needs(prints_solutions)
    form.fits_the_skeleton(student, Solve.SIZES + Solve.PREFIXED_8)
