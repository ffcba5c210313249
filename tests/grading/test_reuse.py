"""A classmate's result is reused only where the code must behave alike."""

import textwrap

import pytest

from tests.lessons import Lesson

REFERENCE = """\
def half(x):
    return x // 2


def halves(numbers):
    return [x // 2 for x in numbers]
"""
# The list shows how many students' checks have really run.
CHECKS = """\
from grader import task

RUNS = []


@task("half")
def test_half(student):
    assert student.half(8) == 4


@task("halves")
def test_halves(student):
    RUNS.append(1)
    assert student.halves([2, 6]) == [1, 3]
    assert student.halves([]) == []
"""
HALF = "def half(x):\n    return x // 2\n"


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("reuse"), REFERENCE, CHECKS)


def times_checked(lesson):
    [item] = [i for i in lesson.exercise.checks._session.items if i.name == "test_halves"]
    return len(item.module.RUNS)


def test_comments_variables_names_and_other_functions_do_not_prevent_reuse(lesson):
    first = """\
        def half(x):
            return x // 2

        BITS = 1

        def halves(numbers):
            found = []
            for n in numbers:
                found.append(n >> BITS)
            return found
    """
    second = """\
        PLACES = 1

        def halves(numbers):
            # One at a time.
            result = []

            for number in numbers:
                result.append(number >> PLACES)
            return result

        def half(x):
            return 0
    """
    assert lesson.failed(first) == set()
    before = times_checked(lesson)
    assert lesson.failed(second) == {"half"}
    assert times_checked(lesson) == before


# In each program, the text of `halves` stays the same, and only what is in braces differs.
@pytest.mark.parametrize(
    ("program", "right", "wrong"),
    [
        pytest.param(
            """
            BY = {}
            def halves(numbers):
                return [x // BY for x in numbers]
            """,
            "2",
            "3",
            id="a constant",
        ),
        pytest.param(
            """
            def own(x):
                return x // {}
            def halves(numbers):
                return [own(x) for x in numbers]
            """,
            "2",
            "3",
            id="a helper",
        ),
        pytest.param(
            """
            def hidden(x):
                return x // {}
            def halves(numbers):
                return [globals()["hid" + "den"](x) for x in numbers]
            """,
            "2",
            "3",
            id="a name that is worked out",
        ),
        pytest.param(
            """
            import sys
            def hidden(x):
                return x // {}
            def halves(numbers):
                from operator import attrgetter
                return [attrgetter("hidden")(sys.modules["submission"])(x) for x in numbers]
            """,
            "2",
            "3",
            id="a library",
        ),
        pytest.param(
            """
            TABLE = [2]
            def spoil():
                TABLE[0] = {}
            def other(x=spoil()):
                return x
            def halves(numbers):
                return [x // TABLE[0] for x in numbers]
            """,
            "2",
            "3",
            id="the default of another function",
        ),
        pytest.param(
            """
            def {}(numbers):
                return []
            def halves(numbers):
                return [x // 2 for x in list(numbers)]
            """,
            "unrelated",
            "list",
            id="a built-in that is hidden",
        ),
        pytest.param(
            """
            def halves(numbers):
                return [x // {} for x in numbers]
            """,
            "2",
            "2j",
            id="the type of a constant",
        ),
        pytest.param(
            """
            {0} = 2
            def halves(numbers):
                return [x.{0} // {0} for x in numbers]
            """,
            "real",
            "imag",
            id="a variable that is an attribute too",
        ),
    ],
)
def test_a_classmates_pass_is_no_pass_for_code_that_differs(lesson, program, right, wrong):
    program = HALF + textwrap.dedent(program)
    assert lesson.failed(program.format(right)) == set()
    assert lesson.failed(program.format(wrong)) == {"halves"}


def test_a_line_that_was_found_for_a_classmate_moves_with_the_function(lesson):
    halves = "def halves(numbers):\n    return [x // 3 for x in numbers]\n"
    above, below = (lesson.grade(text, quick=False) for text in (halves + HALF, HALF + halves))
    assert above.report.tasks["halves"].lines == (2,)
    assert below.report.tasks["halves"].lines == (4,)
