"""What a student is told about one task, as data that each output lays out in its own way."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from grader.i18n import Message
from grader.judge.program import SourceLine


@dataclass(frozen=True)
class Picture:
    """A drawing that only the exercise understands: as text, and as a template with its data."""

    text: str
    caption: Message
    template: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Difference:
    """The first printed line that is not as it should be. None stands for no line at all."""

    number: int
    got: str | None
    wanted: str | None


@dataclass(frozen=True)
class Terminals:
    """A script's run as a terminal would show it, and the run that was expected."""

    got: str
    wanted: str | None


class RunStep(NamedTuple):
    """A line that is about to run, or a return, with the variables at that moment."""

    line: int  # Its place in the run's `code`.
    variables: tuple[tuple[str, str], ...]
    calls: tuple[str, ...]  # The innermost few, outermost first.
    depth: int
    printed: int  # How much of the run's `printed` there is so far.
    returned: str | None


@dataclass(frozen=True)
class OwnRun:
    """Some of the steps that the student's code took on the failing call."""

    code: tuple[SourceLine, ...]
    steps: tuple[RunStep, ...]
    first: int  # How many steps came before these.
    is_cut: bool  # More came after them.
    start: int  # The one to open at.
    why: Message | None  # What was seen to happen there.
    printed: str
    about: Any = None  # For the exercise's drawing.


@dataclass(frozen=True)
class Finding:
    """One cause of lost points."""

    what: Message
    call: str | None = None
    earlier_calls: tuple[str, ...] = ()  # What must be called first for it to go wrong.
    title: Message | None = None
    hint: Message | None = None
    error: str | None = None
    lines: tuple[SourceLine, ...] = ()
    lines_to_change: tuple[SourceLine, ...] = ()  # Where it crashes, `lines` has that line.
    how_to_change: Message | None = None
    run: OwnRun | None = None
    difference: Difference | None = None
    terminals: Terminals | None = None
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class LeftOut:
    line: SourceLine
    why: Message
