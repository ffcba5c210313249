"""Signs of a mistake in drawing the board."""

from grader.checking import _, sign

from .. import reading
from ..evidence import QueensEvidence
from ..reading import tidy_lines
from ..sizes import size_of

TASKS = ("pintaTablero",)


def _rows_in_another_style(seen: QueensEvidence) -> list[str]:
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
def rows_as_lists(seen: QueensEvidence) -> bool:
    rows = _rows_in_another_style(seen)
    return bool(rows) and all(row.startswith("['") for row in rows)


@sign(
    "wrong-symbols",
    TASKS,
    _("The board has characters other than `.` and `*`"),
    _("Use `*` for a queen and `.` for the rest, with no spaces."),
)
def wrong_symbols(seen: QueensEvidence) -> bool:
    """Not a board of another width, nor one with words or numbers beside it."""
    symbols = set("".join(rows := _rows_in_another_style(seen)))
    swapped = any(row.count("*") > 1 for row in rows)
    return (swapped or bool(symbols - set("*."))) and sum(map(str.isalnum, symbols)) <= 2
