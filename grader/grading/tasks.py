"""A task, and a check of it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from grader.i18n import Message


@dataclass(frozen=True)
class Task:
    name: str
    points: float
    parameters: tuple[str, ...]
    defaults: tuple[Any, ...]  # Of the last parameters.
    prints: bool  # Its answer is its output, not its value.
    keyword_only: tuple[str, ...] = ()  # Its other parameters.
    aliases: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()  # The tasks that the reference's function calls.
    is_helper: bool = False  # Another task calls it, so a stand-in may take its place.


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
