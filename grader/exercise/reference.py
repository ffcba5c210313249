"""Run solution/reinas.py, which is ours and so needs no sandbox."""

import ast
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

_IN_WHEEL = Path(__file__).with_name("solution") / "reinas.py"
PATH = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[2] / "solution" / "reinas.py"
SOURCE = PATH.read_text("utf-8")
_TREE = ast.parse(SOURCE)
_CODE = compile(_TREE, str(PATH), "exec")
FUNCTIONS = {node.name: node for node in _TREE.body if isinstance(node, ast.FunctionDef)}

Stack = list[tuple[int, int]]


class Run(NamedTuple):
    value: Any
    output: str
    nodes: int  # Calls of disponibles.
    tries: list[Stack]  # The stack at each call of hayConflicto.


def _load() -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "reinas"}
    exec(_CODE, namespace)
    return namespace


_plain = _load()
disponibles: Callable[[list[int], int], list[int]] = _plain["disponibles"]
hayConflicto: Callable[[Stack], bool] = _plain["hayConflicto"]


def run(task: str, *args: Any) -> Run:
    """Call a task in a fresh module, with a `print` of its own: sys.stdout is not ours to swap."""
    output, nodes, tries = io.StringIO(), [], []

    def counted(ocup: list[int], n: int = 8) -> list[int]:
        nodes.append(n)
        return disponibles(ocup, n)

    def recorded(pila: Stack) -> bool:
        tries.append(list(pila))
        return hayConflicto(pila)

    namespace = _load()
    namespace.update(print=partial(print, file=output), disponibles=counted, hayConflicto=recorded)
    value = namespace[task](*args)
    return Run(value, output.getvalue(), len(nodes), tries)


def source_of(task: str) -> str:
    """One function alone, without its docstring."""
    node = FUNCTIONS[task]
    lines = SOURCE.split("\n")
    return "\n".join([lines[node.lineno - 1], *lines[node.body[0].end_lineno : node.end_lineno]])
