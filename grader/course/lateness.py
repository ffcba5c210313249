"""What lateness costs. Where it cannot be read, it costs nothing and the student is flagged."""

import math
from collections.abc import Sequence
from datetime import datetime
from statistics import median_low

from msgspec import Struct
from msgspec.structs import replace

from grader.course.times import moment
from grader.errors import InputError
from grader.feedback import Graded
from grader.flags import Flag
from grader.i18n import Message, _
from grader.results import Identity, Report

_DAY = 24 * 60 * 60
_FAR_DAYS = 30  # A deadline this far from the class's work is another assignment's.
_OTHER_DEADLINE_DAYS = 3  # A shorter gap from the platform's deadline is taken for days of grace.
_SMALLEST_CLASS = 3  # One or two students may well all be late.


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    """The course file's `[late]` table. The amounts are on the course's scale."""

    deduction: float = 0  # Once, however late.
    per_day: float = 0  # For each day begun.
    cap: float | None = None
    due: str | None = None

    def charged(self, graded: Graded, days_by_hand: int | None) -> Graded:
        """Fill in what lateness costs this student, or flag that it cannot be told."""
        report = graded.report
        days = self._days(report)
        if days_by_hand is not None:
            was_late = days > 0 if isinstance(days, int) else report.late
            report = replace(report, late_excused=was_late and days_by_hand == 0)
            days = days_by_hand
        if isinstance(days, int):
            report = self._with_cost(replace(report, days_late=days), days)
            doubt = self._doubt_of_a_day_more(report, days) if days_by_hand is None else None
            return replace(graded, report=report).flagged(doubt)
        if report.late and not self.per_day and not (self.due and report.submitted_at):
            return replace(graded, report=self._with_cost(report, 1))  # Any delay costs the same.
        note = _(
            "Nothing was deducted for lateness, as {cause}. Set days_late for this student in the "
            "course file.",
            cause=days,
        )
        return graded.flagged(Flag("lateness-unknown", note))

    def require_a_plausible_due(self, students: Sequence[Identity]) -> None:
        """Refuse a `due` that looks like last year's, or a slip, before it costs a whole class."""
        delays, is_contradicted = [], False
        for student in students:
            if not (self.due and student.submitted_at) or student.has_own_deadline:
                continue
            days = _days_after(self.due, student.submitted_at)
            if isinstance(days, int):
                if student.seconds_late and abs(days - student.seconds_late / _DAY) <= 1:
                    return  # The platform counts from the same day.
                delays.append((days, student.submitted_at))
                is_contradicted |= days > 0 and student.seconds_late == 0
        if not delays:
            return
        days, time = median_low(delays)
        advice = "Correct it. If they really are late, give each of them days_late."
        if days > _FAR_DAYS:
            problem = f"is {days} days before most of the class handed in"
        elif len(delays) >= _SMALLEST_CLASS and min(delays)[0] > 0:
            problem = "makes the whole class late"
        elif len(delays) >= _SMALLEST_CLASS and days > 0 and is_contradicted:
            problem = "makes most of the class late, even work that the platform calls on time"
        elif len(delays) >= _SMALLEST_CLASS and days > _OTHER_DEADLINE_DAYS:
            problem = f"makes most of the class {days} days late or more"
        elif max(delays)[0] < -_FAR_DAYS:
            problem = f"is {-max(delays)[0]} days after the last student handed in"
            advice = "Correct it. If it is right, nobody is late, and [late] can go."
        else:
            return
        raise InputError(
            f'due = "{self.due}" in the course file {problem} (a typical time is {time}). {advice}'
        )

    def _with_cost(self, report: Report, days: int) -> Report:
        cost = round(self.deduction + self.per_day * days, 4) if days else 0
        capped = cost if self.cap is None else min(cost, self.cap)
        return replace(report, late_before_cap=cost, late_deduction=capped)

    def _doubt_of_a_day_more(self, report: Report, days: int) -> Flag | None:
        """Moodle prints days and hours, so "2 days" is also what it says 59 minutes later."""
        if self._counts_from_due(report) or not days or report.seconds_late != days * _DAY:
            return None
        if self._with_cost(report, days + 1).late_deduction == report.late_deduction:
            return None
        note = _(
            "Moodle leaves out the minutes, so the days late may be {more}, and not the {days} "
            "that were counted. Look at the time, and set days_late for this student in the "
            "course file.",
            days=days,
            more=days + 1,
        )
        return Flag("lateness-rounded", note, subject=str(days))

    def _counts_from_due(self, report: Report) -> bool:
        return bool(self.due and report.submitted_at and not report.has_own_deadline)

    def _days(self, report: Report) -> int | Message:
        """The days begun since the deadline, or why they are not known."""
        if self._counts_from_due(report):
            assert self.due and report.submitted_at
            days = _days_after(self.due, report.submitted_at)
            if isinstance(days, Message):
                return days
            # Where most students have an override, it cannot be told from the usual deadline.
            platforms_due = report.due_at or self.due
            if days > 0 and _days_after(platforms_due, report.submitted_at) != days:
                return _("the platform gives it another due date than the one in [late]")
            if (
                report.seconds_late
                and abs(days - report.seconds_late / _DAY) > _OTHER_DEADLINE_DAYS
            ):
                return _("the platform gives it another due date than the one in [late]")
            return max(days, 0)
        if report.seconds_late is not None:
            return math.ceil(report.seconds_late / _DAY)
        if report.late:
            return _("the platform does not say how late it is")
        if report.submitted_at and not self.due:
            return _("there is a time, but no due date in [late] to compare it with")
        return _("nothing says whether it was on time")


def _days_after(due: str, submitted_at: str) -> int | Message:
    """The days begun since `due`, which are 0 or fewer for work that is on time."""
    try:
        deadline, arrival = moment(due), moment(submitted_at, needs_time=True)
    except ValueError:
        return _('the time "{time}" cannot be read', time=submitted_at)
    if (deadline.tzinfo is None) != (arrival.tzinfo is None):
        return _("only one of its time and the due date has a time zone")
    if deadline.tzinfo is None:
        return _days_between(deadline, arrival)
    # Days follow the clock on the wall, so the one on which it goes back has 25 hours.
    days = _days_between(deadline, arrival.astimezone(deadline.tzinfo))
    # In the hour that the clock repeats, only the instants say which came first.
    return max(days, 1) if arrival.timestamp() > deadline.timestamp() else min(days, 0)


def _days_between(start: datetime, end: datetime) -> int:
    return math.ceil((end.replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds() / _DAY)
