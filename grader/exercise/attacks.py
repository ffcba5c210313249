"""The rule of attack. It is most of an answer, so it is not in `common`."""

from collections.abc import Sequence

from . import reference

Square = tuple[int, int]


def attacker(square: Square, queens: Sequence[Square]) -> Square | None:
    """The nearest queen that attacks the square."""
    row, column = square
    attacks = [q for q in queens if q[0] == row or abs(q[1] - column) in (0, abs(q[0] - row))]
    return min(attacks, key=lambda queen: abs(queen[0] - row), default=None)


def is_a_solution(queens: tuple[int, ...]) -> bool:
    lines = ({c + side * row for row, c in enumerate(queens)} for side in (-1, 0, 1))
    return all(len(taken) == len(queens) for taken in lines)


def first_refused(queens: Sequence[Square], n: int, origin: int) -> int | None:
    """The place of the first queen that the reference would not allow after those before her."""
    for at, (_row, column) in enumerate(queens):
        if origin:
            is_refused = reference.hayConflicto(list(queens[: at + 1]))
        else:
            is_refused = column not in reference.disponibles([c for _row, c in queens[:at]], n)
        if is_refused:
            return at
    return None
