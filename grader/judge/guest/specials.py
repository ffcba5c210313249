"""The operations on an object that Python spells with an operator or a built-in function."""

import copy
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

GET, SET, DELETE, METHOD, TAKE = "get", "set", "delete", "method", "take"
DERIVE = "derive"


class Special(NamedTuple):
    """How to perform one on the real object, and how a student would write it.

    In `code`, {0} is the object, {1} and {2} are arguments, and {rest} is all the arguments.
    Operators of one `family` set the object beside another value.
    """

    perform: Callable[..., Any]
    code: str
    family: str = ""


_ARITHMETIC = {
    "add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//",
    "mod": "%", "pow": "**", "lshift": "<<", "rshift": ">>", "and": "&", "or": "|", "xor": "^",
}  # fmt: skip
_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    len, iter, next, reversed, bool, hash, repr, str, bytes, int, float, complex, abs,
)  # fmt: skip


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda target, other: function(other, target)


def _specials() -> dict[str, Special]:
    found = {f.__name__: Special(f, f.__name__ + "({0})") for f in _FUNCTIONS}
    for name, sign in _ARITHMETIC.items():
        plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
        found[name] = Special(plain, f"{{0}} {sign} {{1}}", "arithmetic")
        found[f"r{name}"] = Special(_reflected(plain), f"{{1}} {sign} {{0}}", "arithmetic")
        found[f"i{name}"] = Special(in_place, f"{{0}}.__i{name}__({{1}})", "arithmetic")
    for name, sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
        found[name] = Special(getattr(operator, name), f"{{0}} {sign} {{1}}", "order")
    for name in ("floor", "ceil", "trunc"):
        found[name] = Special(getattr(math, name), f"{{0}}.__{name}__()")
    found |= {
        "eq": Special(operator.eq, "{0} == {1}", "equality"),
        "ne": Special(operator.ne, "{0} != {1}", "equality"),
        "contains": Special(operator.contains, "{1} in {0}", "membership"),
        "divmod": Special(divmod, "divmod({0}, {1})", "arithmetic"),
        "neg": Special(operator.neg, "-{0}"),
        "pos": Special(operator.pos, "+{0}"),
        "invert": Special(operator.invert, "~{0}"),
        "index": Special(operator.index, "{0}.__index__()"),
        "round": Special(round, "round({0}, {rest})"),
        "format": Special(format, "format({0}, {1})"),
        "getitem": Special(operator.getitem, "{0}[{1}]"),
        "setitem": Special(operator.setitem, "{0}[{1}] = {2}"),
        "delitem": Special(operator.delitem, "del {0}[{1}]"),
        "call": Special(lambda target, /, *args, **named: target(*args, **named), "{0}({rest})"),
        "enter": Special(lambda target: target.__enter__(), "{0}.__enter__()"),
        "exit": Special(lambda target, *error: target.__exit__(*error), "{0}.__exit__({rest})"),
        "copy": Special(copy.copy, "copy.copy({0})"),
        "deepcopy": Special(copy.deepcopy, "copy.deepcopy({0})"),
    }
    return {f"__{name}__": special for name, special in found.items()}


SPECIALS = _specials()
