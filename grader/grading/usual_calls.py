"""What the reference's helpers answer to the calls that its own tasks make.

A stand-in starts with these, since a student's search makes mostly the same calls, and asking for
each would take longer than the search. They are answers, and none of the reference's code.
"""

import io
import marshal
import pickle
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any

from grader.grading.chance import seeded
from grader.grading.solution import Solution
from grader.judge.cases import Cases
from grader.judge.guest.stand_ins import Effect, key_of

_MOST_BYTES = 500_000


def usual_effects(solution: Solution, helper: str, cases: Cases) -> str:
    """For `StandIn`, as text. The solution and the cases are the instructor's, so it runs here."""
    effects: dict[bytes, bytes] = {}
    with redirect_stdout(io.StringIO()) as printed, seeded():
        for case in cases:
            with suppress(Exception, SystemExit):  # The rest is asked for when it is needed.
                module = solution.module()
                module[helper] = _noting(module[helper], effects, printed)
                args, keywords = pickle.loads(pickle.dumps((case.args, case.keywords)))
                module[case.task](*args, **keywords)
    kept, size = {}, 0
    for call, effect in effects.items():
        size += len(call) + len(effect)
        if effect and size <= _MOST_BYTES:
            kept[call] = effect
    return marshal.dumps(kept, 2).hex()


def _noting(
    function: Callable[..., Any], effects: dict[bytes, bytes], printed: io.StringIO
) -> Callable[..., Any]:
    """An effect is kept only if the call does nothing but return a new value, always the same."""

    def helper(*args: Any, **keywords: Any) -> Any:
        call, mark = key_of(args, keywords), printed.tell()
        value = function(*args, **keywords)
        is_new = all(value is not given for given in (*args, *keywords.values()))
        is_pure = is_new and printed.tell() == mark and key_of(args, keywords) == call
        is_plain = key_of((value,), {}) is not None
        effect = pickle.dumps(tuple(Effect(value)), 4) if is_pure and is_plain else b""
        if call and effects.setdefault(call, effect) != effect:
            effects[call] = b""
        return value

    return helper
