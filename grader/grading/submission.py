"""Grade one submission: choose its file, judge each task, and say if a person should look."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict, replace

from grader.errors import GraderFault, InputError
from grader.feedback import Feedback, Graded
from grader.grading.attempts import Attempt, Judge
from grader.grading.budget import Budget
from grader.grading.exercise import About, Exercise
from grader.grading.findings import findings, left_out
from grader.grading.plugin import checks_in
from grader.grading.student import Student
from grader.grading.ungraded import fault, unreadable
from grader.i18n import ENGLISH, Translator, _
from grader.results import (
    Identity,
    Outcome,
    Program,
    Refusal,
    Report,
    Status,
    Submission,
    TaskResult,
    Verdict,
)
from grader.sandbox.instance import Trap
from grader.sandbox.session import Session, TooComplex

_NO_SYSTEM = re.compile(r"start new thread|[Nn]ot supported$|module '(os|signal|time)' has no")


@dataclass(frozen=True)
class Grader:
    exercise: Exercise
    points: dict[str, float]  # The tasks that count in this course.
    say: Translator
    interpreter: Path

    def __call__(self, submission: Submission) -> Graded:
        """It never raises: our own failure is a status, and never a student's zero."""
        try:
            return checks_in(self.exercise.checks).within_session(lambda: self._grade(submission))
        except Exception as error:
            return fault(submission.student, f"{type(error).__name__}: {error}")

    def examine(self, submission: Submission, task: str, look: Callable[[Student], None]) -> None:
        """Let `look` question one task of the file that counts, as it was judged."""
        graded = self(submission)
        program = graded.feedback.program
        if graded.report.status is Status.GRADER_FAULT:
            raise GraderFault(graded.report.reason)
        if program is None:
            raise InputError(graded.report.reason)

        def job() -> None:
            with ExitStack() as sessions:
                judge = self._judge(program, sessions)
                student = judge.best_attempts(list(self.points))[task].student
                if student.function is None or student.function.error:
                    raise InputError(f"{task} is not written, or has a syntax error")
                student.caller.budget = Budget()
                look(student)

        checks_in(self.exercise.checks).within_session(job)

    def _judge(self, program: Program, sessions: ExitStack) -> Judge:
        spellings = {t.name: [t.name, *t.aliases] for t in self.exercise.tasks.values()}
        own = Session.open(
            self.interpreter,
            [cell.text for cell in program.cells],
            spellings,
            self.exercise.handout_names,
        )
        sessions.callback(own.close)
        return Judge(self.exercise, checks_in(self.exercise.checks), own, sessions)

    def _grade(self, submission: Submission) -> Graded:
        refusals = list(submission.refusals)
        with_work: list[Graded] = []
        without: list[Graded] = []
        for program in submission.programs:
            result = self._try(submission.student, program)
            if isinstance(result, Refusal):
                refusals.append(result)
            else:
                (with_work if result[1] else without).append(result[0])
        if not with_work and (refusals or not without):
            return unreadable(submission, refusals)

        best = max(with_work or without, key=lambda graded: graded.report.score or 0)
        attention = [*submission.attention, *best.report.attention]
        if len(with_work) > 1:
            totals = ", ".join(f"{g.report.file} ({g.report.score:g} points)" for g in with_work)
            attention.append(f"Several files hold work: {totals}. The highest counts.")
        attention += [
            f"{refusal.file} was not graded. {ENGLISH(refusal.reason)}"
            for refusal in refusals
            if refusal.is_program
        ]
        others = [g.report.file or "" for g in with_work + without if g is not best]
        return Graded(
            replace(best.report, attention=tuple(attention)),
            replace(best.feedback, other_files=(*others, *(r.file for r in refusals))),
        )

    def _try(self, student: Identity, program: Program) -> tuple[Graded, bool] | Refusal:
        """Grade one file, and say whether it holds any work."""
        try:
            with ExitStack() as sessions:
                judge = self._judge(program, sessions)
                own = judge.own
                if not own.outline.is_program:
                    reason = _("It holds no Python program. The file with the code is needed.")
                    return Refusal(program.file, reason)
                attempts = judge.best_attempts(list(self.points))
                return self._graded(student, program, own, attempts), bool(own.outline.functions)
        except TooComplex:
            reason = _(
                "It is nested too deeply, or too many of its top-level statements never end. "
                "A file with only the functions is needed."
            )
            return Refusal(program.file, reason, is_program=True)

    def _graded(
        self, student: Identity, program: Program, own: Session, attempts: dict[str, Attempt]
    ) -> Graded:
        tasks, found = {}, {}
        doubts: list[str] = []
        for name, attempt in attempts.items():
            diagnosis = None
            if attempt.failures:
                diagnosis = self.exercise.diagnose(attempt.student, attempt.failures)
                found[name] = findings(attempt, diagnosis, program)
                doubts += _doubts(attempt, own) if diagnosis is None else []
            score = round(attempt.share * self.points[name], 4)
            mistake = diagnosis.id if diagnosis else None
            tasks[name] = TaskResult(score, self.points[name], mistake, attempt.substitutes)
        if not own.outline.functions and own.outline.has_other_work:
            doubts.append("The file has code, but none of the functions that were asked for.")
        report = Report(
            **asdict(student),
            status=Status.GRADED,
            score=round(sum(task.score for task in tasks.values()), 4),
            max_score=sum(self.points.values()),
            tasks=tasks,
            checks=tuple(o for attempt in attempts.values() for o in self._outcomes(attempt)),
            file=program.file,
            attention=tuple(dict.fromkeys(doubts)),
        )
        starts = {name: program.line(f.line) for name, f in own.outline.functions.items()}
        return Graded(report, Feedback(program, found, left_out(own, program), starts))

    def _outcomes(self, attempt: Attempt) -> Iterator[Outcome]:
        weights = sum(check.points for check in attempt.checks)
        for check in attempt.checks:
            failure = attempt.failures.get(check.name)
            worth = round(check.points / weights * self.points[check.task], 4)
            yield Outcome(
                id=f"{check.task}.{check.name}",
                task=check.task,
                title=self.say(check.title),
                verdict=failure.verdict if failure else Verdict.PASSED,
                score=0 if failure else worth,
                max_score=worth,
                message=self.say(failure.what) if failure else "",
            )


