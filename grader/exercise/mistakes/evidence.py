"""What was seen of one task, and the two ways to describe a mistake: by a program, or by a sign."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

from grader.exercise.answers import is_right
from grader.exercise.calls import Available, Conflict, Draw, First, Solve, Stack
from grader.grading.cases import Failure, Reply
from grader.grading.student import Student
from grader.i18n import Message
from grader.results import Verdict
from grader.sandbox.replies import Crash

# Checks stop at their first failure. These calls are made in any case before a name is given.
PROBES = {
    "disponibles": (Available.EXAMPLES, Available.SAMPLE_8, Available.SMALL, Available.LARGER),
    "resolver": (Solve.SIZES, Solve.PREFIXED_8),
    "pintaTablero": (Draw.SIZES, Draw.EXAMPLE, Draw.BOARDS_8),
    "primeraSolucion": (First.SIZES, First.BOARD_8),
    "hayConflicto": (Conflict.EXAMPLES, Conflict.STACKS),
    "resolverPila": (Stack.SIZES, Stack.BOARD_8),
}
ALL_TASKS = tuple(PROBES)


class Evidence:
    def __init__(self, student: Student, failures: dict[str, Failure]) -> None:
        self.student = student
        self.task = student.task.name
        self.callable = student.function is not None and student.function.error is None
        self.failed = {name for name, f in failures.items() if f.verdict is not Verdict.BLOCKED}

    @cached_property
    def replies(self) -> list[Reply]:
        """Cheapest first, so that a wrong program that does not fit is dismissed cheaply."""
        with suppress(Failure):  # A function that never ends is asked no more.
            for group in PROBES[self.task]:
                list(self.student.replies(group))
        return sorted(self.student.seen.values(), key=lambda reply: reply.case.work)

    @cached_property
    def wrong(self) -> list[Reply]:
        return [reply for reply in self.replies if not is_right(reply)]

    def only_failed(self, check: str, *perhaps: str) -> bool:
        return self.failed - set(perhaps) == {check}

    def has_no_slip(self, *excused: str) -> bool:
        """Nothing failed but answers: a mistake in them would not explain anything else."""
        slips = {
            "argument_unchanged", "second_call", "signature", "line_format", "numbering",
            "ascending", "recursive", "symbols", "is_the_first", "returns_a_boolean",
            "records_from_one", "searches_in_a_loop",
        }  # fmt: skip
        return not self.failed & slips.difference(excused)

    def crashes(self, kind: str, message: str = "") -> list[Crash]:
        """The crashes, if every wrong reply is one of this kind. Otherwise, none."""
        found = []
        for reply in self.wrong:
            crash = reply.crash
            if not (crash and re.fullmatch(kind, crash.kind) and re.search(message, crash.message)):
                return []
            found.append(crash)
        return found if self.has_no_slip() else []


@dataclass(frozen=True)
class Mistake:
    id: str
    tasks: tuple[str, ...]
    title: Message
    hint: Message
    explains: Callable[[Evidence], bool]
    needs_calls: bool = True  # False for what can be said of a function that cannot be called.


def sign(
    id_: str, tasks: Iterable[str], title: Message, hint: Message, needs_calls: bool = True
) -> Callable[[Callable[[Evidence], bool]], Mistake]:
    """A mistake that is recognised by a test of the evidence."""
    return lambda explains: Mistake(id_, tuple(tasks), title, hint, explains, needs_calls)


def programs(
    tasks: Iterable[str], fits: Callable[[Evidence, Callable[..., Any]], bool]
) -> Callable[..., Callable[[Callable[..., Any]], Mistake]]:
    """Make a decorator for wrong programs, which `fits` holds against the replies.

    Each keyword given to the decorator lists the values that a parameter of the program may take.
    """

    def mistake(
        id_: str, title: Message, hint: Message, **choices: Iterable[Any]
    ) -> Callable[[Callable[..., Any]], Mistake]:
        def decorate(program: Callable[..., Any]) -> Mistake:
            def variants() -> Iterator[Callable[..., Any]]:
                for values in product(*choices.values()):
                    yield partial(program, **dict(zip(choices, values, strict=True)))

            def explains(seen: Evidence) -> bool:
                wrong = not all(map(is_right, seen.replies))
                return wrong and any(fits(seen, variant) for variant in variants())

            return Mistake(id_, tuple(tasks), title, hint, explains)

        return decorate

    return mistake
