"""What was seen of one task, and how a wrong program is held against it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

from grader import checking
from grader.checking import Crash, Message, Mistake, Reply

from ..answers import is_right
from ..calls import Available, Conflict, Draw, First, OnStack, Solve, is_edge

# Checks stop at their first failure. These calls are made in any case before a name is given.
PROBES = {
    "disponibles": (Available.EXAMPLES, Available.SAMPLE_8, Available.SIZES),
    "resolver": (Solve.SIZES, Solve.PREFIXED_8),
    "pintaTablero": (Draw.SIZES, Draw.EXAMPLE, Draw.BOARDS_8),
    "primeraSolucion": (First.SIZES, First.BOARD_8),
    "hayConflicto": (Conflict.EXAMPLES, Conflict.STACKS),
    "resolverPila": (OnStack.SIZES, OnStack.BOARD_8),
}
_EDGES = ("edges", "one_square")
ALL_TASKS = tuple(PROBES)


class Evidence(checking.Evidence):
    @cached_property
    def replies(self) -> list[Reply]:
        """Without the edges, where programs with one and the same mistake differ."""
        for group in PROBES.get(self.task, ()):
            list(self.student.replies(group))
        return [r for r in super().replies if r.case.rank and not is_edge(r.case)]

    @cached_property
    def wrong(self) -> list[Reply]:
        if self.task not in PROBES:
            return super().wrong
        return [reply for reply in self.replies if not is_right(reply)]

    def only_failed(self, check: str, *perhaps: str) -> bool:
        excused = {*perhaps, *_EDGES} if self.wrong else set(perhaps)
        return self.failed - excused == {check}

    def has_no_slip(self, *excused: str) -> bool:
        """Nothing failed but answers: a mistake in them would not explain anything else."""
        slips = {
            "argument_unchanged", "second_call", "signature", "line_format", "numbering",
            "ascending", "recursive", "symbols", "is_the_first", "returns_a_boolean",
            "records_from_one", "searches_in_a_loop",
        }  # fmt: skip
        return not self.failed & slips.difference(excused)

    def crashes(self, kind: str, message: str = "") -> list[Crash]:
        return super().crashes(kind, message) if self.has_no_slip() else []


def programs(
    tasks: Iterable[str], fits: Callable[[Evidence, Callable[..., Any]], bool]
) -> Callable[..., Callable[[Callable[..., Any]], Mistake]]:
    """Make a decorator for wrong programs, which `fits` holds against the replies.

    `code` is a pattern that the student's code must hold, for a hint that speaks of it.
    Each other keyword lists the values that a parameter of the program may take.
    """

    def mistake(
        id_: str, title: Message, hint: Message, code: str = "", **choices: Iterable[Any]
    ) -> Callable[[Callable[..., Any]], Mistake]:
        def decorate(program: Callable[..., Any]) -> Mistake:
            def variants() -> Iterator[Callable[..., Any]]:
                for values in product(*choices.values()):
                    yield partial(program, **dict(zip(choices, values, strict=True)))

            def explains(seen: Evidence) -> bool:
                wrong = not all(map(is_right, seen.replies))
                return (
                    wrong
                    and seen.has_code(code)
                    and any(fits(seen, variant) for variant in variants())
                )

            return Mistake(id_, tuple(tasks), title, hint, explains, variants, code)

        return decorate

    return mistake
