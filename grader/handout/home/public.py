"""The public tests, as the test file and the notebook call them."""

import os
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from grader.handout.home import cells
from grader.handout.home.recording import recording
from grader.handout.home.work import TaskState, Work
from grader.i18n import Message, _
from grader.judge.as_text import wrapped

_MARKS = {TaskState.PASSED: "✓", TaskState.FAILED: "✗", TaskState.UNTRIED: "-"}

cells.follow()


def check_folder(folder: Path) -> bool:
    """For Run on the test file."""
    try:
        return _report(Work.in_folder(folder))
    except KeyboardInterrupt:
        sys.exit(130)


def check_all(history: Sequence[str]) -> None:
    """For the notebook. No kernel knows of an edit that was never run."""
    last_word = _(
        "This tested each cell as it was last run. Before you hand in, restart the kernel, run "
        "all the cells, and save."
    )
    _report(Work.of_history(history), last_word)


def check(task: str, history: Sequence[str]) -> None:
    """For `nbgrader validate`: raise if the task fails."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise RuntimeError("This is no grade: nbgrader_config.py did not hand over to the kit.")
    result = Work.of_history(history).test([task])[task]
    if result.state in (TaskState.FAILED, TaskState.WAITING):
        raise AssertionError(result.text)
    print(result.text)


def _report(work: Work, last_word: Message | None = None) -> bool:
    """Print each task's result, and say whether all passed."""
    results, say = list(work.test().values()), recording().say
    for state, text, _finding in results:
        gap = "\n" if "\n" in text else ""
        _print(f"{_MARKS.get(state, '…')} {textwrap.indent(text, '  ').lstrip()}{gap}")
    states = [result.state for result in results if result.state is not TaskState.UNTRIED]
    passed, failed = states.count(TaskState.PASSED), states.count(TaskState.FAILED)
    total = _(
        "{passed} passed, {failed} failed, {waiting} waiting.",
        passed=passed,
        failed=failed,
        waiting=len(states) - passed - failed,
    )
    _print("\n".join(["", *work.notes, say(total)]))
    if last_word:
        _print(wrapped(say(last_word)))
    return passed == len(states)


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except UnicodeEncodeError:  # A console with few characters.
        text = text.translate(str.maketrans({"✓": "ok", "✗": "X", "…": "..."}))
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
