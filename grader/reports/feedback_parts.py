"""The order in which a student is told things, shared by the page, the terminal and CI."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.feedback import Graded
from grader.i18n import Message, _
from grader.judge.feedback import Finding
from grader.judge.mistakes import UNCALLABLE

_UNWRITTEN = UNCALLABLE[0]


class Cause(NamedTuple):
    tasks: list[str]
    finding: Finding


def causes(graded: Graded) -> list[Cause]:
    """Each cause once, however many tasks it costs, with the one to fix first in front."""
    merged: dict[object, Cause] = {}
    for task, findings in graded.feedback.findings.items():
        for finding in findings:
            key: object = (task, id(finding))
            if finding.error and finding.lines:
                key = (finding.error, finding.lines)
            elif graded.report.tasks[task].mistake == "not-written":
                key = "not-written" if finding.hint == _UNWRITTEN.hint else str(finding.what)
            tasks = merged.setdefault(key, Cause([], finding)).tasks
            tasks += [task] * (task not in tasks)

    if (unwritten := merged.get("not-written")) and unwritten.tasks[1:]:
        what = _("These functions are not written yet.")
        merged["not-written"] = Cause(unwritten.tasks, replace(unwritten.finding, what=what))

    def urgency(pair: tuple[object, Cause]) -> tuple[bool, bool]:
        # A syntax error stops the whole file at home. What is unwritten can wait for what is wrong.
        key, cause = pair
        return not (cause.finding.error or "").startswith("SyntaxError"), key == "not-written"

    return [cause for _key, cause in sorted(merged.items(), key=urgency)]


def kept_points(graded: Graded) -> Iterator[Message]:
    for task, result in graded.report.tasks.items():
        # A helper may have been replaced only because it calls a wrong one itself.
        others = {name: graded.report.tasks.get(name) for name in result.judged_with}
        at_fault = [name for name, it in others.items() if it is None or it.score < it.max_score]
        helpers = ", ".join(f"`{name}`" for name in at_fault or others)
        is_full = graded.report.points()[task] == result.score == result.max_score
        mistakes = {getattr(others[name], "mistake", None) for name in at_fault}
        if is_full and mistakes == {_UNWRITTEN.id}:
            yield _(
                "`{task}` keeps all its points: it is right, and only needs you to write "
                "{helpers}.",
                task=task,
                helpers=helpers,
            )
        elif helpers and is_full:
            yield _(
                "`{task}` keeps all its points: it is right, and the fault lies in {helpers}.",
                task=task,
                helpers=helpers,
            )
        elif helpers:
            yield _(
                "`{task}` was judged with correct code in place of your {helpers}.",
                task=task,
                helpers=helpers,
            )


def left_out_title(graded: Graded) -> Message:
    """Once a point is lost, nobody has seen that these lines had no part in it."""
    if any(task.score < task.max_score for task in graded.report.tasks.values()):
        return _("Lines that could not be run")
    return _("Lines that were left out, at no cost")
