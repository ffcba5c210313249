"""What the judge needs of a place where a student's code can run."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Protocol

HOST_CALL_FUEL = 100_000  # What it costs the guest to tell or ask its runner anything.


class Trap(Enum):
    """Why an instance ended in the middle of a request. No `except` of the student's sees it."""

    FUEL = auto()
    MEMORY = auto()
    STACK = auto()
    EXIT = auto()
    OTHER = auto()  # The interpreter aborted, or its response made no sense.


class Response(NamedTuple):
    """The guest's JSON or the trap that lost it, and the fuel that the request used."""

    body: str | Trap
    fuel: int


class HelperAnswer(NamedTuple):
    """What one call of a reference's helper did, packed for the guest, and the fuel it took."""

    effect: str | Trap
    fuel: int


AskHelper = Callable[[str, int], HelperAnswer]  # It takes the call, and the fuel that is left.


class Instance(Protocol):
    """One Python interpreter, which serves the requests of `guest/server.py`.

    It never raises for anything that the student's code does. An endless loop, or an exit, comes
    back as a trap, and the instance is then no longer alive.

        body, fuel_used = instance.request("set_up", 10**9, rivals=[])
    """

    alive: bool
    reached: int  # The last statement or edit that the guest said it was about to run.
    ask_helper: AskHelper | None  # It answers the stand-ins.

    def request(self, name: str, fuel: int, /, **arguments: object) -> Response: ...

    def close(self) -> None: ...


class Runner(Protocol):
    """Starts instances. Each is new: nothing that ran in an earlier one can show in it.

    Work is counted in fuel. The sandbox counts instructions, and the local runner counts lines,
    at a fixed price for each.

        instance = Sandbox().start()  # In the grader.
        instance = LocalRunner().start()  # On the student's machine.
    """

    def start(self) -> Instance: ...
