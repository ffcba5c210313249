"""The guest's one entry point: a JSON request in, a JSON response out."""

import binascii
import inspect
import json
import marshal
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from .calls import Batch, Options
from .guest_link import GuestLink
from .loader import Loader
from .loops import while_loops
from .observer import Observer
from .outline import CompiledStep, outline
from .repairs import PASSES, Probe, Repairs
from .snapshot import Snapshot
from .stand_ins import Borrowed, StandIn
from .stepping import Aim, Stepper
from .variants import Variant
from .watch import Watch

OUT_OF_MEMORY = '{"out_of_memory":true}'
_LINES_AT_ONCE = 50_000
_MOST_NEAREST = 12
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_loads = json.JSONDecoder().decode


class Host(Protocol):
    """All that the guest can ask of its runner."""

    def halt(self, response: str, /) -> NoReturn:
        """Hand over a response and end the instance, from anywhere inside a call."""

    def reach(self, step: int, /) -> None:
        """Say which top-level statement, or which edit, comes next, in case it never ends."""

    def ask(self, call: str, /) -> str:
        """Have the reference answer one call of a stand-in, or the check a callback."""


class Server:
    """Serves one instance. A request names one of the methods below `answer`, and its arguments.

    The usual order is `outline`, `start`, `set_up`, and then `run` any number of times. A
    conversation has `start`, `begin`, and then `converse` any number of times.
    """

    loader: Loader
    steps: list[CompiledStep]
    loader_of: Callable[[list[CompiledStep]], Loader]
    put_back: Callable[[], None] | None
    repairs: Repairs
    link: GuestLink | None = None

    def __init__(self, host: Host) -> None:
        self._host = host

    def serve(self, request: str) -> str:
        return self.answer(*_loads(request))

    def answer(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            return _dumps(getattr(self, name)(**arguments))
        except MemoryError:
            return OUT_OF_MEMORY

    def outline(
        self,
        cells: list[str],
        tasks: dict[str, Any],
        tools: list[str],
        modules: list[str],
        also_used: list[str],
    ) -> Any:
        found = outline(cells, tasks, tools, modules, also_used)
        compiled = marshal.dumps([tuple(step) for step in found["steps"]]).hex()
        steps = [(*step[:-2], sorted(step.gives)) for step in found["steps"]]
        return found | {"compiled": compiled, "steps": steps}

    def start(
        self,
        compiled: str,
        variant: list[Any],
        names: dict[str, str],
        stand_ins: dict[str, list[str]],
        known: dict[str, str],
    ) -> Any:
        """`stand_ins` has the parameters of each helper that is to be replaced.

        `known` has the answers that each starts with. One that is not in it has nobody to ask.
        """
        self._end_the_conversation()
        steps = [CompiledStep(*step) for step in marshal.loads(bytes.fromhex(compiled))]
        helpers: dict[str, StandIn | Borrowed] = {
            task: StandIn(
                task, given, self._host.ask if task in known else None, known.get(task, "")
            )
            for task, given in stand_ins.items()
        }
        self.steps, self.put_back = steps, None
        self.loader_of = lambda steps: Loader(steps, Variant(*variant), names, helpers)
        self.loader = self.loader_of(steps)

    def set_up(self, rivals: list[str]) -> Any:
        Batch(self.loader, Options()).load(self._host.reach)
        written = filter(self.loader.is_written, self.loader.names)
        parameters = {task: _parameters(self.loader.namespace[task]) for task in written}
        return {
            "failures": self.loader.failures,
            "parameters": parameters,
            "identities": self.loader.identities(rivals),
            "replaced": self.loader.replaced(),
        }

    def keep(self) -> None:
        """From now on, a fresh module is this one, put back."""
        self.put_back = Snapshot(self.loader.namespaces).restore

    def run(self, scenarios: str, continues: bool, steps: int, options: list[Any]) -> Any:
        """With `steps`, the run is measured, and stopped after that many lines."""
        batch = Batch(self.loader, Options(*options), self.put_back)
        if steps:
            # An exception could be caught by a bare `except:`. The host's halt cannot.
            batch.watch = Watch(
                steps,
                lambda where: self._host.halt(_dumps(batch.stopped(where))),
                into_helpers=not Options(*options).wrapped,
            )
        batch.run(binascii.a2b_base64(scenarios), continues)
        if watch := batch.watch:
            batch.report["measures"] = [watch.steps, watch.nesting, watch.longest_recursion]
        return batch.report

    def begin(self, message: str, forbidden: list[str] | None) -> Any:
        """The first message of a conversation. With `forbidden`, its method is observed."""
        observer = None if forbidden is None else Observer(forbidden)
        self._end_the_conversation()
        self.link = GuestLink(self.loader_of(self.steps), self._host.ask, observer)
        return self.link.serve(message)

    def converse(self, message: str) -> Any:
        assert self.link is not None
        return self.link.serve(message)

    def _end_the_conversation(self) -> None:
        if self.link:
            self.link.close()
        self.link = None

    def step_through(
        self, scenarios: list[str], options: list[Any], aim: list[Any], first: int, lines: list[str]
    ) -> Any:
        """Run the scenarios in one module, and record the last. `lines` is the whole file."""
        self._end_the_conversation()
        batch = Batch(self.loader, Options(*options))
        batch.load()
        for scenario in scenarios[:-1]:
            batch.run(binascii.a2b_base64(scenario), continues=True)
        stepper: Stepper = Stepper(
            Aim(*aim),
            first,
            while_loops(lines, self.steps),
            lambda: self._host.halt(_dumps(stepper.report(is_cut=True))),
        )
        batch.watch = stepper  # type: ignore[assignment]
        batch.run(binascii.a2b_base64(scenarios[-1]), continues=True)
        return stepper.report(is_cut=False)

    def restore(self) -> None:
        """For the host to learn what that costs."""
        Batch(self.loader, Options(), self.put_back).load()

    def plan_edits(
        self,
        lines: list[str],
        options: list[Any],
        same_text: Any,
        editable: list[int],
        failing: list[Probe],
        typos: list[list[str]],
    ) -> int:
        self.repairs = Repairs(lines, self.steps, self.loader_of, Options(*options), same_text)
        self.repairs.plan(editable, _unpacked(failing), typos)
        return len(self.repairs.edits)

    def try_edits(self, first: int, count: int, probes: list[Probe], done: list[int]) -> Any:
        """It stops early rather than run out of fuel, which would lose the plan."""
        repairs, probes = self.repairs, _unpacked(probes)
        enough, as_written = repairs.lines_run + _LINES_AT_ONCE, repairs.nearness_as_written(probes)
        promising, passing = [], None
        for number in range(first, min(first + count, len(repairs.edits))):
            self._host.reach(number)
            nearness = 0 if repairs.line(number) in done else repairs.nearness(number, probes)
            if nearness > as_written:
                promising.append([number, nearness])
            if nearness == PASSES * len(probes):
                passing = repairs.found(number)
            if passing or repairs.lines_run > enough:
                break
        rank = repairs.edits[number][0].rank
        return {"next": number + 1, "rank": rank, "passing": passing, "promising": promising}

    def is_a_bypass(self, number: int, samples: list[Probe]) -> bool:
        return self.repairs.is_a_bypass(number, _unpacked(samples))

    def nearest_edits(self, numbers: list[int], samples: list[Probe]) -> Any:
        """Those of the edits that do better on the samples than the code as written, best first."""
        gains = self.repairs.gains(numbers, _unpacked(samples))
        better = sorted((n for n in numbers if gains[n] > 0), key=lambda n: (-gains[n], n))
        return list(map(self.repairs.found, better[:_MOST_NEAREST]))


def _unpacked(probes: list[Probe]) -> list[Probe]:
    return [probe | {"scenario": binascii.a2b_base64(probe["scenario"])} for probe in probes]


def _parameters(function: Any) -> tuple[int, int]:
    """How many positional arguments it needs, and how many it takes."""
    function = inspect.unwrap(function) if hasattr(function, "__wrapped__") else function
    if not inspect.isfunction(function) or function.__code__.co_flags & inspect.CO_VARARGS:
        return 0, 99
    count = function.__code__.co_argcount
    return count - len(function.__defaults__ or ()), count
