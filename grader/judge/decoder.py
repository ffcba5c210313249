"""Turn the guest's JSON into the shapes of `responses.py`. Student code can forge any of it.

The handout has no third-party validator, so this one reads the shapes' annotations.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, NoReturn, TypeVar, Union, get_args, get_origin, get_type_hints

from grader.judge.runner import Trap

T = TypeVar("T")
Converter = Callable[[Any], Any]  # It raises TypeError or ValueError for what does not fit.


@dataclass(frozen=True)
class Limit:
    """In `Annotated`: the greatest length of a text or collection, or the greatest count."""

    most: int
    pattern: str | None = None


def decode(body: str | Trap, shape: type[T]) -> T | Trap:
    """What does not fit the shape is `Trap.OTHER`.

    >>> decode("[1, 2]", tuple[int, ...]), decode("[1, true]", tuple[int, ...])
    ((1, 2), <Trap.OTHER: 5>)
    """
    if isinstance(body, Trap):
        return body
    try:
        decoded: T = _converter(shape)(json.loads(body, parse_constant=_refuse))  # type: ignore[arg-type]
    except (TypeError, ValueError, RecursionError):
        return Trap.OTHER
    return decoded


def converted(value: Any, shape: type[T]) -> T | None:
    """The same for a value that is JSON no longer. None means that it does not fit."""
    try:
        result: T = _converter(shape)(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    return result


def _refuse(data: object) -> NoReturn:
    raise ValueError(data)


@cache
def _converter(shape: Any) -> Converter:
    origin, parts = get_origin(shape), get_args(shape)
    if shape is Any:
        return _as_it_is
    if shape in (int, bool, str):
        return partial(_exactly, shape)
    if origin is Annotated:
        return partial(_limited, _converter(parts[0]), parts[1])
    if origin in (Union, UnionType):
        (present,) = (_converter(part) for part in parts if part is not NoneType)
        return lambda data: None if data is None else present(data)
    if origin is dict:
        key = int if parts[0] is int else _converter(parts[0])  # JSON's keys are always text.
        return partial(_mapping, key, _converter(parts[1]))
    if origin is tuple and ... not in parts:
        return partial(_pair, list(map(_converter, parts)))
    if origin:
        return partial(_collection, origin, _converter(parts[0]))
    hints = get_type_hints(shape, include_extras=True)
    return partial(_record, shape, {name: _converter(hint) for name, hint in hints.items()})


def _as_it_is(data: Any) -> Any:
    return data


def _exactly(kind: type, data: Any) -> Any:
    if type(data) is not kind:
        raise TypeError(kind)
    if isinstance(data, str):
        data.encode()  # A lone surrogate could not be written to any report.
    return data


def _limited(convert: Converter, limit: Limit, data: Any) -> Any:
    value = convert(data)
    size = value if isinstance(value, int) else len(value)
    if not 0 <= size <= limit.most or (limit.pattern and not re.fullmatch(limit.pattern, value)):
        raise ValueError(limit)
    return value


def _mapping(key: Converter, value: Converter, data: Any) -> dict[Any, Any]:
    return {key(name): value(item) for name, item in _exactly(dict, data).items()}


def _pair(converters: list[Converter], data: Any) -> tuple[Any, ...]:
    items = zip(converters, _exactly(list, data), strict=True)
    return tuple(convert(item) for convert, item in items)


def _collection(kind: Any, convert: Converter, data: Any) -> Any:
    items = _exactly(list, data)
    return kind(items if convert is _as_it_is else map(convert, items))


def _record(shape: Any, fields: dict[str, Converter], data: Any) -> Any:
    """From an object, or from a list with the fields in their order."""
    given = zip(fields, data, strict=False) if type(data) is list else _exactly(dict, data).items()
    return shape(**{name: fields[name](value) for name, value in given if name in fields})
