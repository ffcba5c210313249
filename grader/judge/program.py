"""A student's code, as it was handed in."""

from dataclasses import dataclass, replace

from grader.i18n import Message, _
from grader.text import one_line

_LONGEST_LINE = 160


@dataclass(frozen=True)
class Cell:
    text: str
    number: int | None = None  # Its place in a notebook. A script is one cell with no number.
    module: str = ""  # Its name, if it is another of the student's files, which the rest imports.


@dataclass(frozen=True)
class SourceLine:
    """One line, numbered as the student sees it: within its cell or its file."""

    cell: int | None
    number: int
    text: str
    module: str = ""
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
        return _("cell {cell}, line {line}", cell=self.cell, line=self.number)


@dataclass(frozen=True)
class Program:
    """A file that may hold the work, followed by the student's modules that it imports.

    It is only text. Everywhere else, lines are counted from 1 through all the cells together.

    >>> Program("work.ipynb", (Cell("a = 1", 1), Cell("b = 2", 3))).line(2)
    SourceLine(cell=3, number=1, text='b = 2', module='', column=None)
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

    def line(self, overall: int) -> SourceLine | None:
        """Look up a line that was counted through all the cells together."""
        for cell in self.cells:
            count = cell.text.count("\n") + 1
            if 1 <= overall <= count:
                text = cell.text.split("\n")[overall - 1]
                return SourceLine(cell.number, overall, text, cell.module)
            overall -= count
        return None
