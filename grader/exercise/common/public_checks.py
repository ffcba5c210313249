"""The hidden checks' rules, applied to the public calls.

Each has the name of the hidden check that it stands for, since the signs go by those names.
"""

from functools import partial

from grader.checking import About, Case, PublicCalls, Student, blocked, public_check

from . import form, formats, methods
from .answers import RULES, is_right
from .sizes import ALL_TASKS, is_edge, size_of

SEARCHES = ("resolver", "primeraSolucion", "resolverPila")
_REPEATED = 10  # So many calls are made again, one after another.


def _has_no_solution(call: Case) -> bool:
    return call.task in SEARCHES and not (call.value or call.output)


def _is_ordinary(call: Case) -> bool:
    return not (is_edge(call) or _has_no_solution(call))


def _is_repeated(call: Case) -> bool:
    """As in the hidden check, only small listings: a slow but right one takes seconds on 8 x 8."""
    return call.task != "resolver" or (size_of(call) < 6 and not is_edge(call))


def _needs_right_answers(student: Student, calls: PublicCalls) -> None:
    """Until its answers are right, those are what a student needs to hear about."""
    if not all(map(is_right, student.replies(tuple(filter(_is_ordinary, calls.shown))))):
        raise blocked()


@public_check(ALL_TASKS)
def answers(student: Student, calls: PublicCalls) -> None:
    student.must(tuple(filter(_is_ordinary, calls.shown)), RULES[student.task.name])


@public_check(ALL_TASKS)
def edges(student: Student, calls: PublicCalls) -> None:
    student.must(tuple(filter(is_edge, calls.shown)), RULES[student.task.name])


@public_check(SEARCHES)
def no_solution(student: Student, calls: PublicCalls) -> None:
    student.must(tuple(filter(_has_no_solution, calls.shown)), RULES[student.task.name])


@public_check(["resolver"], About.METHOD)
def recursive(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    methods.is_recursive(student)


@public_check(["primeraSolucion"], About.METHOD)
def stops_at_the_first(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    methods.stops_early(student)


@public_check(["resolverPila"], About.METHOD)
def slides_order(student: Student, calls: PublicCalls) -> None:
    methods.keeps_the_slides_order(student)


@public_check(["resolverPila"], About.METHOD)
def searches_in_a_loop(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    methods.uses_a_loop(student)


@public_check(["disponibles", "resolver"], About.FORM)
def ascending(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    if student.task.prints:
        student.should(calls.shown, formats.lists_in_ascending_order)
    else:
        student.should(calls.all, formats.is_an_ascending_list)


@public_check(["resolver"], About.FORM)
def line_format(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, formats.prints_only_lines_in_the_format)


@public_check(["resolver"], About.FORM)
def numbering(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, formats.counts_from_one)


@public_check(["resolver"], About.FORM)
def draws_when_asked(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, formats.draws_if_asked)


@public_check(["pintaTablero"], About.FORM)
def symbols(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, formats.is_drawn_as_asked)


@public_check(["hayConflicto"], About.FORM)
def returns_a_boolean(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, formats.is_a_boolean)


@public_check(["resolverPila"], About.FORM)
def records_from_one(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.shown, partial(formats.is_the_stack, student))


@public_check(ALL_TASKS, About.FORM)
def argument_unchanged(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    student.should(calls.all, form.leaves_its_argument)


@public_check(ALL_TASKS, About.FORM)
def second_call(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    form.works_again(student, tuple(filter(_is_repeated, calls.all))[:_REPEATED])
    if student.task.is_helper:
        form.works_in_a_row(student, calls.all)


@public_check(ALL_TASKS, About.FORM)
def signature(student: Student, calls: PublicCalls) -> None:
    _needs_right_answers(student, calls)
    form.fits_the_skeleton(student, calls.shown)
