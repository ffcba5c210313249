"""What a student is told about one task, as data that each output lays out in its own way."""

from dataclasses import dataclass
from typing import Any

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
    difference: Difference | None = None
    terminals: Terminals | None = None
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class LeftOut:
    line: SourceLine
    why: Message
