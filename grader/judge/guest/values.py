"""Copy what a student's function returned into bounded JSON, and make a value of that again.

Only content survives. An object that claims to equal everything arrives as what it holds.
"""

import math
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, MappingView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice, repeat
from typing import Any

from .texts import short_text

MAX_ITEMS = 200_000  # Twenty characters of text count as one item.
MAX_DEPTH = 100
CUT = {"other": "[...]"}  # What is sent for a collection that passes those limits.
_SEQUENCES = (tuple, deque, range, Iterator, MappingView)
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "deque": deque, "set": set, "frozenset": frozenset}
_FROM_TEXT: dict[type, Callable[[str], Any]] = {
    int: lambda text: int(text, 16),
    float: float,
    complex: complex,
    bytes: bytes.fromhex,
    Decimal: Decimal,
    Fraction: lambda text: Fraction(*map(int, text.split("/"))),
    date: date.fromisoformat,
    time: time.fromisoformat,
    datetime: datetime.fromisoformat,
    timedelta: lambda text: timedelta(microseconds=int(text)),
}
_TO_TEXT: dict[type, Callable[[Any], str]] = {
    bytes: bytes.hex,
    timedelta: lambda length: str(length // timedelta(microseconds=1)),
}
_MUTABLE = (list, dict, set, deque)
_ONLY_INT = {int}

Refer = Callable[[Any], Any]  # It gives the value itself, or something to send in its place.
Resolve = Callable[[list[Any]], Any]  # It takes the parts of a `Handle`.


class Handle:
    """It is sent in the place of an object that stays where it is. `link.py` lists the kinds."""

    def __init__(self, parts: list[Any]) -> None:
        self.parts = parts


class Other:
    """A value of a type that cannot leave the sandbox, or one that is too large. It equals none."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


class Items(Iterator[Any]):
    """An iterator that has left the sandbox. It can be shown without being used up."""

    def __init__(self, items: list[Any]) -> None:
        self._items, self._rest = items, iter(items)

    def __next__(self) -> Any:
        return next(self._rest)

    def __repr__(self) -> str:
        return f"iter({self._items})"


def plain(value: Any, as_lists: bool = False, refer: Refer | None = None) -> Any:
    """With `as_lists`, every kind of sequence is a list."""
    kind = type(value)
    if kind is bool or value is None:
        return value
    if kind is list and len(value) < 99:
        for item in value:
            if type(item) is not int:
                break
        else:
            return value[:]
    if as_lists and kind is list and _are_records(value):
        return list(map(list, value))
    return _copied(value, as_lists, 0, [MAX_ITEMS], refer)


def _are_records(items: list[Any]) -> bool:
    for record in items:
        if type(record) is not tuple and type(record) is not list:
            return False
        for item in record:
            if type(item) is not int:
                return False
    return len(items) < 99


def _copied(value: Any, as_lists: bool, depth: int, room: list[int], refer: Refer | None) -> Any:
    room[0] -= 1
    kind = type(value)
    if kind is not list and kind is not tuple:
        if value is None or kind is bool or (kind is int and value.bit_length() < 64):
            return value
        if refer and type(value := refer(value)) is Handle:
            return {"handle": _copied(value.parts, as_lists, depth, room, refer)}
        if not isinstance(value, (list, dict, set, frozenset, *_SEQUENCES)):
            return _single(value, room)
    elif len(value) < 99 and _ONLY_INT.issuperset(map(type, value)):
        room[0] -= len(value)
        return list(value) if as_lists or kind is list else {"tuple": list(value)}
    items = []
    for item in islice(value.items() if isinstance(value, dict) else value, MAX_ITEMS):
        if room[0] <= 0 or depth >= MAX_DEPTH:
            return CUT
        items.append(_copied(item, as_lists, depth + 1, room, refer))
    if isinstance(value, list) or (as_lists and isinstance(value, _SEQUENCES)):
        return items
    named = (name for name, kind in _COLLECTIONS.items() if isinstance(value, kind))
    return {"dict" if isinstance(value, dict) else next(named, "iterator"): items}


def _single(value: Any, room: list[int]) -> Any:
    if isinstance(value, str):
        room[0] -= len(value) // 20
        return _sendable(str.__str__(value)) if room[0] > 0 else {"other": "'...'"}
    if isinstance(value, float) and math.isfinite(value):
        return float.__float__(value)
    if isinstance(value, int):
        number = int.__int__(value)
        return number if number.bit_length() < 64 else {"int": hex(number)}
    if type(value) in _FROM_TEXT:
        return {type(value).__name__: _TO_TEXT.get(type(value), str)(value)}
    has_no_text_of_its_own = getattr(type(value), "__repr__") is object.__repr__  # noqa: B009
    return {"other": text_of(value, short_text if has_no_text_of_its_own else repr)}


def rebuilt(sent: Any, as_lists: bool = False, resolve: Resolve | None = None) -> Any:
    """A new copy of the value. Student code can forge what is sent, so nothing is assumed."""
    try:
        return _rebuilt(sent, as_lists, 0, resolve)
    except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError):
        return Other("?")


def _rebuilt(sent: Any, as_lists: bool, depth: int, resolve: Resolve | None) -> Any:
    if depth > 2 * MAX_DEPTH + 2:
        raise ValueError
    if type(sent) is list:
        return [
            item if type(item) is int else _rebuilt(item, as_lists, depth + 1, resolve)
            for item in sent
        ]
    if type(sent) is not dict:
        return sent
    ((name, content),) = sent.items()
    if name == "handle" and resolve:
        parts = _rebuilt(content, as_lists, depth, resolve)
        return resolve(parts) if type(parts) is list else Other("[...]")
    if type(content) is list:
        is_sequence = name in ("tuple", "deque", "iterator")
        items = _rebuilt(content, as_lists and is_sequence, depth + 1, resolve)
        make = {**_COLLECTIONS, "dict": dict, "iterator": Items}[name]
        return items if as_lists and is_sequence else make(items)
    made = {kind.__name__: make for kind, make in _FROM_TEXT.items()}
    return Other(content[:300] + "") if name == "other" else made[name](content + "")


def become(old: Any, new: Any) -> Any:
    """Change `old` in place where it can be, inner containers too, and give what stands for it."""
    if type(new) not in (*_MUTABLE, tuple) or not issubclass(type(old), type(new)):
        return new
    if isinstance(new, dict):
        new = {key: become(old.get(key), value) for key, value in new.items()}
    elif isinstance(new, list | tuple):
        new = list(map(become, chain(old, repeat(None)), new))
    if isinstance(old, tuple):
        return old if plain(list(old)) == plain(new) else tuple(new)
    fill(old, new)
    return old


def fill(container: Any, content: Any) -> None:
    container.clear()
    if isinstance(container, dict):  # A Counter's own `update` would add.
        for key, value in content.items():
            container[key] = value
    else:
        (getattr(container, "extend", None) or container.update)(content)


def tidy_lines(output: str, same_text: dict[str, str]) -> list[str]:
    """Printed lines without trailing blanks, empty lines, or differences that do not count."""
    text = unicodedata.normalize("NFC", output)
    for written, meant in same_text.items():
        text = text.replace(written, meant)
    return [line for line in map(str.rstrip, text.splitlines()) if line]


def text_of(value: object, convert: Callable[[object], str]) -> str:
    try:
        return _sendable(str(convert(value))[:300])
    except Exception:
        return "?"


def _sendable(text: str) -> str:
    """A lone surrogate would make the whole reply unreadable."""
    return text.encode("utf-8", "replace").decode()
