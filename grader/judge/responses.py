"""The shapes of the guest's responses. Student code can forge any of them, so all are validated."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from grader.judge.decoder import Limit
from grader.judge.guest.calls import MAX_NAME, MAX_SPIED, MAX_VARIABLES
from grader.judge.guest.files import MAX_BYTES, MAX_FILES, MAX_PATH
from grader.judge.guest.stepping import MAX_CALLS, MAX_PRINTED, MAX_STEPS
from grader.judge.guest.texts import MAX_SHOWN, MAX_TEXT
from grader.judge.guest.variants import Variant, Variants

_Short = Annotated[str, Limit(2000)]
_Count = Annotated[int, Limit(10**12)]
_Name = Annotated[str, Limit(MAX_NAME)]
_Text = Annotated[str, Limit(MAX_TEXT)]
_Path = Annotated[str, Limit(2 * MAX_PATH)]
_Hex = Annotated[str, Limit(2 * MAX_BYTES, "[0-9a-f]*")]
_Simple = Annotated[str, Limit(7, r"True|False|None|-?[0-9]{1,6}|\.\.\.|")]


@dataclass(frozen=True)
class Crash:
    """Where a call ended early. `kind` is the exception's name, or empty if it was stopped."""

    kind: _Short
    message: _Short = ""
    base: _Short = ""  # The nearest built-in exception among its classes.
    lines: Annotated[tuple[_Count, ...], Limit(30)] = ()
    callers: Annotated[tuple[_Count, ...], Limit(30)] = ()  # Outermost first.
    operation: _Short = ""  # The bytecode that raised.
    hides_number: bool = False  # The unbound local has the name of a number further out.
    given_none: bool = False  # A live function got None as its first argument.
    repeats: bool = False  # Deep in a recursion, the arguments no longer change.


@dataclass(frozen=True)
class Measures:
    """How one call ran. What the other tasks did for it is not counted."""

    steps: _Count  # The lines that it ran.
    nesting: _Count  # The most calls of one function that were live at once.
    longest_recursion: _Count  # The steps spent in one outermost recursive call.


@dataclass(frozen=True)
class Question:
    """A call of the spied helper. Values are text, and `...` is neither a flag nor a number."""

    argument: Any
    variables: Annotated[dict[_Name, _Simple], Limit(MAX_VARIABLES)]  # Its caller's.
    answer: _Simple = ""  # Empty if it gave none.
    times: _Count = 1  # In a row, with this argument. The rest is about the first time.


@dataclass(frozen=True)
class RunReport:
    """A value for each case that ran. The other parts hold only the cases that they concern."""

    values: list[Any]
    outputs: dict[int, str] = field(default_factory=dict)
    changed: dict[int, list[Any]] = field(default_factory=dict)  # All the arguments afterwards.
    asked: list[int] = field(default_factory=list)  # The calls that used `input()`.
    waiting: list[int] = field(default_factory=list)  # Those that a stand-in could not answer.
    is_argument: int | None = None  # Which of its arguments the last call returned.
    crashes: dict[int, Crash] = field(default_factory=dict)
    spied: dict[int, list[Any]] = field(default_factory=dict)
    questions: Annotated[list[Question], Limit(MAX_SPIED)] = field(default_factory=list)
    overflowed: bool = False
    measures: Measures | None = None

    @property
    def ran_out_of_memory(self) -> bool:
        return any(crash.kind == "MemoryError" for crash in self.crashes.values())


@dataclass(frozen=True)
class GuestMessage:
    """The guest's turn in a conversation: an outcome, or a callback. Values may hold handles."""

    operation: _Name
    args: list[Any] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)
    crash: Crash | None = None
    changed: dict[int, Any] = field(default_factory=dict)  # Shared containers, by key.
    dropped: list[int] = field(default_factory=list)
    output: str = ""
    errors: str = ""
    overflowed: bool = False
    written: Annotated[dict[_Path, _Hex | None], Limit(MAX_FILES)] = field(default_factory=dict)
    removed: Annotated[list[_Path], Limit(MAX_FILES)] = field(default_factory=list)
    nesting: _Count = 0
    used: tuple[_Short, _Count] | None = None  # A forbidden name, and the line that called it.


