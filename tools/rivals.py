"""Grade a class with what an instructor would use instead: plain pytest, or stock nbgrader.

Both run the students' code unsandboxed, so they are for the benchmark's own programs only.
Each returns its wall time and, for each student, the tasks that failed.
"""

import json
import os
import pickle
import re
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from grader import api
from grader.exercise import calls, reference

EXERCISE = api.open_exercise()

Failed = dict[str, set[str]]

_TESTS = """\
import pytest, baseline, reinas

@pytest.mark.parametrize("task", list(baseline.CASES))
def test(task):
    baseline.check(task, vars(reinas))
"""
_FIXTURES = """\
import pytest, handed_in, right

student = pytest.fixture(lambda: handed_in, name="student")
reference = pytest.fixture(lambda: right, name="reference")
"""


def _add_checks(folder: Path) -> None:
    cases: dict[str, list[object]] = {task: [] for task in EXERCISE.tasks}
    for call in calls.every_call():
        EXERCISE.reference.answer((call,))
        tries = (
            json.loads(json.dumps(reference.slides_tries(*call.args)))
            if call in calls.OnStack.TRACED
            else []
        )
        cases[call.task].append((call.args, call.value, call.output, tries))
    folder.mkdir(parents=True)
    (folder / "cases.pickle").write_bytes(pickle.dumps(cases))
    shutil.copy(Path(__file__).with_name("baseline.py"), folder)


def _python(*arguments: str, cwd: Path, **variables: str) -> str:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    # nbgrader runs alembic by name.
    inherited["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, check=False
    )
    return done.stdout.decode(errors="replace")


def with_pytest(programs: dict[str, str], work: Path, cores: int) -> tuple[float, Failed]:
    _add_checks(work / "checks")
    (work / "checks" / "test_all.py").write_text(_TESTS, "utf-8")
    seconds, said = _one_process_each(programs, "reinas", work, cores)
    passed = {student: re.findall(r"PASSED .*\[(\w+)\]", text) for student, text in said.items()}
    return seconds, {student: EXERCISE.tasks.keys() - set(passed[student]) for student in said}


def with_plain_checks(
    folder: Path, programs: dict[str, str], work: Path, cores: int
) -> tuple[float, Failed]:
    """An exercise's own checks, with the student imported and no kit."""
    checks = shutil.copytree(folder / "checks", work / "checks")
    shutil.copy(next(folder.glob("solution/*.py")), checks / "right.py")
    (checks / "grader.py").write_text(
        "def task(*a, **k):\n    return lambda check: check\n", "utf-8"
    )
    (checks / "conftest.py").write_text(_FIXTURES, "utf-8")
    seconds, said = _one_process_each(programs, "handed_in", work, cores)
    passes = {student: re.search(r"(?m)^\d+ passed in", text) for student, text in said.items()}
    return seconds, {student: set() if passes[student] else {"some task"} for student in said}


def _one_process_each(
    programs: dict[str, str], module: str, work: Path, cores: int
) -> tuple[float, dict[str, str]]:
    for student, text in programs.items():
        (work / student).mkdir()
        (work / student / f"{module}.py").write_text(text, "utf-8")

    def grade(student: str) -> str:
        # Only the plugin that it needs is loaded: the others here would slow it down unfairly.
        flags = ["-q", "-rp", "--tb=short", "--timeout=10", "-p", "pytest_timeout"]
        flags += ["--disable-plugin-autoload", "-pno:cacheprovider"]
        return _python("pytest", *flags, cwd=work / "checks", PYTHONPATH=str(work / student))

    start = time.perf_counter()
    with ThreadPoolExecutor(cores) as threads:
        said = dict(zip(programs, threads.map(grade, programs), strict=True))
    return time.perf_counter() - start, said


def with_nbgrader(programs: dict[str, str], course: Path, _cores: int) -> tuple[float, Failed]:
    """Stock nbgrader grades one student at a time, however many cores there are."""
    _add_checks(course / "source" / "a")
    (course / "source/a/a.ipynb").write_text(_notebook(""), "utf-8")
    _python("nbgrader", "generate_assignment", "a", cwd=course)
    for student, text in programs.items():
        folder = course / "submitted" / student / "a"
        folder.mkdir(parents=True)
        (folder / "a.ipynb").write_text(_notebook(text), "utf-8")

    start = time.perf_counter()
    _python("nbgrader", "autograde", "a", cwd=course)
    seconds = time.perf_counter() - start

    failed: Failed = {student: set(EXERCISE.tasks) for student in programs}
    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        for student, task in book.execute(
            "select a.student_id, c.name from grade g join base_cell c on c.id = g.cell_id "
            "join submitted_notebook n on n.id = g.notebook_id "
            "join submitted_assignment a on a.id = n.assignment_id where g.auto_score > 0"
        ):
            failed[student].discard(task)
    return seconds, failed


def _notebook(code: str) -> str:
    def cell(source: str, metadata: dict[str, object]) -> dict[str, object]:
        unrun: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
        return unrun | {"source": source, "metadata": metadata}

    marks = {"schema_version": 3, "grade": True, "solution": False, "locked": True, "points": 1}
    tests = [
        cell(
            f"import baseline\nbaseline.check({t!r}, globals())",
            {"nbgrader": marks | {"grade_id": t}},
        )
        for t in EXERCISE.tasks
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"cells": [cell(code, {}), *tests], "metadata": {"kernelspec": kernel}}
    return json.dumps(book | {"nbformat": 4, "nbformat_minor": 4})
