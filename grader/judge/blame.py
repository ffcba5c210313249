"""Say which call a failed `assert` is about, without showing the check's code."""

import re
from typing import Any

from grader.i18n import Message, _
from grader.judge.cases import Reply
from grader.judge.culprits import (
    CallMade,
    Unequal,
    compared_with,
    culprit_of,
    demands_the_right_answer,
)
from grader.judge.expected import Expected
from grader.judge.failures import Failure, Verdict, first_difference, returned_but, unfinished
from grader.judge.guest.operations import CALL, LINES, SCRIPT
from grader.judge.guest.showing import shown
from grader.judge.guest.specials import GET, SET
from grader.judge.guest.values import plain, text_of
from grader.judge.live.conversation import Endless
from grader.judge.live.retelling import Retold, retell, texts_of_the_operands
from grader.judge.live.turns import Turn
from grader.judge.task_run import TaskRun
from grader.judge.terminals import wrong_run
from grader.text import one_line

# What a check raises when it unpacks, indexes or adds up an answer of another shape, or opens a
# file that was not written.
_MISFITS = (
    *(TypeError, LookupError, AttributeError, ValueError, ArithmeticError, StopIteration),
    OSError,
    UnboundLocalError,  # As after a loop over an answer that is empty.
)
_CANNOT = re.compile(
    r"'(\w+)'( object)? (has no|is not|does not|doesn't)|between instances|operand"
)
# What `pytest.raises(match=...)` says, where its pattern is plain words.
_PATTERN_WANTED = re.compile(r"Regex pattern did not match\.\s+(Expected r|R)egex: '([\w ,'-]+)'\n")


def blame(
    error: BaseException, calls: list[CallMade], run: TaskRun, is_verdict: bool
) -> Failure | None:
    """The failure that an error in a check stands for, or None if the check itself is broken.

    `is_verdict` says that the check raised it on purpose, as `assert` does.
    """
    # A wrong answer may lead the check on to a call that it should never have made.
    odd = next((c for c in calls if c.turn and c.turn.right and not c.reply.exact), None)
    if crashed := next((call for call in calls if call.result is error), None):
        failure = _failure_of(crashed, None, calls, run)
        is_misled = odd and odd is not crashed and _is_the_references_error(failure.reply)
        return _failure_of(odd, error, calls, run) if odd and is_misled else failure
    if isinstance(error, Endless):
        return _failure_of(odd, error, calls, run) if odd else error
    if isinstance(error, Failure):
        return error
    classes = {cls for call in calls if call.turn for cls, _place in call.turn.objects.values()}
    if not is_verdict:
        is_all_alike = all(
            call.reply.exact and (call.turn is None or call.turn.is_all_recorded) for call in calls
        )
        if is_all_alike or not isinstance(error, _MISFITS):
            return None
        if _CANNOT.search(str(error)) and any(f"'{cls}'" in str(error) for cls in classes):
            said = one_line(f"{type(error).__name__}: {error}")
            return Failure(_("Using your object gives the error `{error}`.", error=said))
    hint = _message(error) if is_verdict else None
    if not calls:
        return Failure(hint or _("This check is not passed."))
    culprit = culprit_of(error, calls)
    failure, reply = _failure_of(culprit, error, calls, run), culprit.reply
    failure.hint = hint or failure.hint
    is_explained = culprit.turn and culprit.turn.has_other_files or reply.case.kind == SCRIPT
    right = reply.case.right
    is_like_the_references = right is None or type(reply.value) is type(right.value)
    if not is_verdict and is_like_the_references and not (reply.output or is_explained):
        failure.doubt = _(
            "A check of {task} stopped with {error} when it used the student's answer.",
            task=run.task.name,
            error=type(error).__name__,
        )
    return failure


def _failure_of(
    call: CallMade, error: BaseException | None, calls: list[CallMade], run: TaskRun
) -> Failure:
    """`error` is what the check made of the call. With none, the call's own error ended it."""
    turn = call.turn
    if turn and (missing := _missing_name(turn)):
        return Failure(_("`{task}` is not written yet.", task=missing))
    unraised = _unraised(error, call)
    retold = Retold(call.reply, True)
    if turn:
        turns = [other.turn for other in calls if other.turn]
        is_demanded = not error or bool(unraised) or demands_the_right_answer(error, call)
        retold = retell(turns[: turns.index(turn) + 1], run, is_demanded)
    reply = retold.reply
    if reply.case.kind == SCRIPT:
        return wrong_run(reply, run.expected)
    if error and turn and turn.answer.crash and turn.has_the_right_value:
        failure = _beside_the_right_error(reply, turn, run.expected)
    elif not reply.finished:
        failure = _wrong_error(reply, error)
    elif unraised:
        failure = wrong_answer(reply, run.expected, unraised)
    elif turn and turn.has_other_files:
        failure = _wrong_file(reply, turn)
    else:
        failure = _wrong_result(reply, call, error, calls, run.expected)
        for name, text in texts_of_the_operands(retold, turn, run):
            failure.what = _(
                "{what} `{name}` is `{text}`.", what=failure.what, name=name, text=text
            )
    failure.is_repeatable = retold.is_repeatable and not failure.has_the_right_error
    if turn and turn.is_exact and turn.has_one_list_twice:
        failure.hint = _("Several of its items are one and the same list, so they change together.")
    if turn and turn.passes_on_an_error and not failure.has_the_right_error:
        failure.hint = _(
            "A function that your code calls raised this error. What should happen then?"
        )
    is_patched = any(
        c.turn and c.turn.operation == SET and _is_of_the_module(c.turn) for c in calls
    )
    if turn and reply.case.kind == LINES and not is_patched and _is_right_alone(turn, run):
        failure.after(())
    return failure


