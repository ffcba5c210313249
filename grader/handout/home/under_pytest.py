"""The public tests as pytest runs them. The test file names this module as a plugin.

PYTEST_DONT_REWRITE
"""

from pathlib import Path
from typing import Any

import pytest

from grader.handout.home.recording import recording
from grader.handout.home.work import Result, TaskState, Work

TASKS = list(recording().tasks)
_tested: dict[Path, tuple[Work, dict[str, Result]]] = {}


def report(task: str, folder: Path) -> None:
    """Pass, fail or skip the running test. The first call tests every task."""
    if folder not in _tested:
        work = Work.in_folder(folder)
        _tested[folder] = work, work.test()
    result = _tested[folder][1][task]
    if result.state is TaskState.FAILED:
        pytest.fail(result.text, pytrace=False)
    if result.state is not TaskState.PASSED:
        pytest.skip(result.text)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for work, _results in _tested.values():
        for note in work.notes:
            terminalreporter.write_line(note)
