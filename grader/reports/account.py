"""How a grade adds up, step by step. Every figure here is on the course's scale."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.i18n import Message, Translator, _
from grader.results import Adjustment, Report

_LATENESS_EXCUSED = _("Late, excused")


class TaskRow(NamedTuple):
    name: str
    score: float  # What counts.
    most: float
    by_hand: float | None  # What a score by hand added to the automatic one.


class SumStep(NamedTuple):
    label: Message
    amount: float

    def figure(self, say: Translator) -> str:
        sign = "+" if self.amount > 0 else "-" if self.amount < 0 else ""
        return sign + say.number(abs(self.amount))

    def text(self, say: Translator) -> str:
        return f"{say(self.label)}: {self.figure(say)}"


class Account(NamedTuple):
    """As they are printed, the tasks add up to `subtotal`, and that and the steps to the grade."""

    tasks: list[TaskRow]
    subtotal: float
    steps: list[SumStep]


def account_of(report: Report) -> Account:
    change = report.adjustment or Adjustment()
    tasks = []
    for name, points in report.points().items():
        result, score = report.tasks[name], report.on_scale(points)
        by_hand = round(score - report.on_scale(result.score), 2) if name in change.tasks else None
        tasks.append(TaskRow(name, score, report.on_scale(result.max_score), by_hand))
    subtotal = round(sum(task.score for task in tasks), 2)
    if report.score is None:
        return Account(tasks, subtotal, [])

    steps = list(_steps(report, change, subtotal))
    beyond = round(report.score - subtotal - sum(step.amount for step in steps), 4)
    bound = _("No grade is below 0") if beyond > 0 else _("No grade is above the maximum")
    steps.append(SumStep(bound, beyond))
    rounded = (SumStep(label, round(amount, 4)) for label, amount in steps)
    shown = [step for step in rounded if step.amount or step.label is _LATENESS_EXCUSED]
    return Account(tasks, subtotal, shown)


def _steps(report: Report, change: Adjustment, subtotal: float) -> Iterator[SumStep]:
    if change.score is not None:
        yield SumStep(_("Set by your instructor"), change.score - subtotal)
    elif report.tasks_score is not None:
        yield SumStep(_("Rounding"), report.tasks_score - subtotal)
    yield SumStep(lateness(report), -report.late_before_cap)
    cap = _("Lateness costs no more than the cap")
    yield SumStep(cap, report.late_before_cap - report.late_deduction)
    yield SumStep(_("Deduction"), -(change.deduction or 0))
    yield SumStep(_("Bonus"), change.bonus or 0)


def lateness(report: Report) -> Message:
    """What every page calls this student's lateness."""
    if report.late_excused:
        return _LATENESS_EXCUSED
    if report.days_late is None:
        return _("Late")
    if report.days_late == 1:
        return _("Late (1 day)")
    return _("Late ({days} days)", days=report.days_late)


def lines(report: Report, say: Translator) -> list[str]:
    """The account as text, for a platform's comment."""
    is_set_by_hand = report.adjustment is not None and report.adjustment.score is not None
    if report.score is None or not (report.tasks or is_set_by_hand):
        return []
    account, figure = account_of(report), say.number
    changed = f" ({say(_('changed by hand'))})"
    return [
        *(
            f"{task.name}: {figure(task.score)}/{figure(task.most)}"
            + ("" if task.by_hand is None else changed)
            for task in account.tasks
        ),
        *(step.text(say) for step in account.steps),
        f"{say(_('Grade'))}: {figure(report.score)}/{figure(report.max_score)}",
    ]
