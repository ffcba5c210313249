"""The course's policy, from course.toml, and its effect on a grade."""

import tomllib
import unicodedata
from collections.abc import Collection
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.feedback import Feedback, Finding, Graded
from grader.grading.tasks import Task
from grader.i18n import LANGUAGES, _
from grader.results import Adjustment, Status
from grader.text import decode

MAX_BYTES = 5_000_000
_ROUNDING = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_Points = Annotated[float, Meta(ge=0, le=1_000_000)]
_Positive = Annotated[float, Meta(ge=0.0001, le=1_000_000)]


class Entry(Adjustment, frozen=True, forbid_unknown_fields=True):
    """One student's table in the course file."""

    work: str | None = None  # The fingerprint of the files that the score is meant for.


class Course(Struct, frozen=True, forbid_unknown_fields=True):
    language: str = "en"
    scale: _Positive | None = None  # By default, the sum of the points.
    round_to: _Positive = 0.01
    rounding: Literal["nearest", "up", "down"] = "nearest"
    feedback: Literal["full", "hints", "score"] = "full"
    points: dict[str, _Points] = {}
    students: dict[str, Entry] = {}

    @property
    def maximum(self) -> float:
        return self.scale or round(sum(self.points.values()), 4)

    def require_students(self, known: Collection[str]) -> None:
        if unknown := sorted(self.students.keys() - set(known)):
            raise InputError(
                f"the course file names students who are not in this class: {', '.join(unknown)}"
            )

    def apply(self, graded: Graded) -> Graded:
        """Put a grade on the course's scale, make the manual change, and limit the feedback."""
        report = graded.report
        automatic = None
        if report.score is not None:
            automatic = self._rounded(report.score, self.maximum / report.max_score)
        score, change = automatic, self.students.get(report.id)
        if change and change.score is not None:
            score = change.score
        elif change and change.deduction and automatic is not None:
            score = max(round(automatic - change.deduction, 4), 0)
        report = replace(
            report,
            reason=report.reason if score is None else None,
            status=report.status if score is None else Status.GRADED,
            score=score,
            max_score=self.maximum,
            automatic_score=automatic,
            adjustment=change and Adjustment(change.score, change.deduction, change.comment),
            # A manual score is what a person decided after looking.
            attention=() if change and change.score is not None else report.attention,
        )
        if self.feedback == "full":
            return Graded(report, graded.feedback)
        checks = tuple(replace(check, message="") for check in report.checks)
        return Graded(replace(report, checks=checks), self._withheld(graded.feedback))

    def _rounded(self, points: float, factor: float) -> float:
        score, step = Decimal(str(round(points * factor, 6))), Decimal(str(self.round_to))
        if score >= Decimal(str(self.maximum)):
            return self.maximum
        # Each task's points were cut to 4 decimals, which must not tip a grade into the next step.
        slack = 0.00005 * len(self.points) * factor
        on_a_step = abs(score.remainder_near(step)) <= slack
        steps = (score / step).to_integral_value(
            _ROUNDING["nearest" if on_a_step else self.rounding]
        )
        return min(float(steps * step), self.maximum)

    def _withheld(self, feedback: Feedback) -> Feedback:
        what = _("This task does not pass all its checks.")
        hints = {
            task: (Finding(what, title=found[0].title, hint=found[0].hint),)
            for task, found in feedback.findings.items()
        }
        return replace(feedback, findings=hints if self.feedback == "hints" else {})


def read_course(path: Path | None, tasks: dict[str, Task], language: str | None = None) -> Course:
    """The result's `points` hold every task that counts, and no other."""
    try:
        course = _parsed(path) if path else Course()
        asked = language or course.language
        known = (code for code in LANGUAGES if code.lower() == asked.lower())
        course = replace(course, language=next(known, asked))
        if unknown := course.points.keys() - tasks.keys():
            raise ValueError(f"unknown task `{min(unknown)}`; the tasks are {', '.join(tasks)}")
        points = {name: course.points.get(name, task.points) for name, task in tasks.items()}
        course = replace(course, points={name: worth for name, worth in points.items() if worth})
        _validate(course, tasks)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from error
    return course


def _parsed(path: Path) -> Course:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1_000_000} MB")
    decoded = decode(path.read_bytes())
    if decoded is None:
        raise ValueError("it is not a text file")
    try:
        table = tomllib.loads(decoded.text)
    except tomllib.TOMLDecodeError as error:
        advice = "Text goes in straight quotes, and numbers take a decimal point: 7.5"
        raise ValueError(f"{error}. {advice}") from error
    _check_entries(table, "points", _Points)
    _check_entries(table, "students", Entry)
    course = msgspec.convert(table, Course)
    students = {unicodedata.normalize("NFC", id_): new for id_, new in course.students.items()}
    return replace(course, students=students)


def _check_entries(table: dict[str, Any], section: str, shape: Any) -> None:
    """msgspec would not say which entry is wrong."""
    entries = table.get(section)
    for key, value in entries.items() if isinstance(entries, dict) else ():
        try:
            msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            raise ValueError(f"`{key}` in [{section}]: {error}") from error


def _validate(course: Course, tasks: dict[str, Task]) -> None:
    if course.language not in LANGUAGES:
        raise ValueError(f"unknown language `{course.language}`; use {', '.join(LANGUAGES)}")
    if not course.points:
        raise ValueError("every task has 0 points")
    if course.round_to > course.maximum:
        raise ValueError(f"round_to is a step, such as 0.5, and cannot exceed {course.maximum:g}")
    for name in course.points:
        for helper in tasks[name].helpers:
            if helper not in course.points:
                raise ValueError(f"{helper} has 0 points, but {name} needs it")
    for student, change in course.students.items():
        if change.score is not None and change.deduction is not None:
            raise ValueError(f"student {student} has both a score and a deduction; keep one")
        if not 0 <= (change.score or change.deduction or 0) <= course.maximum:
            raise ValueError(f"student {student}: the number must be from 0 to {course.maximum:g}")
