"""How a grade adds up, on the course's scale."""

from collections.abc import Iterator

from grader.i18n import Message, Translator, _
from grader.results import Adjustment, Report


def lines(report: Report, say: Translator) -> list[str]:
    """The figures, as they are printed, add up to the grade on the last line."""
    figure, change = say.number, report.adjustment or Adjustment()
    if report.score is None or not (report.tasks or change.score is not None):
        return []
    factor = report.max_score / (sum(task.max_score for task in report.tasks.values()) or 1)
    earned = {task: round(points * factor, 2) for task, points in report.points().items()}
    found = [
        f"{task}: {figure(score)}/{figure(round(report.tasks[task].max_score * factor, 2))}"
        + (f" ({say(_('changed by hand'))})" if task in change.tasks else "")
        for task, score in earned.items()
    ]
    total = sum(earned.values())
    steps = [
        (_("Set by your instructor"), 0 if change.score is None else change.score - total),
        (_lateness(report), -report.late_deduction),
        (_("Deduction"), -(change.deduction or 0)),
        (_("Bonus"), change.bonus or 0),
    ]
    total = round(total + sum(amount for _label, amount in steps), 4)
    rest = _("Rounding")
    if report.score == 0 and total < 0:
        rest = _("No grade is below 0")
    elif report.score == report.max_score < total and change.bonus:
        rest = _("No grade is above the maximum")
    for label, amount in [*steps, (rest, report.score - total)]:
        if round(amount, 4):
            found.append(f"{say(label)}: {'+' if amount > 0 else '-'}{figure(abs(amount))}")
    return [*found, f"{say(_('Grade'))}: {figure(report.score)}/{figure(report.max_score)}"]


def _lateness(report: Report) -> Message:
    if report.days_late is None:
        return _("Late")
    return (
        _("Late (1 day)")
        if report.days_late == 1
        else _("Late ({days} days)", days=report.days_late)
    )


def changes(report: Report, say: Translator) -> Iterator[Message]:
    """For the student: what lies between the automatic score and the grade."""
    if report.score is None:
        return
    figure, change = say.number, report.adjustment or Adjustment()
    if report.automatic_score not in (None, report.score):
        yield _("Automatic score: {score}.", score=figure(report.automatic_score or 0))
    if change.score is not None:
        yield _("Your instructor set the score to {score}.", score=figure(change.score))
    for task, points in change.tasks.items() if change.score is None else ():
        yield _(
            "Your instructor set the points for {task} to {points}.",
            task=task,
            points=figure(points),
        )
    if report.late_deduction:
        yield _(
            "{late}: {points} deducted.",
            late=_lateness(report),
            points=figure(report.late_deduction),
        )
    if change.deduction:
        yield _("Your instructor deducted {points}.", points=figure(change.deduction))
    if change.bonus:
        yield _("Your instructor added a bonus of {points}.", points=figure(change.bonus))
