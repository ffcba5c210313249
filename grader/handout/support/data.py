"""What was worked out when the handout was made, and the digests that stand in for answers."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

TRIES_COMPARED = 40  # A search that never ends is known by its first tries.


@cache
def exercise() -> Any:
    return json.loads(Path(__file__).with_name("examples.json").read_bytes())


def digest(*values: Any) -> str:
    return hashlib.sha256(repr(_canonical(list(values))).encode()).hexdigest()[:8]


def _canonical(value: Any) -> Any:
    """Equal values are written alike: True as 1, and sets in order."""
    if isinstance(value, list | tuple):
        return type(value)(map(_canonical, value))
    if isinstance(value, dict | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        return {"unordered": sorted(repr(_canonical(item)) for item in items)}
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return int(value) if is_whole else value


def conduct(answer: Any, changed: Any, tries: Sequence[Any], finished: bool) -> list[Any]:
    """What a mistake is known by, for one call."""
    return [[answer, changed] if finished else None, list(tries[:TRIES_COMPARED])]
