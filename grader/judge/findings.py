"""Turn a task's failed checks into the few things that a student should be told."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from grader.i18n import Message, _
from grader.judge.attempts import Attempt
from grader.judge.cases import Hidden
from grader.judge.failures import Failure, Verdict
from grader.judge.feedback import Finding, LeftOut
from grader.judge.guest import advice
from grader.judge.guest.operations import CALL, SCRIPT
from grader.judge.locating import MAX_LINES, Place, locate
from grader.judge.mistakes import UNCALLABLE, UNIVERSAL, Mistake
from grader.judge.origins import Origin, crash_lines, failed_line
from grader.judge.program import Program, SourceLine
from grader.judge.rubric import Rubric
from grader.judge.session import Session
from grader.judge.student import Student
from grader.judge.task_run import TaskRun
from grader.judge.tasks import About
from grader.text import one_line

MAX_LEFT_OUT = 30
NO_SEARCH = -math.inf  # A deadline that has passed.


class Explanation(NamedTuple):
    mistake: Mistake | None
    findings: tuple[Finding, ...]  # The one to fix first comes first.
    lines: tuple[int, ...]  # Where an edit fixes it, or else where it crashes or goes round.


def explain(
    attempt: Attempt, rubric: Rubric, program: Program, deadline: float = math.inf
) -> Explanation:
    """Why an attempt failed. The search for the line ends at `deadline`, by `time.monotonic`."""
    mistake = _mistake(attempt, rubric)
    is_wanted = time.monotonic() < deadline and _needs_a_line(attempt, mistake)
    places = locate(attempt, rubric, deadline) if is_wanted else []
    findings = _findings(attempt, mistake, places, rubric, program)
    return Explanation(mistake, findings, _lines_to_look_at(attempt, places))


def _mistake(attempt: Attempt, rubric: Rubric) -> Mistake | None:
    seen = rubric.evidence(attempt.run, attempt.failures)
    for mistake in UNCALLABLE if attempt.run.obstacle() else [*UNIVERSAL, *rubric.own_mistakes]:
        with suppress(Hidden):
            if (not mistake.tasks or seen.task in mistake.tasks) and mistake.explains(seen):
                return mistake
    return None


def _needs_a_line(attempt: Attempt, mistake: Mistake | None) -> bool:
    """A named mistake needs none, unless the line of its crash would be taken for the cause."""
    stops = [f.reply for f in attempt.failures.values() if f.reply and not f.reply.finished]
    if attempt.run.obstacle() or any(failed_line(attempt.run, reply) for reply in stops):
        return False
    return mistake is None or (bool(stops) and mistake not in UNIVERSAL)


def _findings(
    attempt: Attempt, mistake: Mistake | None, places: list[Place], rubric: Rubric, program: Program
) -> tuple[Finding, ...]:
    """Wrong answers are one cause, shown by the smallest call. So is all that one edit fixes."""
    failed = [(check, f) for check in attempt.checks if (f := attempt.failures.get(check.name))]
    told = [pair for pair in failed if pair[1].verdict is not Verdict.BLOCKED] or failed[:1]
    answers = [failure for check, failure in told if check.about is About.ANSWERS]
    causes = sorted(answers, key=lambda f: f.size)[:1]
    # A call that is wrong, or does not end, is bound to fail in its method and its form too.
    wrong = {failure.reply.case for failure in answers if failure.reply}
    causes += [
        f
        for c, f in told
        if c.about is not About.ANSWERS
        and not (f.reply and (f.reply.case in wrong or answers and not f.reply.finished))
    ]
    shown = causes[:1] if mistake or places else {id(f): f for f in causes}.values()
    first, *rest = (finding_of(failure, attempt.run, rubric, program) for failure in shown)
    if places:
        lines = _lines(program, sorted(place.line for place in places))
        hint = Message(advice.TO_QUESTION[places[0].kind])
        if places[1:]:
            hint = _("One small change at any one of these lines is enough.")
        if first.hint and (causes[0].hint or set(first.lines) & set(lines)):
            hint = Message("{first} {second}", {"first": first.hint, "second": hint})
        first = replace(first, lines=lines, hint=hint)
    if mistake:
        is_specific = mistake.id == "syntax-error"  # The advice on its line says more.
        first = replace(
            first, title=mistake.title, hint=first.hint if is_specific else mistake.hint
        )
    return first, *rest


def _lines_to_look_at(attempt: Attempt, places: list[Place]) -> tuple[int, ...]:
    if places:
        return tuple(sorted(place.line for place in places))
    stopped = [f for f in attempt.failures.values() if not f.reply or not f.reply.finished]
    stopped.sort(key=lambda failure: failure.size)
    lines = next(filter(None, (_trouble(f, attempt.run)[0] for f in stopped)), ())
    known = range(1, len(attempt.run.session.source.lines) + 1)
    return tuple(
        line
        for line in (lines if len(lines) <= MAX_LINES else lines[:1] + lines[-2:])
        if line in known
    )


def finding_of(failure: Failure, run: TaskRun, rubric: Rubric, program: Program) -> Finding:
    lines, error, hint = _trouble(failure, run)
    case = failure.reply.case if failure.reply else None
    pictures = [rubric.illustrate(Student(run), failure)]
    with suppress(Hidden):
        pictures.insert(0, failure.picture() if failure.picture else None)
    return Finding(
        what=failure.what,
        call=str(case) if case else None,
        earlier_calls=(*map(str, failure.earlier), *(case.lines_before if case else ())),
        hint=failure.hint or hint,
        error=error,
        lines=_lines(program, lines),
        difference=failure.difference,
        terminals=failure.terminals,
        pictures=tuple(picture for picture in pictures if picture),
    )


def _trouble(failure: Failure, run: TaskRun) -> tuple[tuple[int, ...], str | None, Message | None]:
    """Where the function could not go on, Python's words for it, and ours."""
    reply, function = failure.reply, run.function
    if function and function.error:
        return _at(Origin(function.error[0], "SyntaxError", function.error[1]), run)
    if reply is None or reply.finished:
        return failure.lines, None, None
    if origin := failed_line(run, reply):
        return _at(origin, run)
    lines, kind = crash_lines(run, reply), reply.crash.kind if reply.crash else ""
    if kind == "SyntaxError" and lines and reply.crash:
        return _at(Origin(lines[0], kind, reply.crash.message), run)
    lacking = run.task.parameters[run.takes : len(reply.case.args)]
    if kind == "TypeError" and not lines and lacking and function and reply.case.kind == CALL:
        hint = _(
            "Your `{task}` has no parameter `{name}`, as the skeleton's does.",
            task=run.task.name,
            name=lacking[0],
        )
        return (function.line,), reply.error(), hint
    if reply.asked and kind == "ValueError":  # As from int() of the empty line that it was given.
        kind = "EOFError"
    right = reply.case.right
    if right and right.crash and right.crash.kind:  # It was meant to raise.
        is_raised = reply.crash and reply.crash.operation == "RAISE_VARARGS"
        kind = "" if is_raised else kind
    if reply.case.kind == SCRIPT and kind == "EOFError":
        return lines, reply.error(), _("The program asks for more input than is typed.")
    meaning = advice.ENDLESS if reply.ran_away else advice.ERROR_MEANS.get(kind)
    return lines, reply.error() or None, Message(meaning) if meaning else None


