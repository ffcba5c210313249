"""A call with its right answer, what the student's function made of it, and how that can fail."""

import builtins
import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from grader.feedback import Difference, Picture
from grader.i18n import Message, _
from grader.results import Verdict
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Crash
from grader.text import one_line

_HARMLESS_LINE = re.compile(r"([^\W\d]{0,8} ?)[\d\s.,:*·\[\]()]{0,50}")
Sketch = Callable[[], Picture | None]  # Of thousands of failures, only one is ever drawn.


class Case(Struct, frozen=True, eq=False):
    task: str
    args: tuple[Any, ...]
    value: Any  # The reference's result, in the form in which values leave the sandbox.
    output: str  # What the reference prints.
    work: int  # About the fuel that the reference needs.
    allowance: int  # The work that the budget is a multiple of.
    size: tuple[int, ...]  # Of two failing calls, the smaller one is shown.
    spied: str | None = None  # A helper whose calls are recorded.

    def __str__(self) -> str:
        return f"{self.task}({', '.join(map(repr, self.args))})"


class Reply(Struct, gc=False):
    case: Case
    value: Any
    exact: bool  # In no way different from the reference.
    alone: bool  # It was the first call in its module.
    # Reference code was in the guest, and any free text could be a copy of it.
    confidential: bool
    output: str = ""
    changed_to: Any = None  # The first argument afterwards, if the call changed it.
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

    def show(self, value: Any) -> str:
        return one_line(_literal(value, 0, self.confidential), 160).replace("`", "'")

    def quote(self, line: str) -> str:
        """A printed line, fit to be shown."""
        if self.confidential:
            harmless = _HARMLESS_LINE.fullmatch(line)
            if not harmless or harmless[1].strip() not in ("", *self.case.output.split()[:1]):
                return "..."
        return one_line(line, 120).replace("`", "'")

    def error(self) -> str:
        if self.crash is None:
            return ""
        if self.confidential:
            known = isinstance(getattr(builtins, self.crash.kind, None), type)
            return self.crash.kind if known else "Exception"
        return one_line(f"{self.crash.kind}: {self.crash.message}".removesuffix(": "))


def _literal(value: Any, depth: int, confidential: bool) -> str:
    if isinstance(value, list):
        most = 16 if confidential else 40
        if depth > (1 if confidential else 3):
            return "[...]"
        items = [_literal(item, depth + 1, confidential) for item in value[:most]]
        inside = ", ".join(items + ["..."] * (len(value) > most))
        return f"({inside})" if depth and len(value) == 2 else f"[{inside}]"
    if isinstance(value, dict) and isinstance(value.get("items"), list):
        return "{" + _literal(value["items"], 0, True)[1:-1] + "}"
    if value is None or (isinstance(value, int) and -2 < value < 20):
        return repr(value)
    if confidential:
        return "..."
    return str(value.get("text")) if isinstance(value, dict) else repr(value)


class Failure(Exception):
    """Raised by a check that the student's function does not pass."""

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
        self.earlier: tuple[Case, ...] = ()


def blocked() -> Failure:
    return Failure(_("This is checked once the rest of the task works."), verdict=Verdict.BLOCKED)


def returned_but(reply: Reply, reason: Message, picture: Sketch | None = None) -> Failure:
    what = _(
        "`{call}` returned `{value}`, but {reason}.",
        call=str(reply.case),
        value=reply.show(reply.value),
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
