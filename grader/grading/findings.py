"""Turn a task's failed checks into the few things that a student should be told."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.feedback import Finding, LeftOut
from grader.grading.attempts import Attempt
from grader.grading.cases import Failure
from grader.grading.exercise import Exercise
from grader.grading.mistakes import Mistake
from grader.grading.student import cast_for
from grader.grading.tasks import About
from grader.grading.trial import Trial
from grader.i18n import _
from grader.results import Program, SourceLine, Verdict
from grader.sandbox.session import Session
from grader.text import one_line

MAX_LEFT_OUT = 30

_ERROR_MEANS = {
    "AttributeError": _("The value before the dot is not of the type that this line expects."),
    "EOFError": _("The function waits for `input()`, and nobody types while it is graded."),
    "ImportError": _("That module is not available. Use the standard library only."),
    "IndexError": _("This line asks for a position that the list does not have."),
    "KeyError": _("This line asks for something that the set or dictionary does not hold."),
    "NameError": _("This line uses a name that has no value. Check how it is spelt."),
    "NotImplementedError": _("This line comes from the skeleton. Your code should replace it."),
    "RecursionError": _("The function keeps calling itself, and never reaches a case that ends."),
    "SyntaxError": _("Python cannot read this line. The slip may be at the end of the one above."),
    "SystemExit": _("This ends the whole program. A function should only return to its caller."),
    "TypeError": _("A value has the wrong type, or a call has the wrong number of arguments."),
    "UnboundLocalError": _("This line reads a variable before the function has given it a value."),
    "ValueError": _("The value has the right type, but this operation cannot work with it."),
    "ZeroDivisionError": _("This line divides by zero."),
}
_ERROR_MEANS["ModuleNotFoundError"] = _ERROR_MEANS["ImportError"]
_ENDLESS = _(
    "Either a loop never ends, or the search tries far too much. Check that every turn changes "
    "something, and that a choice is given up as soon as it fails."
)


def findings(
    attempt: Attempt, diagnosis: Mistake | None, exercise: Exercise, program: Program
) -> tuple[Finding, ...]:
    """Wrong answers are one cause, shown by the smallest call. Each other check is its own."""
    failed = [
        (check, failure)
        for check in attempt.checks
        if (failure := attempt.failures.get(check.name))
    ]
    told = [pair for pair in failed if pair[1].verdict is not Verdict.BLOCKED] or failed[:1]
    answers = [failure for check, failure in told if check.about is About.ANSWERS]
    causes = sorted(answers, key=lambda f: f.reply.case.size if f.reply else ())[:1]
    causes += [failure for check, failure in told if check.about is not About.ANSWERS]
    if diagnosis:
        first = _finding(causes[0], attempt.trial, exercise, program)
        return (replace(first, title=diagnosis.title, hint=diagnosis.hint),)
    distinct = {id(failure): failure for failure in causes}.values()
    return tuple(_finding(failure, attempt.trial, exercise, program) for failure in distinct)


def _finding(failure: Failure, trial: Trial, exercise: Exercise, program: Program) -> Finding:
    reply, hint, error = failure.reply, failure.hint, None
    lines: Iterable[int] = ()
    if trial.function and trial.function.error:
        lines, message = [trial.function.error[0]], trial.function.error[1]
        error, hint = one_line(f"SyntaxError: {message}"), _ERROR_MEANS["SyntaxError"]
    elif reply and not reply.finished:
        crash = trial.watched(reply).crash
        # With a correct helper in the guest, a long list of lines could spell out its code.
        lines = crash.lines[: 1 if reply.own_words else None] if crash else ()
        meaning = _ERROR_MEANS.get(reply.crash.kind) if reply.crash else None
        meaning = _ERROR_MEANS["EOFError"] if reply.asked else meaning
        hint = hint or (_ENDLESS if reply.ran_away else meaning)
        error = reply.error() or None
    pictures = (
        failure.picture and failure.picture(),
        exercise.part("pictures", "illustrate", lambda *_given: None)(cast_for(trial)[0], failure),
    )
    return Finding(
        what=failure.what,
        call=str(reply.case) if reply else None,
        earlier_calls=tuple(map(str, failure.earlier)),
        hint=hint,
        error=error,
        lines=tuple(line for at in lines if (line := _line(program, at))),
        difference=failure.difference,
        pictures=tuple(picture for picture in pictures if picture),
    )


def left_out(session: Session, program: Program) -> tuple[LeftOut, ...]:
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
