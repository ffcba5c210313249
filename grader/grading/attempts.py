"""Judge each task in the file's best reading, and with correct helpers in place of wrong ones."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import combinations

from grader.grading.caller import Caller
from grader.grading.cases import Failure, Reply
from grader.grading.exercise import About, Check, Exercise, Task
from grader.grading.plugin import Checks
from grader.grading.student import Student
from grader.i18n import _
from grader.results import Verdict
from grader.sandbox.allowance import OverLimit
from grader.sandbox.replies import Reading
from grader.sandbox.session import Helpers, NeverLoads, Session, Source


@dataclass(frozen=True)
class Attempt:
    student: Student
    checks: list[Check]
    failures: dict[str, Failure]  # By the check's name.
    cut_short: bool = False  # Other readings were left untried.

    @property
    def share(self) -> float:
        earned = sum(check.points for check in self.checks if check.name not in self.failures)
        return earned / sum(check.points for check in self.checks)

    @property
    def substitutes(self) -> tuple[str, ...]:
        return tuple(self.student.caller.session.substitutes)


class Judge:
    def __init__(
        self, exercise: Exercise, checks: Checks, source: Source, open_: ExitStack
    ) -> None:
        self._exercise = exercise
        self._checks = checks
        self._source = source
        self._open = open_  # Sessions stay open, since a diagnosis asks them more questions.
        self.own = open_.enter_context(closing(Session(source)))
        self._readings = list(source.outline.readings)
        self._unaided: dict[str, Attempt] = {}
        self._talkative: list[str] = []

    def best_attempts(self, names: list[str]) -> dict[str, Attempt]:
        # What a returning function prints must be known before its printing callers are judged.
        tasks = sorted((self._exercise.tasks[name] for name in names), key=lambda t: t.prints)
        for task in tasks:
            if task.substitute:
                self._unaided[task.name] = self._best_reading(self._attempt(task, self.own))
        best = {task.name: self._best(task) for task in tasks}
        return {name: best[name] for name in names}

    def _best(self, task: Task) -> Attempt:
        unaided = self._unaided.get(task.name)
        aided: Attempt | None = None
        for substitutes in self._substitutions(task) if not unaided or unaided.failures else ():
            session = self._open.enter_context(
                closing(Session(self._source, self.own.reading, substitutes))
            )
            attempt = self._best_reading(self._attempt(task, session))
            if aided is None or attempt.share > aided.share:
                aided = attempt
            if not aided.failures:
                break
        if aided and not aided.failures:
            # A wrong helper can make a search very long. One failure says enough.
            unaided = unaided or self._attempt(task, self.own, until_failure=True)
            return aided if unaided.failures else unaided
        unaided = unaided or self._best_reading(self._attempt(task, self.own))
        if aided and aided.share >= unaided.share and _evidence(aided) != _evidence(unaided):
            return aided
        return unaided

    def _substitutions(self, task: Task) -> Iterator[dict[str, str]]:
        """Each set of failed helpers that the task calls, the largest first."""
        functions = self._source.outline.functions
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

    def _best_reading(self, best: Attempt) -> Attempt:
        tried = best.student.caller.session.reading
        for reading in [reading for reading in self._readings if reading != tried]:
            if not best.failures:
                break
            try:
                best = self._better(best, reading) or best
            except NeverLoads:
                self._readings.remove(reading)
            except OverLimit:
                return replace(best, cut_short=True)
        session = best.student.caller.session
        if not (best.failures or session.substitutes or session.reading.live):
            self.own = session  # Its callers are likely to need the same set-up.
        return best

    def _better(self, best: Attempt, reading: Reading) -> Attempt | None:
        task, substitutes = best.student.task, best.student.caller.session.substitutes
        with ExitStack() as on_trial:
            session = on_trial.enter_context(closing(Session(self._source, reading, substitutes)))
            if not _may_differ(best, self._student(task, session)):
                return None
            attempt = self._attempt(task, session)
            if not _is_better(attempt, best):
                return None
            self._open.push(on_trial.pop_all())
            return attempt

    def _student(self, task: Task, session: Session) -> Student:
        others = [t.name for t in self._exercise.tasks.values() if t.substitute and t != task]
        helpers = Helpers(wrapped=others, muted=tuple(self._talkative) if task.prints else ())
        return Student(self._exercise, Caller(session, task, helpers))

    def _attempt(self, task: Task, session: Session, until_failure: bool = False) -> Attempt:
        student = self._student(task, session)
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


def _may_differ(attempt: Attempt, other: Student) -> bool:
    """Whether a call that failed has another reply. That is far cheaper than judging again."""
    if _cannot_be_called(other):
        return False
    failures = [f for f in attempt.failures.values() if f.verdict is not Verdict.BLOCKED]
    replies = [f.reply for f in failures if f.reply and not f.earlier]
    if not replies or len(replies) < len(failures):
        return True
    for reply in sorted(replies, key=lambda reply: reply.case.size):
        if _seen(other.ask(reply.case)) != _seen(reply):
            return True
        if reply.ran_away:  # So would the larger calls, and dearly.
            break
    return False


def _cannot_be_called(student: Student) -> Failure | None:
    name = student.task.name
    if student.function is None:
        return Failure(_("`{task}` is not written yet.", task=name))
    if student.function.error:
        return Failure(_("`{task}` has a syntax error.", task=name), verdict=Verdict.CRASHED)
    return None


def _is_better(new: Attempt, old: Attempt) -> bool:
    if new.share == old.share:  # A wrong answer says more than a crash for want of set-up.
        return _lacks_a_name(old) and not _lacks_a_name(new)
    # One slip of form for another is chance, as when a demo's count hides a padded number.
    mended = [c for c in old.checks if c.name in old.failures and c.name not in new.failures]
    is_trade = (
        all(c.about is About.FORM for c in mended) and new.failures.keys() - old.failures.keys()
    )
    return new.share > old.share and not is_trade


def _lacks_a_name(attempt: Attempt) -> bool:
    unset = ("NameError", "AttributeError")
    return any(r.crash and r.crash.kind in unset for r in attempt.student.seen.values())


def _seen(reply: Reply) -> tuple[object, ...]:
    return reply.case, reply.value, reply.output, reply.crash, reply.changed_to, reply.spied


def _evidence(attempt: Attempt) -> list[object]:
    """Where this is the same, the correct helpers made no difference."""
    return [(name, f.reply and _seen(f.reply)[:4]) for name, f in attempt.failures.items()]
