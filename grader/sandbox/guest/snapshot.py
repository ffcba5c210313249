"""Put a loaded module back as it stood, where running its top-level code again would be dear."""

import operator
from collections import deque
from collections.abc import Iterator
from itertools import compress
from types import CellType, FunctionType, ModuleType
from typing import Any

_ATOMS = {int, float, str, bytes, bool, complex, range, type(None), ModuleType}
_CONTAINERS = (list, set, dict, deque, bytearray)


class Snapshot:
    """It is `whole` unless the module holds an iterator or a closure, which cannot be put back."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.whole = True
        self._namespace = namespace
        self._containers: list[Any] = []
        self._classes: list[tuple[type, dict[str, Any]]] = []
        seen = {id(namespace.get("__builtins__"))}
        pending: list[Any] = [namespace]
        while pending:
            if id(value := pending.pop()) not in seen:
                seen.add(id(value))
                if not _ATOMS.issuperset(map(type, parts := self._parts(value))):
                    pending += [part for part in parts if type(part) not in _ATOMS]
        self._copies = list(map(operator.methodcaller("copy"), self._containers))

    def restore(self) -> None:
        changed = map(operator.ne, self._containers, self._copies)
        for container, kept in compress(zip(self._containers, self._copies, strict=True), changed):
            container.clear()
            (getattr(container, "extend", None) or container.update)(kept)
        for cls, attributes in self._classes:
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
            own = value.__globals__ is self._namespace
            cells = value.__closure__ or () if own else ()
            return [vars(value), value.__defaults__, value.__kwdefaults__, *cells]
        is_ours = getattr(value, "__module__", None) == self._namespace["__name__"]
        if isinstance(value, type) and is_ours:
            self._classes.append((value, dict(vars(value))))
            return vars(value).values()
        self.whole &= not isinstance(value, Iterator | CellType)
        self.whole &= not is_ours or hasattr(value, "__dict__")
        return [vars(value)] if is_ours and self.whole else ()
