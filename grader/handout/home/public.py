"""The public tests, as the test file and the notebook call them."""

import os
import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.handout.home import cells
from grader.handout.home.recording import recording
from grader.handout.home.rubric import PublicTests
from grader.handout.home.work import UNWRITTEN, Result, TaskState, Work
from grader.i18n import _
from grader.judge.as_text import run_blocks, wrapped
from grader.judge.player import as_html, played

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
    _report(Work.of_history(history))
    _print(wrapped(recording().say(last_word)))


def check_one(task: str, history: Sequence[str]) -> None:
    """For the cell under a task. It never raises, so that Run All goes on to the end."""
    work = Work.of_history(history)
    result = work.test([task])[task]
    _print_with_its_run(result)
    for note in work.notes:
        _print(note)
    if is_unwritten(result):
        advice = _("Write it above, run its cell, and then run this one again.")
        _print(wrapped(recording().say(advice)))


def _print_with_its_run(result: Result) -> None:
    """In a notebook, the player takes the place of the run's table."""
    finding, say = result.finding, recording().say
    ipython: Any = sys.modules.get("IPython")
    if not (finding and finding.run and ipython and ipython.get_ipython()):
        _print(_marked(result).rstrip())
        return
    table = "\n".join(run_blocks(finding.run, say))
    _print(_marked(result._replace(text=result.text.replace(f"\n{table}", ""))).rstrip())
    drawing = PublicTests(recording()).run_drawing
    page = as_html(played(finding.run), table, say, drawing.script if drawing else "")
    ipython.display.display({"text/html": page, "text/plain": table}, raw=True)


def check(task: str, history: Sequence[str]) -> None:
    """For `nbgrader validate`: raise if the task fails."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise RuntimeError("This is no grade: nbgrader_config.py did not hand over to the kit.")
    result = Work.of_history(history).test([task])[task]
    if result.state in (TaskState.FAILED, TaskState.WAITING):
        raise AssertionError(result.text)
    print(result.text)


def is_unwritten(result: Result) -> bool:
    """Such a task does not pass, but the student has made no mistake in it."""
    return result.finding is not None and result.finding.title == UNWRITTEN


def next_step(work: Work, results: Mapping[str, Result]) -> str:
    """What to write or to hand in. It is empty while there is a failure to fix first."""
    say, file = recording().say, work.program.file  # A running notebook has no file.
    unwritten = [task for task, result in results.items() if is_unwritten(result)]
    states = [result.state for result in results.values() if not is_unwritten(result)]
    if TaskState.FAILED in states:
        return ""
    if unwritten:
        task = unwritten[0]
        step = _("Write {task} next.", task=task) if states else _("Write {task} first.", task=task)
        if file:
            how = _("Its place is marked in {file}. Save, and run the tests again.", file=file)
        else:
            how = _("Then run its cell, and the check under it.")
        return f"{say(step)}\n{wrapped(say(how))}"
    if set(states) == {TaskState.UNTRIED}:
        advice = _(
            "There are no public tests, so try your work yourself. Then hand in {file}.",
            file=file or _("this notebook, as an .ipynb file"),
        )
        return wrapped(say(advice))
    if set(states) - {TaskState.UNTRIED} != {TaskState.PASSED}:
        return ""
    if file:
        return wrapped(say(_("All the public tests pass. Hand in {file}.", file=file)))
    return wrapped(say(_("All the public tests pass. Hand in this notebook, as an .ipynb file.")))


def _report(work: Work) -> bool:
    """Print each task's result, and say whether all passed."""
    results = work.test()
    for result in results.values():
        _print(_marked(result))
    tried = [result for result in results.values() if result.state is not TaskState.UNTRIED]
    closing = [*work.notes, _totals(tried), next_step(work, results)]
    _print("\n" + "\n".join(filter(None, closing)))
    return all(result.state is TaskState.PASSED for result in tried)


def _marked(result: Result) -> str:
    if result.finding and is_unwritten(result):
        mark, text = "○", wrapped(recording().say(result.finding.what))
    else:
        mark, text = _MARKS.get(result.state, "…"), result.text
    gap = "\n" if "\n" in text else ""
    return f"{mark} {textwrap.indent(text, '  ').lstrip()}{gap}"


def _totals(results: list[Result]) -> str:
    """Those that wait or are not written are named only if there are any."""
    if not results:
        return ""
    states = [result.state for result in results if not is_unwritten(result)]
    passed, failed = states.count(TaskState.PASSED), states.count(TaskState.FAILED)
    total = _("{passed} passed, {failed} failed", passed=passed, failed=failed)
    if waiting := len(states) - passed - failed:
        total = _("{others}, {waiting} waiting", others=total, waiting=waiting)
    if unwritten := len(results) - len(states):
        total = _("{others}, {unwritten} not written yet", others=total, unwritten=unwritten)
    return recording().say(total) + "."


def _print(text: str) -> None:
    try:
        _print_what_fits(text)
    except BrokenPipeError:  # The reader has had enough, as `head` does. So the rest goes nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_what_fits(text: str) -> None:
    try:
        print(text, flush=True)
    except UnicodeEncodeError:  # A console with few characters.
        text = text.translate(str.maketrans({"✓": "ok", "✗": "X", "…": "...", "○": "o"}))
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
