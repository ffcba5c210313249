"""One program in the sandbox. A trap ends an instance, and the next call starts another."""

import base64
import io
import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import GraderFault
from grader.sandbox.instance import Instance, Trap
from grader.sandbox.replies import BatchReply, Outline, SetUp, parse

OUTLINE_FUEL = 10_000_000_000
SET_UP_FUEL = 2_000_000_000  # Room to list the 8 x 8 board's solutions twenty times.
MAX_DROPPED = 5
_START_FUEL = 1_000_000_000


class TooComplex(Exception):
    """The file is past a limit of the loader."""


class Helpers(NamedTuple):
    """How the other tasks are treated while one is being called."""

    wrapped: Sequence[str] = ()  # Their work is not counted as the caller's.
    muted: Sequence[str] = ()
    spied: str | None = None


def pack(calls: Sequence[tuple[Any, ...]]) -> str:
    """Pickle goes into the guest only. What comes out is JSON."""
    packed = io.BytesIO()
    pickler = pickle.Pickler(packed, protocol=4)
    pickler.fast = True  # No memo: quicker to load, and no two calls share a list.
    pickler.dump(list(calls))
    return base64.b64encode(packed.getvalue()).decode()


class Session:
    def __init__(
        self,
        interpreter: Path,
        outline: Outline,
        substitutes: Mapping[str, str],
        instance: Instance | None = None,
    ) -> None:
        """`substitutes` is source code to put in place of the student's functions."""
        self.interpreter = interpreter
        self.outline = outline
        self.substitutes = dict(substitutes)
        self.dropped: list[int] = []  # Steps that trapped, and are done without.
        self._instance = instance or Instance(interpreter)
        try:
            self.set_up, self._set_up_fuel = self._first_load()
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(
        cls,
        interpreter: Path,
        cells: Sequence[str],
        tasks: Mapping[str, Sequence[str]],
        ignored: Sequence[str] = (),
    ) -> "Session":
        instance = Instance(interpreter)
        reply, _ = instance.request(
            "outline", OUTLINE_FUEL, cells=cells, tasks=tasks, ignored=ignored
        )
        outline = parse(reply, Outline)
        if isinstance(outline, Trap):
            instance.close()
            if outline is Trap.OTHER:  # No student code has run yet, so this one is ours.
                raise GraderFault("the sandbox failed while reading the file")
            raise TooComplex
        return cls(interpreter, outline, {}, instance)

    def with_substitutes(self, substitutes: Mapping[str, str]) -> "Session":
        """Always in an instance of its own: no run without them may ever see their code."""
        return Session(self.interpreter, self.outline, substitutes)

    def call(
        self, task: str, calls: str, fuel: int, loads: int, helpers: Helpers, steps: int = 0
    ) -> tuple[BatchReply | Trap, int]:
        """Make packed calls in one fresh module or, with `loads` above 1, each in its own.

        With `steps`, the call is measured, and stopped after that many lines.
        """
        if not self._instance.alive:
            self._start()
        loading = self._set_up_fuel * loads
        reply, used = self._instance.request(
            "call",
            fuel + 2 * loading,
            task=task,
            arguments=calls,
            each_fresh=loads > 1,
            steps=steps,
            **helpers._asdict(),
        )
        batch = parse(reply, BatchReply)
        if isinstance(batch, Trap) or any(c.kind == "MemoryError" for c in batch.crashes.values()):
            self._instance.alive = False
        return batch, max(used - loading, 0)

    def close(self) -> None:
        self._instance.close()

    def _start(self) -> None:
        if not self._instance.alive:
            self._instance.close()
            self._instance = Instance(self.interpreter)
        reply, _ = self._instance.request(
            "start",
            _START_FUEL,
            steps=self.outline.steps,
            names=self.outline.names,
            substitutes=self.substitutes,
            dropped=self.dropped,
        )
        if isinstance(reply, Trap):
            raise GraderFault("the sandbox failed while starting")

    def _first_load(self) -> tuple[SetUp, int]:
        while len(self.dropped) <= MAX_DROPPED:
            kept = [step for step in range(len(self.outline.lines)) if step not in self.dropped]
            self._start()
            set_up, fuel = self._run_steps(0, len(kept))
            if set_up:
                return set_up, fuel
            self._start()
            culprits = (step for i, step in enumerate(kept) if not self._run_steps(i, i + 1)[0])
            if (culprit := next(culprits, None)) is None:
                break
            self.dropped.append(culprit)
        raise TooComplex

    def _run_steps(self, first: int, last: int) -> tuple[SetUp | None, int]:
        reply, fuel = self._instance.request("set_up", SET_UP_FUEL, first=first, last=last)
        set_up = parse(reply, SetUp)
        if isinstance(set_up, Trap) or any(
            crash.kind == "MemoryError" for crash in set_up.failures.values()
        ):
            self._instance.alive = False
            return None, fuel
        return set_up, fuel
