"""A call with the reference's answer, what the student made of it, and how that can fail."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from grader.feedback import Difference, Picture
from grader.i18n import Message, _
from grader.results import Verdict
from grader.sandbox.guest.values import rebuilt
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Crash
from grader.text import one_line

_WORD = re.compile(r"[^\W\d]\w*")
Sketch = Callable[[], Picture | None]  # Of thousands of failures, only one is ever drawn.


class Case(Struct, eq=False):
    """One call. The reference's part is filled in before any student is asked."""

    task: str
    args: tuple[Any, ...]
    keywords: dict[str, Any] = {}
    rank: tuple[int, ...] = ()  # Of two failing calls the lower is shown, or else the cheaper.
    spied: str | None = None  # A helper whose calls are recorded.
    budget_like: "Case | None" = None  # A dearer call, whose work a right program may do too.
    warm_up: tuple["Case", ...] = ()  # Smaller calls, which show how slow the program is.
    work: int = 0  # The fuel that the reference used.
    right: "Reply | None" = None
    value: Any = None
    output: str = ""

    @property
    def size(self) -> tuple[int, ...]:
        return (*self.rank, self.work // 100_000, len(str(self)))

    def __str__(self) -> str:
        given = [*map(repr, self.args), *(f"{k}={v!r}" for k, v in self.keywords.items())]
        return one_line(f"{self.task}({', '.join(given)})", 400).replace("`", "'")


Cases = tuple[Case, ...]


class Reply(Struct, gc=False):
    case: Case
    sent: Any = None  # The value, as it left the sandbox.
    value: Any = None
    exact: bool = False  # In no way different from the reference's.
    output: str = ""
    changed: list[Any] | None = None  # The arguments afterwards, as sent, if the call changed one.
    is_argument: int | None = None  # Which of them it returned.
    asked: bool = False  # It used `input()`.
    spied: list[Any] | None = None
    crash: Crash | None = None
    trap: Trap | None = None
    fuel: int = 0  # Known only for a call that had a request to itself.

    @property
    def finished(self) -> bool:
        return self.crash is None and self.trap is None

    @property
    def ran_away(self) -> bool:
        return self.trap in (Trap.FUEL, Trap.MEMORY)

    def behaviour(self) -> tuple[object, ...]:
        return self.sent, self.output, self.crash, self.trap, self.changed, self.spied

    def show(self, sent: Any) -> str:
        try:
            return self.quote(repr(rebuilt(sent))[:200], 160)
        except ValueError:  # A number with more digits than Python will write.
            return "..."

    def quote(self, text: str, limit: int = 120) -> str:
        """The student's text, fit to be shown."""
        return one_line(text, limit).replace("`", "'")

    def error(self) -> str:
        if self.crash is None:
            return ""
        return one_line(f"{self.crash.kind}: {self.crash.message}".removesuffix(": "))


def words_in(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


class Failure(BaseException):
    """Raised where a check is not passed. `pytest.raises(Exception)` must not take it."""

    def __init__(
        self,
        what: Message,
        reply: Reply | None = None,
        *,
        verdict: Verdict = Verdict.WRONG,
        hint: Message | None = None,
        difference: Difference | None = None,
        picture: Sketch | None = None,
    ) -> None:
        self.what = what
        self.reply = reply
        self.verdict = verdict
        self.hint = hint
        self.difference = difference
        self.picture = picture
        self.earlier: Cases = ()  # What must be called first for it to go wrong.
        self.doubt: Message | None = None  # Why a person should look.
        self.needed: tuple[str, ...] = ()  # If it is blocked, the functions that did not pass.

    @property
    def size(self) -> tuple[int, ...]:
        return self.reply.case.size if self.reply else ()

    def after(self, earlier: Cases) -> "Failure":
        self.what = _("It is right as a first call, but not after others. {what}", what=self.what)
        self.earlier = earlier[-5:]
        return self


def blocked() -> Failure:
    return Failure(_("This is checked once the rest of the task works."), verdict=Verdict.BLOCKED)


def returned_but(reply: Reply, reason: Message, picture: Sketch | None = None) -> Failure:
    what = _(
        "`{call}` returned `{value}`, but {reason}.",
        call=str(reply.case),
        value=reply.show(reply.sent),
        reason=reason,
    )
    return Failure(what, reply, picture=picture)


def unfinished(reply: Reply) -> Failure:
    call = str(reply.case)
    if reply.trap is Trap.MEMORY:
        what = _("`{call}` used too much memory, or printed too much, and was stopped.", call=call)
    elif reply.trap is Trap.FUEL:
        what = _("`{call}` used up its budget of work, and was stopped.", call=call)
    elif reply.crash:
        what = _("`{call}` stopped with the error `{error}`.", call=call, error=reply.error())
    else:
        what = _("`{call}` made Python itself stop.", call=call)
    return Failure(what, reply, verdict=Verdict.OVER_BUDGET if reply.ran_away else Verdict.CRASHED)
