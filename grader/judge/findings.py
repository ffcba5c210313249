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
from grader.judge.locating import MAX_LINES, Located, locate
from grader.judge.mistakes import UNIVERSAL, Mistake
from grader.judge.naming import Named, named_mistakes
from grader.judge.origins import failed_line
from grader.judge.program import Program, SourceLine
from grader.judge.rubric import Rubric
from grader.judge.runs import own_run, stepped
from grader.judge.session import Session
from grader.judge.student import Student
from grader.judge.task_run import TaskRun
from grader.judge.tasks import About
from grader.judge.troubles import Trouble, trouble_of
from grader.judge.unwritten import empty_helper, why_unwritten
from grader.text import one_line

MAX_LEFT_OUT = 30
NO_SEARCH = -math.inf  # A deadline that has passed.
_BY_HAND = _("Work a small example out by hand, and find the first step where your code differs.")
_READ_AGAIN = _("Read again what the docstring asks for.")


class Explanation(NamedTuple):
    mistakes: tuple[Mistake, ...]  # Together they explain all that was seen.
    findings: tuple[Finding, ...]  # The one to fix first comes first.
    lines: tuple[int, ...]  # Where an edit fixes it, or else where it crashes or goes round.


def explain(
    attempt: Attempt, rubric: Rubric, program: Program, deadline: float = math.inf
) -> Explanation:
    """Why an attempt failed. The search for the line ends at `deadline`, by `time.monotonic`."""
    run, named = attempt.run, named_mistakes(attempt, rubric)
    is_wanted = time.monotonic() < deadline and _needs_a_line(attempt, named)
    located = locate(attempt, rubric, deadline, is_brief=bool(named)) if is_wanted else Located()
    if named:
        causes = [_causes(attempt, one)[0] for one in named]
    else:
        causes = _causes(attempt)[:1] if located.places else _causes(attempt)
    told = [_told(failure, run, rubric, program) for failure in causes]
    findings = [finding for finding, _trouble in told]
    for at, one in enumerate(named):
        findings[at] = _under_its_name(findings[at], one.mistake, run, program)
    lines = tuple(sorted(place.line for place in located.places))
    if told[0][1].title and _is_missing_after_a_block(located):
        # That line would be taken for the cause. The loop says more.
        one_more = _("One more line is enough to end the loop.")
        findings[0], lines = replace(findings[0], hint=_joined(findings[0].hint, one_more)), ()
    elif located.places:
        findings[0] = _with_the_edits(findings[0], located, bool(named), program)
    elif not named and not findings[0].hint and (empty := empty_helper(run)):
        findings[0] = replace(findings[0], hint=_joined(empty.what, empty.hint))
    more = [m for m in located.mistakes if all(m is not one.mistake for one in named)]
    mistakes = (*(one.mistake for one in named), *more)[:2]
    for mistake in mistakes[len(named) :]:
        what = _("This is one of two slips in `{task}`.", task=run.task.name)
        findings.append(Finding(what, title=mistake.title, hint=mistake.hint))
    hinted = (
        f if f.hint else replace(f, hint=_BY_HAND if f.call else _READ_AGAIN) for f in findings
    )
    return Explanation(mistakes, tuple(hinted), lines or _lines_of_trouble(attempt, told[0][1]))


def _is_missing_after_a_block(located: Located) -> bool:
    return {place.kind for place in located.places} == {"missing-after"}


def _needs_a_line(attempt: Attempt, named: list[Named]) -> bool:
    """A named mistake needs none, unless the line of its crash would be taken for the cause."""
    stops = [f.reply for f in attempt.failures.values() if f.reply and not f.reply.finished]
    if attempt.run.obstacle() or any(failed_line(attempt.run, reply) for reply in stops):
        return False
    return not named or (bool(stops) and named[0].mistake not in UNIVERSAL)


def _causes(attempt: Attempt, named: Named | None = None) -> list[Failure]:
    """Wrong answers are one cause, shown by the smallest call that the named mistake explains."""
    failures = named.failures if named else attempt.failures
    failed = [(check, f) for check in attempt.checks if (f := failures.get(check.name))]
    told = [pair for pair in failed if pair[1].verdict is not Verdict.BLOCKED] or failed[:1]
    answers = [failure for check, failure in told if check.about is About.ANSWERS]
    explained = [f for f in answers if named and f.reply and f.reply.case in named.cases]
    causes = sorted(explained or answers, key=lambda f: f.size)[:1]
    # A call that is wrong, or does not end, is bound to fail in its method and its form too.
    wrong = {failure.reply.case for failure in answers if failure.reply}
    causes += [
        f
        for c, f in told
        if c.about is not About.ANSWERS
        and not (f.reply and (f.reply.case in wrong or answers and not f.reply.finished))
    ]
    return list({id(failure): failure for failure in causes}.values())


