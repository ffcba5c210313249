"""A value as feedback writes it."""

import math
from typing import Any

_DEEPEST = 5
_LONGEST_REWRITTEN = 10_000  # Characters. Only the first few of a value are ever shown.


def shown(value: Any, depth: int = _DEEPEST) -> str:
    """Its `repr`, but for two things that Python's own does badly.

    A set of strings is sorted, since its order differs from one process to the next. And a number
    with more digits than Python will write is rounded.

    >>> shown({"vowels": {"e", "a"}}), shown([3 * 10**5000])
    ("{'vowels': {'a', 'e'}}", '[3.00000e+5000]')
    """
    try:
        text = repr(value)
    except ValueError:
        return _rounded(value) if type(value) is int else _from_its_parts(value, depth) or "..."
    may_hold_a_set = "{" in text and len(text) <= _LONGEST_REWRITTEN
    return (may_hold_a_set and _from_its_parts(value, depth)) or text


def _from_its_parts(value: Any, depth: int) -> str | None:
    if not depth:
        return None
    if type(value) is list:
        return "[" + ", ".join(shown(item, depth - 1) for item in value) + "]"
    if type(value) is dict:
        pairs = (f"{shown(key, 0)}: {shown(item, depth - 1)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if type(value) is set and not all(type(item) in (int, float) for item in value):
        return "{" + ", ".join(sorted(shown(item, depth - 1) for item in value)) + "}"
    return None


def _rounded(number: int) -> str:
    exponent, fraction = divmod(math.log10(abs(number)), 1)
    return f"{'-' * (number < 0)}{10**fraction:.5f}e+{int(exponent)}"
