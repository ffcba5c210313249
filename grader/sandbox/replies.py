"""The shapes of the guest's replies. Student code can forge any of them, so all are validated."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from grader.sandbox.instance import Trap

_Short = Annotated[str, Meta(max_length=2000)]
_Count = Annotated[int, Meta(ge=0, le=10**12)]
T = TypeVar("T")


class Crash(Struct, frozen=True):
    """Where a call ended early. `kind` is the exception's name, or empty if it was stopped."""

    kind: _Short
    message: _Short = ""
    lines: Annotated[tuple[_Count, ...], Meta(max_length=30)] = ()
    operation: _Short = ""  # The bytecode that raised.
    hides_number: bool = False  # The unbound local has the name of a number further out.
    given_none: bool = False  # A live function got None as its first argument.
    repeats: bool = False  # Deep in a recursion, the arguments no longer change.


class Measures(Struct, frozen=True, array_like=True):
    steps: _Count
    nesting: _Count
    longest_recursion: _Count


class BatchReply(Struct, frozen=True):
    values: list[Any]
    outputs: dict[int, str] = {}
    changed: dict[int, Any] = {}
    crashes: dict[int, Crash] = {}
    spied: dict[int, list[Any]] = {}
    overflowed: bool = False
    measures: Measures | None = None


class Function(Struct, frozen=True):
    line: int
    error: tuple[int, str] | None
    reaches: tuple[str, ...]  # The other tasks that it may call.


class Skipped(Struct, frozen=True):
    line: int
    reason: Literal["try-out", "syntax-error"]
    detail: str = ""


class Outline(Struct, frozen=True):
    steps: str  # Compiled code, which the host only carries from one instance to the next.
    lines: tuple[int, ...]  # Where each step begins.
    names: dict[str, str]
    functions: dict[str, Function]
    left_out: tuple[Skipped, ...]
    is_program: bool
    has_other_work: bool


class SetUp(Struct, frozen=True):
    failures: dict[int, Crash] = {}
    parameters: dict[str, tuple[_Count, _Count]] = {}  # How many it needs, and how many it takes.


def parse(reply: str | Trap, shape: type[T]) -> T | Trap:
    if isinstance(reply, Trap):
        return reply
    try:
        return msgspec.json.decode(reply, type=shape)
    except (msgspec.MsgspecError, RecursionError):
        return Trap.OTHER
