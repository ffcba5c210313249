"""Draw a board for feedback: the queens, the square in question and the line of attack.

A square is (row, column) in the student's own numbering, which begins at `origin`.
"""

from collections.abc import Sequence

from grader.checking import Message, Picture, _

from ..attacks import attacker

Square = tuple[int, int]
_LARGEST = 13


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


def grid(
    n: int, queens: Sequence[Sequence[int]], source: Square | None, origin: Sequence[int], mark: str
) -> list[str]:
    """A numbered board, with a line from `source` to the last queen, who is drawn as `mark`."""
    marks = {tuple(queen): "*" for queen in queens}
    marks.update({tuple(queen): mark for queen in queens[-1:]})
    if source:
        rise, run = (a - b for a, b in zip(queens[-1], source, strict=True))
        stroke = "-" if not rise else "|" if not run else "\\" if rise == run else "/"
        for i in range(1, far := max(abs(rise), abs(run))):
            marks.setdefault((source[0] + i * rise // far, source[1] + i * run // far), stroke)
    inside = [range(first, first + n) for first in origin]
    reach = ([*inside[axis], *(queen[axis] for queen in queens)] for axis in (0, 1))
    rows, columns = (range(min(numbers), max(numbers) + 1) for numbers in reach)
    lines = ["   " + " ".join(str(c % 10) if c >= 0 else "-" for c in columns)]
    for r in rows:
        squares = (marks.get((r, c), " ."[r in inside[0] and c in inside[1]]) for c in columns)
        lines.append(f"{r:2} " + " ".join(squares))
    return lines
