"""Which of a check's calls its failure is about, and what the check wanted of it."""

import linecache
import traceback
from typing import Any, NamedTuple

from grader.judge.cases import Reply
from grader.judge.guest.link import DATA
from grader.judge.libraries import is_a_library
from grader.judge.live.turns import Turn
from grader.text import words_in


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
    turn: Turn | None = None  # If it was a part of a conversation. The reply's case is then blank.


def culprit_of(error: BaseException, calls: list[CallMade]) -> CallMade:
    """Of the calls that the failing statement made or names, the one that is most likely wrong."""
    near = _near(error, calls)
    odd = [call for call in near if _is_odd(call)] or [call for call in calls if _is_odd(call)]
    sides = error.sides if isinstance(error, Unequal) else ()
    compared = [call for call in odd if any(call.result is side for side in sides)]
    demanded = [call for call in odd if demands_the_right_answer(error, call)]
    unknown = [call for call in near if not call.reply.exact]
    odd = odd or [call for call in calls if call.turn and call.turn.has_other_callbacks][:1]
    # If nothing stands out in a conversation, its last turn is best, since its lines show them all.
    rest = [call for call in near if call.turn is None or call.turn.has_another_kind]
    return [*compared[-1:], *demanded[:1], *odd[-1:], *unknown[-1:], *rest[-1:], calls[-1]][0]


def _is_odd(call: CallMade) -> bool:
    """It is known to differ from the reference's answer."""
    return not call.reply.exact and not (call.turn and call.turn.right is None)


def _near(error: BaseException, calls: list[CallMade]) -> list[CallMade]:
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not is_a_library(str(frame.f_globals.get("__name__")))
        and "__tracebackhide__" not in frame.f_locals
    ]
    for frame, line in frames[-1:]:
        named = words_in(linecache.getline(frame.f_code.co_filename, line))
        values = [frame.f_locals[name] for name in named & frame.f_locals.keys()]
        return [c for c in calls if c.line == line or any(c.result is value for value in values)]
    return []


def compared_with(error: BaseException, call: CallMade, calls: list[CallMade]) -> list[Any]:
    """The value, in a list, that the check set beside this very result and beside no other."""
    if not isinstance(error, Unequal):
        return []
    from_a_call = [any(side is other.result for other in calls) for side in error.sides]
    for own, (side, other) in enumerate([error.sides, error.sides[::-1]]):
        is_the_references = _is_the_references(other, call)
        if side is call.result and (is_the_references or not from_a_call[1 - own]):
            # `student.f(1) % 2` may be the very same small number as the result, and yet not it.
            return [other] if error.are_calls[own] or is_the_references else []
    return []


def demands_the_right_answer(error: BaseException, call: CallMade) -> bool:
    """Whether the check can be seen to want the reference's answer here, and no other."""
    right = call.reply.case.right
    if right is None or not right.finished:
        return False
    if type(right.value) is bool and type(call.result) is bool:
        return True
    if not isinstance(error, Unequal):
        return False
    for got, wanted in (error.sides, error.sides[::-1]):
        if got is call.result and _is_the_references(wanted, call):
            return True
        if type(got) in (list, tuple) and type(wanted) in (list, tuple):  # Several results at once.
            pairs = zip(got, wanted, strict=False)  # type: ignore[call-overload]
            if any(one is call.result and _is_the_references(other, call) for one, other in pairs):
                return True
    return False


def _is_the_references(value: Any, call: CallMade) -> bool:
    right = call.reply.case.right
    if right is None or not isinstance(value, tuple(DATA)) or hasattr(type(value), "__wire__"):
        return False
    gave_its_output = call.result is call.reply.output and bool(call.reply.output or right.output)
    return bool(value == (right.output if gave_its_output else right.value))
