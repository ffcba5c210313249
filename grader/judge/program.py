"""A student's code, as it was handed in."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from grader.i18n import Message, _
from grader.text import one_line

_LONGEST_LINE = 160
_DEFINITION = re.compile(r"(?m)^(?:def|class)[ \t]+\w+")
_LONGEST_CELL_NAME = 40


@dataclass(frozen=True)
class Cell:
    text: str
    number: int | None = None  # Its place in a notebook. A script is one cell with no number.
    module: str = ""  # Its name, if it is another of the student's files, which the rest imports.


@dataclass(frozen=True)
class SourceLine:
    """One line, numbered as the student sees it: within its cell or its file.

    A cell is shown by a name that is taken from its text. Its number would not do: a file has the
    cell's position, and a running notebook has the count of runs that is shown beside it.
    """

    cell: int | None
    number: int
    text: str
    module: str = ""
    cell_name: str = ""
    namesake: int = 0  # Where several cells have that name, which of them it is, from 1.
    column: int | None = None  # The one to mark, from 0.

    def shown(self, column: int | None = None) -> "SourceLine":
        """Fit to be shown, with a mark at what was that column."""
        text = one_line(self.text.expandtabs(4), _LONGEST_LINE)
        mark = column and len(one_line(self.text[:column].expandtabs(4), _LONGEST_LINE))
        return replace(self, text=text, column=mark)

    def less_a_margin(self, margin: int) -> "SourceLine":
        column = self.column and max(self.column - margin, 0)
        return replace(self, text=self.text[margin:], column=column)

    @property
    def place(self) -> Message:
        if self.module:
            return _("{module}.py, line {line}", module=self.module, line=self.number)
        if self.cell is None:
            return _("line {line}", line=self.number)
        if self.namesake:
            return _(
                "cell “{name}” (no. {nth} of that name), line {line}",
                name=self.cell_name,
                nth=self.namesake,
                line=self.number,
            )
        return _("cell “{name}”, line {line}", name=self.cell_name, line=self.number)


@dataclass(frozen=True)
class Program:
    """A file that may hold the work, followed by the student's modules that it imports.

    It is only text. Everywhere else, lines are counted from 1 through all the cells together.

    >>> Program("work.ipynb", (Cell("a = 1", 1), Cell("b = 2", 3))).line(2).place.values
    {'name': 'b = 2', 'line': 1}
    """

    file: str
    cells: tuple[Cell, ...]
    text_cells: tuple[Cell, ...] = ()  # They never run, but work may have been left in them.

    @property
    def code(self) -> str:
        """All the code cells, joined."""
        return "\n".join(self.texts)

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    @property
    def modules(self) -> list[str]:
        """The names of the last cells."""
        return [cell.module for cell in self.cells if cell.module]

    @cached_property
    def cell_names(self) -> list[tuple[str, int]]:
        """For each cell, the `cell_name` and the `namesake` of its lines."""
        names = ["" if cell.number is None else _name_of(cell) for cell in self.cells]
        in_all, so_far = Counter(names), Counter[str]()
        found = []
        for name in names:
            so_far[name] += 1
            found.append((name, so_far[name] if in_all[name] > 1 else 0))
        return found

    def line(self, overall: int) -> SourceLine | None:
        """Look up a line that was counted through all the cells together."""
        for at, cell in enumerate(self.cells):
            count = cell.text.count("\n") + 1
            if 1 <= overall <= count:
                text = cell.text.split("\n")[overall - 1]
                if cell.number is None:
                    return SourceLine(None, overall, text, cell.module)
                name, namesake = self.cell_names[at]
                return SourceLine(cell.number, overall, text, cell_name=name, namesake=namesake)
            overall -= count
        return None


def _name_of(cell: Cell) -> str:
    """Its first `def` or `class`, as in "def mean". A cell with neither has its first line."""
    definition = _DEFINITION.search(cell.text)
    name = definition[0] if definition else cell.text.lstrip().partition("\n")[0]
    return one_line(name.rstrip(), _LONGEST_CELL_NAME)
