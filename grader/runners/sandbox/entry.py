"""What the sandbox's interpreter is built from. It runs once, in the build, and never outside."""

import contextlib
import gc
import importlib
import pkgutil
import sys

import wit_world  # type: ignore[import-not-found]  # componentize-py writes it during the build.

from grader.judge.guest.repeatable import make_repeatable
from grader.judge.guest.server import Server

# A module exists in the guest only if it was imported during the build.
_NOT_IMPORTED = {"antigravity", "this", "idlelib", "turtledemo", "test", "ensurepip", "venv"}
for _module in sorted(sys.stdlib_module_names - _NOT_IMPORTED):
    with contextlib.suppress(Exception):
        _path = getattr(importlib.import_module(_module), "__path__", [])
        for _inner in pkgutil.iter_modules(_path) if not _module.startswith("_") else []:
            if not _inner.name.startswith("_"):
                with contextlib.suppress(Exception):
                    importlib.import_module(f"{_module}.{_inner.name}")

make_repeatable()
_server = Server(wit_world)
gc.collect()
# Fill the gaps that the imports left in the heap. An instance copies each page that it writes to.
_FILLING = [
    bytes(size) for size in (4000, 400, 40, 2) for _ in range(min(2_000_000 // size, 40_000))
]
gc.freeze()  # Or the first full collection in each instance would walk the whole library.


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        return _server.serve(request)
