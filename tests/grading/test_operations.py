"""What a check may ask beyond a plain call's answer."""

import sys

import pytest

import grader
from tests.kit import queens, run, write

REFERENCE = '''\
def double(x):
    """
    >>> double(2)
    4
    """
    return 2 * x


def show(x) -> None:
    """
    >>> show(2)
    2
    """
    print(x)
'''
CHECKS = """\
from pathlib import Path

from grader import task
from grader.checking import reference_of, returned_but

CASES = tuple(reference_of(Path(__file__).parents[1]).case("double", x) for x in (1, 2, 3))


def is_quiet(reply):
    if reply.output:
        raise returned_but(reply, "it printed something")


@task("double")
def test_quiet(student):
    student.must(CASES, is_quiet)


@task("show")
def test_examples(student):
    assert student.perform("doctest", "show", ["show(7)\\n", "7\\n", None, 0]) is None
"""
PUBLIC_CHECK = """\
from grader.checking import public_check


@public_check(["double"])
def negative(student, calls):
    assert student.double(-5) == {}, "Negative numbers double too."
"""


def exercise(folder, more=None):
    files = {"solution/work.py": REFERENCE, "checks/test_work.py": CHECKS}
    return write(folder / "exercise", files | (more or {}))


def checks_of(folder, text):
    path = write(folder, {"ana.py": text}) / "ana.py"
    [report] = grader.grade(path, exercise=exercise(folder), quick=True).students
    return {check.id: check for check in report.checks}


def test_a_rule_sees_what_a_function_with_the_right_value_printed(tmp_path):
    checks = checks_of(tmp_path, REFERENCE.replace("    return", "    print(x)\n    return"))
    assert "it printed something" in checks["double.quiet"].message


def test_another_operation_on_a_task_that_prints_is_judged_by_its_value(tmp_path):
    checks = checks_of(tmp_path, REFERENCE.replace("print(x)", "print(-x)"))
    assert "returned `['show(7)', '-7', '7']`" in checks["show.examples"].message


def test_an_unknown_operation_is_named_with_the_known_ones(tmp_path):
    folder = exercise(tmp_path, {"checks/test_work.py": CHECKS.replace('"doctest"', '"doctets"')})
    done = queens("check", folder / "solution" / "work.py", "--exercise", folder)
    assert "show.examples" in done.stderr and "There are: call, doctest" in done.stderr


def with_a_public_check(folder, answer):
    package = {"common/__init__.py": "", "common/rules.py": PUBLIC_CHECK.format(answer)}
    exercise(folder, {"exercise.toml": 'public_package = "common"', **package})
    return queens("handout", "--exercise", "exercise", "--out", "home", cwd=folder)


@pytest.mark.slow
def test_a_call_that_only_a_public_check_makes_is_made_at_home(tmp_path):
    with_a_public_check(tmp_path, -10)
    home = write(tmp_path / "home", {"work.py": REFERENCE.replace("2 * x", "2 * abs(x)")})
    assert "Negative numbers double too." in run(sys.executable, "test_work.py", cwd=home).stdout


def test_no_handout_is_written_whose_public_checks_the_reference_fails(tmp_path):
    done = with_a_public_check(tmp_path, 10)
    assert done.returncode == 2 and "fails the public check double.negative" in done.stderr
    assert not (tmp_path / "home").exists()
