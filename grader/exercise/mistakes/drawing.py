"""Mistakes in drawing the board.

A wrong program here takes `reinas`, and returns the lines that it would print.
"""

from collections.abc import Callable

from grader.checking import _

from ..common.evidence import QueensEvidence
from ..common.reading import tidy_lines
from .evidence import programs

TASKS = ("pintaTablero",)


def _fits(seen: QueensEvidence, program: Callable[[list[int]], list[str]]) -> bool:
    return seen.has_no_slip() and all(
        reply.finished and tidy_lines(reply.output) == program(reply.case.args[0])
        for reply in seen.replies
    )


mistake = programs(TASKS, _fits)


def _rows(reinas: list[int]) -> list[str]:
    return [("." * c + "*").ljust(len(reinas), ".") for c in reinas]


@mistake(
    "rows-aliased",
    _("All the rows are one and the same list"),
    _("Multiplying a list that holds a list repeats that inner list. It does not copy it."),
    code=r"\[\s*(\w+|\[.{0,80})\s*\]\s*\*",
)
def rows_aliased(reinas: list[int]) -> list[str]:
    return ["*" * len(reinas)] * len(reinas)


@mistake(
    "transposed",
    _("Rows and columns are swapped"),
    _("A position in the list is a row. The number stored there is a column."),
)
def transposed(reinas: list[int]) -> list[str]:
    return ["".join(column) for column in zip(*_rows(reinas), strict=True)]


@mistake(
    "row-not-reset",
    _("Each row carries the earlier ones"),
    _("The text of a row keeps growing. At what point should it be empty again?"),
)
def row_not_reset(reinas: list[int]) -> list[str]:
    return ["".join(_rows(reinas)[: row + 1]) for row in range(len(reinas))]
