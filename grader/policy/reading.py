"""Read course.toml, and refuse in one line whatever it cannot mean."""

import datetime
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from grader.errors import InputError
from grader.i18n import LANGUAGES
from grader.policy.course import Course, Points
from grader.policy.entries import Entry
from grader.policy.lateness import Late
from grader.policy.times import moment
from grader.text import decode

MAX_BYTES = 5_000_000
_MAX_DAYS = 10_000
_PASTED_SPACE = re.compile(r"(?m)^\xa0+|\xa0(?==)|(?<==)\xa0")  # From a web page.
_SYNTAX = (
    'Text and dates go in straight quotes, as in "2026-03-14 23:59", and numbers take a decimal '
    "point: 7.5"
)


class Task(Protocol):
    @property
    def points(self) -> float: ...
    @property
    def helpers(self) -> tuple[str, ...]: ...


def read_course(
    path: Path | None, tasks: Mapping[str, Task], language: str | None = None
) -> Course:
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
        table = tomllib.loads(_PASTED_SPACE.sub(" ", decoded.text))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{error}. {_SYNTAX}") from error
    late = table.get("late")
    if isinstance(late, dict) and isinstance(late.get("due"), datetime.date | datetime.time):
        late["due"] = late["due"].isoformat()
    _check_entries(table, "points", Points)
    _check_entries(table, "students", Entry)
    _check_entries(table, "groups", Entry)
    course = msgspec.convert(table, Course)
    return replace(course, students=_composed(course.students), groups=_composed(course.groups))


def _composed(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {unicodedata.normalize("NFC", name): entry for name, entry in entries.items()}


def _check_entries(table: dict[str, Any], section: str, shape: Any) -> None:
    """msgspec would not say which entry is wrong."""
    entries = table.get(section)
    for key, value in entries.items() if isinstance(entries, dict) else ():
        try:
            msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            advice = ". Copy the line from the student's review page" * ("$.seen" in str(error))
            raise ValueError(f"`{key}` in [{section}]: {error}{advice}") from error


def _validate(course: Course, tasks: Mapping[str, Task]) -> None:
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
    if course.late:
        _validate_late(course.late, course.maximum)
    for kind, entries in (("student", course.students), ("group", course.groups)):
        for name, entry in entries.items():
            _validate_entry(f"{kind} {name}", entry, course)


def _validate_late(late: Late, maximum: float) -> None:
    if not (late.deduction or late.per_day):
        raise ValueError("[late] needs a deduction, or a per_day")
    for key in ("deduction", "per_day", "cap"):
        _require_within(f"{key} in [late]", getattr(late, key), maximum)
    try:
        if late.due is not None:
            moment(late.due)
    except ValueError as error:
        raise ValueError(f"due in [late]: {error}") from error


def _validate_entry(who: str, entry: Entry, course: Course) -> None:
    others = {
        "a deduction": entry.deduction,
        "a bonus": entry.bonus,
        "scores for tasks": entry.tasks or None,
        "days_late": entry.days_late,
    }
    for other, value in others.items():
        if entry.score is not None and value is not None:
            raise ValueError(f"{who} has both a score and {other}; keep one")
    for value in (entry.score, entry.deduction, entry.bonus):
        _require_within(who, value, course.maximum)
    for task, points in entry.tasks.items():
        if task not in course.points:
            raise ValueError(f"{who}: unknown task `{task}`; use {', '.join(course.points)}")
        _require_within(f"{who}, points for {task}", points, course.points[task])
    if entry.days_late is not None and not course.late:
        raise ValueError(f"{who} has days_late, but there is no [late] to say what a day costs")
    _require_within(f"{who}, days_late", entry.days_late, _MAX_DAYS)


def _require_within(what: str, value: float | None, maximum: float) -> None:
    if value is not None and not 0 <= value <= maximum:
        raise ValueError(f"{what}: the number must be from 0 to {maximum:g}")
