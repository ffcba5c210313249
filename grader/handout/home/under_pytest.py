"""The public tests as pytest runs them. The test file names this module as a plugin.

PYTEST_DONT_REWRITE
"""

from pathlib import Path
from typing import Any

import pytest

from grader.handout.home.public import is_unwritten, next_step
from grader.handout.home.recording import recording
from grader.handout.home.work import Result, TaskState, Work
from grader.i18n import _

TASKS = list(recording().tasks)
_tested: dict[Path, tuple[Work, dict[str, Result]]] = {}
_unwritten: set[str] = set()  # The tests of the tasks that are not written yet, by pytest's id.


def report(task: str, folder: Path) -> None:
    """Pass, fail or skip the running test. The first call tests every task."""
    if folder not in _tested:
        work = Work.in_folder(folder)
        _tested[folder] = work, work.test()
    result = _tested[folder][1][task]
    if result.state is TaskState.FAILED:
        failure: Any = pytest.fail.Exception(result.text, pytrace=False)
        failure.is_unwritten = is_unwritten(result)
        raise failure
    if result.state is not TaskState.PASSED:
        pytest.skip(result.text)


def pytest_runtest_makereport(item: Any, call: Any) -> None:
    if call.excinfo and getattr(call.excinfo.value, "is_unwritten", False):
        _unwritten.add(item.nodeid)


def pytest_report_teststatus(report: Any) -> tuple[str, str, str] | None:
    """An unwritten task still fails the run, but it is counted apart and shows no failure."""
    if report.failed and report.nodeid in _unwritten:
        word = recording().say(_("not written yet"))
        return word, "-", word.upper()
    return None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for work, results in _tested.values():
        for line in filter(None, [*work.notes, next_step(work, results)]):
            terminalreporter.write_line(line)