@dataclass(frozen=True)
class ScriptRun:
    """What a script did, as `subprocess.run` would tell it. `files` has those that are left.

    >>> ScriptRun(["Name: ", "Ana\\n", "Hello, Ana\\n"], "", 0, {}).stdout
    'Name: Hello, Ana\\n'
    """

    dialogue: list[str]  # What it printed and what was typed, in turn.
    stderr: str
    returncode: int
    files: dict[str, str]
    waited_for_more: bool = False  # It read on, after all that was typed.

    @property
    def stdout(self) -> str:
        return "".join(self.dialogue[::2])


@dataclass(frozen=True)
class HelperCall:
    """What a stand-in asks the reference. The values are as `values.plain` gives them."""

    task: str
    args: list[Any]
    keywords: dict[str, Any]


@dataclass(frozen=True)
class Function:
    """A task, as the file defines it."""

    line: int
    error: tuple[int, str] | None = None
    reaches: tuple[str, ...] = ()  # The other tasks that it may call.
    uses: tuple[str, ...] = ()  # Every global name that it may use, its own included.
    own_names: tuple[str, ...] = ()  # Those that it uses other than through another task.
    fingerprint: str = ""  # Of the code that it uses, if that can be told from the rest.
    unwritten_methods: tuple[str, ...] = ()  # Of a class that is written in part.


@dataclass(frozen=True)
class Step:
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


@dataclass(frozen=True)
class Outline:
    """All that can be told of a file without running it."""

    compiled: str  # The steps' code, which the host only carries from one instance to the next.
    steps: tuple[Step, ...]
    variants: Variants
    fingerprint: str  # Of all its code.
    names: dict[str, str]  # By task: the name that the file uses for it.
    functions: dict[str, Function]  # By task, for the tasks that a statement defines.
    suspects: dict[str, tuple[int, ...]]  # By task: the steps that may be harmful try-outs.
    rivals: tuple[str, ...]  # The names whose function only a run of the whole file can tell.
    doubtful: tuple[int, ...]  # The definitions that were taken for try-outs, but may be helpers.
    unreadable: tuple[tuple[int, str], ...]  # The syntax errors that stand in no task's way.
    error_places: dict[int, int | None]  # By line: how far before its end a syntax error is.
    stubs: tuple[tuple[int, int], ...]  # The first and last line of each empty function.

    @property
    def as_imported(self) -> Variant:
        return next(iter(self.variants.live), self.variants.whole)


@dataclass(frozen=True)
class SetUp:
    """What a run of the top-level code left."""

    failures: dict[int, Crash] = field(default_factory=dict)
    # For each task that is written: how many parameters it needs, and how many it takes.
    parameters: dict[str, tuple[_Count, _Count]] = field(default_factory=dict)
    identities: dict[str, _Short] = field(
        default_factory=dict
    )  # Which function each of the outline's rivals has.
    replaced: frozenset[_Count] = frozenset()  # The first line of each def that was overwritten.


@dataclass(frozen=True)
class EditFound:
    """An edit, with the text of its statement afterwards."""

    text: list[str]
    line: int
    rank: int
    kind: str


@dataclass(frozen=True)
class EditsTried:
    """`rank` is that of the last one tried."""

    next: int
    rank: int = 0
    passing: EditFound | None = None  # It passes every probe.
    # Each that does better than the code as it was written: its number, and how near it comes.
    promising: list[tuple[_Count, _Count]] = field(default_factory=list)


@dataclass(frozen=True)
class StepSeen:
    line: _Count
    variables: Annotated[list[tuple[_Name, _Text]], Limit(MAX_SHOWN)]
    calls: Annotated[list[_Short], Limit(MAX_CALLS)]  # Outermost first.
    depth: _Count
    printed: _Count  # Characters, so far.
    returned: _Text | None


@dataclass(frozen=True)
class StuckLoop:
    """A `while` that was still going round when the call was stopped."""

    line: _Count
    unchanged: Annotated[list[_Short], Limit(4)]  # Variables.
    never_ends: bool  # That is certain, and not only likely.
    repeats: bool  # All its variables were as on an earlier turn.
    turns: _Count


@dataclass(frozen=True)
class Stepped:
    """Some of the steps of a call. `focus` is the kind and the number of the one that matters."""

    steps: Annotated[list[StepSeen], Limit(MAX_STEPS)]
    count: _Count
    is_cut: bool
    focus: tuple[_Name, _Count] | None
    printed: Annotated[str, Limit(MAX_PRINTED)]
    skipped: _Count  # How much was printed before that.
    loop: StuckLoop | None
