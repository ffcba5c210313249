"""Grade one program: judge each task, explain the lost points, and raise any doubt about them."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict, replace

from grader.errors import GraderFault
from grader.feedback import Feedback, Graded
from grader.flags import Flag
from grader.grading.charged_twice import charged_twice
from grader.grading.doubtful_passes import doubts_of_a_pass
from grader.grading.doubts import doubts
from grader.grading.exercise import ONE_AT_A_TIME, Exercise
from grader.grading.solution import Solution
from grader.i18n import Translator, _
from grader.judge.allowance import Allowance, OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.failures import Failure, Verdict
from grader.judge.findings import NO_SEARCH, explain, left_out
from grader.judge.program import Program
from grader.judge.source import Source
from grader.results import Identity, Outcome, Refusal, Report, Status, TaskResult


class GradedProgram(NamedTuple):
    graded: Graded
    has_work: bool  # At least one task is written.


@dataclass(frozen=True)
class ProgramGrader:
    exercise: Exercise
    points: dict[str, float]  # The tasks that count in this course.
    say: Translator
    quick: bool = False  # No search for the faulty line.

    def __call__(
        self, student: Identity, program: Program, allowance: Allowance
    ) -> GradedProgram | Refusal:
        try:
            with ONE_AT_A_TIME, ExitStack() as sessions:
                source = self.exercise.reference.source(program.texts, allowance, program.modules)
                judge = Judge(self.exercise, source, sessions)
                outline = judge.own.outline
                defines = any(step.defines and not step.error for step in outline.steps)
                if outline.unreadable and not (defines or outline.functions):
                    reason = _("It holds no Python program. The file with the code is needed.")
                    return Refusal(program.file, reason)
                attempts = judge.best_attempts(list(self.points))
                has_work = any(attempt.run.function for attempt in attempts.values())
                return GradedProgram(self._graded(student, program, judge, attempts), has_work)
        except OverLimit as limit:
            return Refusal(program.file, limit.reason, is_program=True)

    def _graded(
        self, student: Identity, program: Program, judge: Judge, attempts: dict[str, Attempt]
    ) -> Graded:
        own, tasks, found = judge.own, {}, {}
        flags: list[Flag] = []
        for name, attempt in attempts.items():
            if not any(check.points for check in attempt.checks):
                raise GraderFault(f"every check of {name} was skipped")
            score = round(attempt.share * self.points[name], 4)
            tasks[name] = TaskResult(score, self.points[name], None, attempt.stand_ins)
            if attempt.failures:
                deadline = NO_SEARCH if self.quick else math.inf
                mistakes, found[name], lines = explain(attempt, self.exercise, program, deadline)
                flags += doubts(attempt, program)
                first, second, *_none = *(mistake.id for mistake in mistakes), None, None
                tasks[name] = replace(
                    tasks[name], mistake=first, second_mistake=second, lines=lines
                )
            else:
                flags += doubts_of_a_pass(attempt, judge, program)
        flags += charged_twice(attempts, judge, self.exercise)
        if (
            not own.outline.functions
            and not flags
            and _has_other_work(own.source, self.exercise.solution)
        ):
            note = _("The file has code, but none of the functions that were asked for.")
            flags.append(Flag("no-functions", note))
        report = Report(
            **asdict(student),
            status=Status.GRADED,
            score=round(sum(task.score for task in tasks.values()), 4),
            max_score=sum(self.points.values()),
            tasks=tasks,
            checks=tuple(o for attempt in attempts.values() for o in self._outcomes(attempt)),
            file=program.file,
        )
        starts = {name: program.line(f.line) for name, f in own.outline.functions.items()}
        feedback = Feedback(program, found, left_out(own, program), starts)
        return Graded(report, feedback, _merged(flags))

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
                message=self._explained(failure, attempt) if failure else "",
            )

    def _explained(self, failure: Failure, attempt: Attempt) -> str:
        if failure.verdict is Verdict.BLOCKED and (blocker := attempt.blocker_of(failure)):
            return self.say(_("Not run, since the check “{title}” failed.", title=blocker.title))
        reply, before = failure.reply, None
        if reply and (earlier := reply.case.lines_before):
            before = _("It came after `{lines}`.", lines=reply.quote("; ".join(earlier), 300))
        return " ".join(map(self.say, filter(None, [failure.what, before, failure.hint])))


def _merged(flags: list[Flag]) -> tuple[Flag, ...]:
    """Each doubt once, with all the tasks that have it."""
    merged: dict[tuple[str, str], Flag] = {}
    for flag in flags:
        first = merged.get((flag.id, flag.subject), flag)
        tasks = tuple(dict.fromkeys(first.tasks + flag.tasks))
        merged[flag.id, flag.subject] = replace(first, tasks=tasks)
    return tuple(merged.values())


def _has_other_work(source: Source, solution: Solution) -> bool:
    """Code that is neither a task nor given. What is given begins as it does in the reference."""
    outline, given = source.outline, set(solution.lines)
    steps = (outline.steps[at] for at in outline.as_imported.steps)
    rest = [s for s in steps if not (s.is_stub or source.lines[s.line - 1] in given)]
    return len(rest) > 2 or any(step.defines for step in rest)
