"""The results that have no score. None of them is ever a zero."""

from msgspec.structs import asdict

from grader.feedback import Feedback, Graded
from grader.i18n import ENGLISH, Message, _
from grader.results import Identity, Refusal, Report, Status, Submission
from grader.text import one_line


def missing(student: Identity, attention: tuple[str, ...] = ()) -> Graded:
    problem = _("Nothing was handed in.")
    return _ungraded(student, Status.MISSING, problem, ENGLISH(problem), attention)


def unreadable(submission: Submission, refusals: list[Refusal]) -> Graded:
    problem = _("There is no file in it. The file with the code is needed.")
    if first := min(refusals, key=lambda refusal: not refusal.is_program, default=None):
        problem = _("`{file}`: {reason}", file=first.file, reason=first.reason)
    reason = ENGLISH(problem).replace("`", "")
    attention = (reason, *submission.attention)
    return _ungraded(submission.student, Status.UNREADABLE, problem, reason, attention)


def fault(student: Identity, cause: str) -> Graded:
    problem = _("The grader failed on this file. That is not your fault, and it is not a zero.")
    reason = ENGLISH(_("The grader failed: {cause}", cause=one_line(cause, 600)))
    return _ungraded(student, Status.GRADER_FAULT, problem, reason, (reason,))


def _ungraded(
    student: Identity, status: Status, problem: Message, reason: str, attention: tuple[str, ...]
) -> Graded:
    report = Report(
        **asdict(student),
        status=status,
        score=None,
        max_score=0,  # The course's policy fills it in.
        reason=reason,
        attention=attention,
    )
    return Graded(report, Feedback(problem=problem))
