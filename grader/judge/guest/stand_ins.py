"""A stand-in takes the place of a student's wrong helper, and gives the reference's answers.

It holds none of the reference's code. It describes each call to the runner, which has the
reference answer it somewhere else, and then it acts that answer out.
"""

import binascii
import builtins
import json
import marshal
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .mirrors import mirror_of
from .values import become, plain

Function = Callable[..., Any]
Ask = Callable[[str], str]  # From a call as JSON, to an `Effect` as pickle in base64.
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Effect(NamedTuple):
    """All that a caller can observe of one call of the reference's helper."""

    value: Any = None
    output: str = ""
    changed: list[Any] | None = None  # Every argument afterwards, if the call changed one.
    is_argument: int | None = None  # Which of its arguments it returned.
    error: tuple[str, str] | None = None  # The name of a built-in exception, and its message.


def key_of(args: tuple[Any, ...], keywords: dict[str, Any]) -> bytes | None:
    """A quick name for a call, if its arguments are all of Python's basic types."""
    try:
        return marshal.dumps((args, keywords), 2)
    except ValueError:
        return None


class Unanswered(BaseException):
    """It ends a call that needs a stand-in which has no answers."""


class StandIn:
    """Takes the place of one failed helper, so that its callers are not charged for it.

    A call that it has seen is not asked about again. At home there is nobody to `ask`, so it only
    counts the calls, and whatever makes one is said to wait.

        stand_in = StandIn("mean", ["numbers"], ask)
        namespace["mean"] = stand_in.in_place_of(namespace["mean"])
    """

    def __init__(
        self, task: str, parameters: Sequence[str], ask: Ask | None, known: str = ""
    ) -> None:
        """`known` needs no asking: a dict of effects by `key_of`, marshalled, in hex."""
        self.is_silent = False  # While this is set, a call does nothing and returns None.
        self.has_answers = ask is not None
        self.calls_unanswered = 0
        self._task = task
        self._parameters = tuple(parameters)
        self._ask = ask
        self._effects: dict[bytes | str, bytes] = (
            marshal.loads(bytes.fromhex(known)) if known else {}
        )

    def in_place_of(self, original: object) -> Function:
        """A function that can be called as the student's own is, whatever its parameters."""
        code = getattr(original, "__code__", None)
        theirs = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
        ours = self._parameters
        agrees = code is None or (bool(theirs) and theirs == ours[: len(theirs)])

        def stand_in(*args: Any, **keywords: Any) -> Any:
            if self.is_silent:
                return None
            if not agrees:
                args, keywords = args[: len(ours)], self._renamed(keywords, theirs, len(args))
            return self._act(args, keywords)

        stand_in.__name__ = stand_in.__qualname__ = self._task
        if isinstance(original, type):  # Any use of it is a call, and a class may derive from it.
            meta = type("StandInClass", (type,), {"__call__": stand_in, "__iter__": stand_in})
            cls: Function = meta(self._task, (), {})
            return cls
        return stand_in

    def _renamed(
        self, keywords: dict[str, Any], theirs: Sequence[str], positional: int
    ) -> dict[str, Any]:
        """The keywords under the reference's names, without those that it does not take."""
        ours = self._parameters
        # A def that does not compile has no names to go by, only the order of the call.
        pairs = (theirs, ours) if theirs else (keywords, ours[positional:])
        names = dict(zip(*pairs, strict=False)) | {name: name for name in ours}
        return {names[name]: value for name, value in keywords.items() if name in names}

    def _act(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        value, output, changed, is_argument, error = pickle.loads(self._effect(args, keywords))
        if output:
            sys.stdout.write(output)
        if changed:
            for argument, afterwards in zip([*args, *keywords.values()], changed, strict=True):
                become(argument, afterwards)
        if error:
            raise mirror_of(getattr(builtins, error[0], Exception), (error[1],))
        return value if is_argument is None else [*args, *keywords.values()][is_argument]

    def _effect(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> bytes:
        """Kept as a pickle, so that each caller gets a value of its own to change."""
        if self._ask is None:
            self.calls_unanswered += 1
            raise Unanswered
        key = key_of(args, keywords) or self._described(args, keywords)
        if key not in self._effects:
            call = key if isinstance(key, str) else self._described(args, keywords)
            self._effects[key] = binascii.a2b_base64(self._ask(call))
        return self._effects[key]

    def _described(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> str:
        named = {name: plain(value) for name, value in keywords.items()}
        return _dumps([self._task, list(map(plain, args)), named])


class Borrowed:
    """A class, a constant or any other value of the reference's, in the place of the student's.

    It is data or a mirror, so it holds no code either.
    """

    has_answers = True
    calls_unanswered = 0

    def __init__(self, value: Any) -> None:
        self.is_silent = False  # A mirror is never silent.
        self._value = value

    def in_place_of(self, _original: object) -> Any:
        return self._value
