"""A mirror stands for an object that lives on the other side of the sandbox's wall.

Its class has the name, the bases and the special methods of the real one. So `isinstance`,
`except` and a missing `__len__` all behave as they would with the object itself.
"""

import collections.abc
import contextlib
import dataclasses
import enum
import types
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from .specials import DELETE, GET, METHOD, SET, SPECIALS

STUDENTS_MODULE = "submission"
# A mirror of a subclass of one of these is one too, and holds a copy of the content.
IMMUTABLE: tuple[Any, ...] = (str, bytes, int, float, tuple, frozenset)
MUTABLE: tuple[Any, ...] = (list, dict, set, deque)
IS_A_METHOD = type("IsAMethod", (), {})()  # What reading a method gives. Calling it is one request.

_ALWAYS_FORWARDED = {"__repr__", "__str__", "__format__", "__copy__", "__deepcopy__"}
_AS_ISINSTANCE_SEES_IT = {"generator": types.GeneratorType, "property": property}
_READ_FROM_THE_REAL_ONE = {"__doc__", "__dict__"}
_KEPT_BY_AN_EXCEPTION = {"args", "with_traceback", "add_note"}


class Wire(Protocol):
    """What a mirror needs of its `Link`."""

    known_methods: set[tuple[int, str]]  # By the mirror's id. It saves asking before each call.

    def request(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any: ...

    def is_mirror(self, value: object) -> bool: ...

    def bind(self, instance: object, args: tuple[Any, ...], keywords: dict[str, Any]) -> None: ...

    def bound_to(self, instance: object) -> Any: ...

    def inherited(self, instance: object, method: str) -> Callable[..., Any]: ...


def outline_of(cls: type) -> list[Any]:
    """All that `mirror_class` needs of a real class. Names are joined, to keep messages short."""
    own = [
        base
        for base in reversed(cls.__mro__)
        if base is not object and base not in IMMUTABLE and not _is_built_in_exception(base)
    ]
    attributes = {name: value for base in own for name, value in vars(base).items()}
    specials = [name for name in SPECIALS if attributes.get(name) is not None]
    if issubclass(cls, enum.Enum) and not issubclass(cls, IMMUTABLE):
        specials.append("__eq__")  # A check may set a member beside the reference's.
    methods = [
        name
        for name, value in attributes.items()
        if isinstance(value, types.FunctionType) and not name.startswith("_")
    ]
    fields = attributes.get("__dataclass_fields__", ())
    bases = [base for base in cls.__bases__ if base is not Mirror]
    return [cls.__name__, bases, *map(" ".join, (specials, methods, fields))]


def _is_built_in_exception(cls: type) -> bool:
    return cls.__module__ == "builtins" and issubclass(cls, BaseException)


def mirror_class(
    wire: Wire, module: str, name: str, bases: list[type], specials: str, methods: str, fields: str
) -> type:
    forwarded = SPECIALS.keys() & {*specials.split(), *_ALWAYS_FORWARDED}
    if any(issubclass(base, (*IMMUTABLE, BaseException)) for base in bases):
        forwarded -= _ALWAYS_FORWARDED.difference(specials.split())
        if "__eq__" not in forwarded:  # It equals its content, so it must hash as that does here.
            forwarded.discard("__hash__")
    attributes: dict[str, Any] = {special: _forwarding(special) for special in forwarded}
    # Only `super()` finds these, in a class that was derived from the mirror on this side.
    attributes |= {m: _calling(m) for m in methods.split() if not m.startswith("_")}
    is_own = module in (STUDENTS_MODULE, "__main__")
    attributes |= {
        "__wire__": wire,
        "__module__": STUDENTS_MODULE if is_own else f"mirror.{module}",
    }
    if fields:
        like = dataclasses.make_dataclass("Like", fields.split(), init=False, repr=False, eq=False)
        attributes["__dataclass_fields__"] = vars(like)["__dataclass_fields__"]
    inherited = [base for base in bases if base is not object]
    has_a_mirror = any(isinstance(base, MirrorClass) for base in inherited)
    cls = MirrorClass(name, (*inherited,) if has_a_mirror else (Mirror, *inherited), attributes)
    if module == "collections.abc" and name in collections.abc.__all__:
        getattr(collections.abc, name).register(cls)
    return cls


def content_of(value: Any) -> Any:
    """What a mirror of it holds, if its class derives from a built-in one."""
    if isinstance(value, BaseException):
        return value.args
    if isinstance(value, str):
        return str.__str__(value)
    base: Any = next((base for base in (*IMMUTABLE, *MUTABLE) if isinstance(value, base)), None)
    if base in (int, float):
        return base.__pos__(value)
    return base and base(dict.items(value) if isinstance(value, dict) else base.__iter__(value))


def mirror_of(cls: type, content: Any) -> Any:
    """An instance of a class from `mirror_class`, or of an exception. No `__init__` runs."""
    if issubclass(cls, BaseException):
        built_in = next(filter(_is_built_in_exception, cls.__mro__))
        error = built_in.__new__(cls)  # type: ignore[call-overload]
        with contextlib.suppress(Exception):  # It sets `errno` and the like.
            built_in.__init__(error, *content)  # type: ignore[misc]
        BaseException.args.__set__(error, content)  # type: ignore[attr-defined]
        return error
    base: Any = next((base for base in (*IMMUTABLE, *MUTABLE) if issubclass(cls, base)), object)
    make, fill = base.__new__, base.__init__
    if base is object:
        return make(cls)
    if type(content) is not base:
        raise TypeError(content)
    if base in IMMUTABLE:
        return make(cls, content)
    fill(mirror := make(cls), content)
    return mirror


def _wire(value: object) -> Wire:
    cls = value if isinstance(value, MirrorClass) else type(value)
    wire: Wire = type.__getattribute__(cls, "__wire__")
    return wire


def _request(operation: str, target: object, /, *args: Any, **keywords: Any) -> Any:
    wire = _wire(target)
    if operation in (SET, DELETE):
        wire.known_methods.clear()
    real = target if wire.is_mirror(target) else wire.bound_to(target)
    return wire.request(operation, (real, *args), keywords)


def _forwarding(special: str) -> Callable[..., Any]:
    if special == "__deepcopy__":
        return lambda self, _memo: _request(special, self)
    return lambda self, /, *args, **keywords: _request(special, self, *args, **keywords)


def _calling(method: str) -> Callable[..., Any]:
    return lambda self, /, *args, **keywords: _wire(self).inherited(self, method)(*args, **keywords)


def _attribute(target: object, name: str) -> Any:
    known = _wire(target).known_methods
    if (id(target), name) not in known:
        if (found := _request(GET, target, name)) is not IS_A_METHOD:
            return found
        known.add((id(target), name))
    return partial(_request, METHOD, target, name)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class MirrorClass(type):
    """The class of a mirrored class. One that this side derives from a mirror is a real class."""

    def __call__(cls, /, *args: Any, **keywords: Any) -> Any:
        if _wire(cls).is_mirror(cls):
            return _request("__call__", cls, *args, **keywords)
        return super().__call__(*args, **keywords)

    def __getattribute__(cls, name: str) -> Any:
        is_local = (_is_special(name) and name != "__doc__") or name == "mro"
        if not is_local and cls is not Mirror and _wire(cls).is_mirror(cls):
            return _attribute(cls, name)
        return super().__getattribute__(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if _wire(cls).is_mirror(cls):
            _request(SET, cls, name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        _request(DELETE, cls, name)

    def __bool__(cls) -> bool:
        return True

    # These are for an enum.
    __iter__ = _forwarding("__iter__")
    __len__ = _forwarding("__len__")
    __getitem__ = _forwarding("__getitem__")


class Mirror(metaclass=MirrorClass):
    """Every attribute is read from the real object, and set on it.

    An instance of a class that this side derived from a mirror is no mirror. It is bound to a real
    object of the base class, which serves whatever the derived class does not have.
    """

    def __init__(self, /, *args: Any, **keywords: Any) -> None:
        _wire(self).bind(self, args, keywords)

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__" and type(self).__module__ == "mirror.builtins":
            return _AS_ISINSTANCE_SEES_IT.get(type(self).__name__, type(self))
        is_local = (_is_special(name) and name not in _READ_FROM_THE_REAL_ONE) or (
            name in _KEPT_BY_AN_EXCEPTION and issubclass(type(self), BaseException)
        )
        if not is_local and _wire(self).is_mirror(self):
            return _attribute(self, name)
        try:
            return super().__getattribute__(name)
        except AttributeError:
            return _attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        wire = _wire(self)
        is_bound = wire.bound_to(self) is not None and not name.startswith("_")
        if not _is_special(name) and (wire.is_mirror(self) or is_bound):
            _request(SET, self, name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        _request(DELETE, self, name)
