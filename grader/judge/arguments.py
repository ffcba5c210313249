"""What a call does to its arguments shows in the check, and is undone when the check ends.

A parameter or a constant of a check is one object for the whole class.
"""

from collections import deque
from types import MemberDescriptorType
from typing import Any

from grader.judge.guest.mirrors import MirrorClass
from grader.judge.guest.values import become, fill, rebuilt
from grader.judge.libraries import is_the_exercises

_ATOMS = {int, float, str, bool, type(None)}
_MUTABLE = (list, dict, set, deque)


class Arguments:
    """The containers that one check has passed, with what they held at first."""

    def __init__(self) -> None:
        self._before: dict[int, tuple[Any, Any, dict[str, Any] | None]] = {}  # By id.

    def change(self, given: list[Any], sent: list[Any]) -> None:
        self.keep(given)
        for argument, now in zip(given, sent, strict=False):
            become(argument, rebuilt(now))

    def keep(self, value: Any) -> None:
        """Remember every container in it, and the attributes of the exercise's own objects."""
        pending = [value]
        while pending:
            value = pending.pop()
            cls = type(value)
            if cls in _ATOMS or isinstance(cls, MirrorClass) or id(value) in self._before:
                continue
            content: Any = None
            if isinstance(value, (*_MUTABLE, tuple)):
                content = dict(value) if isinstance(value, dict) else list(value)
                items = content.values() if isinstance(value, dict) else content
                pending += () if _ATOMS.issuperset(map(type, items)) else items
            attributes = _attributes(value) if is_the_exercises(cls) else None
            pending += (attributes or {}).values()
            self._before[id(value)] = value, content, attributes

    def undo(self) -> None:
        for value, content, attributes in self._before.values():
            if content is not None and not isinstance(value, tuple):
                fill(value, content)
            if attributes is not None:
                for name in _attributes(value).keys() - attributes.keys():
                    object.__delattr__(value, name)
                for name, held in attributes.items():
                    object.__setattr__(value, name, held)


def _attributes(value: object) -> dict[str, Any]:
    if isinstance(value, type):  # The program cannot change a class.
        return {}
    slots = (
        name
        for cls in type(value).__mro__
        for name, found in vars(cls).items()
        if type(found) is MemberDescriptorType and is_the_exercises(cls) and hasattr(value, name)
    )
    return {name: getattr(value, name) for name in slots} | getattr(value, "__dict__", {})
