"""From points to the final grade: scale, round, then lateness and the changes by hand."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from msgspec.structs import replace

from grader.course.policy import Course
from grader.feedback import Graded
from grader.flags import Flag
from grader.i18n import _
from grader.results import Status

_ROUNDING = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_NOT_APPLIED = _("Its change in the course file was not applied, as there is no score to change.")


def scored(graded: Graded, course: Course) -> Graded:
    """The final grade, with nothing withheld. What a student gets must pass `Course.shown`."""
    entry = course.entry_for(graded.report)
    points, worth = graded.report.score, graded.report.max_score
    report = replace(graded.report, max_score=course.maximum, adjustment=entry.adjustment())
    if points is not None:
        by_hand = sum(given - report.tasks[task].score for task, given in entry.tasks.items())
        report = replace(
            report,
            automatic_score=_rounded(points, worth, course),
            tasks_score=_rounded(points + by_hand, worth, course),
        )
    graded = replace(graded, report=report)

    if entry.score is not None:  # A person decided it after looking, at the date too.
        score = entry.score
        graded = Graded(replace(report, status=Status.GRADED, reason=None), graded.feedback)
    elif report.tasks_score is not None:
        unsettled = [f for f in graded.flags if not f.tasks or set(f.tasks) - entry.tasks.keys()]
        graded = replace(graded, flags=tuple(unsettled))
        if course.late:
            graded = course.late.charged(graded, entry.days_late)
        score = report.tasks_score - graded.report.late_deduction
    elif entry.bonus or entry.deduction or entry.tasks:
        return graded.flagged(Flag("change-not-applied", _NOT_APPLIED))
    else:
        return graded
    score += (entry.bonus or 0) - (entry.deduction or 0)
    score = min(max(0, round(score, 4)), course.maximum)
    return replace(graded, report=replace(graded.report, score=score))


def _rounded(points: float, worth: float, course: Course) -> float:
    factor = course.maximum / worth
    score, step = Decimal(str(round(points * factor, 6))), Decimal(str(course.round_to))
    if score >= Decimal(str(course.maximum)):
        return course.maximum
    # Each task's points were cut to 4 decimals, which must not tip a grade into the next step.
    slack = 0.00005 * len(course.points) * factor
    on_a_step = abs(score.remainder_near(step)) <= slack
    steps = (score / step).to_integral_value(_ROUNDING["nearest" if on_a_step else course.rounding])
    return min(float(steps * step), course.maximum)
