"""A student's feedback as text, for the terminal and for platforms that show text."""

from collections.abc import Iterator

from grader.feedback import Graded
from grader.i18n import Translator, _
from grader.judge.as_text import finding_text, wrapped
from grader.reports import account, feedback_parts
from grader.results import Report
from grader.text import printable


def feedback_text(graded: Graded, say: Translator) -> str:
    report, feedback = graded.report, graded.feedback
    if report.score is None:
        return wrapped(f"{say(_('Not graded'))}. {say(feedback.problem or '')}")
    blocks = [
        f"{report.file or report.name}: {say.number(report.score)} / {say.number(report.max_score)}"
    ]
    blocks.append("\n".join(_sum(report, say)))
    blocks += [printable(report.adjustment.comment, 5000)] if report.adjustment else []
    for index, (tasks, finding) in enumerate(feedback_parts.causes(graded)):
        lead = say(_("Fix this first") if index == 0 else _("Then"))
        blocks += [f"== {lead}: {', '.join(tasks)} ==", finding_text(finding, say)]
    blocks += [wrapped(say(message)) for message in feedback_parts.kept_points(graded)]
    if feedback.left_out:
        lines = [f"  {say(x.line.place)}: {x.line.text.strip()}" for x in feedback.left_out]
        blocks.append("\n".join([say(feedback_parts.left_out_title(graded)) + ":", *lines]))
    return "\n\n".join(filter(None, blocks))


def _sum(report: Report, say: Translator) -> Iterator[str]:
    found = account.account_of(report)
    for task in found.tasks:
        changed = "" if task.by_hand is None else f" ({say(_('changed by hand'))})"
        yield f"  {task.name:<18}{say.number(task.score):>6} / {say.number(task.most)}{changed}"
    yield from (f"  {step.text(say)}" for step in found.steps)


def task_text(graded: Graded, task: str, say: Translator) -> str:
    findings = graded.feedback.findings.get(task, ())
    kept = [m for m in feedback_parts.kept_points(graded) if m.values["task"] == task]
    return "\n\n".join([*(finding_text(f, say) for f in findings), *map(wrapped, map(say, kept))])
