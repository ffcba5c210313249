"""The public tests, as the test file and the notebook call them."""

import os
import sys
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.handout.support import cells, data, faults, judging, pointing, running, source
from grader.handout.support.faults import Fault
from grader.handout.support.source import Cell, Source
from grader.handout.support.translated import _
from grader.handout.support.verdicts import Judge
from grader.sandbox.guest.calls import Manner

_SEARCH_STEPS = 300_000
_SECONDS = 4  # What the tests leave of them goes to the search for the faulty line.

cells.follow()


class Program:
    def __init__(self, code: Sequence[Cell]) -> None:
        self.tasks = data.exercise()["tasks"]
        self.source = Source(code)
        self.judge = Judge(self.source)
        self.deadline = time.monotonic() + _SECONDS
        self._notes: list[str] = []

    @classmethod
    def of_history(cls, history: Sequence[str]) -> "Program":
        """From a notebook's `In`. Its cells have the numbers that are shown beside them."""
        standing, is_sure = cells.standing(history)
        program = cls(standing)
        unsure = _(
            "A function was defined more than once, and these tests cannot tell which cells still "
            "stand. Restart the kernel and run all the cells."
        )
        program._notes += [unsure] * (not is_sure)
        return program

    @classmethod
    def in_folder(cls, folder: Path) -> "Program":
        """The script or, if nothing is written there, the notebook."""
        stem = data.exercise()["stem"]
        script = source.script(folder / f"{stem}.py")
        notebook = source.notebook(folder / f"{stem}.ipynb")
        if not Source(notebook).outline.functions:
            return cls(script)
        if not Source(script).outline.functions:
            return cls(notebook)
        program = cls(script)
        program._notes.append(
            _("These tests tried {stem}.py. Your work in {stem}.ipynb was not tested.", stem=stem)
        )
        return program

    def result(self, task: str) -> tuple[str, str]:
        """One of passed, failed, waiting and partly, and what the student is told."""
        fault, waits_for, partly, variant = self.judge.verdict(task)
        other = ", ".join(waits_for)
        if fault:
            card = self._card(self._explained(task, fault, variant))
            return "failed", card if task in fault.what else f"{task}: {card}"
        if other and partly:
            return "partly", _(
                "{task} is right so far. The rest of its tests wait for {other}.",
                task=task,
                other=other,
            )
        if other:
            return "waiting", _("{task} calls {other}. Mend {other} first.", task=task, other=other)
        return "passed", _("{task} passes the public tests.", task=task)

    def notes(self) -> list[str]:
        """Top-level lines that could not be run, and doubts about what was tested."""
        said = _("This line could not be run, so your functions were tested without it.")
        outline = self.source.outline
        lines = {*(outline.steps[step].line for step in self.judge.endless), *self.judge.left_out}
        lines -= {function["line"] for function in outline.functions.values()}
        notes = {line: f"{said}\n{self.source.quoted([line])}" for line in lines}
        for line, error in outline.unreadable:
            notes[line] = f"{said}\n{self._card(faults.of_syntax(line, error, self.source))}"
        return [notes[line] for line in sorted(notes)[:10]] + self._notes

    def spy(self, task: str, args: Any, helper: str) -> tuple[list[Any], Any, str | None]:
        """The task's questions to its helper, what it returns, and anything that went wrong."""
        if obstacle := self.judge.obstacle(task):
            return [], None, self._card(obstacle)
        manner = Manner(forgiving=True, spied=helper, detailed=True)
        report = running.call(self.judge.loaders[0], task, (args, {}), _SEARCH_STEPS, manner)
        call, crash = f"{task}({', '.join(map(repr, args))})", report["crashes"].get(0)
        problem = self._card(faults.of_crash(call, crash, self.source)) if crash else None
        return report["questions"], report["values"][0], problem

    def _explained(self, task: str, fault: Fault, variant: int) -> Fault:
        if not fault.reply:
            return fault
        asker = self.judge.asker(task, variant)
        fault = judging.named(fault, asker, self.source, self.judge.doubted(task))
        if fault.title or variant or time.monotonic() > self.deadline:
            return fault
        for other in self.tasks:  # Verdicts come first.
            self.judge.verdict(other)
        seconds = self.deadline - time.monotonic()
        return pointing.pointed(fault, self.source, task, seconds) if seconds > 0.3 else fault

    def _card(self, fault: Fault) -> str:
        lines, question = fault.to_question
        quoted = self.source.quoted
        parts = [
            fault.title and f"{fault.title}.",
            fault.what,
            quoted(fault.lines),
            fault.picture,
            fault.hint,
            question,
            quoted(lines) if lines != fault.lines else "",
        ]
        return "\n".join(filter(None, parts))


def _report(program: Program, last_word: str = "") -> bool:
    """Print each task's result, and say whether all passed."""
    states = []
    for task in program.tasks:
        state, said = program.result(task)
        states.append(state)
        mark = {"passed": "✓", "failed": "✗"}.get(state, "…")
        _print(f"{mark} {textwrap.indent(said, '  ').lstrip()}" + "\n" * ("\n" in said))
    passed, failed = states.count("passed"), states.count("failed")
    total = _(
        "{passed} passed, {failed} failed, {waiting} waiting.",
        passed=passed,
        failed=failed,
        waiting=len(states) - passed - failed,
    )
    _print("\n".join(["", *program.notes(), total, textwrap.fill(last_word, 80)]).rstrip())
    return passed == len(states)


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except UnicodeEncodeError:  # A console with few characters.
        text = text.translate(str.maketrans({"✓": "ok", "✗": "X", "…": "..."}))
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def check_folder(folder: Path) -> bool:
    """For Run on the test file."""
    return _report(Program.in_folder(folder))


def check_all(history: Sequence[str]) -> None:
    """For the notebook. No kernel knows of an edit that was never run."""
    last_word = _(
        "This tested each cell as it was last run. Before you hand in, restart the kernel, run "
        "all the cells, and save."
    )
    _report(Program.of_history(history), last_word)


def check(task: str, history: Sequence[str]) -> None:
    """For `nbgrader validate`: raise if the task fails."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise RuntimeError("This is no grade: nbgrader_config.py did not hand over to the kit.")
    state, said = Program.of_history(history).result(task)
    if state in ("failed", "waiting"):
        raise AssertionError(said)
    print(said)
