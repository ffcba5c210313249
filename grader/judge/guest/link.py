"""What both ends of a conversation do alike. Data is copied, and any other object stays at home.

The other end gets a handle to it, which is a list that begins with one of these words:

    yours       number                          an object that the receiver sent earlier
    object      number, class, content, label   one of the sender's objects
    class       number, module, *outline        one of the sender's classes
    known       [[module, name], ...]           a class of Python's own, and its bases
    error       class, args                     an exception of such a class
    shared      key, content                    a container, kept the same on both sides
    copy        name, content                   a value of a type in `_COPIED`
    method                                      the attribute that was read is a method
"""

import builtins
import datetime
import decimal
import enum
import fractions
import sys
import types
from abc import ABC, abstractmethod
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from .mirrors import (
    IS_A_METHOD,
    STUDENTS_MODULE,
    MirrorClass,
    content_of,
    mirror_class,
    mirror_of,
    outline_of,
)
from .sharing import SHAREABLE, SharedContainers
from .specials import METHOD
from .values import MAX_ITEMS, Handle, Other

RETURN, RAISE = "return", "raise"
MAX_CLASSES = 500
MAX_OBJECTS = 500_000

DATA = {
    type(None), bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset, deque,
    decimal.Decimal, fractions.Fraction,
    datetime.date, datetime.time, datetime.datetime, datetime.timedelta,
}  # fmt: skip
_KNOWN = {(cls.__module__, cls.__name__): cls for cls in (*DATA, object, range)}
_KNOWN |= {
    ("builtins", name): cls
    for name, cls in vars(builtins).items()
    if isinstance(cls, type) and issubclass(cls, BaseException) and cls.__name__ == name
}
_DECIDE_A_TEST = ("unittest", "bdb")  # Their exceptions would skip a test, or end the run.

# By the name of a type: from a value to data, and back.
_COPIED: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "range": (lambda r: [r.start, r.stop, r.step], lambda parts: range(*parts)[:MAX_ITEMS]),
    "slice": (lambda s: [s.start, s.stop, s.step], lambda parts: slice(*parts)),
    "bytearray": (bytes, lambda content: bytearray(content + b"")),
    "dict_keys": (list, lambda keys: dict.fromkeys(keys).keys()),
    "dict_values": (list, lambda values: dict(enumerate(values)).values()),
    "dict_items": (list, lambda items: dict(items).items()),
    "Counter": (dict, lambda counts: Counter(dict(counts))),
    "OrderedDict": (dict, OrderedDict),
    "defaultdict": (lambda d: [d.default_factory, dict(d)], lambda parts: defaultdict(*parts)),
    "mappingproxy": (dict, dict),
    "path": (PurePath.as_posix, Path),
    "ellipsis": (lambda _value: None, lambda _none: ...),
    "NotImplementedType": (lambda _value: None, lambda _none: NotImplemented),
    "traceback": (lambda _value: None, lambda _none: _a_traceback()),
}


class Utterance(NamedTuple):
    """An operation for the other side to perform, or the outcome of one: `RETURN` or `RAISE`."""

    operation: str
    args: tuple[Any, ...]
    keywords: dict[str, Any]


