"""An operator shows the program the other value, and lets it say what comes out.

So `result == 5` is put to the student's object only if the reference's result was an object too.
Otherwise the object counts as what it holds. And one that equals everything is found out.
"""

from collections.abc import Callable
from typing import Any

from grader.judge.guest.mirrors import IMMUTABLE, MUTABLE, content_of
from grader.judge.guest.specials import SPECIALS
from grader.judge.guest.values import Other

WILDCARD = "wildcard"  # Among a rehearsal's families: the reference's own object equals everything.


def by_content(operation: str, mirror: Any, *others: Any) -> Any:
    """The result of the operator, without asking the program for it."""
    base = next((base for base in MUTABLE if isinstance(mirror, base)), None)
    if base:  # The mirror's own copy may be out of date.
        content = {key: mirror[key] for key in mirror} if base is dict else base(iter(mirror))
    elif isinstance(mirror, IMMUTABLE):
        content = content_of(mirror)
    elif operation == "__contains__":
        content = iter(mirror)
    else:
        return NotImplemented
    return SPECIALS[operation].perform(content, *others)


def equals_anything(is_equal_to: Callable[[Any], bool], other: Any) -> bool:
    """For an object that has said that it equals `other`."""
    decoys: list[Any] = [Other("a new object")]
    if type(other) in (int, float, complex):
        decoys.append(other * 31 + 7919)
    elif type(other) is str:
        decoys.append(f"no {other} 7919")
    elif type(other) in (list, tuple):
        decoys.append(type(other)([7919, *other]))
    return any(map(is_equal_to, decoys))
