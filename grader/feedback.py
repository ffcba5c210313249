"""What grading found, as data that each output lays out in its own way.

Unlike results.py, this is no stored format, so it is free to change.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.flags import Flag
from grader.i18n import ENGLISH, Message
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
    other_programs: tuple[Program, ...] = ()  # Those that a flag names, for the instructor.
    problem: Message | None = None  # Why there is no grade.


class Graded(Struct, frozen=True):
    """One student's result, on its way from grading to the outputs.

    The flags travel here as data. `report.attention` and `report.seen` stay empty until
    `stored_report` spells them out.
    """

    report: Report
    feedback: Feedback
    flags: tuple[Flag, ...] = ()
    seen: tuple[Flag, ...] = ()  # Flags that the instructor has already looked at.

    def flagged(self, *flags: Flag | None) -> "Graded":
        """The same result with more flags. None stands for no flag."""
        return replace(self, flags=(*self.flags, *filter(None, flags)))

    def stored_report(self) -> Report:
        """The report as results.json has it, with its flags in English."""
        return replace(
            self.report,
            attention=tuple(ENGLISH(flag.message) for flag in self.flags),
            seen=tuple(ENGLISH(flag.message) for flag in self.seen),
        )
