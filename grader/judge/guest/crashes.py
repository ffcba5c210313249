"""Describe, as plain data, where a call stood when it crashed or was stopped."""

import opcode
import re
from types import FrameType
from typing import Any

from .statements import FILENAME
from .values import plain, text_of

DEEP = 100


class BrokenDefinition(BaseException):
    """Raised by calling a function that did not compile. Its arguments: line and message."""


def describe(error: BaseException) -> dict[str, Any]:
    if isinstance(error, BrokenDefinition):
        return {"kind": "SyntaxError", "message": error.args[1], "lines": [error.args[0]]}
    crash: dict[str, Any] = {"kind": type(error).__name__[:80], "message": text_of(error, str)}
    crash["base"] = next(k.__name__ for k in type(error).__mro__ if k.__module__ == "builtins")
    frames, lines = [], []
    entry = error.__traceback__
    while entry:
        frame = entry.tb_frame
        if frame.f_code.co_filename == FILENAME:
            frames.append(frame)
            lines.append(entry.tb_lineno or frame.f_code.co_firstlineno)
            crash["operation"] = opcode.opname[frame.f_code.co_code[entry.tb_lasti]]
        entry = entry.tb_next
    crash |= places(lines)
    if isinstance(error, UnboundLocalError) and (name := re.search(r"'(\w+)'", crash["message"])):
        scopes = [frames[-1].f_globals, *(frame.f_locals for frame in frames)] if frames else []
        crash["hides_number"] = any(type(scope.get(name[1])) is int for scope in scopes)
    return crash | signs(frames)


def places(lines: list[int]) -> dict[str, Any]:
    """From each live frame's line, outermost first. In a recursion, the call that repeats."""
    if len(lines) > DEEP:
        return {"lines": [max(dict.fromkeys(lines), key=lines.count)]}
    return {"lines": lines[-1:], "callers": lines[-30:]}


def signs(frames: list[FrameType]) -> dict[str, Any]:
    """What the student's live frames, outermost first, say about the cause."""
    deep = len(frames) > DEEP
    if deep:
        code = frames[len(frames) // 2].f_code
        one, other = [*(f for f in frames[len(frames) // 2 :] if f.f_code is code), frames[0]][:2]
    return {
        "given_none": any(first is None for f in frames[-4:] for first in _arguments(f)[:1]),
        "repeats": deep and plain(_arguments(one)) == plain(_arguments(other)),
    }


def _arguments(frame: FrameType) -> list[Any]:
    code = frame.f_code
    return [frame.f_locals.get(name, ...) for name in code.co_varnames[: code.co_argcount]]