def _at(origin: Origin, run: TaskRun) -> tuple[tuple[int, ...], str, Message | None]:
    text = "".join(run.session.source.lines[origin.line - 1 : origin.line])
    is_syntax = origin.kind == "SyntaxError"
    meaning = (
        advice.about_syntax(text, origin.message)
        if is_syntax
        else advice.ERROR_MEANS.get(origin.kind)
    )
    said = one_line(f"{origin.kind}: {origin.message}".removesuffix(": "))
    return (origin.line,), said, Message(meaning) if meaning else None


def _lines(program: Program, numbers: Iterable[int]) -> tuple[SourceLine, ...]:
    return tuple(line for at in numbers if (line := _line(program, at)))


def left_out(session: Session, program: Program) -> tuple[LeftOut, ...]:
    """The top-level lines that could not be run, each with the reason."""
    reasons = {
        line: _("Python cannot read it: {error}", error=one_line(error))
        for line, error in session.outline.unreadable[:MAX_LEFT_OUT]
    }
    for at, crash in session.set_up.failures.items():
        if crash.kind != "SyntaxError":  # A broken function is told with the tasks that it costs.
            error = one_line(f"{crash.kind}: {crash.message}")
            reasons[at] = _("It stopped with the error `{error}`.", error=error)
    for step in session.source.endless:
        reasons[session.outline.steps[step].line] = _("It did not come to an end.")
    found = ((_line(program, at), reasons[at]) for at in sorted(reasons)[:MAX_LEFT_OUT])
    return tuple(LeftOut(line, why) for line, why in found if line)


def _line(program: Program, at: int) -> SourceLine | None:
    line = program.line(at)
    return line and replace(line, text=one_line(line.text.expandtabs(4), 160))
