"""One program in the sandbox. A trap ends an instance, and the next call starts another."""

import base64
import io
import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import GraderFault
from grader.i18n import _
from grader.sandbox.allowance import Allowance, OverLimit
from grader.sandbox.guest.calls import Manner
from grader.sandbox.guest.values import Items, Other
from grader.sandbox.guest.variants import Variant
from grader.sandbox.instance import HOST_CALL_FUEL, HelperAnswer, Instance, Response, Trap
from grader.sandbox.replies import BatchReply, Outline, SetUp, parse

OUTLINE_FUEL = 10_000_000_000
LOAD_FUEL = 2_000_000_000  # Room to list the 8 x 8 board's solutions twenty times.
_IMPORTS = re.compile(r"import\b|__import__|__builtins__")
_EXPENSIVE_LOAD = 5_000_000  # Above this, a fresh module is made from a snapshot.
_HELPER_CALL_FUEL = 500_000  # What the time that it takes to ask the reference is worth.
_FUEL_PER_CHARACTER = 100
_TOO_DEEP = _("It is nested too deeply. A file with only the functions is needed.")
_TOO_LONG = _("It has too many statements to read. A file with only the functions is needed.")


class NeverLoads(Exception):
    """Run as Python would run it, the file does not come to an end."""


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
    """A program, split into steps and compiled. None of it has run yet.

    The last cells are the student's other `modules`. `tools` are the handout's modules, and a
    statement that imports one is left out.
    """

    def __init__(
        self,
        interpreter: Path,
        cells: Sequence[str],
        tasks: Mapping[str, Mapping[str, Sequence[str]]],
        allowance: Allowance | None = None,
        ask_helpers: Callable[[str, tuple[str, ...], int], HelperAnswer] | None = None,
        tools: Sequence[str] = (),
        modules: Sequence[str] = (),
    ) -> None:
        self.interpreter = interpreter
        self.cells = cells
        self.modules = modules
        self.tasks = tasks
        self.ask_helpers = ask_helpers
        self.lines = "\n".join(cells).split("\n")
        self.has_imports = any(map(_IMPORTS.search, cells))
        self.allowance = allowance or Allowance()
        self.endless: set[int] = set()  # Steps that trapped, and are done without.
        self._spare: Instance | None = Instance(interpreter)
        reply, _fuel = self.request(
            self._spare,
            "outline",
            OUTLINE_FUEL,
            cells=cells,
            tasks=tasks,
            tools=tools,
            modules=modules,
        )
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


class _Request(NamedTuple):
    task: str
    calls: str
    fuel: int
    loads: int
    manner: Manner
    steps: int


