"""Put a loaded module back as it stood, where its top-level code is expensive to run again."""

import operator
from collections import deque
from itertools import compress
from types import FunctionType, ModuleType
from typing import Any

from .values import fill

_ATOMS = {int, float, str, bytes, bool, complex, range, type(None), ModuleType}
_CONTAINERS = (list, set, dict, deque, bytearray)


class Snapshot:
    """It puts back containers, attributes and classes, but not iterators or closures.

    That is enough to save time. A reply that it may have changed is asked for again in a new
    instance: see `Session.repeat_in_a_new_instance`.
    """

    def __init__(self, namespaces: list[dict[str, Any]]) -> None:
        self._modules = {namespace["__name__"] for namespace in namespaces}
        self._containers: list[Any] = []
        self._classes: list[tuple[type, dict[str, Any]]] = []
        seen = {id(namespace.get("__builtins__")) for namespace in namespaces}
        pending: list[Any] = [*namespaces]
        while pending:
            if id(value := pending.pop()) not in seen:
                seen.add(id(value))
                if not _ATOMS.issuperset(map(type, parts := self._parts(value))):
                    pending += [part for part in parts if type(part) not in _ATOMS]
        self._copies = list(map(operator.methodcaller("copy"), self._containers))

    def restore(self) -> None:
        changed = map(operator.ne, self._containers, self._copies)
        for container, kept in compress(zip(self._containers, self._copies, strict=True), changed):
            fill(container, kept)
        for cls, attributes in self._classes:
            for name in vars(cls).keys() - attributes.keys():
                delattr(cls, name)
            for name, value in attributes.items():
                if vars(cls).get(name) is not value:
                    setattr(cls, name, value)

    def _parts(self, value: Any) -> Any:
        if isinstance(value, _CONTAINERS):
            self._containers.append(value)
            return value.values() if isinstance(value, dict) else value
        if isinstance(value, tuple | frozenset):
            return value
        if isinstance(value, FunctionType):
            return [vars(value), value.__defaults__, value.__kwdefaults__]
        if getattr(value, "__module__", None) not in self._modules:
            return ()
        if isinstance(value, type):
            self._classes.append((value, dict(vars(value))))
            return vars(value).values()
        return [vars(value)] if hasattr(value, "__dict__") else ()
