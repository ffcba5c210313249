"""What a call does to its arguments shows in the check, and is undone when the check ends.

A parameter or a constant of a check is one object for the whole class.
"""

import copy
from collections import deque
from itertools import chain, repeat
from typing import Any

from grader.judge.guest.values import rebuilt

_MUTABLE = (list, dict, set, deque)


class Arguments:
    """The containers that one check has passed, with what they held at first."""

    def __init__(self) -> None:
        self._before: dict[int, tuple[Any, Any]] = {}

    def change(self, given: list[Any], sent: list[Any]) -> None:
        self.keep(given)
        for argument, now in zip(given, sent, strict=False):
            _become(argument, rebuilt(now))

    def keep(self, value: Any) -> None:
        """Remember every container in it."""
        if isinstance(value, (*_MUTABLE, tuple)) and id(value) not in self._before:
            self._before[id(value)] = value, copy.copy(value)
            for item in value.values() if isinstance(value, dict) else value:
                self.keep(item)

    def undo(self) -> None:
        for container, content in self._before.values():
            if not isinstance(container, tuple):
                _fill(container, content)


def _become(old: Any, new: Any) -> Any:
    """Change `old` in place where it can be, inner containers too, and give what stands for it."""
    if not (isinstance(new, (*_MUTABLE, tuple)) and isinstance(old, type(new))):
        return new
    if isinstance(new, dict) and isinstance(old, dict):
        new = {key: _become(old.get(key), value) for key, value in new.items()}
    elif isinstance(old, list | tuple):
        new = list(map(_become, chain(old, repeat(None)), new))
    if isinstance(old, tuple):
        return old if list(old) == list(new) else tuple(new)
    _fill(old, new)
    return old


def _fill(container: Any, content: Any) -> None:
    container.clear()
    (getattr(container, "extend", None) or container.update)(content)
