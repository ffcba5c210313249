"""A notebook's cells as they now stand, from the history of all that its kernel has run.

Jupyter tells the kernel which cell it runs, and which were deleted. Colab tells only the first.
Without that, a cell is taken to replace an earlier one that defines the same function.
"""

import ast
import contextlib
import re
import sys
from collections.abc import Sequence
from typing import Any

from grader.judge.program import Cell

_DEFINES = re.compile(r"(?m)^def\s+(\w+)")
_CELL_MAGIC = re.compile(r"(?s)get_ipython\(\)\.run_cell_magic(\(.*\))\s*")
_ids: dict[int, str] = {}  # By the number of the run.
_deleted: dict[str, int] = {}  # When each was deleted: it may be brought back, and run again.


def _shell() -> Any:
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def follow() -> None:
    """From now on, note which cell each run comes from."""
    if shell := _shell():
        shell.events.register("post_run_cell", _note)


def _note(_result: object = None) -> None:
    shell = _shell()
    said = getattr(shell, "parent_header", {}).get("metadata", {})
    if cell_id := said.get("cellId") or said.get("colab", {}).get("cell_id"):
        number = len(shell.user_ns.get("In", ())) - 1
        _ids.setdefault(number, cell_id)
        _deleted.update(dict.fromkeys(said.get("deletedCells", ()), number))


def current(history: Sequence[str]) -> tuple[tuple[Cell, ...], bool]:
    """Each cell as it was last run, in the order of their first runs; and whether that is sure."""
    _note()
    found: dict[object, Cell] = {}
    owners: dict[str, object] = {}  # By function, the cell that defined it last.
    is_sure = True
    for number, text in enumerate(_as_typed(history)[1:], 1):
        key: object = _ids.get(number, number)
        if number < _deleted.get(_ids.get(number, ""), 0):
            continue
        for name in _DEFINES.findall(text):
            other = owners.get(name, key)
            if other != key and name in _DEFINES.findall(found.get(other, Cell("")).text):
                is_sure = False
                if isinstance(other, int):
                    found = {key if at == other else at: cell for at, cell in found.items()}
            owners[name] = key
        found[key] = Cell(text, number)
    return tuple(found.values()), is_sure


def _as_typed(history: Sequence[str]) -> Sequence[str]:
    """`In` has lost each cell's opening empty lines, so its lines are not numbered as shown."""
    shell = _shell()
    if shell and history is shell.history_manager.input_hist_parsed:
        return list(shell.history_manager.input_hist_raw)
    return [_with_its_magic(text) for text in history]


def _with_its_magic(text: str) -> str:
    """The history has a cell under `%%time` as a call, with the cell's code in a string."""
    if call := _CELL_MAGIC.fullmatch(text):
        with contextlib.suppress(SyntaxError, ValueError):
            magic, options, body = ast.literal_eval(call[1])
            return f"%%{magic} {options}\n{body}"
    return text
