"""One WebAssembly instance: a request goes in with some fuel, and text or a trap comes out."""

import threading
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import msgspec
from wasmtime import ExitTrap, Store, StoreContext, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

from grader.errors import GraderFault
from grader.judge.guest.server import OUT_OF_MEMORY
from grader.judge.runner import HOST_CALL_FUEL, AskHelper, Response, Trap
from grader.runners.sandbox.cache import interpreter
from grader.runners.sandbox.engine import MEMORY_LIMIT, new_engine

MAX_REPLY = 16_000_000
MAX_HELPER_CALL = 1_000_000  # Characters in one call that a stand-in passes on.
_FUEL_PER_HELPER_CALL = 250_000  # A request may pass on one call for this much of its fuel,
_FREE_HELPER_CALLS = 1000  # and this many more.
_ROUND_FUEL = 10_000_000


class Sandbox:
    """The runner that grades. Its interpreter is built when it is first needed."""

    def start(self) -> "WasmInstance":
        return WasmInstance(interpreter())


class Runtime:
    """The loaded interpreter. It has no files, no network, no environment and no way to wait."""

    def __init__(self, path: Path) -> None:
        self.engine = new_engine()
        self.component = Component.deserialize_file(self.engine, str(path))
        self.linker = Linker(self.engine)
        self.linker.add_wasip2()
        self.linker.allow_shadowing = True
        self.running = threading.local()  # Its `instance` is the one that calls the host.
        imports = self.component.type.imports(self.engine)
        fixed: dict[str, dict[str, Any]] = {
            "wasi:clocks/monotonic-clock": {
                "now": lambda _store: self._tick(),
                "resolution": lambda _store: self._tick() and 1,
                "subscribe-instant": _refuse,
                "subscribe-duration": _refuse,
            },
            "wasi:clocks/wall-clock": {
                "now": lambda _store: _datetime(self._tick()),
                "resolution": lambda _store: _datetime(self._tick() and 1),
            },
            "wasi:random/random": {
                "get-random-bytes": self._zeros,
                "get-random-u64": lambda _store: self._tick(),
            },
        }
        with self.linker.root() as root:
            root.add_func("halt", self._halt)
            root.add_func("reach", self._reach)
            root.add_func("ask", lambda _store, call: self.running.instance.pass_on(call))
            for name in imports:
                if functions := fixed.get(name.partition("@")[0]):
                    with root.add_instance(name) as interface:
                        for function, answer in functions.items():
                            interface.add_func(function, answer)

    def _halt(self, _store: StoreContext, reply: str) -> NoReturn:
        self.running.instance.halted = reply
        raise WasmtimeError("halted")

    def _reach(self, _store: StoreContext, step: int) -> None:
        self._caller().reached = step

    def _tick(self) -> int:
        """Nanoseconds. Time passes only when it is read."""
        instance = self._caller()
        instance.now += 1_000_000
        return instance.now

    def _zeros(self, _store: StoreContext, count: int) -> bytes:
        self._caller()
        return bytes(min(count, 256))

    def _caller(self) -> "WasmInstance":
        """A call of the host takes time, so it must take fuel too."""
        instance: WasmInstance = self.running.instance
        instance.store.set_fuel(max(instance.store.get_fuel() - HOST_CALL_FUEL, 0))
        return instance


def _datetime(nanoseconds: int) -> SimpleNamespace:
    return SimpleNamespace(seconds=nanoseconds // 10**9, nanoseconds=nanoseconds % 10**9)


def _refuse(*_arguments: object) -> NoReturn:
    raise WasmtimeError("the guest may not wait")


@cache
def _runtime(path: Path) -> Runtime:
    return Runtime(path)


class WasmInstance:
    """It keeps the contract of `judge.runner.Instance`."""

    def __init__(self, interpreter: Path) -> None:
        self.halted: str | None = None
        self.reached = -1
        self.now = 0
        self.ask_helper: AskHelper | None = None  # Without it, a stand-in's call is a trap.
        self._helper_calls_left = 0
        self._stopped_by: Trap | BaseException | None = None
        try:
            self._runtime = runtime = _runtime(interpreter)
            runtime.running.instance = self
            self.store = Store(runtime.engine)
            self.store.set_wasi(WasiConfig())
            self.store.set_limits(memory_size=MEMORY_LIMIT)
            self.store.set_fuel(10**9)
            run = runtime.linker.instantiate(self.store, runtime.component).get_func(
                self.store, "run"
            )
        except WasmtimeError as error:
            raise GraderFault(
                f"the sandbox does not start: {str(error)[:300]} It needs 5 GB of address space "
                f"(see `ulimit -v`). If it has that, delete {interpreter} to build it again."
            ) from error
        assert run is not None
        self._run = run
        signature = run.type(self.store)  # wasmtime would work it out again at every call.
        known = SimpleNamespace(params=signature.params, result=signature.result)
        run.type = lambda store: known  # type: ignore[method-assign,assignment,return-value]
        self.alive = True

    def request(self, name: str, fuel: int, /, **arguments: object) -> Response:
        self._runtime.running.instance = self
        self.store.set_fuel(fuel)
        self._helper_calls_left = _FREE_HELPER_CALLS + fuel // _FUEL_PER_HELPER_CALL
        reply: str | Trap
        try:
            reply = self._run(self.store, msgspec.json.encode([name, arguments]).decode())
            self._run.post_return(self.store)
        except WasmtimeError as error:
            self.alive = False
            if isinstance(self._stopped_by, BaseException):
                raise self._stopped_by from None
            reply = self._stopped_by or (_trap(error) if self.halted is None else self.halted)
        used = fuel - self.store.get_fuel()
        if isinstance(reply, str) and (len(reply) > MAX_REPLY or reply == OUT_OF_MEMORY):
            reply = Trap.MEMORY
        return Response(reply, used)

    def pass_on(self, call: str) -> str:
        """Have the reference answer a stand-in, or end this instance with the reason why not."""
        try:
            effect = self._effect_of(call)
        except BaseException as error:  # It cannot pass through the guest, so `request` raises it.
            self._stopped_by = error
            raise WasmtimeError("stopped") from None
        finally:
            self._runtime.running.instance = self
        if isinstance(effect, Trap):
            self._stopped_by = effect
            raise WasmtimeError("stopped")
        return effect

    def _effect_of(self, call: str) -> str | Trap:
        self._helper_calls_left -= 1
        if self.ask_helper is None:
            return Trap.OTHER
        if len(call) > MAX_HELPER_CALL:
            return Trap.MEMORY
        if self._helper_calls_left < 0:
            return Trap.FUEL
        left = self.store.get_fuel()
        effect, fuel = self.ask_helper(call, left)
        # Only round amounts count. The rest is mostly the price of asking, which is not the
        # student's work, and which varies a little with what the reference was asked before.
        self.store.set_fuel(max(left - fuel // _ROUND_FUEL * _ROUND_FUEL, 0))
        return effect

    def close(self) -> None:
        self.alive = False
        self.ask_helper = None  # It refers to its session, which can now be freed.
        self.store.close()


def _trap(error: WasmtimeError) -> Trap:
    cause = str(error).rpartition("Caused by:")[2]
    if isinstance(error, ExitTrap) or "exit status" in cause:
        return Trap.EXIT
    if "fuel" in cause:
        return Trap.FUEL
    return Trap.STACK if "call stack exhausted" in cause else Trap.OTHER
