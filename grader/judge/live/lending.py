"""What a student's code may do with an object of the check's. It runs outside the sandbox.

So everything is refused that is not listed here: names with an underscore, and every attribute
that comes from a library, which is where frames, modules, paths and `str.format` are.
"""

import enum
import inspect
import io
import sys
import types
from collections import deque
from typing import Any

from grader.judge.guest.files import MAX_BYTES
from grader.judge.guest.link import is_method_of
from grader.judge.guest.mirrors import IS_A_METHOD, MirrorClass
from grader.judge.guest.specials import DELETE, GET, METHOD, SET, SPECIALS
from grader.judge.libraries import is_a_library, is_the_exercises

_HARMLESS_BASES = (list, dict, set, deque, tuple, int, float, enum.Enum)
_OF_A_STREAM = {
    *("read", "readline", "readlines", "write", "writelines", "flush", "close", "closed"),
    *("seek", "tell", "getvalue", "readable", "writable", "seekable", "isatty"),
}
_OF_A_GENERATOR = {"send", "close"}
_RESERVED = ("__", "_mock", "_spec")  # Names that mean something to Python, or to a mock.
_ABSENT = object()


class AddedAttributes:
    """Those that the program has put on the check's functions and objects, as in `node._seen`.

    It may use them, whatever their names. `remove_all` keeps them from the next student.
    """

    def __init__(self) -> None:
        self._targets: dict[tuple[int, str], object] = {}  # By the target's id and the name.

    def allow(self, operation: str, target: object, name: str) -> bool:
        if operation == SET and _may_add(target, name):
            self._targets[id(target), name] = target
        return (id(target), name) in self._targets

    def remove_all(self) -> None:
        for (_id, name), target in self._targets.items():
            vars(target).pop(name, None)
        self._targets.clear()


def _may_add(target: object, name: str) -> bool:
    cls = type(target)
    if isinstance(target, type) or isinstance(cls, MirrorClass) or name.startswith(_RESERVED):
        return False
    if cls is types.FunctionType:
        is_the_checks = not is_a_library(target.__module__)
    else:
        is_the_checks = is_the_exercises(cls) or cls is types.SimpleNamespace or _is_a_mock(target)
    return is_the_checks and hasattr(target, "__dict__") and not has_attribute(target, name)


def has_attribute(target: object, name: str) -> bool:
    """None of the target's own code runs for this."""
    return inspect.getattr_static(target, name, _ABSENT) is not _ABSENT


def perform(
    operation: str, args: tuple[Any, ...], keywords: dict[str, Any], added: AddedAttributes
) -> Any:
    """The first argument is the object that was lent. A refusal is an error in the program."""
    target, *rest = args
    if operation in SPECIALS:
        return _special(operation, target, rest, keywords)
    name = rest[0]
    is_allowed = type(name) is str and (
        _may_use(target, name, to_change=operation in (SET, DELETE))
        or added.allow(operation, target, name)
    )
    if not is_allowed:
        raise AttributeError(f"'{type(target).__name__}' object has no attribute {name!r}"[:200])
    if operation == GET:
        found = getattr(target, name)
        return IS_A_METHOD if is_method_of(found, target) else found
    if operation == METHOD:
        if name == "seek" and isinstance(target, io.IOBase) and not abs(rest[1]) <= MAX_BYTES:
            raise ValueError("that position is past the limit on files")
        return getattr(target, name)(*rest[1:], **keywords)
    return setattr(target, name, rest[1]) if operation == SET else delattr(target, name)


def is_kept_from_the_program(target: object, name: str) -> bool:
    """Whether the check's object has that attribute, which plain Python would let it use."""
    is_usual = not (name.startswith("__") or isinstance(type(target), MirrorClass))
    return is_usual and has_attribute(target, name) and not _may_use(target, name, to_change=False)


def _special(operation: str, target: Any, rest: list[Any], keywords: dict[str, Any]) -> Any:
    if isinstance(target, type) and not is_the_exercises(target):
        raise TypeError(f"the class {target.__name__} cannot be used here")
    if operation in ("__copy__", "__deepcopy__", "__repr__", "__str__", "__format__"):
        if operation in ("__copy__", "__deepcopy__"):
            return SPECIALS[operation].perform(target)
        if not (is_the_exercises(type(target)) or isinstance(target, BaseException)):
            return f"<{type(target).__name__}>"  # A library's own text may name a path.
        return repr(target) if operation == "__repr__" else str(target)
    # Not through the operator, which would try the program's value first: `"%9999999999d" % x`.
    method = next((vars(c)[operation] for c in type(target).__mro__ if operation in vars(c)), None)
    if method is None:
        raise TypeError(f"'{type(target).__name__}' object has no {operation}")
    is_a_descriptor = hasattr(type(method), "__get__")  # A mock's is not.
    return (method.__get__(target, type(target)) if is_a_descriptor else method)(*rest, **keywords)


def _may_use(target: Any, name: str, to_change: bool) -> bool:
    cls = target if isinstance(target, type) else type(target)
    if name.startswith("_"):
        return name == "__name__" and isinstance(target, types.FunctionType) and not to_change
    if isinstance(cls, MirrorClass):  # It is the reference's, in a sandbox of its own.
        return is_the_exercises(cls)
    if to_change and target is cls:  # The next student would see it.
        return False
    if _is_a_mock(target):
        return not hasattr(sys.modules["unittest.mock"].MagicMock, name) and name != "method_calls"
    if is_the_exercises(cls) or type(target) is types.SimpleNamespace:
        owner = next((base for base in cls.__mro__ if name in vars(base)), None)
        if owner is None or owner in _HARMLESS_BASES or is_the_exercises(owner):
            return name != "mro"
    if to_change:
        return False
    is_a_stream = isinstance(target, io.IOBase) or cls.__module__ == "tempfile"
    is_a_generator = isinstance(target, types.GeneratorType)
    return name in (_OF_A_STREAM if is_a_stream else _OF_A_GENERATOR if is_a_generator else ())


def _is_a_mock(value: object) -> bool:
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(type(value), mock.NonCallableMock)
