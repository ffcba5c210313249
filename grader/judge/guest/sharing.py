"""A list that crosses the wall is one list: what either side does to it, the other sees."""

import marshal
import sys
from collections import deque
from itertools import count
from operator import is_
from typing import Any

from .values import Handle, fill

SHAREABLE = (list, dict, set, deque)
MAX_SHARED = 500  # In one message. Containers inside others, beyond these, are only copied.
_DEEPEST = 10
_MAY_HOLD_ONE = frozenset({*SHAREABLE, tuple})
_END = object()


class SharedContainers:
    """One side's copies of the containers that both sides hold, by a key that both know.

    Each message carries those that changed since the last. One that this side no longer refers to
    is dropped on both, since nothing that happens to it can matter any more.
    """

    def __init__(self, first_key: int) -> None:
        """One side's keys are odd and the other's even."""
        self._new_keys = count(first_key, 2)
        self._keys: dict[int, int] = {}  # By the container's id.
        self._containers: dict[int, Any] = {}
        self._states: dict[int, Any] = {}
        self._room = MAX_SHARED

    def key_of(self, container: object) -> int | None:
        return self._keys.get(id(container))

    def get(self, key: int) -> Any:
        return self._containers.get(key)

    def add(self, container: Any, key: int | None = None) -> int:
        key = next(self._new_keys) if key is None else key
        self._keys[id(container)], self._containers[key] = key, container
        self._states[key] = _state(container)
        return key

    def outgoing(self, value: Any, depth: int = 0) -> Any:
        """An argument or a result, with a handle for each container, which keeps its identity."""
        if type(value) not in _MAY_HOLD_ONE:
            return value
        if (key := self.key_of(value)) is not None:
            return Handle(["shared", key, None])
        if depth and (self._room <= 0 or depth > _DEEPEST):
            return value
        self._room -= 1
        if type(value) is tuple:
            return self._content(value, depth)
        return Handle(["shared", self.add(value), self._content(value, depth)])

    def _content(self, container: Any, depth: int) -> Any:
        is_a_dict = type(container) is dict
        items = container.values() if is_a_dict else container
        if type(container) is set or _MAY_HOLD_ONE.isdisjoint(map(type, items)):
            return container
        inner = [self.outgoing(item, depth + 1) for item in items]
        if type(container) is deque:
            return deque(inner, container.maxlen)
        return dict(zip(container, inner, strict=True)) if is_a_dict else type(container)(inner)

    def news(self) -> tuple[dict[int, Any], list[int]]:
        """The containers that have changed on this side, and the keys of those that it dropped.

        It begins each message. `contents` makes those containers ready to be sent.
        """
        changed, self._room = {}, MAX_SHARED
        for key in self._containers:
            if not _is_same(state := _state(self._containers[key]), self._states[key]):
                changed[key], self._states[key] = self._containers[key], state
        alone = _references({0: []}, 0)
        dropped = [key for key in self._containers if _references(self._containers, key) <= alone]
        self.drop(dropped)
        return changed, dropped

    def contents(self, changed: dict[int, Any]) -> dict[int, Any]:
        return {key: self._content(container, 0) for key, container in changed.items()}

    def change(self, contents: dict[int, Any]) -> None:
        """Do what the other side did."""
        known = {key: content for key, content in contents.items() if key in self._containers}
        for key, content in known.items():
            if type(content) is type(self._containers[key]):
                fill(self._containers[key], content)
        for key in known:  # Only now, since one may be inside another.
            self._states[key] = _state(self._containers[key])

    def drop(self, keys: list[int]) -> None:
        for key in self._containers.keys() & keys:
            self._keys.pop(id(self._containers.pop(key)), None)
            del self._states[key]


def _references(holder: dict[int, Any], key: int) -> int:
    return sys.getrefcount(holder[key])


def _state(container: Any) -> bytes | list[Any]:
    """Something that differs after any change. No code of the student's runs for it."""
    try:
        return marshal.dumps(container, 2)
    except ValueError:
        pass
    leaves, pending, seen = [], [container], set()
    while pending:
        value = pending.pop()
        if type(value) in (*SHAREABLE, tuple) and id(value) not in seen:
            seen.add(id(value))
            pending += [_END, *value, *(value.values() if type(value) is dict else ())]
        else:
            leaves.append(value)
    return leaves


def _is_same(one: bytes | list[Any], other: bytes | list[Any]) -> bool:
    if isinstance(one, bytes) or isinstance(other, bytes):
        return one == other
    return len(one) == len(other) and all(map(is_, one, other))