def _doubts(attempt: Attempt, own: Session) -> Iterator[str]:
    """Lost points that may be owed to the sandbox's limits, and not to the program."""
    student = attempt.student
    name, replies = student.task.name, student.seen.values()
    crashes = [*own.set_up.failures.values(), *(r.crash for r in replies if r.crash)]
    kinds = {reply.crash.kind for reply in replies if reply.crash}
    no_module = {"ImportError", "ModuleNotFoundError"}
    if kinds & {"NameError", *no_module} and any(crash.kind in no_module for crash in crashes):
        yield f"{name} may need a module that the sandbox does not have."
    if any(_NO_SYSTEM.search(crash.message) for crash in crashes if crash.kind in kinds):
        yield f"{name} uses a part of the system that the sandbox does not have."
    if own.dropped and "NameError" in kinds:
        yield f"{name} may need top-level code that did not come to an end."
    if any(reply.trap is Trap.OTHER for reply in replies):
        yield f"{name} made the sandbox stop in an unusual way."
    answers = [c.name for c in attempt.checks if c.about is About.ANSWERS]
    verdicts = {attempt.failures[c].verdict for c in answers if c in attempt.failures}
    budget = student.caller.budget
    only_slow = verdicts - {Verdict.BLOCKED} == {Verdict.OVER_BUDGET}
    if only_slow and 0 < budget.most_finished < min(budget.runaways, default=0):
        yield f"{name} is right as far as it gets, but runs out of budget on larger calls."
