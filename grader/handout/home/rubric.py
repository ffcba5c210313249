"""The checks and the mistakes of the public tests."""

import importlib
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

from grader.handout.home.comparing import Comparison
from grader.handout.home.recording import Recording
from grader.handout.home.wrong_programs import from_digests
from grader.i18n import Message
from grader.judge.blame import blame
from grader.judge.cases import Cases, Hidden
from grader.judge.failures import Failure, Verdict
from grader.judge.live.context import CheckContext
from grader.judge.mistakes import Evidence, Mistake
from grader.judge.player import RunDrawing
from grader.judge.public_checks import PublicCalls, PublicCheck
from grader.judge.rubric import Rubric
from grader.judge.student import Student, calls_of
from grader.judge.task_run import TaskRun
from grader.judge.tasks import About, Check

_HIDDEN_ANSWERS = "hidden_answers"
_ALL_THE_REST = "all_the_rest"


class PublicTests(Rubric):
    """The exercise's own public checks, if it has any, and then a comparison with the recording.

    An exercise's checks say what is wrong in the grader's words. The comparison misses nothing.
    """

    expected: Recording

    def __init__(self, recording: Recording) -> None:
        self.expected = recording
        self._own: list[PublicCheck] = list(map(_shipped, recording.data["checks"]))
        self.by_task = {task: self._checks(task) for task in self.tasks}

    def _checks(self, task: str) -> list[Check]:
        own = [(c.name, c.about, item) for item, c in enumerate(self._own) if task in c.tasks]
        own.sort(key=lambda check: check[1])
        ours = [(name, About.ANSWERS, -1) for name in (_HIDDEN_ANSWERS, _ALL_THE_REST)]
        return [
            Check(name, task, 1, Message(name), about, item) for name, about, item in own + ours
        ]

    @cached_property
    def own_mistakes(self) -> list[Mistake]:
        return [
            _shipped(about["where"]) if "where" in about else from_digests(about, self.expected)
            for about in self.expected.data["mistakes"]
        ]

    @cached_property
    def run_drawing(self) -> RunDrawing | None:
        where = self.expected.data["run_drawing"]
        drawing: RunDrawing | None = where and _shipped(where)
        return drawing

    def evidence(self, run: TaskRun, failures: dict[str, Failure]) -> Evidence:
        if not run.obstacle():  # A check stops at its first failure, but a name needs every reply.
            list(run.replies(self.calls(run.task.name).all))
        where = self.expected.data["evidence"]
        return (_shipped(where) if where else Evidence)(run, failures)

    def calls(self, task: str) -> PublicCalls:
        about = self.expected.data["tasks"][task]
        examples, more = self.expected.cases(about["examples"]), self.expected.cases(about["more"])
        shown = tuple(case for case in examples if "digest" not in self.expected.about[case])
        return PublicCalls(shown, examples + more)

    def has_anything_to_try(self, task: str) -> bool:
        return bool(self._all_cases(task)) or any(task in check.tasks for check in self._own)

    def _all_cases(self, task: str) -> Cases:
        doctests = self.expected.cases(self.expected.data["tasks"][task]["doctests"])
        return self.calls(task).all + doctests

    def needs_a_failed_helper(self, run: TaskRun) -> bool:
        """If even the smallest example waits for a helper, nothing can be told of the task."""
        smallest = self._all_cases(run.task.name)[:1]
        return bool(run.session.stand_ins and smallest) and not list(run.replies(smallest))

    def run_check(self, check: Check, run: TaskRun) -> Failure | None:
        if self.needs_a_failed_helper(run):
            raise Hidden
        if check.item >= 0:
            return self._run_own(self._own[check.item], run)
        comparison, own = Comparison(run, self.expected), self._own_failures(run)
        if check.name == _HIDDEN_ANSWERS:
            # A slip of form that shows in a hidden answer hides whether its content is right.
            is_explained = any(failure.reply and failure.reply.case.digest for failure in own)
            return None if is_explained else next(comparison.hidden_answers(), None)
        if own or any(comparison.hidden_answers()):
            return None  # Another check has said what is wrong.
        return next(comparison.everything(), None)

    def _own_failures(self, run: TaskRun) -> list[Failure]:
        failures = []
        for check in (check for check in self._own if run.task.name in check.tasks):
            with suppress(Hidden):
                failures.append(self._run_own(check, run))
        return list(filter(None, failures))

    def _run_own(self, check: PublicCheck, run: TaskRun) -> Failure | None:
        """No points are at stake here, so a check that is blocked is simply not run."""
        context = CheckContext()
        student = Student(run, context)
        try:
            with closing(context):
                check.function(student, self.calls(run.task.name))
        except (Exception, Failure) as error:
            failure = blame(error, calls_of(student), run, isinstance(error, AssertionError))
            if failure is None:
                raise
            return None if failure.verdict is Verdict.BLOCKED else failure
        return None


def _shipped(where: list[str]) -> Any:
    """Something from the exercise's public package, by its module and its name."""
    module, name = where
    return getattr(importlib.import_module(f"{__package__}.exercise.{module}"), name)
