"""A variable's value as a short text, or as a fingerprint. No code of the student's runs for it."""

import marshal
from collections import deque
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

MAX_TEXT = 120
MAX_SHOWN = 12  # Variables of one step.
_MOST_ITEMS = 14
_NUMBERS = {int, float, bool, type(None)}
_BRACKETS = {list: "[{}]", tuple: "({})", set: "{{{}}}", frozenset: "{{{}}}", deque: "deque([{}])"}
_OWN_MODULES = ("submission", "__main__")


def short_text(value: Any) -> str:
    """
    >>> short_text([(1, 2), "a"]), short_text(iter([1]))
    ("[(1, 2), 'a']", '<list_iterator>')
    """
    try:
        text = _text(value, 4)
    except ValueError:  # A number with more digits than Python will write.
        text = "..."
    text = text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 3] + "..."
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _text(value: Any, depth: int) -> str:
    cls = type(value)
    if cls in _NUMBERS or cls is range:
        return repr(value)
    if cls is str:
        return repr(value[:MAX_TEXT])
    if cls in (list, tuple) and len(value) <= _MOST_ITEMS and _NUMBERS.issuperset(map(type, value)):
        return repr(value)
    base: Any = next((base for base in (*_BRACKETS, dict) if issubclass(cls, base)), None)
    if base is None and cls.__module__ not in _OWN_MODULES:
        is_simple = cls.__module__ in ("datetime", "decimal", "fractions")
        return repr(value) if is_simple else f"<{cls.__name__}>"
    if not depth:
        return "..."
    if base is None:
        fields = islice(_fields(value).items(), _MOST_ITEMS)
        return f"{cls.__name__}({', '.join(f'{k}={_text(v, depth - 1)}' for k, v in fields)})"
    if base is dict:
        pairs = islice(dict.items(value), _MOST_ITEMS)
        items = [f"{_text(key, depth - 1)}: {_text(item, depth - 1)}" for key, item in pairs]
    else:
        items = [_text(item, depth - 1) for item in islice(base.__iter__(value), _MOST_ITEMS)]
    items += ["..."] if base.__len__(value) > len(items) else []
    if base is set and not items:
        return "set()"
    return _BRACKETS.get(base, "{{{}}}").format(", ".join(items))


def _fields(value: object) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return {name: held for name, held in fields.items() if not name.endswith("_")}


def variables_of(frame: FrameType, all_globals: bool = False) -> dict[str, Any]:
    """Its own data, and then the globals that its code mentions."""
    module = frame.f_globals
    names = module if all_globals else frame.f_code.co_names
    found = dict(frame.f_locals)
    found.update((name, module[name]) for name in names if name in module and name not in found)
    return {
        name: value
        for name, value in found.items()
        if not (_is_code(value) or name.startswith(("__", ".")))
    }


def _is_code(value: object) -> bool:
    cls = type(value)
    return issubclass(cls, ModuleType) or (callable(value) and cls.__module__ not in _OWN_MODULES)


def fingerprint(value: Any, depth: int = 20) -> object:
    """Equal for equal states. It raises ValueError for an iterator, whose state is hidden."""
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        cls = type(value)
        if not depth:
            raise
        if cls in (list, tuple, deque, dict):
            items = value.items() if cls is dict else value
            return tuple(fingerprint(item, depth - 1) for item in items)
        if cls.__module__ in _OWN_MODULES and _fields(value):
            return id(value), fingerprint(_fields(value), depth - 1)
        if cls is range:
            return value
        raise
