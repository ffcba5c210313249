"""Find the `while` loop that keeps a call from ending, and see what never changes in it."""

import ast
import contextlib
import textwrap
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any, NamedTuple

from .outline import CompiledStep
from .texts import fingerprint, variables_of

LEAST_TURNS = 30  # With fewer, nothing is said of a loop that has not repeated itself.
_TURNS_COMPARED = 300
_LEAVES = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.Call)


class WhileLoop(NamedTuple):
    last: int  # Its last line.
    condition: list[str]  # The names in its condition.
    others: list[str]  # The rest of those that it mentions.
    has_no_other_exit: bool  # Only its condition could end it, and only an assignment change that.


def while_loops(lines: list[str], steps: Sequence[CompiledStep]) -> dict[int, WhileLoop]:
    """By the line of each `while`."""
    found = {}
    for step in steps:
        text = "\n".join(lines[step.line - 1 : step.last])
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            nodes = ast.walk(ast.parse(textwrap.dedent(text))) if "while" in text else ()
            for node in (node for node in nodes if isinstance(node, ast.While)):
                found[step.line - 1 + node.lineno] = _described(node, step.line - 1)
    return found


def _described(loop: ast.While, above: int) -> WhileLoop:
    condition = list(dict.fromkeys(_names_in(loop.test)))
    parts = list(ast.walk(loop))
    assigned = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    may_leave = any(isinstance(part, _LEAVES) and not _is_harmless(part) for part in parts)
    others = [name for name in dict.fromkeys(_names_in(loop)) if name not in condition]
    is_closed = not may_leave and assigned.isdisjoint(condition)
    return WhileLoop(above + (loop.end_lineno or 0), condition, others, is_closed)


def _names_in(node: ast.AST) -> Iterator[str]:
    return (part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _is_harmless(node: ast.AST) -> bool:
    """A call that can neither end the loop nor change a global."""
    called = getattr(node, "func", None)
    name = getattr(called, "id", None) or getattr(called, "attr", None)
    return name in ("len", "print", "abs", "range", "str", "append", "add")


class Turning:
    """One loop, from the moment that one call entered it."""

    def __init__(self, line: int, loop: WhileLoop, first_step: int) -> None:
        self.line, self.loop, self.first_step = line, loop, first_step
        self.turns = 0
        self.repeats_at: int | None = None  # The first step with a state that it had had before.
        self._second_turn = first_step
        self._states: set[object] = set()
        self._unchanged: dict[str, object] = {}
        self._has_moved = False  # Some variable has changed since the first turn.

    def turn(self, frame: FrameType, step: int) -> None:
        self.turns += 1
        if self.turns == 2:
            self._second_turn = step
        is_sampled = self.turns <= _TURNS_COMPARED or not self.turns % 50
        if not is_sampled or (self.repeats_at is not None and self.turns > LEAST_TURNS):
            return
        state = {name: _state(value) for name, value in variables_of(frame, True).items()}
        if self.turns == 1:
            self._unchanged = {name: held for name, held in state.items() if held is not None}
        unchanged = {n: held for n, held in self._unchanged.items() if state.get(n) == held}
        self._has_moved |= len(unchanged) < len(self._unchanged)
        self._unchanged = unchanged
        if None not in state.values() and self.repeats_at is None:
            if (whole := tuple(state.items())) in self._states:
                self.repeats_at = step
            self._states.add(whole)

    def report(self) -> dict[str, Any] | None:
        """The fields of `responses.StuckLoop`, or None if the loop may only be slow."""
        condition, others = self.loop.condition, self.loop.others
        stuck = [name for name in condition if name in self._unchanged]
        varying = [name for name in condition if name not in self._unchanged and name != "len"]
        is_stuck = bool(stuck) and not varying and self.turns >= LEAST_TURNS
        if self.repeats_at is None and not is_stuck:
            return None
        # In a loop that moved before it got stuck, what never changed is not what should have.
        names = stuck or [n for n in others if n in self._unchanged and not self._has_moved]
        return {
            "line": self.line,
            "unchanged": [] if varying else names[:4],
            "never_ends": self.repeats_at is not None or self.loop.has_no_other_exit,
            "repeats": self.repeats_at is not None,
            "turns": self.turns,
            "step": self._second_turn if self.repeats_at is None else self.repeats_at,
        }


def _state(value: Any) -> object:
    try:
        return hash(fingerprint(value))
    except (ValueError, TypeError):
        return None
