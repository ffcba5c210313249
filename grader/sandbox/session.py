"""One program in the sandbox. A trap ends an instance, and the next call starts another."""

import base64
import io
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.errors import GraderFault
from grader.i18n import _
from grader.sandbox.allowance import Allowance, OverLimit
from grader.sandbox.guest.calls import Manner
from grader.sandbox.guest.values import Items, Other
from grader.sandbox.instance import HOST_CALL_FUEL, HelperAnswer, Instance, Response, Trap
from grader.sandbox.replies import BatchReply, Outline, Reading, SetUp, parse

OUTLINE_FUEL = 10_000_000_000
LOAD_FUEL = 2_000_000_000  # Room to list the 8 x 8 board's solutions twenty times.
_DEAR_LOAD = 5_000_000  # Above this, a fresh module is made from a snapshot.
_HELPER_CALL_FUEL = 500_000  # What the time that it takes to ask the reference is worth.
_FUEL_PER_CHARACTER = 100
_TOO_DEEP = _("It is nested too deeply. A file with only the functions is needed.")
_TOO_LONG = _("It has too many statements to read. A file with only the functions is needed.")


class NeverLoads(Exception):
    """Read as Python would read it, the file does not come to an end."""


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """The guest does not know the classes that hold a value which came out of it."""
        if isinstance(value, Items):
            return iter, (list(value),)
        return (object, ()) if isinstance(value, Other) else NotImplemented


def pack(value: object) -> str:
    """A value on its way to the guest. Pickle goes into the guest only: JSON comes out."""
    packed = io.BytesIO()
    _Packer(packed, protocol=4).dump(value)
    return base64.b64encode(packed.getvalue()).decode()


class Source:
    """A file, split and compiled. None of it has run yet."""

    def __init__(
        self,
        interpreter: Path,
        cells: Sequence[str],
        tasks: Mapping[str, Mapping[str, Sequence[str]]],
        allowance: Allowance | None = None,
        ask_helpers: Callable[[str, tuple[str, ...], int], HelperAnswer] | None = None,
    ) -> None:
        self.interpreter = interpreter
        self.cells = cells
        self.tasks = tasks
        self.ask_helpers = ask_helpers
        self.lines = "\n".join(cells).split("\n")
        self.allowance = allowance or Allowance()
        self.endless: set[int] = set()  # Steps that trapped, and are done without.
        self._spare: Instance | None = Instance(interpreter)
        reply, _fuel = self.request(self._spare, "outline", OUTLINE_FUEL, cells=cells, tasks=tasks)
        outline = parse(reply, Outline)
        if outline is Trap.OTHER:  # No student code has run yet, so this one is ours.
            raise GraderFault("the sandbox failed while reading the file")
        if isinstance(outline, Trap):
            raise OverLimit(_TOO_DEEP if outline is Trap.STACK else _TOO_LONG)
        self.outline = outline

    def instance(self) -> Instance:
        """One in which no student code has run."""
        spare, self._spare = self._spare, None
        return spare or Instance(self.interpreter)

    def request(self, instance: Instance, operation: str, fuel: int, **arguments: Any) -> Response:
        response = instance.request(operation, self.allowance.grant(fuel), **arguments)
        self.allowance.charge(response.fuel)
        return response


