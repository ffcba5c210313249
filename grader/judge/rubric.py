"""What the judge needs of an exercise."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from grader.judge.cases import Case
from grader.judge.expected import Expected
from grader.judge.failures import Failure
from grader.judge.feedback import Picture
from grader.judge.mistakes import Evidence, Mistake
from grader.judge.player import RunDrawing
from grader.judge.reuse import Reusable
from grader.judge.student import Student
from grader.judge.task_run import TaskRun
from grader.judge.tasks import Check, Task


class Skipped(Exception):
    """The check has no points, to win or to lose."""


class Passed(NamedTuple):
    """A task that passed all its checks."""

    checks: list[Check]  # Those that were not skipped.
    prints: bool  # It printed something, though its answer is what it returns.
    fuel: int
    exact_calls: tuple[Case, ...]  # As its `TaskRun` had them.


class Rubric(ABC):
    """An exercise's checks and mistakes, with what is expected.

    In the grader it is an `Exercise`, whose checks are the hidden ones. At home it is
    `PublicTests`.

        for check in rubric.by_task["mean"]:
            failure = rubric.run_check(check, run)
    """

    expected: Expected
    by_task: dict[str, list[Check]]
    # Where many students are judged: the tasks that they passed, and the lines that were found.
    passes: Reusable[Passed] | None = None
    lines: Reusable[Any] | None = None

    @property
    def tasks(self) -> dict[str, Task]:
        return self.expected.tasks

    @property
    @abstractmethod
    def own_mistakes(self) -> list[Mistake]:
        """Those beyond the ones that any exercise has. The first that fits is named."""

    @abstractmethod
    def evidence(self, run: TaskRun, failures: dict[str, Failure]) -> Evidence:
        """What its mistakes are held against."""

    @abstractmethod
    def run_check(self, check: Check, run: TaskRun) -> Failure | None:
        """None means that it is passed. It may raise `Skipped`."""

    def stand_ins_fit(self, task: Task, stand_ins: tuple[str, ...]) -> bool:
        """Whether a right program passes with them. A helper may share state with its callers."""
        return True

    @property
    def run_drawing(self) -> RunDrawing | None:
        """The exercise's picture beside the steps of a student's own run."""
        return None

    def illustrate(self, student: Student, failure: Failure) -> Picture | None:
        """One more picture for a failure that the student is shown."""
        return None
