import re
from itertools import chain

from grader.exercise.answers import (
    listed,
    lists_as_many,
    lists_the_solutions,
    mislisted,
    right_solutions,
)
from grader.exercise.calls import Solve, case, size_of
from grader.exercise.habits import leaves_its_argument, works_again
from grader.exercise.home.fair import tidy_lines
from grader.exercise.rules import misprinted
from grader.grading.cases import Failure, Reply, blocked
from grader.grading.exercise import About
from grader.grading.plugin import task
from grader.grading.student import Cases, Rule, Student
from grader.i18n import _
from grader.sandbox.guest.watch import NESTED

GROUPS = (Solve.SIZES, Solve.PREFIXED_8, Solve.ALL_8)


def prints_placements(student: Student) -> None:
    if not any(listed(reply).entries for group in GROUPS for reply in student.replies(group)):
        raise blocked()


def drawing_calls(student: Student) -> Cases:
    return Solve.DRAWING_8 + (Solve.DRAWING_4 if student.passes(test_other_sizes) else ())


def always(student: Student, rule: Rule) -> None:
    student.needs(prints_placements)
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


@task("resolver", 2, _("92 solutions"))
def test_counts_92(student: Student) -> None:
    student.must(Solve.ALL_8, lists_as_many)


@task("resolver", 2, _("the right solutions on 8 x 8"))
def test_lists_the_92(student: Student) -> None:
    student.must(Solve.ALL_8, lists_the_solutions)


@task("resolver", 1, _("the board of one square"))
def test_one_square(student: Student) -> None:
    student.needs(test_other_counts)
    student.must(Solve.ONE_SQUARE, lists_the_solutions)


@task("resolver", 2, _("boards with no solution"))
def test_no_solution(student: Student) -> None:
    student.needs(test_other_counts)
    student.must(Solve.UNSOLVABLE, lists_the_solutions)


@task("resolver", 6, _("it is recursive"), About.METHOD)
def test_recursive(student: Student) -> None:
    """Judged on dead ends, where nothing is printed: only a search can nest there."""
    student.needs(prints_placements)
    measures = []
    for dead_end in Solve.DEAD_ENDS:
        measures.append(measured := student.measure(dead_end))
        if measured and measured.nesting >= NESTED:
            return
    if not any(measures):  # It fails on dead ends, and has been charged for that.
        measured = student.measure(case("resolver", [], 5))
        if measured is None:
            raise blocked()
        if measured.nesting >= NESTED:
            return
    raise Failure(_("`resolver` searches without recursion: no function calls itself."))


@task("resolver", 2, _("the format of each line, and nothing else printed"), About.FORM)
def test_line_format(student: Student) -> None:
    def prints_only_lines_in_the_format(reply: Reply) -> None:
        if not all(entry.well_formed for entry in listed(reply).entries):
            raise mislisted(reply, _("does not print its solutions in the format asked for"))
        if listed(reply).others:
            raise mislisted(reply, _("prints lines that were not asked for"))

    always(student, prints_only_lines_in_the_format)
    if student.passes(test_other_counts):
        student.should(Solve.ONE_SQUARE + Solve.UNSOLVABLE, prints_only_lines_in_the_format)


@task("resolver", 1, _("solutions numbered from 1"), About.FORM)
def test_numbering(student: Student) -> None:
    def counts_from_one(reply: Reply) -> None:
        for right, entry in enumerate(listed(reply).entries, 1):
            if entry.number not in (right, None):  # No number at all is a matter of format.
                raise mislisted(reply, _("does not number its solutions 1, 2, 3 and so on"))

    always(student, counts_from_one)


@task("resolver", 1, _("solutions in ascending order"), About.FORM)
def test_ascending(student: Student) -> None:
    def is_ascending(reply: Reply) -> None:
        if listed(reply).solutions != sorted(listed(reply).solutions):
            raise mislisted(reply, _("does not print its solutions in ascending order"))

    always(student, is_ascending)


@task("resolver", 2, _("boards only with `pintar=True`"), About.FORM)
def test_draws_when_asked(student: Student) -> None:
    def draws_if_asked(reply: Reply) -> None:
        n, asked = size_of(reply.case), reply.case.args[2:] == (True,)
        boards = {entry.columns: entry.board for entry in listed(reply).entries}
        wanted = {
            solution: [("." * c + "*").ljust(n, ".") for c in solution if asked]
            for solution in right_solutions(reply)
        }
        # With no break after its line, a board is still there. That is a matter of format.
        squares = re.sub(r"[^*.]", "", "".join(tidy_lines(reply.output)))
        glued = not all(e.well_formed for e in listed(reply).entries) and squares == "".join(
            chain(*wanted.values())
        )
        if (boards != wanted or listed(reply).stray_rows) and not glued:
            undrawn = _("does not follow each line with its board")
            reason = undrawn if asked else _("draws boards although `pintar` is `False`")
            raise misprinted(reply, reason, tidy_lines(reply.output), tidy_lines(reply.case.output))

    student.needs(test_prefixes, test_other_sizes)
    student.must(drawing_calls(student), draws_if_asked)


@task("resolver", 1, _("the argument is left as it was"), About.FORM)
def test_argument_unchanged(student: Student) -> None:
    always(student, leaves_its_argument)
    if student.passes(test_draws_when_asked):
        student.should(Solve.DRAWING_GIVEN, leaves_its_argument)


@task("resolver", 1, _("a second call"), About.FORM)
def test_second_call(student: Student) -> None:
    student.needs(prints_placements)
    drawing = Solve.DRAWING_4 if student.passes(test_other_sizes) else ()
    works_again(student, (*Solve.SIZES[:3], Solve.PREFIXED_8[0], *drawing))
