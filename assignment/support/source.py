"""The student's code as numbered lines: a script, or the cells of a notebook."""

import codecs
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from support import data
from support.translated import _
from support.outline import outline

Cell = tuple[int | None, str]  # The number that the student sees beside it, and its text.


class Source:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = [text for _number, text in cells]
        self.lines = [line for text in self.cells for line in text.split("\n")]
        self.outline = outline(self.cells, data.exercise()["tasks"], data.exercise()["tools"])
        self._places = [
            (number, at) for number, text in cells for at in range(1, text.count("\n") + 2)
        ]

    def text(self, line: int) -> str:
        return "".join(self.lines[line - 1 : line])

    def quoted(self, lines: Iterable[int]) -> str:
        return "\n".join(
            f"    {self._place(line)}: {self.text(line).strip()[:160]}"
            for line in lines
            if 0 < line <= len(self.lines)
        )

    def _place(self, line: int) -> str:
        cell, at = self._places[line - 1]
        if cell is None:
            return _("line {line}", line=at)
        return _("cell {cell}, line {line}", cell=cell, line=at)

    def own_steps(self, task: str) -> list[int]:
        """The statements behind a task, without those of the other tasks."""
        own = set(self.outline.functions[task]["own_names"])
        steps = enumerate(self.outline.steps)
        return [at for at, step in steps if not own.isdisjoint({step.defines, *step.gives})]

    def own_code(self, task: str) -> str:
        steps = (self.outline.steps[at] for at in self.own_steps(task))
        return "\n".join(line for step in steps for line in self.lines[step.line - 1 : step.last])

    def with_step(self, step: int, text: list[str]) -> "Source":
        """The same code, with that text for one of its statements."""
        first, last = self.outline.steps[step][:2]
        margin = self.text(first)[: -len(self.text(first).lstrip())]
        lines: list[str | None] = [*self.lines]
        lines[first - 1 : last] = ["\n".join(margin + t for t in text), *[None] * (last - first)]
        cells = []
        for cell in self.cells:
            size = cell.count("\n") + 1
            cells.append("\n".join(line for line in lines[:size] if line is not None))
            lines = lines[size:]
        return Source([(None, cell) for cell in cells])


def script(path: Path) -> list[Cell]:
    return [(None, _text(path))]


def notebook(path: Path) -> list[Cell]:
    try:
        cells = enumerate(json.loads(_text(path))["cells"], 1)
        return [(at, "".join(c["source"])) for at, c in cells if c["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        return []


def _text(path: Path) -> str:
    """Students have the standard library only, so the grader's decoder cannot be used here."""
    raw = path.read_bytes() if path.exists() else b""
    try:
        text = raw.decode("utf-16" if raw.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except UnicodeError:
        text = raw.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
