import shutil
from dataclasses import replace

import pytest

from grader import api
from grader.grading.exercise import About
from grader.grading.plugin import checks_in
from grader.grading.submission import Grader
from grader.i18n import ENGLISH
from grader.results import Cell, Identity, Program, Submission
from tests.kit import EXERCISE, POINTS, REFERENCE, changed

HEADER = """
import pytest
from grader.grading.plugin import task
from grader.i18n import _
"""


def graded_with(new_check, text, folder):
    checks = shutil.copytree(
        EXERCISE.checks, folder / "checks", ignore=shutil.ignore_patterns("_*")
    )
    (checks / f"test_{folder.name}.py").write_text(HEADER + new_check, "utf-8")
    grader = Grader(replace(EXERCISE, checks=checks), POINTS, ENGLISH, api.sandbox())
    return grader(Submission(Identity("a", "a"), (Program("a.py", (Cell(text),)),))).report


def test_each_tasks_checks_add_up_to_its_points_and_its_method_points():
    by_task = checks_in(EXERCISE.checks).by_task
    assert {task: sum(c.points for c in checks) for task, checks in by_task.items()} == POINTS
    method = [(c.task, c.points) for cs in by_task.values() for c in cs if c.about is About.METHOD]
    assert sorted(method) == [
        ("primeraSolucion", 3), ("resolver", 6), ("resolverPila", 5), ("resolverPila", 7)
    ]  # fmt: skip


def test_one_ordinary_pytest_function_is_a_new_check(tmp_path):
    check = """
@task("hayConflicto", points=5, title=_("far diagonals"))
@pytest.mark.parametrize("far", [3, 30])
def test_far_diagonals(student, far):
    assert student.hayConflicto([(1, 1), (far, far)])
"""
    report = graded_with(check, changed("== fila - f:", "== fila - f < 20:"), tmp_path)
    failed = [(c.id, c.message) for c in report.checks if c.verdict != "passed"]
    message = (
        "`hayConflicto([(1, 1), (30, 30)])` returned `False`, but that is not the right answer."
    )
    assert failed == [("hayConflicto.far_diagonals[30]", message)]
    assert report.tasks["hayConflicto"].score == 7.5


@pytest.mark.parametrize(
    "check",
    [
        '@task("resolver", 1, _("x"))\ndef test_ours(student):\n    1 / 0\n',
        '@task("resolver", 1, _("x"))\ndef test_ours(student):\n    pytest.skip()\n',
        "def test_without_a_mark(student):\n    pass\n",
        "def test_ours(:\n",
    ],
    ids=["raises", "skips", "unmarked", "does not compile"],
)
def test_a_broken_check_of_ours_is_a_grader_fault_and_no_lost_point(check, tmp_path):
    report = graded_with(check, REFERENCE, tmp_path)
    assert (report.status, report.score) == ("grader-fault", None)
