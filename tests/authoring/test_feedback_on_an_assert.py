"""What a student is told when an ordinary `assert` fails."""

import pytest

import grader
from tests.kit import queens, write

REFERENCE = """\
def evens(numbers):
    return [x for x in numbers if x % 2 == 0]


def ticket(issued=[]):
    issued.append(0)
    return len(issued)


def greet(name) -> None:
    print("Hello,", name)
    print("Bye")
"""
CHECKS = """\
from grader import task


@task("evens")
def test_in_any_order(student):
    assert sorted(student.evens([4, 1, 2, 6, 3])) == [2, 4, 6]


@task("ticket")
def test_counts_on(student):
    assert student.ticket() == 1
    assert 2 == student.ticket()


@task("greet")
def test_greets(student):
    assert student.greet("Ana") == "Hello, Ana\\nBye\\n"
"""
BACKWARDS_AND_ODD = """\
def evens(numbers):
    found = []
    for x in numbers:
        if x % 2 != 0:
            found = [x] + found
    return found
"""


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"e/solution/work.py": REFERENCE, "e/checks/test_work.py": CHECKS})


def report_of(folder, text):
    return grader.grade(write(folder, {"ana.py": text}) / "ana.py", exercise=folder / "e").students[
        0
    ]


def test_a_comparison_gives_the_value_that_it_expected_after_the_earlier_calls(folder):
    report = report_of(folder, "def ticket():\n    return 1\n")
    assert (
        report.checks[1].message
        == "`ticket()` returned `1`, but it should return `2`. It came after `ticket()`."
    )


def test_where_several_answers_are_right_it_gives_one(folder):
    message = report_of(folder, BACKWARDS_AND_ODD).checks[0].message
    assert message.endswith("that is not the right answer. A right answer is `[4, 2, 6]`.")


@pytest.mark.parametrize(("level", "is_shown"), [("full", True), ("hints", False)])
def test_the_expected_line_is_shown_only_with_full_feedback(folder, level, is_shown):
    files = {"ana.py": REFERENCE.replace("Bye", "Ciao"), "course.toml": f'feedback = "{level}"'}
    done = queens(
        "check", "ana.py", "--exercise", "e", "--course", "course.toml", cwd=write(folder, files)
    )
    assert ("It should print: Bye" in done.stdout) == is_shown and "greet" in done.stdout


def test_the_line_is_found_though_its_edit_gives_another_order_than_the_reference(folder):
    assert report_of(folder, BACKWARDS_AND_ODD).tasks["evens"].lines == (4,)


def test_a_comparison_of_something_made_from_the_result_is_not_taken_for_the_result(folder):
    checks = CHECKS.replace("2 == student.ticket()", "student.ticket() % 2 == 0")
    write(folder, {"e/checks/test_work.py": checks})
    message = report_of(folder, "def ticket():\n    return 1\n").checks[1].message
    assert message.startswith("`ticket()` returned `1`") and "should return" not in message
