"""Say which call a failed `assert` is about, without showing the check's code."""

import linecache
import re
import traceback
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from grader.i18n import Message, _
from grader.judge.cases import Reply
from grader.judge.expected import Expected
from grader.judge.failures import Failure, returned_but, unfinished
from grader.judge.feedback import Difference
from grader.judge.guest.values import plain, text_of
from grader.judge.task_run import TaskRun
from grader.text import one_line, words_in

# What a check raises when it unpacks, indexes or adds up an answer of another shape.
_MISFITS = (TypeError, LookupError, AttributeError, ValueError, ArithmeticError, StopIteration)


class Unequal(AssertionError):
    """A failed `assert left == right`. `are_calls` says which side is written as `x.f(...)`."""

    def __init__(
        self, sides: tuple[object, object], are_calls: tuple[bool, bool], *message: object
    ) -> None:
        super().__init__(*message)
        self.sides, self.are_calls = sides, are_calls


class CallMade(NamedTuple):
    reply: Reply
    result: Any  # What the check was given: a value, or an exception.
    line: int  # Where the check made it.


def blame(
    error: BaseException, calls: list[CallMade], run: TaskRun, is_verdict: bool
) -> Failure | None:
    """The failure that an error in a check stands for, or None if the check itself is broken.

    `is_verdict` says that the check raised it on purpose, as `assert` does.
    """
    if isinstance(error, Failure):
        return error
    if crashed := next((call for call in calls if call.result is error), None):
        return _in_its_place(unfinished(crashed.reply), calls, run)
    if not is_verdict and (not isinstance(error, _MISFITS) or all(c.reply.exact for c in calls)):
        return None
    hint = _message(error) if is_verdict else None
    if not calls:
        return Failure(hint or _("This check is not passed."))
    culprit = _culprit(error, calls)
    reply = culprit.reply
    unraised = re.match(r"DID NOT RAISE\D*?(\w+)\W*$", str(error))
    failure = _not_as_compared(error, culprit, calls, run.expected)
    if failure is None:
        failure = wrong_answer(reply, run.expected, unraised[1] if unraised else None)
        failure.allows_other_answers = reply.finished and not unraised
        if culprit is calls[0] or run.expected.leniency.isolates_calls:
            _add_a_right_answer(failure, reply, run.expected)
    failure.hint = hint
    if not is_verdict and type(reply.value) is type(reply.case.value) and not reply.output:
        failure.doubt = _(
            "A check of {task} met {error} on its answer.",
            task=run.task.name,
            error=type(error).__name__,
        )
    return _in_its_place(failure, calls, run)


def _not_as_compared(
    error: BaseException, culprit: CallMade, calls: list[CallMade], expected: Expected
) -> Failure | None:
    """Where the check compared the call's own result with something, that is what was expected."""
    if not isinstance(error, Unequal):
        return None
    from_a_call = [any(side is call.result for call in calls) for side in error.sides]
    if from_a_call.count(True) != 1 or error.sides[from_a_call.index(True)] is not culprit.result:
        return None
    reply, wanted = culprit.reply, error.sides[from_a_call.index(False)]
    prints, right = expected.prints(reply.case), reply.case.right
    # `student.f(1) % 2` may be the very same small number as the result, and yet not the result.
    is_the_references = right is not None and wanted == (right.output if prints else right.value)
    if not (error.are_calls[from_a_call.index(True)] or is_the_references):
        return None
    if not prints:
        shown = reply.quote(text_of(wanted, repr), 160)
        return returned_but(reply, _("it should return `{right}`", right=shown))
    if not isinstance(wanted, str):
        return None
    failure = wrong_answer(reply, expected)
    failure.difference = first_difference(reply, reply.output.split("\n"), wanted.split("\n"))
    return failure


def _add_a_right_answer(failure: Failure, reply: Reply, expected: Expected) -> None:
    """For a first call, the reference's answer is one. The check may accept others too."""
    right = reply.case.right
    if expected.shows_answers or expected.prints(reply.case):
        return  # At home it has been said if it may be, and output is too long to quote.
    if right and right.finished and reply.finished and reply.value != right.value:
        answer = reply.show(right.sent)
        failure.what = _("{what} A right answer is `{right}`.", what=failure.what, right=answer)


def _culprit(error: BaseException, calls: list[CallMade]) -> CallMade:
    """The calls that the failing statement made or names, and of those the last that is odd."""
    *_outer, (frame, line) = (
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "__tracebackhide__" not in frame.f_locals
    )
    named = words_in(linecache.getline(frame.f_code.co_filename, line))
    values = [frame.f_locals[name] for name in named & frame.f_locals.keys()]
    near: list[CallMade] = [
        c for c in calls if c.line == line or any(c.result is value for value in values)
    ]
    suspects = near or calls
    return next((call for call in reversed(suspects) if not call.reply.exact), suspects[-1])


def wrong_answer(reply: Reply, expected: Expected, unraised: str | None = None) -> Failure:
    """Say what is wrong with a reply, where no rule has. `unraised` is the error that was due."""
    call, right = str(reply.case), reply.case.right
    if not reply.finished:
        return unfinished(reply)
    if unraised:
        return returned_but(reply, _("it should raise `{error}`", error=unraised))
    if (
        right
        and reply.changed != right.changed
        and (reply.sent, reply.output) == (right.sent, right.output)
    ):
        return wrong_arguments(reply)
    is_shown = expected.shows_answers and not reply.case.digest
    if not expected.prints(reply.case):
        if right and is_shown and not reply.exact:
            return returned_but(
                reply, _("it should return `{right}`", right=reply.show(right.sent))
            )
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
    if not is_shown:
        return Failure(what, reply)
    lines = expected.tidy_lines(reply.output), expected.tidy_lines(reply.case.output)
    return Failure(what, reply, difference=first_difference(reply, *lines))


def wrong_arguments(reply: Reply) -> Failure:
    given = map(plain, [*reply.case.args, *reply.case.keywords.values()])
    after = ", ".join(map(reply.show, reply.changed or given))
    what = _("After `{call}`, its arguments are `{after}`.", call=str(reply.case), after=after)
    return Failure(what, reply)


def first_difference(reply: Reply, got: Sequence[str], wanted: Sequence[str]) -> Difference | None:
    for number, (mine, right) in enumerate(zip_longest(got, wanted), 1):
        if mine != right:
            return Difference(number, None if mine is None else reply.quote(mine), right)
    return None


def _message(error: BaseException) -> Message | None:
    said = getattr(error, "msg", None) or next(iter(error.args), None)
    if isinstance(said, Message) or not said:
        return said or None
    text = one_line(str(said), 500)
    return None if text.startswith(("DID NOT RAISE", "Regex pattern")) else Message(text)


def _in_its_place(failure: Failure, calls: list[CallMade], run: TaskRun) -> Failure:
    """Where the earlier calls made the difference, the student needs them to see it."""
    reply = failure.reply
    at = next(index for index, call in enumerate(calls) if call.reply is reply)
    if at and reply and not reply.exact and run.ask(reply.case).exact:
        return failure.after(tuple(call.reply.case for call in calls[:at]))
    return failure
