"""Grade one submission: choose its file, judge each task, and say if a person should look."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict, replace

from grader.errors import GraderFault
from grader.feedback import Feedback, Graded
from grader.grading.attempts import Attempt, Judge
from grader.grading.doubts import doubts
from grader.grading.exercise import ONE_AT_A_TIME, Exercise
from grader.grading.findings import findings, left_out, lines_to_look_at
from grader.grading.locating import Place, locate
from grader.grading.mistakes import UNIVERSAL, Mistake
from grader.grading.origins import failed_line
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
from grader.sandbox.allowance import Allowance, OverLimit
from grader.sandbox.replies import Outline
from grader.sandbox.session import Session


class _File(NamedTuple):
    graded: Graded
    has_work: bool


@dataclass(frozen=True)
class Grader:
    exercise: Exercise
    points: dict[str, float]  # The tasks that count in this course.
    say: Translator
    quick: bool = False  # No search for the faulty line.

    def __call__(self, submission: Submission) -> Graded:
        """It never raises: our own failure is a status, and never a student's zero."""
        try:
            with ONE_AT_A_TIME:
                return self._grade(submission)
        except Exception as error:
            return fault(submission.student, f"{type(error).__name__}: {error}")

    def _grade(self, submission: Submission) -> Graded:
        refusals = list(submission.refusals)
        with_work: list[Graded] = []
        without: list[Graded] = []
        allowance = Allowance()
        for program in submission.programs:
            result = self._grade_file(submission.student, program, allowance)
            if isinstance(result, Refusal):
                refusals.append(result)
            else:
                (with_work if result.has_work else without).append(result.graded)
        if not with_work and (refusals or not without):
            return unreadable(submission, refusals)

        best = max(with_work or without, key=lambda graded: graded.report.score or 0)
        attention = [*submission.attention, *best.report.attention]
        if len(with_work) > 1:
            totals = ", ".join(f"{g.report.file} ({g.report.score:g} points)" for g in with_work)
            attention.append(
                ENGLISH(_("Several files hold work: {totals}. The highest counts.", totals=totals))
            )
        attention += [
            ENGLISH(_("{file} was not graded. {reason}", file=refusal.file, reason=refusal.reason))
            for refusal in refusals
            # Beside little work, any other file may be where the rest is.
            if refusal.is_program or _is_mostly_unwritten(best)
        ]
        attention += [
            f"{other.report.file}: {note}"
            for other in without
            if other is not best and _is_mostly_unwritten(best)
            for note in other.report.attention
        ]
        others = [g.report.file or "" for g in with_work + without if g is not best]
        return Graded(
            replace(best.report, attention=tuple(attention)),
            replace(best.feedback, other_files=(*others, *(r.file for r in refusals))),
        )

    def _grade_file(
        self, student: Identity, program: Program, allowance: Allowance
    ) -> _File | Refusal:
        try:
            with ExitStack() as sessions:
                judge = Judge(self.exercise, [c.text for c in program.cells], allowance, sessions)
                outline = judge.own.outline
                defines = any(step.defines and not step.error for step in outline.steps)
                if outline.unreadable and not (defines or outline.functions):
                    reason = _("It holds no Python program. The file with the code is needed.")
                    return Refusal(program.file, reason)
                attempts = judge.best_attempts(list(self.points))
                has_work = any(attempt.trial.function for attempt in attempts.values())
                return _File(self._graded(student, program, judge.own, attempts), has_work)
        except OverLimit as limit:
            return Refusal(program.file, limit.reason, is_program=True)

    def _graded(
        self, student: Identity, program: Program, own: Session, attempts: dict[str, Attempt]
    ) -> Graded:
        tasks, found = {}, {}
        unsure: list[str] = []
        for name, attempt in attempts.items():
            if not any(check.points for check in attempt.checks):
                raise GraderFault(f"every check of {name} was skipped")
            score = round(attempt.share * self.points[name], 4)
            tasks[name] = TaskResult(score, self.points[name], None, attempt.substitutes)
            if attempt.failures:
                mistake = self.exercise.diagnose(attempt.trial, attempt.failures)
                places = self._places(attempt, mistake)
                found[name] = findings(attempt, mistake, places, self.exercise, program)
                unsure += map(ENGLISH, doubts(attempt, program))
                lines = lines_to_look_at(attempt, places)
                tasks[name] = replace(
                    tasks[name], mistake=mistake.id if mistake else None, lines=lines
                )
        if not own.outline.functions and not unsure and _has_other_work(own.outline):
            unsure.append(
                ENGLISH(_("The file has code, but none of the functions that were asked for."))
            )
        report = Report(
            **asdict(student),
            status=Status.GRADED,
            score=round(sum(task.score for task in tasks.values()), 4),
            max_score=sum(self.points.values()),
            tasks=tasks,
            checks=tuple(o for attempt in attempts.values() for o in self._outcomes(attempt)),
            file=program.file,
            attention=tuple(dict.fromkeys(unsure)),
        )
        starts = {name: program.line(f.line) for name, f in own.outline.functions.items()}
        return Graded(report, Feedback(program, found, left_out(own, program), starts))

    def _places(self, attempt: Attempt, mistake: Mistake | None) -> list[Place]:
        """A named mistake needs no line, unless that of its crash would be taken for the cause."""
        stops = [f.reply for f in attempt.failures.values() if f.reply and not f.reply.finished]
        if any(failed_line(attempt.trial, reply) for reply in stops):
            return []
        is_certain = attempt.trial.obstacle() or (mistake and (mistake in UNIVERSAL or not stops))
        return [] if self.quick or is_certain else locate(attempt, self.exercise)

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
                message=" ".join(map(self.say, filter(None, [failure.what, failure.hint])))
                if failure
                else "",
            )


def _has_other_work(outline: Outline) -> bool:
    """Code that is neither a task nor left over from the skeleton."""
    rest = [outline.steps[at] for at in outline.as_imported.steps if not outline.steps[at].is_stub]
    return len(rest) > 2 or any(step.defines for step in rest)


def _is_mostly_unwritten(graded: Graded) -> bool:
    tasks = graded.report.tasks.values()
    return 2 * sum(task.score == 0 for task in tasks) >= len(tasks)