def _under_its_name(finding: Finding, mistake: Mistake, run: TaskRun, program: Program) -> Finding:
    if mistake.id == "not-written" and (absence := why_unwritten(run, program)):
        lines = _lines(program, filter(None, [absence.line]))
        return replace(finding, what=absence.what, hint=absence.hint, lines=lines)
    hint: Message | None = mistake.hint
    if mistake.id == "syntax-error":  # The advice on its line says more.
        hint = finding.hint
    elif finding.title:  # What was seen of an endless loop is kept.
        what = Message("{first} {second}.", {"first": finding.what, "second": finding.title})
        finding, hint = replace(finding, what=what), _joined(hint, finding.hint)
    return replace(finding, title=mistake.title, hint=hint)


def _with_the_edits(
    finding: Finding, located: Located, is_named: bool, program: Program
) -> Finding:
    """The line of a crash, or of an endless loop, stays beside those of the edits."""
    lines = _lines(program, sorted(place.line for place in located.places))
    hint = Message(advice.TO_QUESTION[located.places[0].kind])
    if located.is_a_pair:
        hint = _("Two small changes are enough, one at each of these lines.")
    elif located.places[1:]:
        hint = _("One small change at any one of these lines is enough.")
    if not (finding.error or finding.title) or not finding.lines or finding.lines == lines:
        is_vague = finding.hint == Message(advice.ENDLESS)
        hints = [None if is_vague else finding.hint, None if is_named else hint]
        return replace(finding, lines=lines, hint=_joined(*hints))
    return replace(finding, lines_to_change=lines, how_to_change=hint)


def _joined(first: Message | None, second: Message | None) -> Message | None:
    if first and second:
        return Message("{first} {second}", {"first": first, "second": second})
    return first or second


def _lines_of_trouble(attempt: Attempt, first: Trouble) -> tuple[int, ...]:
    stopped = [f for f in attempt.failures.values() if not f.reply or not f.reply.finished]
    stopped.sort(key=lambda failure: failure.size)
    others = (trouble_of(failure, attempt.run).lines for failure in stopped)
    lines = first.lines or next(filter(None, others), ())
    known = range(1, len(attempt.run.session.source.lines) + 1)
    return tuple(
        line
        for line in (lines if len(lines) <= MAX_LINES else lines[:1] + lines[-2:])
        if line in known
    )


def finding_of(failure: Failure, run: TaskRun, rubric: Rubric, program: Program) -> Finding:
    return _told(failure, run, rubric, program)[0]


def _told(
    failure: Failure, run: TaskRun, rubric: Rubric, program: Program
) -> tuple[Finding, Trouble]:
    steps = stepped(failure, run)
    trouble = trouble_of(failure, run, steps[0] if steps else None)
    case = failure.reply.case if failure.reply else None
    played = steps and own_run(*steps, failure, run, program)
    if played and case and rubric.run_drawing:
        played = replace(played, about=rubric.run_drawing.about(case))
    pictures = [rubric.illustrate(Student(run), failure)]
    with suppress(Hidden):
        pictures.insert(0, failure.picture() if failure.picture else None)
    finding = Finding(
        what=failure.what,
        call=str(case) if case else None,
        earlier_calls=(*map(str, failure.earlier), *(case.lines_before if case else ())),
        title=trouble.title,
        hint=failure.hint or trouble.meaning,
        error=trouble.error,
        lines=_lines(program, trouble.lines, trouble.column),
        difference=failure.difference,
        terminals=failure.terminals,
        pictures=tuple(picture for picture in pictures if picture),
        run=played or None,
    )
    return finding, trouble


def _lines(
    program: Program, numbers: Iterable[int], column: int | None = None
) -> tuple[SourceLine, ...]:
    return tuple(line.shown(column) for at in numbers if (line := program.line(at)))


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
    found = ((program.line(at), reasons[at]) for at in sorted(reasons)[:MAX_LEFT_OUT])
    return tuple(LeftOut(line.shown(), why) for line, why in found if line)