def _is_the_references_error(reply: Reply | None) -> bool:
    right = reply and reply.case.right
    return bool(reply and right and reply.crash and reply.error() == right.error())


def _unraised(error: BaseException | None, call: CallMade) -> str | None:
    """The exception that the call should have raised. The check may have meant a later step."""
    found, right = re.match(r"DID NOT RAISE\D*?(\w+)\W*$", str(error or "")), call.reply.case.right
    return found[1] if found and not (right and right.finished) else None


def _missing_name(turn: Turn) -> str | None:
    crash = turn.answer.crash
    is_a_look_up = turn.operation == GET and _is_of_the_module(turn)
    return turn.args[1] if is_a_look_up and crash and crash.kind == "AttributeError" else None


def _is_of_the_module(turn: Turn) -> bool:
    return bool(turn.args[0] == {"other": ""})


def _is_right_alone(turn: Turn, run: TaskRun) -> bool:
    """Where the earlier calls made the difference, the student is told so."""
    alone = run.seen.get(turn.case) if turn.case else None
    if alone is None or not turn.answer.is_data:  # An object is described otherwise when alone.
        return False
    return alone.exact and alone.sent != turn.answer.sent


def _wrong_error(reply: Reply, error: BaseException | None) -> Failure:
    """It may have been meant to raise, but something else. `error` is the check's own."""
    right = reply.case.right
    if pattern := _PATTERN_WANTED.match(str(error or "")):
        what = _(
            "`{call}` raised `{error}`, but its message should contain `{pattern}`.",
            call=str(reply.case),
            error=reply.quote(reply.error(), 300),
            pattern=pattern[2],
        )
        return Failure(what, reply)
    if reply.trap or not (reply.crash and right and right.crash and right.crash.kind):
        return unfinished(reply)
    if reply.error() == right.error():
        return unfinished(reply)
    is_the_same_kind = reply.crash.kind == right.crash.kind
    what = _(
        "`{call}` raised `{error}`, but it should raise `{right}`.",
        call=str(reply.case),
        error=reply.quote(reply.error(), 300),
        right=reply.quote(right.error(), 300) if is_the_same_kind else right.crash.kind,
    )
    return Failure(what, reply, verdict=Verdict.WRONG if is_the_same_kind else Verdict.CRASHED)


def _beside_the_right_error(reply: Reply, turn: Turn, expected: Expected) -> Failure:
    """The call raised just what the reference does, so that is not what went wrong."""
    what = _(
        "`{call}` raised `{error}`, as it should. Something else that this check looks at is not "
        "right.",
        call=str(reply.case),
        error=reply.quote(reply.error(), 300),
    )
    failure = Failure(what, reply)
    if turn.has_other_files:
        failure = _wrong_file(reply, turn)
    elif turn.has_other_output:
        failure = wrong_output(reply, expected)
    failure.has_the_right_error = True
    return failure


def _wrong_file(reply: Reply, turn: Turn) -> Failure:
    assert turn.right is not None
    mine, right, call = turn.answer.files, turn.right.files, str(reply.case)
    name = next(name for name in [*right, *mine] if mine.get(name) != right.get(name))
    file = reply.quote(name)
    if name not in mine:
        what = _(
            "`{call}` did not create or change the file `{name}`. It should hold `{right}`.",
            call=call,
            name=file,
            right=reply.quote(repr(right[name]), 200),
        )
    elif name not in right:
        what = _("`{call}` should not create or change the file `{name}`.", call=call, name=file)
    else:
        what = _(
            "After `{call}`, the file `{name}` holds `{text}`. It should hold `{right}`.",
            call=call,
            name=file,
            text=reply.quote(repr(mine[name]), 200),
            right=reply.quote(repr(right[name]), 200),
        )
    return Failure(what, reply)


