"""What a student is told, as data that each output lays out in its own way.

None of this is stored, so unlike results.py it is free to change.
"""

from typing import Any

from msgspec import Struct

from grader.i18n import Message
from grader.results import Program, Report, SourceLine


class Picture(Struct, frozen=True):
    """A drawing that only the exercise understands: as text, and as a template with its data."""

    text: str
    caption: Message
    template: str
    data: dict[str, Any]


class Difference(Struct, frozen=True):
    """The first printed line that is not as it should be. None stands for no line at all."""

    number: int
    got: str | None
    wanted: str | None


class Finding(Struct, frozen=True):
    """One cause of lost points."""

    what: Message
    call: str | None = None
    earlier_calls: tuple[str, ...] = ()  # What must be called first for it to go wrong.
    title: Message | None = None
    hint: Message | None = None
    error: str | None = None
    lines: tuple[SourceLine, ...] = ()
    difference: Difference | None = None
    pictures: tuple[Picture, ...] = ()


class LeftOut(Struct, frozen=True):
    line: SourceLine
    why: Message


class Feedback(Struct, frozen=True):
    program: Program | None = None
    findings: dict[str, tuple[Finding, ...]] = {}  # By task.
    left_out: tuple[LeftOut, ...] = ()
    starts: dict[str, SourceLine | None] = {}  # Where each task is defined.
    other_files: tuple[str, ...] = ()
    problem: Message | None = None  # Why there is no grade.


class Graded(Struct, frozen=True):
    report: Report
    feedback: Feedback
