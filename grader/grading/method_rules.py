"""Rules of method: marks on a check that say how the program must, or must not, go about it."""

import builtins
import importlib
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from grader.errors import InputError
from grader.judge.live.context import MethodRules

LEAST_NESTING = (
    5  # Of the reference, so that a right program that stops sooner still shows its own.
)
_WITH_METHODS = (list, str, dict, set, tuple, bytes, int, float, deque)


def rules_of(item: Any) -> MethodRules:
    marks = {mark.name for mark in item.iter_markers()}
    if marks.isdisjoint(("must_recurse", "must_not_call")):
        return MethodRules()
    forbidden = tuple(name for mark in item.iter_markers("must_not_call") for name in mark.args)
    return MethodRules("must_recurse" in marks, forbidden)


def require_known(item: Any) -> None:
    """A misspelt name would never be called, and so would pass everyone."""
    for mark in item.iter_markers("must_not_call"):
        for name in mark.args or [""]:
            if not (isinstance(name, str) and _exists(name)):
                raise InputError(
                    f"{item.path}, line {item.location[1] + 1}: must_not_call takes names of "
                    f'Python\'s own, such as "sorted", ".sort" or "heapq.heapify", and not {name!r}'
                )


def _exists(name: str) -> bool:
    holder, dot, last = name.rpartition(".")
    holders: list[object] = [builtins] if not dot else [] if holder else [*_WITH_METHODS]
    holders += [vars(builtins)[holder]] if holder in vars(builtins) else []
    if holder.partition(".")[0] in sys.stdlib_module_names:
        with suppress(ImportError):
            holders.append(importlib.import_module(holder))
    return any(callable(getattr(found, last, None)) for found in holders)
