"""Lines for programs whose checks stop at the first wrong call, and sentences that fit the run."""

import pytest

from grader.i18n import ENGLISH
from tests.kit import graded, program
from tests.lessons import Lesson

REFERENCE = """\
def is_unique(item, items):
    return items.count(item) == 1


def has_even(numbers):
    return any(number % 2 == 0 for number in numbers)
"""
CHECKS = """\
from work import has_even, is_unique


def test_is_unique():
    assert not is_unique(5, [1, 2])
    assert is_unique(1, [1, 2])
    assert not is_unique(1, [1, 1])


def test_has_even():
    assert has_even([2]) is True
    assert has_even([1, 2]) is True
    assert has_even([1]) is False
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("lines"), REFERENCE, CHECKS)


def test_a_right_edit_is_no_bypass_because_the_check_stopped_at_its_first_call(lesson):
    code = """\
        def is_unique(item, items):
            "By Ana."
            "A second text is a statement, which Python runs."
            if items.count(item) <= 1:
                return True
            else:
                return False
    """
    assert lesson.grade(code, quick=False).report.tasks["is_unique"].lines == (4,)


def test_a_return_that_belongs_after_the_loop_is_found(lesson):
    code = """\
        def has_even(numbers):
            for number in numbers:
                if number % 2 == 0:
                    return True
                else:
                    return False
    """
    assert 6 in lesson.grade(code, quick=False).report.tasks["has_even"].lines


def test_a_function_that_ends_without_a_value_is_shown_where_it_ends(lesson):
    code = """\
        def has_even(numbers):
            return
    """
    assert lesson.grade(code).report.tasks["has_even"].lines == (2,)
    assert "It ends without returning a value" in lesson.told(code, "has_even")


def test_an_implicit_none_is_not_blamed_where_none_may_be_the_answer():
    code = """\
def primeraSolucion(ocup, n=8):
    if len(ocup) == n + 1:
        return ocup
    for c in disponibles(ocup, n):
        if found := primeraSolucion(ocup + [c], n):
            return found
"""
    assert (
        graded(program(code), tasks=["primeraSolucion"]).report.tasks["primeraSolucion"].lines == ()
    )


def test_a_count_in_the_message_is_not_taken_for_a_wrong_item():
    code = """\
def primeraSolucion(ocup, n=8):
    if len(ocup) == n:
        return ocup[:]
    for c in disponibles(ocup, n):
        if found := primeraSolucion(ocup + [c]):
            return found
"""
    result = graded(program(code), tasks=["primeraSolucion"])
    [finding] = result.feedback.findings["primeraSolucion"]
    assert "should be 4" in ENGLISH(finding.what)
    assert ENGLISH(finding.run.why) == "This is where the result is returned."


def test_a_mistake_is_named_in_one_of_two_faulty_lines():
    code = """\
def hayConflicto(pila):
    fila, col = pila[-1]
    for f, c in pila[1:-1]:
        if c == col or fila - f == col - c:
            return True
    return False
"""
    task = graded(code, tasks=["hayConflicto"], quick=False).report.tasks["hayConflicto"]
    assert (task.lines, task.mistake) == ((3, 4), "one-diagonal")