def _wrong_result(
    reply: Reply,
    call: CallMade,
    error: BaseException | None,
    calls: list[CallMade],
    expected: Expected,
) -> Failure:
    """`reply` is the call as it was retold."""
    turn, right = call.turn, reply.case.right
    is_about_output = turn.has_other_output if turn else expected.prints(reply.case)
    if turn and turn.right is None and call.result is turn.answer.output:
        is_about_output = True
    if right and reply.changed != right.changed and reply.output == right.output:
        is_about_output = False
    wanted = compared_with(error, call, calls) if error else []
    if is_about_output:
        failure = wrong_output(reply, expected)
        if (text := _text_wanted(error, reply, wanted)) is not None:
            failure.difference = first_difference(reply, reply.output.split("\n"), text.split("\n"))
        failure.allows_other_answers = text is None
        return failure
    if turn and (turn.is_exact or (turn.right is None and not wanted)):
        return _nothing_seen(reply, turn)
    if right and isinstance(error, Unequal) and demands_the_right_answer(error, call):
        wanted = [right.value] if right.finished else wanted  # Fewer lines may have another.
    if wanted:
        answer = reply.quote(text_of(wanted[0], shown), 160)
        return returned_but(reply, _("it should return `{right}`", right=answer))
    failure = wrong_answer(reply, expected)
    failure.allows_other_answers = True
    is_another = (
        right
        and "'other'" not in repr(right.sent)
        and reply.sent != right.sent
        and reply.value != right.value
    )
    if (
        right and right.finished and is_another and not expected.shows_answers
    ):  # At home it is said.
        answer = reply.show(right.sent)
        failure.what = _("{what} A right answer is `{right}`.", what=failure.what, right=answer)
    return failure


def _nothing_seen(reply: Reply, turn: Turn) -> Failure:
    """The check failed, though this call's answer is not known to be wrong."""
    call = str(reply.case)
    if turn.right and turn.has_other_callbacks:
        what = _(
            "During `{call}`, the function that it was given received `{mine}`. With a right "
            "program it receives `{right}`.",
            call=call,
            mine=reply.show(turn.answer.callbacks),
            right=reply.show(turn.right.callbacks),
        )
        return Failure(what, reply)
    what = _(
        "`{call}` returned `{value}`. Something that this check looks at afterwards is not right.",
        call=call,
        value=reply.show(reply.sent),
    )
    if turn.right and turn.has_another_kind:
        what = _(
            "{what} Its type is `{kind}`. With a right program it is `{right}`.",
            what=what,
            kind=reply.quote(turn.answer.kind),
            right=turn.right.kind,
        )
    failure = Failure(what, reply)
    failure.is_vague = True
    return failure


def _text_wanted(error: BaseException | None, reply: Reply, wanted: list[Any]) -> str | None:
    """What the check compared the whole output with, if it did."""
    if isinstance(error, Unequal) and all(type(side) is str for side in error.sides):
        others = [side for side in error.sides if side != reply.output]
        wanted = wanted or (others if len(others) == 1 else [])
    return wanted[0] if wanted and isinstance(wanted[0], str) else None


def wrong_answer(reply: Reply, expected: Expected, unraised: str | None = None) -> Failure:
    """Say what is wrong with a reply, where no rule has. `unraised` is the error that was due."""
    right = reply.case.right
    if reply.case.kind == SCRIPT:
        return wrong_run(reply, expected)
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
    is_only_the_value = right and reply.output == right.output and reply.sent != right.sent
    if expected.prints(reply.case) and not is_only_the_value:
        return wrong_output(reply, expected)
    if right and expected.shows_answers and not (reply.case.digest or reply.exact):
        return returned_but(reply, _("it should return `{right}`", right=reply.show(right.sent)))
    if (reply.exact and not is_only_the_value) or (right and right.crash and not right.crash.kind):
        return returned_but(reply, _("this check does not accept that"))
    return returned_but(reply, _("that is not the right answer"))


def wrong_output(reply: Reply, expected: Expected) -> Failure:
    call = str(reply.case)
    if not reply.output:
        failure = Failure(_("`{call}` {reason}.", call=call, reason=_("printed nothing")), reply)
    else:
        text = reply.quote(reply.output, 300)
        what = _("`{call}` printed `{text}`, which is not right.", call=call, text=text)
        failure = Failure(what, reply)
        if expected.shows_answers and not reply.case.digest:
            lines = expected.tidy_lines(reply.output), expected.tidy_lines(reply.case.output)
            failure.difference = first_difference(reply, *lines)
    failure.is_about_output = True
    return failure


def wrong_arguments(reply: Reply) -> Failure:
    case = reply.case
    if not reply.changed and case.kind != CALL:
        return Failure(_("`{call}` leaves its arguments as they were.", call=str(case)), reply)
    given = map(plain, [*case.args, *case.keywords.values()])
    after = ", ".join(map(reply.show, reply.changed or given))
    what = _("After `{call}`, its arguments are `{after}`.", call=str(case), after=after)
    return Failure(what, reply)


def _message(error: BaseException) -> Message | None:
    said = getattr(error, "msg", None) or next(iter(error.args), None)
    if isinstance(said, Message) or not said:
        return said or None
    text = one_line(text_of(said, str) if not isinstance(said, str) else said, 500)
    return None if text.startswith(("DID NOT RAISE", "Regex pattern")) else Message(text)
