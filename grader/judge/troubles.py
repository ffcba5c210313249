"""Where a call could not go on, Python's words for that, and ours."""

import re
from typing import NamedTuple

from grader.i18n import Message, _
from grader.judge.cases import Reply
from grader.judge.failures import Failure
from grader.judge.guest import advice
from grader.judge.guest.operations import CALL, SCRIPT
from grader.judge.guest.syntax_advice import about_syntax
from grader.judge.origins import Origin, crash_lines, failed_line
from grader.judge.responses import Stepped, StuckLoop
from grader.judge.task_run import TaskRun
from grader.text import one_line

MOST_LINES_OF_A_LOOP = 3  # A longer one is shown by its first.
_NO_VALUE = re.compile(r"(?!.*\breturn[\s(\[-]+[^\s#]).+")  # Any line but `return something`.


class Trouble(NamedTuple):
    lines: tuple[int, ...] = ()
    error: str | None = None  # In Python's English.
    meaning: Message | None = None
    column: int | None = None  # Of a syntax error.
    title: Message | None = None


def trouble_of(failure: Failure, run: TaskRun, stepped: Stepped | None = None) -> Trouble:
    """`stepped` is the failing call, line by line, if it could be run again."""
    reply, function = failure.reply, run.function
    if function and function.error:
        return _at(Origin(function.error[0], "SyntaxError", function.error[1]), run)
    if reply is None or reply.finished or failure.has_the_right_error:
        return (reply and stepped and _without_a_value(reply, run, stepped)) or Trouble(
            failure.lines
        )
    if stepped and stepped.loop:
        return _stuck(stepped.loop)
    if origin := failed_line(run, reply):
        return _at(origin, run)
    lines, kind = crash_lines(run, reply), reply.crash.kind if reply.crash else ""
    if kind == "SyntaxError" and lines and reply.crash:
        return _at(Origin(lines[0], kind, reply.crash.message), run)
    lacking = run.task.parameters[run.takes : len(reply.case.args)]
    if kind == "TypeError" and not lines and lacking and function and reply.case.kind == CALL:
        hint = _(
            "Your `{task}` has no parameter `{name}`, but the skeleton's has.",
            task=run.task.name,
            name=lacking[0],
        )
        return Trouble((function.line,), reply.error(), hint)
    if reply.ran_away and len(lines) > MOST_LINES_OF_A_LOOP:
        lines = lines[:1]
    return Trouble(lines, reply.error() or None, _meaning(reply))


def _without_a_value(reply: Reply, run: TaskRun, stepped: Stepped) -> Trouble | None:
    """The line after which a function that must always return a value ended without one."""
    last, case = stepped.steps[-1], reply.case
    if reply.value is not None or case.kind != CALL or (last.depth, last.returned) != (1, "None"):
        return None
    known = *run.expected.usual_cases, *run.seen
    rights = [other.right for other in known if other.right and other.task == case.task]
    if not case.right or any(right.value is None and right.finished for right in rights):
        return None
    if not _NO_VALUE.fullmatch("".join(run.session.source.lines[last.line - 1 : last.line])):
        return None
    return Trouble(
        (last.line,), meaning=_("It ends without returning a value, which gives `None`.")
    )


def _meaning(reply: Reply) -> Message | None:
    if reply.ran_away:
        return Message(advice.ENDLESS)
    if reply.crash is None:
        return None
    kind = reply.crash.kind
    if reply.crash.operation == "RAISE_VARARGS" and kind != "NotImplementedError":
        return _("Your own `raise` on this line is what ends the call.")
    if reply.case.kind == SCRIPT and kind == "EOFError":
        return _("The program asks for more input than is typed.")
    if reply.asked and kind == "ValueError":  # As from int() of the empty line that it was given.
        kind = "EOFError"
    meaning = advice.about_an_error(kind, reply.crash.message)
    return Message(meaning) if meaning else None


def _stuck(loop: StuckLoop) -> Trouble:
    names = ", ".join(f"`{one_line(name, 30).replace('`', '')}`" for name in loop.unchanged)
    if not names:
        meaning = _(
            "The loop keeps coming back to the same values. What should bring it nearer its end?"
        )
    elif loop.never_ends:
        meaning = _(
            "What never changes in the loop: {names}. What should bring it nearer its end?",
            names=names,
        )
    else:
        meaning = _(
            "This loop was followed for {turns} turns, with no change in {names}.",
            turns=loop.turns,
            names=names,
        )
    return Trouble(
        (loop.line,), None, meaning, title=_("This loop never ends") if loop.never_ends else None
    )


def _at(origin: Origin, run: TaskRun) -> Trouble:
    said = one_line(f"{origin.kind}: {origin.message}".removesuffix(": "))
    if origin.kind != "SyntaxError":
        meaning = advice.about_an_error(origin.kind, origin.message)
        return Trouble((origin.line,), said, Message(meaning) if meaning else None)
    text = "".join(run.session.source.lines[origin.line - 1 : origin.line])
    margin = len(text) - len(text.lstrip())
    from_the_end = run.session.outline.error_places.get(origin.line)
    given = margin if from_the_end is None else max(len(text) - from_the_end, margin)
    meaning, column = about_syntax(text, origin.message, given)
    return Trouble((origin.line,), said, Message(meaning), column)
