"""Write down the values of a conversation as plain data, without asking the program anything."""

import dataclasses
import enum
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from types import TracebackType
from typing import Any

from grader.judge.guest.link import DATA, copied_as, is_known
from grader.judge.guest.mirrors import IMMUTABLE, MirrorClass, content_of
from grader.judge.guest.values import Items, Other, plain, text_of
from grader.judge.leniency import AnySequence
from grader.judge.live.host_link import MODULE, HostLink, goes_as_a_copy
from grader.judge.live.turns import Loan

_DEEPEST_PLACE = 3
_MOST_PLACES = 200
_ALSO_COPIED = (bytearray, Items, Other, AnySequence)


class Describer:
    """It gives each object a name if it has one in the program, and otherwise a mark."""

    def __init__(self, link: HostLink) -> None:
        self.names: dict[
            int, str
        ] = {}  # By a mirror's id: its global name, or its enum's and its own.
        self.loans: dict[str, Loan] = {}
        self.saw_only_data = True  # Since the caller last set it.
        self._link = link
        self._lent: dict[int, tuple[str, Any]] = {}  # By id: its mark, and the object.

    def argument(self, value: Any) -> Any:
        return self._anonymous(plain(value, refer=self._as_an_argument))

    def result(self, value: Any) -> Any:
        return self._anonymous(plain(value, refer=self._as_a_result))

    def loan_of(self, value: object) -> Loan | None:
        return self.loans[self._lent[id(value)][0]] if id(value) in self._lent else None

    def objects_in(self, value: Any, place: str = "") -> Iterator[tuple[str, tuple[str, str]]]:
        """For each of the program's objects in a result: its mark, its class, and where it is."""
        value = self._link.real_of(value)
        if self._link.is_mirror(value):
            yield self._mark_of(value), (type(value).__name__, place)
        elif type(value) in (list, tuple, dict) and place.count("[") < _DEEPEST_PLACE:
            pairs = value.items() if type(value) is dict else enumerate(value)
            for _count, (key, item) in zip(range(_MOST_PLACES), pairs, strict=False):
                if type(key) in (int, str):
                    yield from self.objects_in(item, f"{place}[{key!r}]")

    def _mark_of(self, mirror: object) -> str:
        return f"\0theirs{self._link.number_of(mirror)}\0"

    def _as_an_argument(self, value: Any) -> Any:
        if type(value) in DATA:
            return value
        if value is MODULE:
            return Other("")
        if type(value) is TracebackType:
            return None
        if issubclass(type(value), BaseException) and is_known(type(value)):
            self.saw_only_data = False
            return Other(text_of(value, repr))
        if not isinstance(value, PurePath) and (goes_as_a_copy(value) or copied_as(value)):
            if type(value) is defaultdict and not goes_as_a_copy(value.default_factory or dict):
                self.saw_only_data = False
            is_named = callable(value) and hasattr(value, "__qualname__")
            return Other(value.__qualname__ if is_named else text_of(value, repr))
        self.saw_only_data = False
        value = self._link.real_of(value)
        if self._link.is_mirror(value):
            return Other(self.names.get(id(value)) or self._mark_of(value))
        if isinstance(value, PurePath):
            return Other(f"Path({value.as_posix()!r})")
        is_a_value = isinstance(value, enum.Enum) or dataclasses.is_dataclass(type(value))
        if is_a_value and type(value).__module__ == self._link.module_name:
            return Other(re.sub(r"<([\w.]+): [^<>]*>", r"\1", repr(value)))
        return Other(self._lend(value))

    def _lend(self, value: Any) -> str:
        if id(value) not in self._lent:
            mark = f"\0ours{len(self._lent)}\0"
            self._lent[id(value)] = mark, value
            self.loans[mark] = Loan("function" if callable(value) else type(value).__name__)
        return self._lent[id(value)][0]

    def _as_a_result(self, value: Any) -> Any:
        cls = type(value)
        if cls in DATA or cls is Other:
            return value
        self.saw_only_data = False
        if id(value) in self.names:
            return Other(self.names[id(value)])
        if isinstance(cls, MirrorClass) and issubclass(cls, IMMUTABLE):
            return content_of(value)
        if copied_as(value):
            return dict(value) if isinstance(value, dict) else Other(text_of(value, repr))
        return Other(f"<{cls.__name__} object>")

    def _anonymous(self, sent: Any) -> Any:
        if not self._link.surroundings.has_paths:
            return sent
        return json.loads(self._link.surroundings.anonymous(json.dumps(sent, ensure_ascii=False)))


def is_data(value: Any) -> bool:
    """Whether a copy of it is all that the program needs."""
    others = []

    def note(part: Any) -> Any:
        if type(part) in DATA or isinstance(part, list | tuple | dict) and goes_as_a_copy(part):
            return part
        if not (goes_as_a_copy(part) or type(part) in _ALSO_COPIED):
            others.append(part)
        return None

    plain(value, refer=note)
    return not others
