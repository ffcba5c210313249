"""The guest's one entry point: a JSON request in, a JSON reply out."""

import binascii
import contextlib
import gc
import importlib
import inspect
import json
import marshal
import os
import pkgutil
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import wit_world  # type: ignore[import-not-found]  # componentize-py writes it during the build.

from .calls import Batch, Manner
from .loader import Loader
from .outline import Step, outline
from .repairs import Probe, Repairs
from .snapshot import Snapshot
from .stand_ins import StandIn
from .variants import Variant
from .watch import Watch

_LINES_AT_ONCE = 50_000

# A module exists in the guest only if it was imported during the build.
_NOT_IMPORTED = {"antigravity", "this", "idlelib", "turtledemo", "test", "ensurepip", "venv"}
for _module in sorted(sys.stdlib_module_names - _NOT_IMPORTED):
    with contextlib.suppress(Exception):
        _path = getattr(importlib.import_module(_module), "__path__", [])
        for _inner in pkgutil.iter_modules(_path) if not _module.startswith("_") else []:
            if not _inner.name.startswith("_"):
                with contextlib.suppress(Exception):
                    importlib.import_module(f"{_module}.{_inner.name}")


def _make_repeatable() -> None:
    """Clocks tick when read, sleeping takes no time, and all chance comes from one seed."""
    now = [0.0]

    def sleep(seconds: Any) -> None:
        now[0] += seconds

    def clock() -> float:
        now[0] += 0.001
        return now[0]

    for name in ("time", "monotonic", "perf_counter", "process_time"):
        setattr(time, name, clock)
        setattr(time, name + "_ns", lambda: int(clock() * 1e9))
    time.sleep = sleep
    entropy, seed = random.Random(0), random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = random._inst.seed
    os.urandom = random._urandom = entropy.randbytes  # type: ignore[attr-defined]


_make_repeatable()
os.system = lambda command: 127  # Beginners clear the screen with it. There is no shell to run.
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_loads = json.JSONDecoder().decode


class Guest:
    loader: Loader
    steps: list[Step]
    loader_of: Callable[[list[Step]], Loader]
    put_back: Callable[[], None] | None
    repairs: Repairs

    def outline(
        self, cells: list[str], tasks: dict[str, Any], tools: list[str], modules: list[str]
    ) -> Any:
        found = outline(cells, tasks, tools, modules)
        compiled = marshal.dumps([tuple(step) for step in found.steps]).hex()
        steps = [(*step[:-2], sorted(step.gives)) for step in found.steps]
        return vars(found) | {"compiled": compiled, "steps": steps}

    def start(
        self,
        compiled: str,
        variant: list[Any],
        names: dict[str, str],
        stand_ins: dict[str, list[str]],
    ) -> Any:
        """`stand_ins` has the parameters of each helper that is to be replaced."""
        steps = [Step(*step) for step in marshal.loads(bytes.fromhex(compiled))]
        helpers = {task: StandIn(task, given, wit_world.ask) for task, given in stand_ins.items()}
        self.steps, self.put_back = steps, None
        self.loader_of = lambda steps: Loader(steps, Variant(*variant), names, helpers)
        self.loader = self.loader_of(steps)

    def set_up(self, rivals: list[str]) -> Any:
        Batch(self.loader, Manner()).load(wit_world.reach)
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

    def call(self, task: str, arguments: str, loads: int, steps: int, manner: list[Any]) -> Any:
        batch = Batch(self.loader, Manner(*manner), self.put_back)
        if steps:
            # An exception could be caught by a bare `except:`. The host's halt cannot.
            batch.watch = Watch(
                steps,
                lambda where: wit_world.halt(_dumps(batch.stopped(where))),
                into_helpers=not Manner(*manner).wrapped,
            )
        batch.run(task, binascii.a2b_base64(arguments), loads)
        if watch := batch.watch:
            batch.report["measures"] = [watch.steps, watch.nesting, watch.longest_recursion]
        return batch.report

    def restore(self) -> None:
        """For the host to learn what that costs."""
        Batch(self.loader, Manner(), self.put_back).load()

    def plan_edits(
        self,
        lines: list[str],
        task: str,
        manner: list[Any],
        same_text: Any,
        editable: list[int],
        failing: list[Probe],
    ) -> int:
        self.repairs = Repairs(lines, self.steps, self.loader_of, task, Manner(*manner), same_text)
        self.repairs.plan(editable, _unpacked(failing))
        return len(self.repairs.edits)

    def try_edits(self, first: int, count: int, probes: list[Probe], done: list[int]) -> Any:
        """It stops early rather than run out of fuel, which would lose the plan."""
        repairs, probes = self.repairs, _unpacked(probes)
        enough = repairs.lines_run + _LINES_AT_ONCE
        for number in range(first, min(first + count, len(repairs.edits))):
            wit_world.reach(number)
            rank, kind = repairs.edits[number][0][:2]
            if (line := repairs.line(number)) not in done and repairs.works(number, probes):
                text = repairs.edited(number)
                return {"next": number + 1, "text": text, "line": line, "rank": rank, "kind": kind}
            if repairs.lines_run > enough:
                break
        return {"next": number + 1, "rank": rank}


def _unpacked(probes: list[Probe]) -> list[Probe]:
    return [probe | {"calls": binascii.a2b_base64(probe["calls"])} for probe in probes]


def _parameters(function: Any) -> tuple[int, int]:
    """How many positional arguments it needs, and how many it takes."""
    function = inspect.unwrap(function) if hasattr(function, "__wrapped__") else function
    if not inspect.isfunction(function) or function.__code__.co_flags & inspect.CO_VARARGS:
        return 0, 99
    count = function.__code__.co_argcount
    return count - len(function.__defaults__ or ()), count


_guest = Guest()
gc.collect()
# Fill the gaps that the imports left in the heap. An instance copies each page that it writes to.
_FILLING = [
    bytes(size) for size in (4000, 400, 40, 2) for _ in range(min(2_000_000 // size, 40_000))
]
gc.freeze()  # Or the first full collection in each instance would walk the whole library.


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        operation, arguments = _loads(request)
        try:
            return _dumps(getattr(_guest, operation)(**arguments))
        except MemoryError:
            return _dumps({"out_of_memory": True})
