"""The rough shape of each variable on each line of a run, which rules out most senseless edits.

A shape is a short text: "n" is a number, "t" a text, and "[" a collection, followed by the shape of
its items. So "[[n" is a table of numbers. What is not known is left out, and "" may be anything.
"""

import ast
import os
from collections.abc import Mapping
from itertools import islice
from types import FrameType
from typing import Any

NUMBER, TEXT, COLLECTION, UNKNOWN = "n", "t", "[", ""
_VISITS = 6  # Of one line, at which its variables are looked at.
_ITEMS = 4  # Of one collection.
_DEPTH = 3

Variables = Mapping[str, str]  # The shape of each one that has a value.


class ShapesSeen:
    """`note` each line as it is about to run. `by_line` then has its variables."""

    def __init__(self) -> None:
        self.by_line: dict[int, dict[str, str]] = {}
        self._visits: dict[int, int] = {}

    def note(self, frame: FrameType) -> None:
        line = frame.f_lineno
        self._visits[line] = self._visits.get(line, 0) + 1
        if self._visits[line] > _VISITS:
            return
        known = self.by_line.setdefault(line, {})
        module = frame.f_globals
        mentioned = {name: module[name] for name in frame.f_code.co_names if name in module}
        for name, value in {**mentioned, **frame.f_locals}.items():
            shape = _of_a_value(value, _DEPTH)
            known[name] = os.path.commonprefix([shape, known.get(name, shape)])


def _of_a_value(value: Any, depth: int) -> str:
    """No code of the student's runs for it."""
    kind = type(value)
    if kind in (int, float, bool):
        return NUMBER
    if kind is str:
        return TEXT
    if kind in (list, tuple, set, range) and depth:
        items = [_of_a_value(item, depth - 1) for item in islice(value, _ITEMS)]
        return COLLECTION + os.path.commonprefix(items)
    return UNKNOWN


def of_an_expression(node: ast.expr, variables: Variables) -> str:
    match node:
        case ast.Name(name):
            return variables.get(name, UNKNOWN)
        case ast.Constant(value):
            return _of_a_value(value, _DEPTH)
        case ast.Compare() | ast.Call(ast.Name("len" | "abs" | "int")):
            return NUMBER
        case ast.Call(ast.Name("range")):
            return COLLECTION + NUMBER
        case ast.List() | ast.Tuple() | ast.ListComp():
            return COLLECTION
        case ast.Subscript(whole, ast.Slice()):
            return of_an_expression(whole, variables)
        case ast.Subscript(whole):
            return of_an_item(of_an_expression(whole, variables))
        case ast.BinOp(left, _, right):
            return os.path.commonprefix([of_an_expression(x, variables) for x in (left, right)])
    return UNKNOWN


def of_an_item(shape: str) -> str:
    return TEXT if shape == TEXT else shape[1:]


def may_be_alike(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
