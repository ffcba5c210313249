"""`must_recurse` and `must_not_call` go by what the program does as it runs."""

import pytest

from grader import InputError
from tests.lessons import Lesson

REFERENCE = """\
def ordered(items):
    if not items:
        return []
    rest = list(items)
    rest.remove(least := min(items))
    return [least, *ordered(rest)]
"""
CHECKS = """\
from grader import must_not_call, must_recurse
from work import ordered


def test_answer():
    assert ordered([2, 1]) == [1, 2]


@must_recurse
def test_recurses():
    assert ordered([5, 3, 8, 1, 9, 2, 7, 4]) == [1, 2, 3, 4, 5, 7, 8, 9]


@must_not_call("sorted", ".sort", "heapq.nsmallest", "reversed")
def test_by_hand():
    assert ordered([3, 1, 2]) == [1, 2, 3]
"""
BY_A_LOOP = """\
def ordered(items):
    rest = list(items)
    return [rest.pop(rest.index(min(rest))) for _ in items]
"""
THROUGH_A_HELPER = """\
import heapq

def sort(items):
    half = len(items) // 2
    return list(heapq.merge(sort(items[:half]), sort(items[half:]))) if half else items

def ordered(items):
    # Not with sorted(items), nor items.sort().
    if False:
        sorted(items)
    return sort(items)
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("ordered"), REFERENCE, CHECKS)


def test_a_helper_may_recurse_and_have_a_forbidden_name(lesson):
    assert lesson.failed(THROUGH_A_HELPER) == set()


def test_a_loop_loses_only_the_check_of_recursion(lesson):
    assert lesson.failed(BY_A_LOOP) == {"recurses"}
    assert "without recursion" in lesson.told(BY_A_LOOP)


@pytest.mark.parametrize(
    "body",
    [
        "return sorted(items)",
        "items = items[:]; items.sort(); return items",
        "list.sort(items); return items",
        "return getattr(__import__('builtins'), 'sor' + 'ted')(items)",
        "return next(map(sorted, [items]))",
        "return __import__('heapq').nsmallest(99, items)",
        "rest = items[:]; return [*reversed([rest.pop(rest.index(max(rest))) for _ in items])]",
    ],
)
def test_a_forbidden_call_is_seen_however_it_is_spelt(lesson, body):
    graded = lesson.grade(f"def ordered(items):\n    {body}\n")
    [check] = [check for check in graded.report.checks if check.id.endswith("by_hand")]
    assert "which this task forbids" in check.message
    assert [2] in [[line.number for line in f.lines] for f in graded.feedback.findings["ordered"]]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"sorted",', '"sortd",', "must_not_call takes names of Python's own"),
        (
            "[5, 3, 8, 1, 9, 2, 7, 4]) == [1, 2, 3, 4, 5, 7, 8, 9]",
            "[2, 1]) == [1, 2]",
            "larger call",
        ),
        ('"sorted",', '"min",', "the reference fails the check ordered.by_hand"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(tmp_path, old, new, said):
    with pytest.raises(InputError, match=said):
        Lesson(tmp_path, REFERENCE, CHECKS.replace(old, new)).grade(REFERENCE)


def test_a_rule_holds_for_a_script_too(tmp_path):
    checks = """\
        from grader import must_not_call, run

        @must_not_call("max")
        def test_largest(student):
            assert run(student, stdin="3 9 4").stdout == "9\\n"
        """
    lesson = Lesson(tmp_path, "print(sorted(input().split())[-1])\n", checks)
    assert "max is called here" in lesson.told("print(max(input().split()))")
    assert "What is expected:" in lesson.told("print(min(input().split()))")
