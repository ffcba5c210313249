"""A student's feedback as text, for the terminal and for platforms that show text."""

import textwrap
from collections.abc import Iterator

from grader.feedback import Difference, Finding, Graded
from grader.i18n import Translator, _
from grader.reports import account, feedback_parts
from grader.results import Report
from grader.text import printable

_WIDTH = 88


def feedback_text(graded: Graded, say: Translator) -> str:
    report, feedback = graded.report, graded.feedback
    if report.score is None:
        return _wrapped(f"{say(_('Not graded'))}. {say(feedback.problem or '')}")
    blocks = [
        f"{report.file or report.name}: {say.number(report.score)} / {say.number(report.max_score)}"
    ]
    blocks.append("\n".join(_sum(report, say)))
    blocks += [printable(report.adjustment.comment, 5000)] if report.adjustment else []
    for index, (tasks, finding) in enumerate(feedback_parts.causes(graded)):
        lead = say(_("Mend this first") if index == 0 else _("Then"))
        blocks += [f"== {lead}: {', '.join(tasks)} ==", finding_text(finding, say)]
    blocks += [_wrapped(say(message)) for message in feedback_parts.kept_points(graded)]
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
    return "\n\n".join([*(finding_text(f, say) for f in findings), *map(_wrapped, map(say, kept))])


def finding_text(finding: Finding, say: Translator) -> str:
    return "\n\n".join(_blocks(finding, say))


def _blocks(finding: Finding, say: Translator) -> Iterator[str]:
    if finding.title:
        yield _wrapped(say(finding.title) + ".")
    yield _wrapped(say(finding.what))
    if finding.earlier_calls:
        yield _indented("\n".join([*finding.earlier_calls, finding.call or ""]))
    if finding.lines:
        lines = [f"{say(line.place)}: {line.text}" for line in finding.lines]
        yield _indented("\n".join(lines + [finding.error or ""] * (not finding.call)).rstrip())
    if finding.difference:
        yield _indented(_difference(finding.difference, say))
    for picture in finding.pictures:
        yield _indented(picture.text) + "\n\n" + _wrapped(say(picture.caption))
    if finding.hint:
        yield _wrapped(say(finding.hint))


def _difference(difference: Difference, say: Translator) -> str:
    labels = say(_("It prints:")), say(_("It should print:"))
    width, nothing = max(map(len, labels)), say(_("(nothing)"))
    got, wanted = difference.got or "", difference.wanted or ""
    return "\n".join(
        [
            say(_("Printed line {number}", number=difference.number)),
            f"{labels[0]:{width}} {got or nothing}",
            f"{labels[1]:{width}} {wanted or nothing}",
            " " * (width + 1 + feedback_parts.first_difference(got, wanted)) + "^",
        ]
    )


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _wrapped(text: str) -> str:
    """Code stays on one line, ready to paste."""
    pieces = [p.replace(" ", "\0") if i % 2 else p for i, p in enumerate(text.split("`"))]
    filled = textwrap.fill("".join(pieces), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return filled.replace("\0", " ")
