"""Draw a board for feedback: the queens, the square in question and the line of attack.

A square is (row, column) in the student's own numbering, which begins at `origin`.
"""

from collections.abc import Sequence

from grader.checking import Message, Picture, _

from .handout.watch_search import grid

Square = tuple[int, int]
_LARGEST = 13


def attacker(square: Square, queens: Sequence[Square]) -> Square | None:
    """The nearest queen that attacks the square."""
    row, column = square
    attacks = [q for q in queens if q[0] == row or abs(q[1] - column) in (0, abs(q[0] - row))]
    return min(attacks, key=lambda queen: abs(queen[0] - row), default=None)


def attack(source: Square, square: Square) -> Message:
    return _(
        "The queen in row {from_row}, column {from_column} attacks row {row}, column {column}.",
        from_row=source[0],
        from_column=source[1],
        row=square[0],
        column=square[1],
    )


def picture(n: int, queens: Sequence[Square], square: Square, origin: int) -> Picture | None:
    inside = range(origin, origin + n)
    if n > _LARGEST or not all(r in inside and c in inside for r, c in [*queens, square]):
        return None
    source = attacker(square, queens)
    safe = _("No queen attacks row {row}, column {column}.", row=square[0], column=square[1])
    lines = grid(n, [*queens, square], source, (origin, origin), "x" if source else "o")
    data = {"n": n, "origin": origin, "queens": queens, "square": square, "attacker": source}
    return Picture("\n".join(lines), attack(source, square) if source else safe, "board.html", data)
