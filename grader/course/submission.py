"""Grade one submission: choose the file that counts, and flag any doubt about that choice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from grader.course.ungraded import fault, unreadable
from grader.feedback import Graded
from grader.flags import Flag
from grader.grading.program import GradedProgram, ProgramGrader
from grader.i18n import Message, _
from grader.judge.allowance import Allowance
from grader.judge.program import Program
from grader.results import Refusal, Report, Submission


@dataclass(frozen=True)
class Grader:
    """Gives a submission its result in points, before any of the course's policy.

    The result depends on the files alone, never on whose they are or when they came. Calling it
    never raises: the kit's own failure is a status, and never a student's zero.
    """

    grade_program: ProgramGrader

    def __call__(self, submission: Submission) -> Graded:
        try:
            graded = self._best_file(submission).flagged(*submission.flags)
            return self._beside_earlier_attempts(graded, submission)
        except Exception as error:
            return fault(submission.student, f"{type(error).__name__}: {error}")

    def _best_file(self, submission: Submission) -> Graded:
        refusals = list(submission.refusals)
        with_work: list[Graded] = []
        without_work: list[Graded] = []
        allowance = Allowance()
        for program in submission.programs:
            result = self.grade_program(submission.student, program, allowance)
            if isinstance(result, Refusal):
                refusals.append(result)
            else:
                (with_work if result.has_work else without_work).append(result.graded)
        if not with_work and (refusals or not without_work):
            return unreadable(submission.student, refusals)

        best = max(with_work or without_work, key=lambda graded: graded.report.score or 0)
        others = [graded for graded in with_work + without_work if graded is not best]
        feedback = structs.replace(
            best.feedback,
            other_files=(*(g.report.file or "" for g in others), *(r.file for r in refusals)),
            other_programs=tuple(filter(None, (g.feedback.program for g in others))),
        )
        flags = _doubts_of_the_choice(best, with_work, without_work, refusals)
        return structs.replace(best, feedback=feedback).flagged(*flags)

    def _beside_earlier_attempts(self, latest: Graded, submission: Submission) -> Graded:
        """The latest attempt counts, but one that has lost a whole task may be the wrong file."""
        tasks = latest.report.tasks
        has_every_task = tasks and all(task.score for task in tasks.values())
        if has_every_task or not submission.earlier_attempts:
            return latest
        quickly, allowance = replace(self.grade_program, quick=True), Allowance()
        for attempt in submission.earlier_attempts:
            for program in attempt.programs:
                result = quickly(submission.student, program, allowance)
                if isinstance(result, GradedProgram) and _has_more(result.graded.report, latest):
                    return _naming(latest, attempt.submitted_at, program, result.graded.report)
        return latest


def _doubts_of_the_choice(
    best: Graded, with_work: list[Graded], without_work: list[Graded], refusals: list[Refusal]
) -> Iterator[Flag]:
    if len(with_work) > 1:
        totals = ", ".join(f"{g.report.file} ({_percent(g.report)}%)" for g in with_work)
        note = _("Several files hold work: {totals}. The highest counts.", totals=totals)
        yield Flag("several-files", note)
    # Beside little work, any other file may be where the rest is.
    tasks = best.report.tasks.values()
    is_mostly_unwritten = 2 * sum(task.score == 0 for task in tasks) >= len(tasks)
    for refusal in refusals:
        if refusal.is_program or is_mostly_unwritten:
            note = _("{file} was not graded. {reason}", file=refusal.file, reason=refusal.reason)
            yield Flag("file-not-graded", note, subject=refusal.file)
    for other in without_work:
        if other is not best and is_mostly_unwritten:
            yield from (_in_another_file(flag, other.report.file or "") for flag in other.flags)


def _in_another_file(flag: Flag, file: str) -> Flag:
    note = Message("{file}: {note}", {"file": file, "note": flag.message})
    return structs.replace(flag, message=note, subject=f"{file}: {flag.subject}", line=None)


def _has_more(earlier: Report, latest: Graded) -> bool:
    """Whether it scores higher, and has points in a task in which the latest has none."""
    points = latest.report.points()
    has_a_lost_task = any(task.score and not points.get(n) for n, task in earlier.tasks.items())
    return has_a_lost_task and (earlier.score or 0) > (latest.report.score or 0)


def _naming(latest: Graded, time: str, program: Program, earlier: Report) -> Graded:
    note = _(
        "The latest attempt counts, but that of {time} has work that it lacks, and earns "
        "{percent}%. Is the latest the wrong file?",
        time=time,
        percent=_percent(earlier),
    )
    shown = replace(program, file=f"{time}/{program.file}")
    others = (*latest.feedback.other_programs, shown)
    feedback = structs.replace(latest.feedback, other_programs=others)
    return structs.replace(latest, feedback=feedback).flagged(Flag("earlier-attempt", note, time))


def _percent(report: Report) -> int:
    """A share cannot be misread, whatever the course's scale."""
    return round(100 * (report.score or 0) / report.max_score)
