"""A student's work, put before the same judge as in the grader."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from grader.handout.home import cells, reading
from grader.handout.home.recording import recording
from grader.handout.home.rubric import PublicTests
from grader.i18n import Message, _
from grader.judge.allowance import OverLimit
from grader.judge.as_text import finding_text, wrapped
from grader.judge.attempts import Attempt, Judge
from grader.judge.caller import WATCHED_FUEL
from grader.judge.cases import Case
from grader.judge.failures import unfinished
from grader.judge.feedback import Finding
from grader.judge.findings import explain, finding_of, left_out
from grader.judge.guest.calls import MAX_SPIED
from grader.judge.program import Program

SECONDS = 4  # What the tests leave of them goes to the search for the faulty line.
_MOST_LINES_LEFT_OUT = 10
UNWRITTEN = _("Not written yet")  # The title of such a task's finding.


class TaskState(Enum):
    PASSED = "passed"
    FAILED = "failed"
    WAITING = "waiting"  # Nothing can be told until a helper is right.
    PARTLY = "partly"  # The calls that need no failed helper are right.
    UNTRIED = "untried"  # It has no public example.


class Result(NamedTuple):
    state: TaskState
    text: str  # All that the student is told about the task.
    finding: Finding | None = None


class Spied(NamedTuple):
    """A task's questions to its helper, what it returned, and anything that went wrong."""

    questions: list[Any]
    sent: Any
    problem: str | None
    is_cut: bool = False  # It asked more than these.


