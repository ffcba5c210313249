"""One WebAssembly instance: a request goes in with some fuel, and text or a trap comes out."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple, NoReturn

import msgspec
from wasmtime import ExitTrap, Store, StoreContext, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from grader.errors import GraderFault
from grader.sandbox.engine import MEMORY_LIMIT, new_engine

MAX_REPLY = 16_000_000


class Trap(Enum):
    FUEL = auto()
    MEMORY = auto()
    STACK = auto()
    EXIT = auto()
    OTHER = auto()  # The interpreter aborted, or its reply made no sense.


class Response(NamedTuple):
    reply: str | Trap
    fuel: int


class Runtime:
    """The loaded interpreter. It has no files, no network, no environment and no way to wait."""

    def __init__(self, path: Path) -> None:
        self.engine = new_engine()
        self.component = Component.deserialize_file(self.engine, str(path))
        self.linker = Linker(self.engine)
        self.linker.add_wasip2()
        self.linker.allow_shadowing = True
        self.on_halt: Callable[[str], None] = lambda _: None
        imports = self.component.type.imports(self.engine)
        clocks = [name for name in imports if name.startswith("wasi:clocks/monotonic-clock")]
        with self.linker.root() as root:
            root.add_func("halt", self._halt)
            for name in clocks:
                with root.add_instance(name) as clock:
                    clock.add_func("now", lambda _store: 0)
                    clock.add_func("resolution", lambda _store: 1)
                    clock.add_func("subscribe-instant", _refuse)
                    clock.add_func("subscribe-duration", _refuse)

    def _halt(self, _store: StoreContext, reply: str) -> NoReturn:
        self.on_halt(reply)
        raise WasmtimeError("halted")


def _refuse(*_arguments: object) -> NoReturn:
    raise WasmtimeError("the guest may not wait")


@cache
def _runtime(path: Path) -> Runtime:
    return Runtime(path)


class Instance:
    def __init__(self, interpreter: Path) -> None:
        try:
            self._runtime = runtime = _runtime(interpreter)
            self._store = Store(runtime.engine)
            self._store.set_wasi(WasiConfig())
            self._store.set_limits(memory_size=MEMORY_LIMIT)
            self._store.set_fuel(10**9)
            run = runtime.linker.instantiate(self._store, runtime.component).get_func(
                self._store, "run"
            )
        except WasmtimeError as error:
            raise GraderFault(
                f"the sandbox does not start: {str(error)[:300]} It needs 5 GB of address space "
                f"(see `ulimit -v`). If it has that, delete {interpreter} to build it again."
            ) from error
        assert run is not None
        self._run = run
        self.alive = True

    def request(self, operation: str, fuel: int, **arguments: object) -> Response:
        halted: list[str] = []
        self._runtime.on_halt = halted.append
        self._store.set_fuel(fuel)
        reply: str | Trap
        try:
            reply = self._run(self._store, msgspec.json.encode([operation, arguments]).decode())
            self._run.post_return(self._store)
        except WasmtimeError as error:
            self.alive = False
            reply = halted[0] if halted else _trap(error)
        used = fuel - self._store.get_fuel()
        if isinstance(reply, str) and (len(reply) > MAX_REPLY or reply == '{"out_of_memory":true}'):
            reply = Trap.MEMORY
        return Response(reply, used)

    def close(self) -> None:
        self.alive = False
        self._store.close()


def _trap(error: WasmtimeError) -> Trap:
    cause = str(error).rpartition("Caused by:")[2]
    if isinstance(error, ExitTrap) or "exit status" in cause:
        return Trap.EXIT
    if "fuel" in cause:
        return Trap.FUEL
    return Trap.STACK if "call stack exhausted" in cause else Trap.OTHER