class Session:
    """One variant of a program, ready to be called.

    Stand-ins take the place of the helpers that `substitutes` names. Calls share one instance, in
    which the module is made again as often as a fresh one is wanted. That is quick, but a logger
    or a library's cache outlives a module: where `may_remember` is true, a wrong reply counts only
    after `repeat_in_a_new_instance`.

        with closing(Session(source)) as session:
            batch, fuel = session.call("mean", pack([(([1, 2],), {})]), 10**8, 1, Manner())
    """

    def __init__(
        self, source: Source, variant: Variant | None = None, substitutes: Sequence[str] = ()
    ) -> None:
        self.source = source
        self.outline = source.outline
        self.variant = variant or source.outline.variants.essential
        self.substitutes = tuple(substitutes)
        self.calls_made = 0
        self.uses_a_snapshot = False
        self._shared = source.instance()
        self._new: Instance | None = None  # It holds the latest module, if `_shared` does not.
        self._since_load: list[_Request] = []
        self._first_load_fuel = self._fuel_per_load = 0
        try:
            self.set_up = self._load()
        except BaseException:
            self.close()
            raise

    @property
    def may_remember(self) -> bool:
        """Whether the last reply may owe something to the modules that came before its own."""
        return self._new is None and (self.uses_a_snapshot or self.source.has_imports)

    def call(
        self,
        task: str,
        calls: str,
        fuel: int,
        loads: int,
        manner: Manner,
        steps: int = 0,
        new_instance: bool = False,
    ) -> tuple[BatchReply | Trap, int]:
        """Make packed calls in the last module, in one fresh module, or each in its own.

        With `steps`, the call is measured, and stopped after that many lines. It returns the
        reply, and the fuel that the calls used.
        """
        self.calls_made += 1
        if loads or (self._new and not self._new.alive):
            self._since_load = []
            self._replace_new(
                self._start(self.source.instance()) if new_instance and loads else None
            )
        self._since_load.append(_Request(task, calls, fuel, loads, manner, steps))
        return self._send(self._since_load[-1])

    def repeat_in_a_new_instance(self) -> tuple[BatchReply | Trap, int]:
        """Make the last request again, after those that went before it in its one module."""
        self._replace_new(self._start(self.source.instance()))
        first, *rest = self._since_load
        result = self._send(first._replace(loads=1))
        for request in rest:
            if self._new and self._new.alive:
                result = self._send(request)
        return result

    def ask_guest(self, operation: str, fuel: int, **arguments: Any) -> str | Trap:
        """Any other operation of guest/app.py, with the file loaded."""
        if not self._shared.alive:
            self._load()
        return self._request(self._shared, operation, fuel, **arguments).reply

    @property
    def reached(self) -> int:
        return self._shared.reached

    def close(self) -> None:
        self._shared.close()
        self._replace_new(None)

    def _replace_new(self, instance: Instance | None) -> None:
        if self._new:
            self._new.close()
        self._new = instance

    def _send(self, request: _Request) -> tuple[BatchReply | Trap, int]:
        if not (self._new or self._shared.alive):
            self._load()
        instance = self._new or self._shared
        loading = request.loads * (self._first_load_fuel if self._new else self._fuel_per_load)
        reply, used = self._request(
            instance,
            "call",
            request.fuel + 2 * loading,
            task=request.task,
            arguments=request.calls,
            loads=request.loads,
            steps=request.steps,
            manner=request.manner,
        )
        batch = parse(reply, BatchReply)
        if isinstance(batch, Trap) or any(c.kind == "MemoryError" for c in batch.crashes.values()):
            instance.close()  # At once, since it may hold all the memory that it can.
        return batch, max(used - loading, 0)

    def _request(self, instance: Instance, operation: str, fuel: int, **arguments: Any) -> Response:
        instance.ask_helper = self._ask_helper
        try:
            return self.source.request(instance, operation, fuel, **arguments)
        finally:
            instance.ask_helper = None

    def _ask_helper(self, call: str, fuel: int) -> HelperAnswer:
        if self.source.ask_helpers is None:
            return HelperAnswer(Trap.OTHER, 0)
        answer = self.source.ask_helpers(call, self.substitutes, fuel)
        characters = len(call) + (len(answer.effect) if isinstance(answer.effect, str) else 0)
        work = max(answer.fuel, _HELPER_CALL_FUEL)
        self.source.allowance.charge(work + _FUEL_PER_CHARACTER * characters)
        return answer

    @property
    def _steps(self) -> tuple[int, ...]:
        return tuple(step for step in self.variant.steps if step not in self.source.endless)

    def _start(self, instance: Instance) -> Instance:
        """Hand the program to an instance, without running any of it."""
        started, _fuel = self._request(
            instance,
            "start",
            OUTLINE_FUEL,
            compiled=self.outline.compiled,
            variant=self.variant._replace(steps=self._steps),
            names=self.outline.names,
            stand_ins={task: self.source.tasks[task]["parameters"] for task in self.substitutes},
        )
        if isinstance(started, Trap):
            raise GraderFault("the sandbox failed while starting")
        return instance

    def _load(self) -> SetUp:
        while isinstance(set_up := self._try_to_load(), int):
            self._shared.close()
            if self.variant.live:
                raise NeverLoads
            if set_up not in self._steps:  # It lied.
                raise OverLimit(_("The code outside its functions makes Python itself stop."))
            self.source.endless.add(set_up)
        if self._first_load_fuel - HOST_CALL_FUEL * len(self.variant.steps) > _EXPENSIVE_LOAD:
            self.uses_a_snapshot = True
            self._count_as_set_up(self._request(self._shared, "keep", LOAD_FUEL).fuel)
        if self._shared.alive:
            self._fuel_per_load = self._request(self._shared, "restore", LOAD_FUEL).fuel
        if not self._shared.alive:
            raise OverLimit(_("The code outside its functions builds too much data."))
        return set_up

    def _count_as_set_up(self, fuel: int) -> None:
        """Loading it again after a trap is our doing, and counts only towards the total."""
        if not self.calls_made:
            self.source.allowance.reserve_for_set_up(fuel)

    def _try_to_load(self) -> SetUp | int:
        """What the top-level code left or, if it did not come to an end, the step that did not."""
        if not self._shared.alive:
            self._shared.close()
            self._shared = self.source.instance()
        self._start(self._shared)
        reply, self._first_load_fuel = self._request(
            self._shared, "set_up", LOAD_FUEL, rivals=self.outline.rivals
        )
        self._count_as_set_up(self._first_load_fuel)
        set_up = parse(reply, SetUp)
        if isinstance(set_up, Trap):
            return self._shared.reached
        lines = {line for line, crash in set_up.failures.items() if crash.kind == "MemoryError"}
        return next((at for at in self._steps if self.outline.steps[at].line in lines), set_up)
