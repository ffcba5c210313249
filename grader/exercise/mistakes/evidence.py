"""How a wrong program is held against what was seen of one task."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

from grader.checking import Message, Mistake, Reply

from ..calls import Available, Conflict, Draw, First, OnStack, Solve
from ..common.answers import is_right
from ..common.evidence import QueensEvidence

# Checks stop at their first failure. These calls are made in any case before a name is given.
PROBES = {
    "disponibles": (Available.EXAMPLES, Available.SAMPLE_8, Available.SIZES),
    "resolver": (Solve.SIZES, Solve.PREFIXED_8),
    "pintaTablero": (Draw.SIZES, Draw.EXAMPLE, Draw.BOARDS_8),
    "primeraSolucion": (First.SIZES, First.BOARD_8),
    "hayConflicto": (Conflict.EXAMPLES, Conflict.STACKS),
    "resolverPila": (OnStack.SIZES, OnStack.BOARD_8),
}


class ProbedEvidence(QueensEvidence):
    """In the grader, where there are hidden calls to make."""

    @cached_property
    def replies(self) -> list[Reply]:
        for group in PROBES.get(self.task, ()):
            list(self.student.replies(group))
        return super().replies


def programs(
    tasks: Iterable[str], fits: Callable[[QueensEvidence, Callable[..., Any]], bool]
) -> Callable[..., Callable[[Callable[..., Any]], Mistake]]:
    """Make a decorator for wrong programs, which `fits` holds against the replies.

    `code` is a pattern that the student's code must hold, for a hint that speaks of it.
    Each other keyword lists the values that a parameter of the program may take.
    """

    def mistake(
        id_: str, title: Message, hint: Message, code: str = "", **choices: Iterable[Any]
    ) -> Callable[[Callable[..., Any]], Mistake]:
        def decorate(program: Callable[..., Any]) -> Mistake:
            def versions() -> Iterator[Callable[..., Any]]:
                for values in product(*choices.values()):
                    yield partial(program, **dict(zip(choices, values, strict=True)))

            def explains(seen: QueensEvidence) -> bool:
                wrong = not all(map(is_right, seen.replies))
                return (
                    wrong
                    and seen.has_code(code)
                    and any(fits(seen, version) for version in versions())
                )

            return Mistake(id_, tuple(tasks), title, hint, explains, versions, code)

        return decorate

    return mistake
