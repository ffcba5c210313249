"""A task, and a check of it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from grader.i18n import Message
from grader.judge.guest.outline import FUNCTION


@dataclass(frozen=True)
class Task:
    """One function, class, constant or script that the student must write.

    Each task is judged by itself, so that a mistake in one costs no other.

        Task("mean", points=2, parameters=("numbers",), defaults=(), prints=False)
    """

    name: str
    points: float
    parameters: tuple[str, ...]
    defaults: tuple[Any, ...]  # Of the last parameters.
    prints: bool  # Its answer is its output, not its value.
    keyword_only: tuple[str, ...] = ()  # Its other parameters.
    aliases: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()  # The tasks that the reference's function calls.
    is_helper: bool = False  # Another task calls it, so a stand-in may take its place.
    kind: str = FUNCTION
    blanks: tuple[str, ...] = ()  # For a class, the methods that the skeleton leaves empty.
    skeleton: str = ""  # Its definition in the handout, if some of its code is given.
    needs_more_than_data: bool = False  # Objects or callbacks go in, or come out.
    has_state: bool = False  # It is a helper that may answer one call in two ways.
    other_tasks_used: tuple[str, ...] = ()  # Its checks use these too.

    @property
    def is_about_data(self) -> bool:
        """Whether it is a function that takes and gives only plain data."""
        return self.kind == FUNCTION and not self.needs_more_than_data

    @property
    def is_borrowed(self) -> bool:
        """Whether its stand-in is the reference's own, reached through mirrors."""
        return self.has_state or not self.is_about_data

    @property
    def required(self) -> int:
        """How many arguments a call must give."""
        return len(self.parameters) - len(self.defaults)


class About(IntEnum):
    """What a check looks at. Checks run in this order, and wrong answers count as one cause."""

    ANSWERS = 1
    METHOD = 2
    FORM = 3


class Check(NamedTuple):
    """One test of a task, which is passed or failed as a whole. `Rubric.run_check` runs it.

    Its result never depends on which checks ran before it.

        Check("empty_list", "mean", 1, Message("an empty list"), About.ANSWERS, item=0)
    """

    name: str
    task: str
    points: float
    title: Message
    about: About
    item: int  # Where the rubric keeps its function.
    is_marked: bool = True  # It has `@task`. Otherwise its task is found by running it.
