"""The shapes of the guest's replies. Student code can forge any of them, so all are validated."""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from grader.sandbox.guest.calls import MAX_NAME, MAX_SPIED, MAX_VARIABLES
from grader.sandbox.guest.variants import Variant, Variants
from grader.sandbox.instance import Trap

_Short = Annotated[str, Meta(max_length=2000)]
_Count = Annotated[int, Meta(ge=0, le=10**12)]
_Name = Annotated[str, Meta(max_length=MAX_NAME)]
_Simple = Annotated[str, Meta(pattern=r"\A(True|False|None|-?[0-9]{1,6}|\.\.\.|)\Z")]
T = TypeVar("T")


class Crash(Struct, frozen=True):
    """Where a call ended early. `kind` is the exception's name, or empty if it was stopped."""

    kind: _Short
    message: _Short = ""
    base: _Short = ""  # The nearest built-in exception among its classes.
    lines: Annotated[tuple[_Count, ...], Meta(max_length=30)] = ()
    callers: Annotated[tuple[_Count, ...], Meta(max_length=30)] = ()  # Outermost first.
    operation: _Short = ""  # The bytecode that raised.
    hides_number: bool = False  # The unbound local has the name of a number further out.
    given_none: bool = False  # A live function got None as its first argument.
    repeats: bool = False  # Deep in a recursion, the arguments no longer change.


class Measures(Struct, frozen=True, array_like=True):
    steps: _Count
    nesting: _Count
    longest_recursion: _Count


class Question(Struct, frozen=True):
    """A call of the spied helper. Values are text, and `...` is neither a flag nor a number."""

    argument: Any
    variables: Annotated[dict[_Name, _Simple], Meta(max_length=MAX_VARIABLES)]  # Its caller's.
    answer: _Simple = ""  # Empty if it gave none.
    times: _Count = 1  # In a row, with this argument. The rest is about the first time.


class BatchReply(Struct, frozen=True):
    values: list[Any]
    outputs: dict[int, str] = {}
    changed: dict[int, list[Any]] = {}  # All the arguments afterwards.
    asked: list[int] = []  # The calls that used `input()`.
    is_argument: int | None = None  # Which of its arguments the last call returned.
    crashes: dict[int, Crash] = {}
    spied: dict[int, list[Any]] = {}
    questions: Annotated[list[Question], Meta(max_length=MAX_SPIED)] = []
    overflowed: bool = False
    measures: Measures | None = None


class HelperCall(Struct, frozen=True, array_like=True):
    """What a stand-in asks the reference. The values are as `values.plain` gives them."""

    task: str
    args: list[Any]
    keywords: dict[str, Any]


class Function(Struct, frozen=True):
    line: int
    error: tuple[int, str] | None = None
    reaches: tuple[str, ...] = ()  # The other tasks that it may call.
    uses: tuple[str, ...] = ()  # Every global name that it may use, its own included.
    own_names: tuple[str, ...] = ()  # Those that it uses other than through another task.


class Step(Struct, frozen=True, array_like=True):
    """A top-level statement, from its first line to its last."""

    line: int
    last: int
    module: str
    defines: str | None
    is_stub: bool
    error: tuple[int, str] | None
    gives: tuple[str, ...]

    @property
    def names(self) -> tuple[str | None, ...]:
        return self.defines, *self.gives


class Outline(Struct, frozen=True):
    compiled: str  # The steps' code, which the host only carries from one instance to the next.
    steps: tuple[Step, ...]
    variants: Variants
    names: dict[str, str]
    functions: dict[str, Function]
    suspects: dict[str, tuple[int, ...]]
    rivals: tuple[str, ...]
    unreadable: tuple[tuple[int, str], ...]
    stubs: tuple[tuple[int, int], ...]

    @property
    def as_imported(self) -> Variant:
        return next(iter(self.variants.live), self.variants.whole)


class SetUp(Struct, frozen=True):
    failures: dict[int, Crash] = {}
    # For each task that is written: how many parameters it needs, and how many it takes.
    parameters: dict[str, tuple[_Count, _Count]] = {}
    identities: dict[str, _Short] = {}  # Which function each of the outline's rivals has.
    replaced: frozenset[_Count] = frozenset()  # The first line of each def that was overwritten.


def parse(reply: str | Trap, shape: type[T]) -> T | Trap:
    if isinstance(reply, Trap):
        return reply
    try:
        return msgspec.json.decode(reply, type=shape)
    except (msgspec.MsgspecError, RecursionError):
        return Trap.OTHER
