"""The student's own run of a failing call, which opens at the step that matters."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from grader.i18n import Message, _
from grader.judge.allowance import OverLimit
from grader.judge.cases import Hidden, Reply, script_run
from grader.judge.failures import Failure
from grader.judge.feedback import OwnRun, RunStep
from grader.judge.guest import stepping
from grader.judge.guest.operations import CALL
from grader.judge.guest.stepping import MAX_STEPS, Aim
from grader.judge.guest.values import plain
from grader.judge.program import Program, SourceLine
from grader.judge.responses import Stepped
from grader.judge.task_run import TaskRun
from grader.text import printable

MAX_CODE_LINES = 150
_STEPS_AFTER = 20  # The one that matters, if the run is too long to be shown from its beginning.
_DOCSTRING = re.compile(r'''(?ms)^[ \t]*r?("""|\'\'\').*?\1[ \t]*$''')


def stepped(failure: Failure, run: TaskRun) -> tuple[Stepped, int] | None:
    """The steps of a failure's call, and the number of the first, if it can be run again."""
    reply = failure.reply
    if reply is None or not failure.is_repeatable or run.obstacle() or run.session.borrows:
        return None
    with suppress(OverLimit, Hidden):
        cases, aim = (*failure.earlier, reply.case), _aim(failure, reply, run)
        found, first = run.step_through(cases, aim, 0), 0
        if found and found.focus and found.focus[1] >= MAX_STEPS - 1:
            first = found.focus[1] + _STEPS_AFTER - MAX_STEPS
            found = run.step_through(cases, aim, first)
        return (found, first) if found and found.steps else None
    return None


def _aim(failure: Failure, reply: Reply, run: TaskRun) -> Aim:
    if reply.crash and reply.crash.kind == "RecursionError":
        return Aim(stepping.RECURSES)
    if not reply.finished:
        return Aim(stepping.LOOPS if reply.trap else stepping.RAISES)
    if (place := _place_of_the_wrong_line(failure, reply, run)) is not None:
        return Aim(stepping.PRINTS, place)
    right = reply.case.right
    if right is None or reply.exact or run.expected.prints(reply.case) or script_run(reply):
        return Aim("")
    if reply.case.digest or not (type(reply.value) is type(right.value) is list):
        return Aim(stepping.RETURNS)
    # Only where the check names that very item is it known to be wrong.
    said = set(map(str, _values_in(failure.what)))
    if (lengths := {str(len(reply.value)), str(len(right.value))}) <= said:
        said -= lengths  # They are counts, and not items.
    for kind, has, lacks in [(stepping.ADDS, reply, right), (stepping.DROPS, right, reply)]:
        for item in has.value[:100]:
            if item not in lacks.value and (str(item) in said or reply.show(right.sent) in said):
                return Aim(kind, plain(item))
    return Aim(stepping.RETURNS)


def _values_in(message: Message) -> list[object]:
    values = message.values.values()
    return [
        v
        for value in values
        for v in (_values_in(value) if isinstance(value, Message) else [value])
    ]


def _place_of_the_wrong_line(failure: Failure, reply: Reply, run: TaskRun) -> int | None:
    """Where in the output the line of the failure's difference begins."""
    difference, script = failure.difference, script_run(reply)
    if difference is None or not difference.got:
        return None
    printed, place, number = "".join(script.dialogue) if script else reply.output, 0, 0
    found = []
    for line in printed.splitlines(keepends=True):
        tidy = run.expected.tidy_lines(line)
        number += len(tidy)
        if difference.got in map(reply.quote, [*tidy, line.rstrip("\n")]):
            wanted = difference.wanted or ""
            same = next(
                (i for i, (a, b) in enumerate(zip(line, wanted + "\n", strict=False)) if a != b), 0
            )
            found.append((abs(number - difference.number), place + same))
        place += len(line)
    return min(found)[1] if found else None


def own_run(
    found: Stepped, first: int, failure: Failure, run: TaskRun, program: Program
) -> OwnRun | None:
    code = _code(found, run, program)
    places = {overall: at for at, (overall, _line) in enumerate(code)}
    if not all(step.line in places for step in found.steps):
        return None
    steps = tuple(
        RunStep(
            places[step.line],
            tuple((printable(name), printable(text)) for name, text in step.variables),
            tuple(printable(call) for call in step.calls if call),
            step.depth,
            max(step.printed - found.skipped, 0),
            step.returned and printable(step.returned),
        )
        for step in found.steps
    )
    kind, focus = found.focus or ("", -1)
    is_shown = 0 <= focus - first < len(steps)
    return OwnRun(
        code=tuple(line for _overall, line in code),
        steps=steps,
        first=first,
        is_cut=found.is_cut or first + len(steps) < found.count,
        start=focus - first if is_shown else 0 if found.is_cut else len(steps) - 1,
        why=_why(kind, failure, run, found) if is_shown else None,
        printed=printable(found.printed, 10_000),
    )


def _why(kind: str, failure: Failure, run: TaskRun, found: Stepped) -> Message | None:
    reply = failure.reply
    assert reply is not None
    item = reply.show(_aim(failure, reply, run).detail)
    is_one_call = reply.case.kind == CALL
    repeats = found.loop is not None and found.loop.repeats
    ending = _("This is where the result is returned.")
    if reply.value is None:  # The line may have no `return`.
        ending = _("This is where the function ends.")
    return {
        stepping.RAISES: _("The error happens on this line."),
        stepping.PRINTS: _("This line prints the first thing that differs."),
        stepping.ADDS: _("This line puts `{item}` in the list, and it stays there.", item=item),
        stepping.DROPS: _("This line takes `{item}` out of the list.", item=item),
        # Of several lines, the last function to return may not be the one with the result.
        stepping.RETURNS: ending if is_one_call else None,
        stepping.RECURSES: _("This call has the same arguments as one that has not ended."),
        stepping.LOOPS: _("Every variable is as it was on an earlier turn.")
        if repeats
        else _("The loop goes round, and its condition is as it was."),
    }.get(kind)


def _code(found: Stepped, run: TaskRun, program: Program) -> Sequence[tuple[int, SourceLine]]:
    """The statements in which a step lies, without their docstrings and empty lines."""
    ran, source = {step.line for step in found.steps}, run.session.source
    numbers: set[int] = set()
    for step in run.session.outline.steps:
        span = range(step.line, step.last + 1)
        if not ran.isdisjoint(span):
            text = "\n".join(source.lines_of(step))
            bare = _DOCSTRING.sub(lambda docstring: "\n" * docstring[0].count("\n"), text)
            numbers.update(
                at for at, line in zip(span, bare.split("\n"), strict=False) if line.strip()
            )
    nearest: Any = sorted(numbers, key=lambda at: min(abs(at - line) for line in ran))
    chosen = sorted({*nearest[:MAX_CODE_LINES], *ran})
    return [(at, line.shown()) for at in chosen if (line := program.line(at))]
