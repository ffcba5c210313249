"""Judge each task as it was written and, where it calls a wrong helper, with a correct one too."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations

from grader.grading.caller import Caller
from grader.grading.cases import Failure
from grader.grading.exercise import Check, Exercise, Task
from grader.grading.plugin import Checks
from grader.grading.student import Student
from grader.i18n import _
from grader.results import Verdict
from grader.sandbox.session import Helpers, Session


@dataclass(frozen=True)
class Attempt:
    student: Student
    checks: list[Check]
    failures: dict[str, Failure]  # By the check's name.

    @property
    def share(self) -> float:
        earned = sum(check.points for check in self.checks if check.name not in self.failures)
        return earned / sum(check.points for check in self.checks)

    @property
    def substitutes(self) -> tuple[str, ...]:
        return tuple(self.student.caller.session.substitutes)


class Judge:
    def __init__(self, exercise: Exercise, checks: Checks, own: Session, open_: ExitStack) -> None:
        self._exercise = exercise
        self._checks = checks
        self.own = own
        self._open = open_  # Sessions stay open, since a diagnosis asks them more questions.
        self._unaided: dict[str, Attempt] = {}
        self._talkative: list[str] = []

    def best_attempts(self, names: list[str]) -> dict[str, Attempt]:
        # What a returning function prints must be known before its printing callers are judged.
        tasks = sorted((self._exercise.tasks[name] for name in names), key=lambda t: t.prints)
        for task in tasks:
            if task.substitute:
                self._unaided[task.name] = self._attempt(task, self.own)
        best = {task.name: self._best(task) for task in tasks}
        return {name: best[name] for name in names}

    def _best(self, task: Task) -> Attempt:
        unaided = self._unaided.get(task.name)
        aided: Attempt | None = None
        for substitutes in self._substitutions(task) if not unaided or unaided.failures else ():
            session = self.own.with_substitutes(substitutes)
            self._open.callback(session.close)
            attempt = self._attempt(task, session)
            if aided is None or attempt.share > aided.share:
                aided = attempt
            if not aided.failures:
                break
        # A wrong helper can make a search very long. Beside full marks, one failure says enough.
        perfect = aided is not None and not aided.failures
        unaided = unaided or self._attempt(task, self.own, until_failure=perfect)
        if aided is None or not unaided.failures:
            return unaided
        if perfect or (aided.share >= unaided.share and _evidence(aided) != _evidence(unaided)):
            return aided
        return unaided

    def _substitutions(self, task: Task) -> Iterator[dict[str, str]]:
        """Each set of failed helpers that the task calls, the largest first."""
        functions = self.own.outline.functions
        reached = functions[task.name].reaches if task.name in functions else ()
        failed = [
            name
            for name in reached
            if name in self._unaided
            and self._unaided[name].failures
            # Two helpers that only call each other must not both live on the reference.
            and not (task.substitute and name in functions and task.name in functions[name].reaches)
        ]
        for count in range(len(failed), 0, -1):
            for chosen in combinations(failed, count):
                yield {name: self._exercise.tasks[name].substitute or "" for name in chosen}

    def _attempt(self, task: Task, session: Session, until_failure: bool = False) -> Attempt:
        others = [t.name for t in self._exercise.tasks.values() if t.substitute and t != task]
        helpers = Helpers(wrapped=others, muted=tuple(self._talkative) if task.prints else ())
        student = Student(self._exercise, Caller(session, task, helpers))
        checks = self._checks.by_task[task.name]
        absent = _cannot_be_called(student)
        failures = {}
        for check in checks:
            if failure := absent or self._checks.run(check, student):
                failures[check.name] = failure
                if until_failure:
                    break
            else:
                student.has_earned = True
        if not task.prints and any(reply.output for reply in student.seen.values()):
            self._talkative.append(task.name)
        return Attempt(student, checks, failures)


def _cannot_be_called(student: Student) -> Failure | None:
    name = student.task.name
    if student.function is None:
        return Failure(_("`{task}` is not written yet.", task=name))
    if student.function.error:
        return Failure(_("`{task}` has a syntax error.", task=name), verdict=Verdict.CRASHED)
    return None


def _evidence(attempt: Attempt) -> list[object]:
    """Where this is the same, the correct helpers made no difference."""
    return [
        (name, reply and (reply.case, reply.value, reply.output, reply.crash))
        for name, failure in attempt.failures.items()
        for reply in [failure.reply]
    ]
