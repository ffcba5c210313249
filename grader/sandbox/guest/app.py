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
from typing import Any

import wit_world  # type: ignore[import-not-found]  # componentize-py writes it during the build.

from .calls import Batch
from .loader import Function, Loader
from .outline import Step, outline
from .watch import Watch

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
    """Clocks tick when read, sleeping takes no time, and chance has one seed."""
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
    seed = random.Random.seed
    random.Random.seed = lambda self, a=None, version=2: seed(self, a or 0, version)  # type: ignore[method-assign]
    random.seed = random._inst.seed


_make_repeatable()
os.system = lambda command: 127  # Beginners clear the screen with it. There is no shell to run.
_dumps, _loads = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().decode


class Guest:
    loader: Loader
    substitutes: dict[str, Function]

    def outline(
        self, cells: list[str], tasks: dict[str, list[str]], ignored: list[str]
    ) -> dict[str, Any]:
        found = outline(cells, tasks, ignored)
        steps = marshal.dumps([tuple(step) for step in found.steps]).hex()
        return vars(found) | {"steps": steps, "lines": [step.line for step in found.steps]}

    def start(
        self, steps: str, names: dict[str, str], substitutes: dict[str, str], dropped: list[int]
    ) -> dict[str, Any]:
        unpacked = [Step(*step) for step in marshal.loads(bytes.fromhex(steps))]
        self.loader = Loader([s for i, s in enumerate(unpacked) if i not in dropped], names)
        self.substitutes = {}
        for task, source in substitutes.items():
            namespace: dict[str, Any] = {}
            exec(source, namespace)
            self.substitutes[task] = namespace[task]
        Batch(self.loader, self.substitutes).load([], [], None)
        return {}

    def set_up(self, first: int, last: int) -> dict[str, Any]:
        for step in self.loader.steps[first:last]:
            self.loader.run(step)
        namespace = self.loader.namespace
        parameters = {task: _parameters(namespace.get(task)) for task in self.loader.names}
        return {"failures": self.loader.failures, "parameters": parameters}

    def call(
        self, task: str, arguments: str, each_fresh: bool, steps: int, **helpers: Any
    ) -> dict[str, Any]:
        batch = Batch(self.loader, self.substitutes)
        if steps:
            # An exception could be caught by a bare `except:`. The host's halt cannot.
            batch.watch = Watch(
                steps,
                lambda where: wit_world.halt(_dumps(batch.stopped(where))),
                into_helpers=not helpers["wrapped"],
            )
        batch.run(task, binascii.a2b_base64(arguments), lambda: batch.load(**helpers), each_fresh)
        if watch := batch.watch:
            batch.report["measures"] = [watch.steps, watch.nesting, watch.longest_recursion]
        return batch.report


def _parameters(function: Any) -> tuple[int, int]:
    """How many positional arguments it needs, and how many it takes."""
    function = inspect.unwrap(function) if hasattr(function, "__wrapped__") else function
    if not inspect.isfunction(function) or function.__code__.co_flags & inspect.CO_VARARGS:
        return 0, 99
    count = function.__code__.co_argcount
    return count - len(function.__defaults__ or ()), count


_guest = Guest()
gc.freeze()  # Or the first full collection in each instance would walk the whole library.


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        operation, arguments = _loads(request)
        try:
            return _dumps(getattr(_guest, operation)(**arguments))
        except MemoryError:
            return _dumps({"out_of_memory": True})
