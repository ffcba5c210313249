"""How much of a grade's reasons the student is shown."""

from typing import Literal

from msgspec.structs import replace

from grader.feedback import Feedback, Graded
from grader.i18n import _
from grader.judge.feedback import Finding

Level = Literal["full", "hints", "score"]


def _told(feedback: Feedback, level: Level) -> Feedback:
    if level == "full":
        return feedback
    what = _("This task does not pass all its checks.")
    hints = {
        task: (Finding(what, title=found[0].title, hint=found[0].hint, lines=found[0].lines),)
        for task, found in feedback.findings.items()
        if found and level == "hints"
    }
    return replace(feedback, findings=hints)


def shown(graded: Graded, level: Level) -> Graded:
    """What is withheld is not in the data, so no page or format can let it slip."""
    report = graded.report
    tasks, checks = report.tasks, report.checks
    if level == "hints":
        checks = tuple(replace(check, message="") for check in checks)
    elif level == "score":
        checks = ()
        tasks = {name: replace(task, mistake=None, lines=()) for name, task in tasks.items()}
    report = replace(report, tasks=tasks, checks=checks)
    return Graded(report, _told(graded.feedback, level))