class Session:
    """One reading of a file. Stand-ins take the place of the helpers named in `substitutes`."""

    def __init__(
        self,
        source: Source,
        reading: Reading | None = None,
        substitutes: Sequence[str] = (),
    ) -> None:
        self.source = source
        self.outline = source.outline
        self.reading = reading or source.outline.readings[0]
        self.substitutes = tuple(substitutes)
        self._instance = source.instance()
        self._fuel_per_load = 0
        self.calls_made = 0
        try:
            self.set_up = self._load()
        except BaseException:
            self.close()
            raise

    def call(
        self, task: str, calls: str, fuel: int, loads: int, manner: Manner, steps: int = 0
    ) -> tuple[BatchReply | Trap, int]:
        """Make packed calls in the last module, in one fresh module, or each in its own.

        With `steps`, the call is measured, and stopped after that many lines.
        """
        self.calls_made += 1
        if not self._instance.alive:
            self._load()
        loading = self._fuel_per_load * loads
        if self._fuel_per_load > _DEAR_LOAD:
            self.source.allowance.reserve_for_set_up(loading)
        reply, used = self._request(
            "call",
            fuel + 2 * loading,
            task=task,
            arguments=calls,
            loads=loads,
            steps=steps,
            manner=manner,
        )
        batch = parse(reply, BatchReply)
        if isinstance(batch, Trap) or any(c.kind == "MemoryError" for c in batch.crashes.values()):
            self._instance.close()  # At once, since it may hold all the memory that it can.
        return batch, max(used - loading, 0)

    def ask_guest(self, operation: str, fuel: int, **arguments: Any) -> str | Trap:
        """Any other operation of guest/app.py, with the file loaded."""
        if not self._instance.alive:
            self._load()
        return self._request(operation, fuel, **arguments).reply

    @property
    def reached(self) -> int:
        return self._instance.reached

    def close(self) -> None:
        self._instance.close()

    def _request(self, operation: str, fuel: int, **arguments: Any) -> Response:
        self._instance.ask_helper = self._ask_helper
        try:
            return self.source.request(self._instance, operation, fuel, **arguments)
        finally:
            self._instance.ask_helper = None

    def _ask_helper(self, call: str, fuel: int) -> HelperAnswer:
        if self.source.ask_helpers is None:
            return HelperAnswer(Trap.OTHER, 0)
        answer = self.source.ask_helpers(call, self.substitutes, fuel)
        characters = len(call) + (len(answer.effect) if isinstance(answer.effect, str) else 0)
        work = max(answer.fuel, _HELPER_CALL_FUEL)
        self.source.allowance.charge(work + _FUEL_PER_CHARACTER * characters)
        return answer

    def _load(self) -> SetUp:
        while isinstance(set_up := self._try_to_load(), int):
            self._instance.close()
            if self.reading.live:
                raise NeverLoads
            if set_up in self.source.endless or set_up not in self.reading.steps:  # It lied.
                raise OverLimit(_("The code outside its functions makes Python itself stop."))
            self.source.endless.add(set_up)
        is_cheap = self._fuel_per_load - HOST_CALL_FUEL * len(self.reading.steps) < _DEAR_LOAD
        kept = Response("true", 0) if is_cheap else self._request("keep", LOAD_FUEL)
        self.source.allowance.reserve_for_set_up(kept.fuel)
        if kept.reply == "true":
            self._fuel_per_load = self._request("restore", LOAD_FUEL).fuel
        if not self._instance.alive:
            raise OverLimit(_("The code outside its functions builds too much data."))
        return set_up

    def _try_to_load(self) -> SetUp | int:
        """What the top-level code left or, if it did not come to an end, the step that did not."""
        if not self._instance.alive:
            self._instance.close()
            self._instance = self.source.instance()
        steps = [step for step in self.reading.steps if step not in self.source.endless]
        started, _fuel = self._request(
            "start",
            OUTLINE_FUEL,
            compiled=self.outline.compiled,
            reading=replace(self.reading, steps=steps),
            names=self.outline.names,
            stand_ins={task: self.source.tasks[task]["parameters"] for task in self.substitutes},
        )
        if isinstance(started, Trap):
            raise GraderFault("the sandbox failed while starting")
        reply, self._fuel_per_load = self._request("set_up", LOAD_FUEL)
        self.source.allowance.reserve_for_set_up(self._fuel_per_load)
        set_up = parse(reply, SetUp)
        if isinstance(set_up, Trap):
            return self._instance.reached
        lines = {line for line, crash in set_up.failures.items() if crash.kind == "MemoryError"}
        return next((step for step in steps if self.outline.steps[step].line in lines), set_up)
