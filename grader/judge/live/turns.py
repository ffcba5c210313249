"""What a check asked in a conversation and what came of it, on a student and on the reference."""

import re
from dataclasses import dataclass, field
from typing import Any

from grader.judge.cases import Case
from grader.judge.guest.link import is_known
from grader.judge.guest.values import rebuilt, text_of
from grader.judge.responses import Crash
from grader.judge.runner import Trap

# In the arguments of a turn, these stand for an object of the program's, or of the check's.
MARK = re.compile("\0(theirs|ours)([0-9]+)\0")
Callbacks = list[tuple[list[Any], Any]]  # The arguments and the result of each.
RESULT = "result"  # Among the places of a turn's containers.


@dataclass
class Observed:
    """All that a check can observe of one operation. An object is there only by its class."""

    question: str = ""  # A digest of the operation and its arguments.
    operation: str = ""
    sent: Any = None
    kind: str = ""  # The name of the result's type.
    is_data: bool = True  # `sent` tells all that there is to know of the result.
    output: str = ""
    changed: list[Any] | None = None  # The arguments afterwards, if it changed one.
    files: dict[str, str] = field(default_factory=dict)  # Those that it wrote, by name.
    crash: Crash | None = None
    callbacks: list[Any] = field(default_factory=list)  # The arguments of the first few.
    nesting: int = 0  # How deep its recursion went, if that was observed.


@dataclass
class Loan:
    """One of the check's objects, with what it answered the program."""

    name: str
    answers: Callbacks = field(default_factory=list)
    to_the_reference: Callbacks = field(default_factory=list)
    last_error: str = ""  # As code, if any of its answers is an exception.


@dataclass
class SetUpByTheCheck:
    """What the check did between one turn and the next, which the program can see."""

    edits: dict[int, Any] = field(
        default_factory=dict
    )  # Shared containers as they now are, by key.
    patches: list[tuple[str, str, Any]] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Turn:
    """One operation that a check made. Values are as `plain` gives them, with marks for objects."""

    operation: str
    args: list[Any]
    keywords: dict[str, Any]
    line: int  # Where the check made it.
    loans: dict[str, Loan]  # By mark, for the whole conversation.
    case: Case | None = None  # If it needs nothing but its own arguments, which are data.
    answer: Observed = field(default_factory=Observed)
    right: Observed | None = None  # The reference's, if the check asked it the same at this point.
    result: Any = None  # What the check was given: a value, or an exception.
    trap: Trap | None = None
    has_one_list_twice: bool = False  # As in `[[0] * 3] * 3`, which no copy of it shows.
    is_heard: bool = False  # What it printed counts.
    objects: dict[str, tuple[str, str]] = field(default_factory=dict)  # Its class and its place.
    containers: dict[int | str, int] = field(default_factory=dict)  # Shared keys, by place.
    set_up: SetUpByTheCheck = field(default_factory=SetUpByTheCheck)

    @property
    def has_the_right_value(self) -> bool:
        mine, right = self.answer, self.right
        if right is None or self.trap or _error(mine) != _error(right):
            return False
        return bool(blurred([mine.sent, mine.changed]) == blurred([right.sent, right.changed]))

    @property
    def has_other_files(self) -> bool:
        """Only the files that it wrote differ from the reference's, and perhaps its output."""
        return (
            self.right is not None
            and self.has_the_right_value
            and self.answer.files != self.right.files
        )

    @property
    def has_other_output(self) -> bool:
        """The same for what it printed, if that counts."""
        is_other = self.right is not None and self.answer.output != self.right.output
        return self.is_heard and is_other and self.has_the_right_value

    @property
    def has_other_callbacks(self) -> bool:
        """Many orders may be right, so this is to blame only where nothing else is."""
        return self.right is not None and blurred(self.answer.callbacks) != blurred(
            self.right.callbacks
        )

    @property
    def is_exact(self) -> bool:
        return self.has_the_right_value and not (self.has_other_files or self.has_other_output)

    @property
    def has_another_kind(self) -> bool:
        """Its result is of another type than the reference's, which may well be right."""
        return self.right is not None and self.right.kind not in ("", self.answer.kind)

    @property
    def passes_on_an_error(self) -> bool:
        """Whether it ended with the exception that one of the check's callbacks had raised."""
        is_pythons_own = is_known(type(self.result)) and isinstance(self.result, Exception)
        errors = (loan.last_error for loan in self.loans.values())
        return is_pythons_own and text_of(self.result, repr) in errors

    @property
    def is_all_recorded(self) -> bool:
        """Whether only data passed. An object, the check's own too, may differ in ways unseen."""
        return self.answer.is_data and not self.loans and (self.right is None or self.right.is_data)


@dataclass
class Rehearsal:
    """What one check did when it ran on the reference. It sets the terms for every student."""

    answers: list[Observed] = field(default_factory=list)
    callbacks: dict[str, Callbacks] = field(default_factory=dict)  # By the mark of a loan.
    work: int = 0  # The fuel of its most expensive operation.
    length: int = 0  # How many operations it made.
    nesting: int = 0  # How deep the reference's recursion went, if that was observed.
    recursing_line: int = 0  # The last line of the check at which it went deep.
    families: set[str] = field(default_factory=set)  # Of the operators that it used on objects.
    names: set[str] = field(default_factory=set)  # The module's names that it used.
    beyond_data: set[str] = field(default_factory=set)  # Those that took or gave more than data.
    data_files: set[str] = field(default_factory=set)  # The exercise's files that it passed.
    calls: int = 0  # How many times it called the program, in any way.
    is_passed: bool = False
    is_skipped: bool = False
    is_running: bool = False  # The program is the reference, and all this is being filled in.


def blurred(sent: Any, keeps_names: bool = True) -> Any:
    """The value, in which any two objects are equal. An enum's members may keep their names."""
    return rebuilt(_without_objects(sent, keeps_names))


def _without_objects(sent: Any, keeps_names: bool) -> Any:
    if type(sent) is list:
        return [_without_objects(item, keeps_names) for item in sent]
    if type(sent) is not dict:
        return sent
    if type(text := sent.get("other")) is str:
        return f"\0{text}" if keeps_names and not text.startswith(("<", "\0")) else "\0"
    return {kind: _without_objects(content, keeps_names) for kind, content in sent.items()}


def _error(answer: Observed) -> tuple[str, str] | None:
    return (answer.crash.kind, answer.crash.message) if answer.crash else None
