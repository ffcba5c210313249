"""Read course.toml, and refuse in one line whatever it cannot mean."""

import ast
import datetime
import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.charsets import decode
from grader.course.entries import Entry
from grader.course.lateness import Late
from grader.course.policy import Course, Points
from grader.course.task_scores import share_of
from grader.course.times import moment
from grader.errors import InputError
from grader.i18n import LANGUAGES
from grader.judge.tasks import Task

MAX_BYTES = 5_000_000
_MAX_DAYS = 10_000
_PASTED_SPACE = re.compile(r"(?m)^\xa0+|\xa0(?==)|(?<==)\xa0")  # From a web page.
_REPEATED_TABLE = re.compile(r"Cannot declare \((.+?),?\) twice( \(at line \d+)?")
_QUOTED_NUMBER = re.compile(r"Expected `(?:float|int)[^`]*`, got `str`(?: - at `\$(.*)`)?")
# A pattern for what the validator says, and what to do about it.
_ADVICE = (
    (r"\$\.seen", "Copy it from the student's review page"),
    (r"\$\.rounding", 'It can be "nearest", "up" or "down", in lower case'),
    (r"\$\.feedback", 'It can be "full", "hints" or "score", in lower case'),
    (r"got `float` - at `\$\.days_late", "Give whole days: each day begun counts as one"),
    (
        r"unknown field `(scale|language|round_to|rounding|feedback|note)`",
        "That key is for the whole course, so it goes above the first [header]",
    ),
)
_SYNTAX = (
    'Text and dates go in straight quotes, as in "2026-03-14 23:59", and numbers take a decimal '
    "point: 7.5"
)


def read_course(
    path: Path | None,
    tasks: Mapping[str, Task],
    language: str | None = None,
    usual_language: str = "en",
) -> Course:
    """The result's `points` hold every task that counts, and no other.

    `language` overrides the file's, and `usual_language` is for when neither is given.
    """
    try:
        table = {"language": usual_language, **(_parsed(path) if path else {})}
        entries = {section: table.pop(section, {}) for section in ("students", "groups")}
        if isinstance(table.get("points"), dict):
            _convert_each(table["points"], "points", partial(_converted, shape=Points))
        course = _converted(table, Course)
        asked = language or course.language
        known = (code for code in LANGUAGES if code.lower() == asked.lower())
        course = replace(course, language=next(known, asked))
        if unknown := course.points.keys() - tasks.keys():
            raise ValueError(f"unknown task `{min(unknown)}`; the tasks are {', '.join(tasks)}")
        points = {name: course.points.get(name, task.points) for name, task in tasks.items()}
        course = replace(course, points={name: worth for name, worth in points.items() if worth})
        _validate(course, tasks)
        course = _with_entries(course, entries["students"], entries["groups"])
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from error
    return course


def _parsed(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1_000_000} MB")
    decoded = decode(path.read_bytes())
    if decoded is None:
        raise ValueError("it is not a text file")
    try:
        table = tomllib.loads(_PASTED_SPACE.sub(" ", decoded.text))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explained(str(error))) from error
    late = table.get("late")
    if isinstance(late, dict) and isinstance(late.get("due"), datetime.date | datetime.time):
        late["due"] = late["due"].isoformat()
    return table


def _explained(toml_error: str) -> str:
    if repeated := _REPEATED_TABLE.match(toml_error):
        section, *names = ast.literal_eval(f"[{repeated[1]}]")
        header = ".".join([section, *(f'"{name}"' for name in names)])
        where = f"{repeated[2]})" if repeated[2] else ""
        return (
            f"the header [{header}] is there twice{where}. Keep one table: that from a review "
            "page replaces the one that you had"
        )
    if toml_error.startswith(("Cannot overwrite a value", "Duplicate inline table key")):
        return f"{toml_error}. A key is there twice in one table: keep one"
    return f"{toml_error}. {_SYNTAX}"


def _converted(value: object, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        if quoted := _QUOTED_NUMBER.fullmatch(str(error)):
            keys = (quoted[1] or "").split(".")[1:]
            for key in keys:
                value = value[key]  # type: ignore[index]
            if re.fullmatch(r"\s*[-+]?\d+([.,]\d+)?\s*", str(value)):
                bare = str(value).strip().replace(",", ".")
                line = " = ".join([*keys[-1:], bare])
                raise ValueError(f'"{value}" is text. Remove the quotes: {line}') from error
        if advice := next((said for found, said in _ADVICE if re.search(found, str(error))), None):
            raise ValueError(f"{error}. {advice}") from error
        raise


def _convert_each(tables: object, section: str, convert: Callable[[Any], Any]) -> dict[str, Any]:
    """Convert the values of a section one by one, since msgspec would not say which is wrong."""
    if not isinstance(tables, dict):
        raise ValueError(f'{section} must be tables, each under a header like [{section}."ana"]')
    converted = {}
    for name, value in tables.items():
        try:
            converted[unicodedata.normalize("NFC", name)] = convert(value)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"`{name}` in [{section}]: {error}") from error
    return converted


def _with_entries(course: Course, students: object, groups: object) -> Course:
    """The changes by hand are read last, as their scores depend on the points and the scale."""
    entry = partial(_entry, course=course)
    course = replace(
        course,
        students=_convert_each(students, "students", entry),
        groups=_convert_each(groups, "groups", entry),
    )
    for kind, entries in (("student", course.students), ("group", course.groups)):
        for name, found in entries.items():
            _validate_entry(f"{kind} {name}", found, course)
    return course


def _entry(written: object, course: Course) -> Entry:
    table = _converted(written, dict[str, Any])
    if isinstance(score := table.get("score"), str) and "/" in score:
        if (share := share_of(score)) is None:
            raise ValueError(
                f'score = "{score}" needs a number before and after the /, as in "7/10"'
            )
        table["score"] = round(share * course.maximum, 4)
    if isinstance(table.get("tasks"), dict):
        table["tasks"] = {
            task: _task_points(task, given, course) for task, given in table["tasks"].items()
        }
    entry: Entry = _converted(table, Entry)
    return entry


def _task_points(task: str, written: object, course: Course) -> float:
    if task not in course.points:
        raise ValueError(f"unknown task `{task}`; use {', '.join(course.points)}")
    try:
        return course.worth_of(task).read(written)
    except ValueError as error:
        raise ValueError(f"the score for {task}: {error}") from error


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
    if entry.days_late is not None and not course.late:
        raise ValueError(f"{who} has days_late, but there is no [late] to say what a day costs")
    _require_within(f"{who}, days_late", entry.days_late, _MAX_DAYS)


def _require_within(what: str, value: float | None, maximum: float) -> None:
    if value is not None and not 0 <= value <= maximum:
        raise ValueError(f"{what}: the number must be from 0 to {maximum:g}")