class Work:
    """What is to be tested. `notes` are the things to tell that belong to no task.

    Each test starts its own processes, and ends them before it returns.

        results = Work.in_folder(Path(".")).test()
    """

    def __init__(self, program: Program, problem: Message | None = None) -> None:
        self.program = program
        self.notes: list[str] = []
        self._problem = problem  # Why it cannot be tested at all.
        self._rubric = PublicTests(recording())
        self._say = recording().say
        for module in program.modules:
            self._note(_("Your work imports {module}.py, so hand that file in too.", module=module))

    @classmethod
    def of_history(cls, history: Sequence[str]) -> "Work":
        """From a notebook's `In`. Its cells have the numbers that are shown beside them."""
        current, is_sure = cells.current(history)
        work = cls(reading.with_its_modules(Program("", current), Path(), recording().tools))
        if not is_sure:
            work._note(
                _(
                    "A function was defined more than once, and these tests cannot tell which "
                    "cells still stand. Restart the kernel and run all the cells."
                )
            )
        return work

    @classmethod
    def in_folder(cls, folder: Path) -> "Work":
        """The script or, if nothing is written there, the notebook."""
        stem = recording().data["stem"]
        if not any((folder / f"{stem}{suffix}").exists() for suffix in (".py", ".ipynb")):
            problem = _(
                "There is no {stem}.py in this folder. Keep it beside the tests, under that name.",
                stem=stem,
            )
            return cls(Program(f"{stem}.py", ()), problem)
        script = cls._read(reading.script, folder / f"{stem}.py")
        notebook = cls._read(reading.notebook, folder / f"{stem}.ipynb")
        if notebook._has_work():
            if not script._has_work():
                return notebook._beside(script)
            both = _(
                "These tests tried {stem}.py. Your work in {stem}.ipynb was not tested.", stem=stem
            )
            script._note(both)
        elif (
            not (folder / f"{stem}.py").exists()
            or notebook._problem
            and not (script._problem or script._has_work())
        ):
            return notebook
        return script._beside(notebook)

    @classmethod
    def _read(cls, read: Callable[[Path], Program], path: Path) -> "Work":
        try:
            return cls(reading.with_its_modules(read(path), path.parent, recording().tools))
        except reading.CannotRead as error:
            return cls(Program(path.name, ()), error.reason)

    def _beside(self, other: "Work") -> "Work":
        """The student is told if the file that was not chosen could not be read."""
        if other._problem:
            self._note(other._problem)
        return self

    def test(self, tasks: Sequence[str] = (), seconds: float = SECONDS) -> dict[str, Result]:
        """By default, every task."""
        tasks, deadline = tasks or list(self._rubric.tasks), time.monotonic() + seconds
        problem = self._problem
        if problem is None:
            try:
                with self._judge() as judge:
                    attempts = judge.best_attempts(self._with_their_helpers(tasks, judge))
                    self._note_what_was_left_out(judge)
                    return {task: self._result(attempts[task], deadline) for task in tasks}
            except OverLimit as limit:
                problem = limit.reason
        return dict.fromkeys(tasks, Result(TaskState.FAILED, self._text(problem)))

    def spy(self, task: str, args: Any, helper: str) -> tuple[list[Any], Any, str | None]:
        """For copies of the queens from earlier releases, which unpack exactly these three."""
        return self.spied(task, args, helper)[:3]

    def spied(self, task: str, args: Any, helper: str) -> Spied:
        if self._problem:
            return Spied([], None, self._text(self._problem))
        try:
            with self._judge() as judge:
                run = judge.run_of(self._rubric.tasks[task], judge.own)
                asked, sent, failure = [], None, run.obstacle()
                if failure is None:
                    case = Case(task, args, spied=helper)
                    reply = run.caller.run_alone(case, WATCHED_FUEL)
                    asked, sent = run.caller.questions(reply, WATCHED_FUEL), reply.sent
                    failure = None if reply.finished else unfinished(reply)
                found = finding_of(failure, run, self._rubric, self.program) if failure else None
        except OverLimit as limit:
            return Spied([], None, self._text(limit.reason))
        problem = finding_text(replace(found, run=None), self._say, "\n") if found else None
        is_cut = len(asked) >= MAX_SPIED or bool(failure and failure.reply and failure.reply.trap)
        return Spied(list(map(asdict, asked)), sent, problem, is_cut)

    @contextmanager
    def _judge(self) -> Iterator[Judge]:
        expected = self._rubric.expected
        expected.hide_again()
        with closing(expected.runner), ExitStack() as sessions:
            source = expected.source(self.program.texts, None, self.program.modules)
            yield Judge(self._rubric, source, sessions)

    def _has_work(self) -> bool:
        expected = self._rubric.expected
        try:
            with closing(expected.runner):
                source = expected.source(self.program.texts, None, self.program.modules)
        except OverLimit:
            return True
        return bool(source.outline.functions)

    def _with_their_helpers(self, tasks: Sequence[str], judge: Judge) -> list[str]:
        functions = judge.own.outline.functions
        reached = {
            other for task in tasks if task in functions for other in functions[task].reaches
        }
        return [task for task in self._rubric.tasks if task in tasks or task in reached]

    def _result(self, attempt: Attempt, deadline: float) -> Result:
        task, other = attempt.run.task.name, ", ".join(attempt.stand_ins)
        if attempt.failures:
            finding, *others = explain(attempt, self._rubric, self.program, deadline).findings
            named = [other for other in others if other.title]
            text = "\n".join(finding_text(one, self._say, "\n") for one in (finding, *named))
            return Result(TaskState.FAILED, text if task in text else f"{task}: {text}", finding)
        if attempt.run.function and (methods := attempt.run.function.unwritten_methods):
            method = f"{task}.{methods[0]}"
            what = _("`{task}` is not written yet.", task=method)
            return Result(TaskState.FAILED, self._text(what), Finding(what, title=UNWRITTEN))
        if not self._rubric.has_anything_to_try(task):
            nothing = _("{task} has no public example, so there is nothing to try here.", task=task)
            return Result(TaskState.UNTRIED, self._text(nothing))
        if not other:
            return Result(
                TaskState.PASSED, self._text(_("{task} passes the public tests.", task=task))
            )
        if self._rubric.needs_a_failed_helper(attempt.run):
            waits = _("{task} calls {other}. Fix {other} first.", task=task, other=other)
            if attempt.run.session.outline.functions.keys().isdisjoint(attempt.stand_ins):
                waits = _("{task} calls {other}. Write {other} first.", task=task, other=other)
            return Result(TaskState.WAITING, self._text(waits))
        so_far = _(
            "{task} is right so far. The rest of its tests wait for {other}.",
            task=task,
            other=other,
        )
        return Result(TaskState.PARTLY, self._text(so_far))

    def _note_what_was_left_out(self, judge: Judge) -> None:
        said = _("This line could not be run, so your functions were tested without it.")
        for found in left_out(judge.own, self.program)[:_MOST_LINES_LEFT_OUT]:
            finding = Finding(said, lines=(found.line,), hint=found.why)
            self.notes.append(finding_text(finding, self._say, "\n"))

    def _note(self, note: Message) -> None:
        self.notes.append(self._text(note))

    def _text(self, message: Message) -> str:
        return wrapped(self._say(message))