class Link(ABC):
    """One end of a conversation. It numbers the objects that it sends, and mirrors the other's.

    The ends take turns. While one waits for an outcome it performs what the other asks, so a
    callback may use the objects that it is given.
    """

    def __init__(self, first_key: int) -> None:
        self.shared = SharedContainers(first_key)
        self.known_methods: set[tuple[int, str]] = set()
        self._own: list[Any] = []  # By number.
        self._own_numbers: dict[int, int] = {}  # By id.
        self._mirrors: dict[int, Any] = {}  # By the other end's number.
        self._mirror_numbers: dict[int, int] = {}  # By id.
        self._bound: dict[int, tuple[Any, Any]] = {}  # By id: a derived instance, and its mirror.
        self._classes = 0

    @abstractmethod
    def exchange(self, message: Utterance) -> Utterance:
        """Send one message, and wait for the next."""

    @abstractmethod
    def perform(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Do what the other end asks."""

    @abstractmethod
    def outcome(self, message: Utterance) -> Utterance:
        """The same, with what it returned or raised as a message."""

    def converse(self, message: Utterance) -> Utterance:
        """Have the other end perform an operation, and give the outcome."""
        while (message := self.exchange(message)).operation not in (RETURN, RAISE):
            message = self.outcome(message)
        return message

    def request(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """The same, as if the operation were performed here."""
        ending, (value,), _keywords = self.converse(Utterance(operation, args, keywords))
        if ending == RAISE:
            raise value if may_be_raised(value) else RuntimeError("the program was interrupted")
        return value

    def is_mirror(self, value: object) -> bool:
        return id(value) in self._mirror_numbers

    def number_of(self, mirror: object) -> int:
        return self._mirror_numbers[id(mirror)]

    def has_sent(self, value: object) -> bool:
        return id(value) in self._own_numbers

    def bind(self, instance: object, args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        """Make the real object behind an instance of a class that was derived from a mirror."""
        real = self.real_class_for(instance)(*args, **keywords)
        if real is not instance:  # Or a callback from its `__init__` has bound it already.
            self._bound[id(instance)] = instance, real

    def base_of(self, instance: object) -> type:
        """The mirror from which such an instance's class was derived."""
        return next(filter(self.is_mirror, type(instance).__mro__))

    def real_class_for(self, instance: object) -> type:
        return self.base_of(instance)

    def inherited(self, instance: object, method: str) -> Callable[..., Any]:
        """The base class's own method, for such an instance."""
        real = self.bound_to(instance)
        return lambda *args, **keywords: self.request(METHOD, (real, method, *args), keywords)

    def bound_to(self, instance: object) -> Any:
        return self._bound.get(id(instance), (None, None))[1]

    def real_of(self, value: Any) -> Any:
        """The mirror that it is bound to, or else the value itself."""
        real = self.bound_to(value)
        return value if real is None else real

    def refer(self, value: Any) -> Any:
        """The value itself if it is data, and otherwise a handle."""
        cls = type(value)
        if cls in DATA or cls is Handle:
            return value
        if self.is_mirror(value):
            return Handle(["yours", self.number_of(value)])
        if value is IS_A_METHOD:
            return Handle(["method"])
        if name := copied_as(value):
            return Handle(["copy", name, _COPIED[name][0](value)])
        if issubclass(cls, type):
            return self._refer_to_class(value)
        if issubclass(cls, BaseException) and is_known(cls):
            return Handle(["error", cls, value.args])
        label = f"{cls.__name__}.{value.name}" if isinstance(value, enum.Enum) else None
        described = cls if self.is_mirror(cls) else self._refer_to_class(cls)
        return Handle(["object", self._number(value), described, content_of(value), label])

    def _refer_to_class(self, cls: type) -> Handle:
        if is_known(cls):
            return Handle(["known", [[base.__module__, base.__name__] for base in cls.__mro__]])
        return Handle(["class", self._number(cls), str(cls.__module__), *outline_of(cls)])

    def _number(self, value: object) -> int:
        if id(value) not in self._own_numbers:
            self._own_numbers[id(value)] = len(self._own)
            self._own.append(value)
        return self._own_numbers[id(value)]

    def resolve(self, handle: list[Any]) -> Any:
        """What a handle of the other end's stands for. It raises ValueError for a forged one."""
        match handle:
            case ["yours", int(number)] if 0 <= number < len(self._own):
                return self._own[number]
            case ["object" | "class", int(number), *_rest] if number in self._mirrors:
                return self._mirrors[number]
            case ["object", int(number), type() as cls, content, _label]:
                real = cls if self.is_mirror(cls) else self._opaque(cls)
                return self._mirrored(number, mirror_of(real, content))
            case ["class", int(number), str(module), str(name), list(bases), *names]:
                return self._mirrored(number, self._mirror_class(module, name, bases, *names))
            case ["known", list(lineage)]:
                return next(filter(None, (_known(*name) for name in lineage)), object)
            case ["error", type() as cls, tuple(args)] if issubclass(cls, BaseException):
                return mirror_of(cls, args)
            case ["shared", int(key), content]:
                return self._shared(key, content)
            case ["copy", str(name), content]:
                return _COPIED[name][1](content)
            case ["method"]:
                return IS_A_METHOD
        raise ValueError(handle)

    def _opaque(self, cls: type) -> type:
        """For a bare `object()`, and for a range that is too long to copy."""
        specials = "__iter__ __len__ __getitem__ __contains__" if cls is range else ""
        return self._mirror_class("builtins", cls.__name__, [], specials, "", "")

    def _mirror_class(self, module: str, name: str, bases: list[Any], *names: str) -> type:
        self._classes += 1
        if self._classes > MAX_CLASSES or len(name) > 100 or sum(map(len, names)) > 10_000:
            raise ValueError(name)
        usable = [base for base in bases if isinstance(base, MirrorClass) or _is_a_base(base)]
        try:
            return mirror_class(self, module, name, usable, *names)
        except TypeError:  # The mirrors of its bases cannot be combined.
            return mirror_class(self, module, name, usable[:1], *names)

    def _mirrored(self, number: int, mirror: Any) -> Any:
        if len(self._mirrors) >= MAX_OBJECTS:
            raise ValueError(number)
        self._mirrors[number], self._mirror_numbers[id(mirror)] = mirror, number
        return mirror

    def _shared(self, key: int, content: Any) -> Any:
        if (known := self.shared.get(key)) is not None:
            return known
        if type(content) in SHAREABLE:
            self.shared.add(content, key)
        return Other("[...]") if content is None else content


def _a_traceback() -> types.TracebackType | None:
    """The other side's cannot be copied, but an `__exit__` may test whether it is given one."""
    try:
        raise RuntimeError
    except RuntimeError as error:
        return error.__traceback__


def may_be_raised(error: object) -> bool:
    """On the other side. The rest would end the whole run, or mean something to Python itself."""
    cls = type(error)
    is_the_students = issubclass(cls, BaseException) and cls.__module__ == STUDENTS_MODULE
    is_usual = issubclass(cls, Exception | SystemExit) or is_the_students
    return is_usual and not issubclass(cls, KeyboardInterrupt | GeneratorExit)


def copied_as(value: object) -> str | None:
    """The name under which a value of the standard library's is copied, if it is."""
    cls = type(value)
    if isinstance(value, PurePath):
        return "path"
    is_long = cls is range and bool(value[MAX_ITEMS:])  # type: ignore[index]
    is_standard = cls.__module__ in ("builtins", "collections")
    return cls.__name__ if is_standard and cls.__name__ in _COPIED and not is_long else None


def is_known(cls: type) -> bool:
    """Whether both sides have this class of their own."""
    return _known(str(cls.__module__), cls.__name__) is cls


def _known(module: str, name: str) -> type | None:
    """The types of data, and the standard library's exceptions. Nothing is imported for it."""
    if (module, name) in _KNOWN:
        return _KNOWN[module, name]
    package = module.partition(".")[0]
    if package in _DECIDE_A_TEST or package not in sys.stdlib_module_names:
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    is_exception = type(found) is type and issubclass(found, Exception)
    return found if is_exception and found.__module__ == module else None


def _is_a_base(cls: object) -> bool:
    holds_content = (str, bytes, int, float, tuple, frozenset, *SHAREABLE)
    return type(cls) is type and (cls in holds_content or issubclass(cls, BaseException))


def is_method_of(found: object, target: object) -> bool:
    is_bound = isinstance(found, types.MethodType | types.BuiltinMethodType)
    return is_bound and getattr(found, "__self__", None) is target
