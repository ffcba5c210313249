"""From points to the final grade: scale, round, then lateness and the changes by hand."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.i18n import ENGLISH, _
from grader.results import Report, Status

if TYPE_CHECKING:
    from grader.policy.course import Course

_ROUNDING = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_NOT_APPLIED = _("Its change in the course file was not applied, as there is no score to change.")


def scored(report: Report, course: "Course") -> Report:
    entry, points, worth = course.entry_for(report), report.score, report.max_score
    report = replace(report, max_score=course.maximum, adjustment=entry.adjustment())
    if points is not None:
        report = replace(report, automatic_score=_rounded(points, worth, course))

    if entry.score is not None:  # A person decided it after looking, at the date too.
        score = entry.score
        report = replace(report, status=Status.GRADED, reason=None, attention=())
    elif points is not None:
        points += sum(given - report.tasks[task].score for task, given in entry.tasks.items())
        report = course.late.charged(report, entry.days_late) if course.late else report
        score = _rounded(points, worth, course) - report.late_deduction
    elif entry.bonus or entry.deduction or entry.tasks:
        return replace(report, attention=(*report.attention, ENGLISH(_NOT_APPLIED)))
    else:
        return report
    score += (entry.bonus or 0) - (entry.deduction or 0)
    return replace(report, score=min(max(0, round(score, 4)), course.maximum))


def _rounded(points: float, worth: float, course: "Course") -> float:
    factor = course.maximum / worth
    score, step = Decimal(str(round(points * factor, 6))), Decimal(str(course.round_to))
    if score >= Decimal(str(course.maximum)):
        return course.maximum
    # Each task's points were cut to 4 decimals, which must not tip a grade into the next step.
    slack = 0.00005 * len(course.points) * factor
    on_a_step = abs(score.remainder_near(step)) <= slack
    steps = (score / step).to_integral_value(_ROUNDING["nearest" if on_a_step else course.rounding])
    return min(float(steps * step), course.maximum)
