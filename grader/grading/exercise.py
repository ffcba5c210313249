"""What an exercise must tell the grader about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.feedback import Picture
from grader.grading.cases import Case, Failure
from grader.i18n import Message, Translator

if TYPE_CHECKING:
    from grader.grading.student import Student


@dataclass(frozen=True)
class Task:
    name: str
    points: float
    parameters: tuple[str, ...]
    defaults: tuple[Any, ...]  # Of the last parameters.
    prints: bool  # Its answer is its output, not its value.
    aliases: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()  # The tasks that the course's method calls.
    substitute: str | None = None  # Correct source, if it may stand in for the student's.
    shares_module: bool = False  # Its calls are so many that they are made without reloading.


class About(IntEnum):
    """What a check looks at. Checks run in this order, and wrong answers count as one cause."""

    ANSWERS = 1
    METHOD = 2
    FORM = 3


class Check(NamedTuple):
    name: str
    task: str
    points: float
    title: Message
    about: About
    item: int  # Which of pytest's collected items it is.


class Diagnosis(NamedTuple):
    id: str
    title: Message
    hint: Message


@dataclass(frozen=True)
class Exercise:
    stem: str  # The name of the file to hand in, without its extension.
    title: Message
    tasks: dict[str, Task]
    handout_names: tuple[str, ...]  # Mentioned only by lines that came with the handout.
    checks: Path
    templates: Path
    case: Callable[..., Case]
    diagnose: Callable[["Student", dict[str, Failure]], Diagnosis | None]
    illustrate: Callable[["Student", Failure], Picture | None]
    mistake_title: Callable[[str], Message]

    @property
    def folder(self) -> Path:
        return self.checks.parent

    def translator(self, language: str) -> Translator:
        return Translator(language)
