"""A digest lets the handout recognise a right answer without holding it."""

import hashlib
from typing import Any


def digest(*values: Any) -> str:
    """Equal values have one digest, on any machine.

    >>> digest({1, 2}, True) == digest({2, 1}, 1.0)
    True
    """
    return hashlib.sha256(_written(values).encode(errors="replace")).hexdigest()[:8]


def _written(value: Any) -> str:
    if isinstance(value, list | tuple):
        brackets = "[{}]" if isinstance(value, list) else "({})"
        return brackets.format(",".join(map(_written, value)))
    if isinstance(value, dict | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        return "{" + ",".join(sorted(map(_written, items))) + "}"
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return hex(int(value))  # Python refuses to write a huge number in decimal.
    return ascii(value)
