"""Mistakes in drawing the board. A wrong program here returns the lines that it would print."""

from collections.abc import Callable

from grader.checking import _, sign

from .. import reading
from ..calls import size_of
from ..reference import tidy_lines
from .evidence import Evidence, programs

TASKS = ("pintaTablero",)


def _fits(seen: Evidence, program: Callable[[list[int]], list[str]]) -> bool:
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


def _rows_in_another_style(seen: Evidence) -> list[str]:
    """The printed rows, if they are whole boards whose look is all that is wrong."""
    if not seen.only_failed("symbols"):
        return []
    drawn = [reading.drawing(reply.output, size_of(reply.case)) for reply in seen.replies]
    if not all(board and board.one_row_per_line and not board.extra_lines for board in drawn):
        return []
    return [line for reply in seen.replies for line in tidy_lines(reply.output)]


@sign(
    "rows-as-lists",
    TASKS,
    _("Each row is printed as a list"),
    _("Printing a list shows its brackets and quotes. A row should be one piece of text."),
)
def rows_as_lists(seen: Evidence) -> bool:
    rows = _rows_in_another_style(seen)
    return bool(rows) and all(row.startswith("['") for row in rows)


@sign(
    "wrong-symbols",
    TASKS,
    _("The board uses other symbols"),
    _("The queens are well placed. Use `*` for a queen and `.` for the rest, with no spaces."),
)
def wrong_symbols(seen: Evidence) -> bool:
    """Not a board of another width, nor one with words or numbers beside it."""
    symbols = set("".join(rows := _rows_in_another_style(seen)))
    swapped = any(row.count("*") > 1 for row in rows)
    return (swapped or bool(symbols - set("*."))) and sum(map(str.isalnum, symbols)) <= 2
