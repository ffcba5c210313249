"""What lateness costs. Where it cannot be read, it costs nothing and a person is told."""

import math

from msgspec import Struct
from msgspec.structs import replace

from grader.i18n import ENGLISH, Message, _
from grader.policy.times import moment
from grader.results import Report

_DAY = 24 * 60 * 60


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    """The amounts are on the course's scale."""

    deduction: float = 0  # Once, however late.
    per_day: float = 0  # For each day begun.
    cap: float | None = None
    due: str | None = None

    def charged(self, report: Report, days_by_hand: int | None) -> Report:
        days = self._days(report) if days_by_hand is None else days_by_hand
        if isinstance(days, int):
            return replace(report, days_late=days, late_deduction=self._cost(days))
        if report.late and not self.per_day and not (self.due and report.submitted_at):
            return replace(report, late_deduction=self._cost(1))  # How late makes no difference.
        note = _(
            "Nothing was deducted for lateness, as {cause}. Give its days_late in the course file.",
            cause=days,
        )
        return replace(report, attention=(*report.attention, ENGLISH(note)))

    def _cost(self, days: int) -> float:
        cost = round(self.deduction + self.per_day * days, 4) if days else 0
        return cost if self.cap is None else min(cost, self.cap)

    def _days(self, report: Report) -> int | Message:
        """The days begun since the deadline, or why they are not known."""
        if self.due and report.submitted_at and not report.has_own_deadline:
            days = _days_after(self.due, report.submitted_at)
            # Where most students have an override, it cannot be told from the usual deadline.
            if days and report.due_at and _days_after(report.due_at, report.submitted_at) != days:
                return _("the platform gives it another due date than the one in [late]")
            return days
        if report.seconds_late is not None:
            return math.ceil(report.seconds_late / _DAY)
        if report.late:
            return _("the platform does not say how late it is")
        if report.submitted_at and not self.due:
            return _("there is a time, but no due date in [late] to compare it with")
        return _("nothing says whether it was on time")


def _days_after(due: str, submitted_at: str) -> int | Message:
    try:
        deadline, arrival = moment(due), moment(submitted_at, needs_time=True)
    except ValueError:
        return _('the time "{time}" cannot be read', time=submitted_at)
    if (deadline.tzinfo is None) != (arrival.tzinfo is None):
        return _("only one of its time and the due date has a time zone")
    # Timestamps, since two times in one zone are subtracted as if clocks never changed.
    seconds = (
        arrival.timestamp() - deadline.timestamp()
        if arrival.tzinfo
        else (arrival - deadline).total_seconds()
    )
    return max(0, math.ceil(seconds / _DAY))
