"""Copy what a student's function returned into plain, bounded data.

Only content survives. An object that claims to equal everything arrives as what it holds.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

MAX_ITEMS = 5000
MAX_DEPTH = 4
MAX_TEXT = 20_000
_SEQUENCES = (list, tuple, deque, range, Iterator)


def plain(value: Any) -> Any:
    """Return None, a bool, an int, a str, a list of these, or a dict that names another type."""
    return _copied(value, 0, [MAX_ITEMS])


def _copied(value: Any, depth: int, room: list[int]) -> Any:
    room[0] -= 1
    if value is None or type(value) is bool or (type(value) is int and -99 < value < 99):
        return value
    if isinstance(value, int):
        number = int.__int__(value)
        return number if number.bit_length() < 64 else {"type": "int", "text": "..."}
    if isinstance(value, str):
        room[0] -= len(value) // 20
        return _sendable(str.__str__(value)[:MAX_TEXT])
    if not isinstance(value, (*_SEQUENCES, set, frozenset)):
        text = "{...}" if isinstance(value, dict) else text_of(value, repr)
        return {"type": type(value).__name__[:80], "text": text}
    items = []
    for item in islice(value, MAX_ITEMS):
        if room[0] <= 0 or depth >= MAX_DEPTH:
            return {"type": type(value).__name__[:80], "text": "[...]"}
        items.append(_copied(item, depth + 1, room))
    return items if isinstance(value, _SEQUENCES) else {"type": "set", "items": items}


def text_of(value: object, convert: Callable[[object], str]) -> str:
    try:
        return _sendable(str(convert(value))[:300])
    except Exception:
        return "?"


def _sendable(text: str) -> str:
    """A lone surrogate would make the whole reply unreadable."""
    return text.encode("utf-8", "replace").decode()
