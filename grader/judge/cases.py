"""What is asked of a program, and what comes back: cases, scenarios and replies."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.judge.decoder import converted
from grader.judge.guest.digests import digest
from grader.judge.guest.operations import CALL, LINES, OPERATIONS
from grader.judge.guest.showing import shown
from grader.judge.guest.values import rebuilt
from grader.judge.responses import Crash, ScriptRun
from grader.judge.runner import Trap
from grader.text import one_line

_MOST_LINES_SHOWN = 30


class Hidden(BaseException):
    """The handout does not hold what was asked for, so it cannot be told at home.

    The grader never raises it. No `except Exception` in a check may swallow it.
    """


@dataclass(eq=False)
class Case:
    """One operation on a program, usually a call, and what is expected of it.

    `Expected.case` makes equal cases one object, and `Expected.answer` fills in `right` before any
    student is asked. At home a case may have only a digest, and then `value` raises `Hidden`.

    >>> str(Case("mean", ([1, 2],)))
    'mean([1, 2])'
    """

    task: str
    args: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)
    rank: tuple[int, ...] = ()  # Of two failing calls the lower is shown, or else the cheaper.
    spied: str | None = None  # A helper whose calls are recorded.
    budget_like: Case | None = None  # A larger call, whose work a right program may do too.
    warm_up: Cases = ()  # Smaller calls, which show how slow the program is.
    kind: str = CALL  # One of `guest.operations.OPERATIONS`.
    work: int = 0  # The fuel that the reference used.
    right: Reply | None = field(default=None, repr=False)  # The reference's reply.
    digest: str | None = None  # It takes the place of an answer that is hidden.
    spied_digests: tuple[str, ...] = ()  # Of each thing that the reference asks `spied`, in order.

    @property
    def value(self) -> Any:
        """What the reference returned."""
        if self.digest:
            raise Hidden
        return self.right and self.right.value

    @property
    def output(self) -> str:
        """What the reference printed."""
        if self.digest:
            raise Hidden
        return self.right.output if self.right else ""

    @property
    def salt(self) -> str:
        """It goes into the digest, so that equal answers to other cases do not look alike."""
        return digest(self.args, self.keywords)

    @property
    def size(self) -> tuple[int, ...]:
        return (*self.rank, self.work // 100_000, len(str(self)))

    @property
    def lines_before(self) -> tuple[str, ...]:
        """If it is several lines, those that lead up to the last, which is its `str`."""
        earlier = "\n".join(self.args[:-1]).splitlines() if self.kind == LINES else []
        if len(earlier) > _MOST_LINES_SHOWN:
            earlier = [
                *earlier[: _MOST_LINES_SHOWN // 2],
                "...",
                *earlier[-_MOST_LINES_SHOWN // 2 :],
            ]
        return tuple(one_line(line, 1000) for line in earlier)

    def __str__(self) -> str:
        code = OPERATIONS[self.kind].as_code(self.task, self.args, self.keywords)
        return one_line(code, 400).replace("`", "'")


Cases = tuple[Case, ...]


class Scenario(NamedTuple):
    """Cases that run one after another in one module, so that each sees what the last one left.

    The module is newly loaded, unless the scenario `continues` the last one of its session.

        Scenario((push_one, push_two, pop))
    """

    cases: Cases
    continues: bool = False


@dataclass(slots=True)
class Reply:
    """What one case returned, printed, raised and changed. It is plain data, safe to look at.

    A crash or an endless loop is a reply too, which is not `finished`.

        reply = student.ask(case)
        assert reply.finished and reply.value == reply.case.value
    """

    case: Case
    sent: Any = None  # The value, as the guest sent it.
    value: Any = None
    exact: bool = False  # It has the reference's answer, and does the same to its arguments.
    output: str = ""
    changed: list[Any] | None = None  # The arguments afterwards, as sent, if the call changed one.
    is_argument: int | None = None  # Which of them it returned.
    asked: bool = False  # It used `input()`.
    spied: list[Any] | None = None  # The first argument of each call of the spied helper.
    crash: Crash | None = None
    trap: Trap | None = None
    fuel: int = 0  # Known only for a call that had a request to itself.
    is_identical: bool = False  # It is exact, and printed just the same, whatever the task.
    waits: bool = False  # It called a stand-in that has no answers, as at home.

    @property
    def finished(self) -> bool:
        return self.crash is None and self.trap is None

    @property
    def ran_away(self) -> bool:
        return self.trap in (Trap.FUEL, Trap.MEMORY)

    def behaviour(self) -> tuple[object, ...]:
        """All by which two replies to one case can be told apart."""
        return self.sent, self.output, self.crash, self.trap, self.changed, self.spied

    def show(self, sent: Any) -> str:
        """A value that the guest sent, as the student would write it."""
        return self.quote(shown(rebuilt(sent))[:200], 160)

    def quote(self, text: str, limit: int = 120) -> str:
        """The student's text, fit to be shown."""
        return one_line(text, limit).replace("`", "'")

    def error(self) -> str:
        if self.crash is None:
            return ""
        return one_line(f"{self.crash.kind}: {self.crash.message}".removesuffix(": "))


def script_run(reply: Reply) -> ScriptRun | None:
    """What the reply to a script's case holds. None if the run was stopped, or printed too much."""
    run = converted(reply.value, ScriptRun) if type(reply.value) is dict else None
    return run if run and run.dialogue else None
