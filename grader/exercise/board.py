"""Draw a board for feedback: the queens, the square in question and the line of attack.

A square is (row, column) in the student's own numbering, which begins at `origin`.
"""

from collections.abc import Sequence

from grader.checking import Picture, _

Square = tuple[int, int]
_LARGEST = 13


def attacker(square: Square, queens: Sequence[Square]) -> Square | None:
    """The nearest queen that attacks the square."""
    row, column = square
    attacks = [q for q in queens if q[0] == row or abs(q[1] - column) in (0, abs(q[0] - row))]
    return min(attacks, key=lambda queen: abs(queen[0] - row), default=None)


def picture(n: int, queens: Sequence[Square], square: Square, origin: int) -> Picture | None:
    inside = range(origin, origin + n)
    if n > _LARGEST or not all(r in inside and c in inside for r, c in [*queens, square]):
        return None
    source = attacker(square, queens)
    marks = dict.fromkeys(queens, "*")
    if source:
        down, right = ((a > b) - (a < b) for a, b in zip(square, source, strict=True))
        stroke = "-" if not down else "|" if not right else "\\" if down == right else "/"
        for step in range(1, max(abs(square[0] - source[0]), abs(square[1] - source[1]))):
            marks.setdefault((source[0] + step * down, source[1] + step * right), stroke)
        caption = _(
            "The queen in row {from_row}, column {from_column} attacks row {row}, column {column}.",
            from_row=source[0],
            from_column=source[1],
            row=square[0],
            column=square[1],
        )
    else:
        caption = _("No queen attacks row {row}, column {column}.", row=square[0], column=square[1])
    marks[square] = "x" if source else "o"
    lines = ["   " + " ".join(str(column % 10) for column in inside)]
    lines += [f"{r:2} " + " ".join(marks.get((r, c), ".") for c in inside) for r in inside]
    data = {"n": n, "origin": origin, "queens": queens, "square": square, "attacker": source}
    return Picture("\n".join(lines), caption, "board.html", data)
