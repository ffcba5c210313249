"""The results that have no score. None of them is ever a zero."""

from collections.abc import Sequence

from msgspec.structs import asdict

from grader.feedback import Feedback, Graded
from grader.flags import Flag
from grader.i18n import ENGLISH, Message, _
from grader.results import Identity, Refusal, Report, Status
from grader.text import one_line


def missing(student: Identity) -> Graded:
    problem = _("Nothing was handed in.")
    return _ungraded(student, Status.MISSING, problem, problem)


def unreadable(student: Identity, refusals: Sequence[Refusal]) -> Graded:
    problem = reason = _("There is no file in it. The file with the code is needed.")
    if first := min(refusals, key=lambda refusal: not refusal.is_program, default=None):
        problem = _("`{file}`: {reason}", file=first.file, reason=first.reason)
        reason = Message("{file}: {reason}", problem.values)
    problem = _(
        "{problem} This is not a zero. Send your instructor the right file.", problem=problem
    )
    graded = _ungraded(student, Status.UNREADABLE, problem, reason)
    return graded.flagged(Flag("unreadable", reason))


def fault(student: Identity, cause: str) -> Graded:
    problem = _("The grader failed on this file. That is not your fault, and it is not a zero.")
    reason = _("The grader failed: {cause}", cause=one_line(cause, 600))
    graded = _ungraded(student, Status.GRADER_FAULT, problem, reason)
    return graded.flagged(Flag("grader-fault", reason))


def _ungraded(student: Identity, status: Status, problem: Message, reason: Message) -> Graded:
    """`problem` is told to the student, and `reason` to the instructor."""
    report = Report(
        **asdict(student),
        status=status,
        score=None,
        max_score=0,  # The course's policy fills it in.
        reason=ENGLISH(reason),
    )
    return Graded(report, Feedback(problem=problem))
