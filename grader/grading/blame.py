"""Say which call a failed `assert` is about, without showing the check's code."""

import linecache
import re
import traceback

import pytest

from grader.grading.cases import Failure, Reply, returned_but, unfinished, words_in
from grader.grading.student import Call
from grader.grading.trial import Trial
from grader.i18n import Message, _
from grader.sandbox.guest.values import plain
from grader.text import one_line

# What a check raises when it unpacks, indexes or adds up an answer of another shape.
_MISFITS = (TypeError, LookupError, AttributeError, ValueError, ArithmeticError, StopIteration)


def blame(error: BaseException, calls: list[Call], trial: Trial) -> Failure | None:
    """None means that the error is the check's own."""
    if isinstance(error, Failure):
        return error
    if crashed := next((call for call in calls if call.result is error), None):
        return _in_its_place(unfinished(crashed.reply), calls, trial)
    is_verdict = isinstance(error, AssertionError | pytest.fail.Exception)
    if not is_verdict and (not isinstance(error, _MISFITS) or all(c.reply.exact for c in calls)):
        return None
    hint = _message(error) if is_verdict else None
    if not calls:
        return Failure(_("This check is not passed."), hint=hint)
    reply = _culprit(error, calls).reply
    failure = _described(reply, trial, re.match(r"DID NOT RAISE\D*?(\w+)\W*$", str(error)))
    failure.hint = hint
    if not is_verdict and type(reply.value) is type(reply.case.value) and not reply.output:
        failure.doubt = _(
            "A check of {task} met {error} on its answer.",
            task=trial.task.name,
            error=type(error).__name__,
        )
    return _in_its_place(failure, calls, trial)


def _culprit(error: BaseException, calls: list[Call]) -> Call:
    """The calls that the failing statement made or names, and of those the last that is odd."""
    *_outer, (frame, line) = (
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "__tracebackhide__" not in frame.f_locals
    )
    named = words_in(linecache.getline(frame.f_code.co_filename, line))
    values = [frame.f_locals[name] for name in named & frame.f_locals.keys()]
    near: list[Call] = [
        c for c in calls if c.line == line or any(c.result is value for value in values)
    ]
    suspects = near or calls
    return next((call for call in reversed(suspects) if not call.reply.exact), suspects[-1])


def _described(reply: Reply, trial: Trial, unraised: re.Match[str] | None) -> Failure:
    call, right = str(reply.case), reply.case.right
    if not reply.finished:
        return unfinished(reply)
    if unraised:
        return returned_but(reply, _("it should raise `{error}`", error=unraised[1]))
    if (
        right
        and reply.changed != right.changed
        and (reply.sent, reply.output) == (right.sent, right.output)
    ):
        given = map(plain, [*reply.case.args, *reply.case.keywords.values()])
        after = ", ".join(map(reply.show, reply.changed or given))
        return Failure(
            _("After `{call}`, its arguments are `{after}`.", call=call, after=after), reply
        )
    if not trial.reference.tasks[reply.case.task].prints:
        wrong = (
            _("this check does not accept that")
            if reply.exact
            else _("that is not the right answer")
        )
        return returned_but(reply, wrong)
    if not reply.output:
        return Failure(_("`{call}` {reason}.", call=call, reason=_("printed nothing")), reply)
    what = _(
        "`{call}` printed `{text}`, which is not right.",
        call=call,
        text=reply.quote(reply.output, 300),
    )
    return Failure(what, reply)


def _message(error: BaseException) -> Message | None:
    said = getattr(error, "msg", None) or next(iter(error.args), None)
    if isinstance(said, Message) or not said:
        return said or None
    text = one_line(str(said), 500)
    return None if text.startswith(("DID NOT RAISE", "Regex pattern")) else Message(text)


def _in_its_place(failure: Failure, calls: list[Call], trial: Trial) -> Failure:
    """Where the earlier calls made the difference, the student needs them to see it."""
    reply = failure.reply
    at = next(index for index, call in enumerate(calls) if call.reply is reply)
    if at and reply and not reply.exact and trial.ask(reply.case).exact:
        return failure.after(tuple(call.reply.case for call in calls[:at]))
    return failure
