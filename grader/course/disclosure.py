"""How much of a grade's reasons the student is shown."""

from typing import Literal

from msgspec.structs import replace

from grader.feedback import Feedback, Graded
from grader.i18n import Message, _
from grader.judge.feedback import Finding
from grader.results import Report

Level = Literal["full", "hints", "score"]


def _told(feedback: Feedback, level: Level) -> Feedback:
    if level == "full":
        return feedback
    what = _("This task does not pass all its checks.")
    hints = {
        task: tuple(_as_a_hint(f, what) for at, f in enumerate(found) if f.title or not at)
        for task, found in feedback.findings.items()
        if found and level == "hints"
    }
    return replace(feedback, findings=hints)


def _as_a_hint(finding: Finding, what: Message) -> Finding:
    """Without the call, or anything that it gave."""
    return Finding(
        what,
        title=finding.title,
        hint=finding.hint,
        lines=finding.lines,
        lines_to_change=finding.lines_to_change,
        how_to_change=finding.how_to_change,
    )


def shown(graded: Graded, level: Level) -> Graded:
    """What is withheld is not in the data, so no page or format can let it slip."""
    return Graded(shown_report(graded.report, level), _told(graded.feedback, level))


def shown_report(report: Report, level: Level) -> Report:
    """The report without what a student may not see."""
    tasks, checks = report.tasks, report.checks
    if level == "hints":
        checks = tuple(replace(check, message="") for check in checks)
    elif level == "score":
        checks = ()
        tasks = {
            name: replace(task, mistake=None, second_mistake=None, lines=())
            for name, task in tasks.items()
        }
    return replace(report, tasks=tasks, checks=checks)
