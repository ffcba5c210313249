"""What can be wrong with one reply, in the student's words."""

from dataclasses import dataclass
from typing import Any

from grader.handout.support import data
from grader.handout.support.asking import Call, Reply, as_value
from grader.handout.support.source import Source
from grader.handout.support.translated import _
from grader.sandbox.guest import advice
from grader.sandbox.guest.repairs import is_same
from grader.sandbox.guest.values import rebuilt


@dataclass(frozen=True)
class Fault:
    what: str
    reply: Reply | None = None
    earlier: tuple[Call, ...] = ()  # What must be called first for it to go wrong.
    lines: tuple[int, ...] = ()
    picture: str = ""
    hint: str = ""
    title: str = ""
    to_question: tuple[tuple[int, ...], str] = (), ""  # Where a small edit mends it, and a hint.


def is_right(call: Call, sent: Any, again: bool = False) -> bool:
    """With `again`, the call is the second in its module, and may go on as the reference does."""
    if "value" in call and is_same(sent, call["value"], data.exercise()["forgiving"]):
        return True
    found = data.digest(call["arguments"], as_value(sent))
    return found == call["digest"] or (again and found in call.get("again", ()))


def of_reply(reply: Reply, source: Source, again: bool = False) -> Fault | None:
    call, text = reply.call, reply.text
    if reply.crash:
        is_wanted = reply.crash.get("base") == call.get("raises", "no error")
        return None if is_wanted else of_crash(text, reply.crash, source, reply)
    if "raises" in call:
        return Fault(_("{call} should raise {error}.", call=text, error=call["raises"]), reply)
    if not is_right(call, reply.sent, again):
        what = _misprinted(reply) if "count" in call else _misreturned(reply)
        return Fault(what, reply, picture=_picture(reply))
    if reply.asked:
        return Fault(_waits(text), reply)
    if reply.changed != call.get("changed"):
        after = ", ".join(repr(rebuilt(sent)) for sent in reply.changed or ())[:200]
        what = _("{call} does not leave its arguments as it should.", call=text)
        now = _("Afterwards they are: {after}", after=after)
        return Fault(f"{what} {now}" if after else what, reply)
    return None


def of_crash(call: str, crash: dict[str, Any], source: Source, reply: Reply | None = None) -> Fault:
    kind, lines = crash["kind"], tuple(crash.get("lines", ()))
    if kind == "SyntaxError" and lines:
        return of_syntax(lines[0], crash["message"], source, reply)
    if reply:
        lines = _own_lines(crash, reply.task, source) or lines
    if not kind:
        what = _("{call} did too much work, and was stopped in these lines:", call=call)
        return Fault(what, reply, lines=lines, hint=advice.ENDLESS)
    if kind == "EOFError":
        return Fault(_waits(call), reply, lines=lines)
    error = f"{kind}: {crash['message']}".removesuffix(": ")
    what = _("{call} stops with the error {error}", call=call, error=error)
    return Fault(what, reply, lines=lines, hint=advice.ERROR_MEANS.get(kind, ""))


def _own_lines(crash: dict[str, Any], task: str, source: Source) -> tuple[int, ...]:
    """If it happened inside another task, the line that called that."""
    others = {name for other, name in source.outline.names.items() if other != task}
    steps = (step for step in source.outline.steps if step.defines in others)
    theirs = {line for step in steps for line in range(step.line, step.last + 1)}
    own = [line for line in crash.get("callers", ()) if line not in theirs]
    return () if theirs.isdisjoint(crash.get("lines", ())) else tuple(own[-1:])


def of_syntax(line: int, message: str, source: Source, reply: Reply | None = None) -> Fault:
    what = _("Python cannot read this line, or the one above: {error}", error=message)
    return Fault(what, reply, lines=(line,), hint=advice.about_syntax(source.text(line), message))


def _waits(call: str) -> str:
    return _("{call} waits for input(). A function uses only its arguments.", call=call)


def _misreturned(reply: Reply) -> str:
    got = repr(rebuilt(reply.sent))[:200]
    if "value" not in reply.call:
        return _("{call} returns {got}, which is not the right answer.", call=reply.text, got=got)
    right = repr(rebuilt(reply.call["value"]))
    return _(
        "{call} returns {got}, but it should return {right}.", call=reply.text, got=got, right=right
    )


def _misprinted(reply: Reply) -> str:
    call, lines, count = reply.text, reply.sent, reply.call["count"]
    for number, right in reply.call.get("lines", ()):
        if number <= len(lines) and lines[number - 1] != right:
            said = _("Line {number} of what {call} prints is wrong.", number=number, call=call)
            labels = _("It prints:"), _("It should print:")
            width = max(map(len, labels))
            got = lines[number - 1][:200]
            return f"{said}\n    {labels[0]:{width}} {got}\n    {labels[1]:{width}} {right}"
    if len(lines) == count:
        return _("{call} prints the right number of lines, but some line is wrong.", call=call)
    return _(
        "{call} prints the wrong number of lines: {count} instead of {right}.",
        call=call,
        count=len(lines),
        right=count,
    )


def _picture(reply: Reply) -> str:
    """The first about an item that only one of the two answers has, or about the whole answer."""
    got, right = as_value(reply.sent), as_value(reply.call.get("value"))
    are_lists = isinstance(got, list) and isinstance(right, list)
    for item, picture in reply.call.get("pictures", ()):
        if item is None or (are_lists and (item in got) != (item in right)):
            return str(picture)
    return ""
