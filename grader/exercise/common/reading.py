"""Read a student's answer leniently, so that its content and its form can be judged apart."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from grader.checking import Hidden

from ..attacks import is_a_solution
from ..reference import REFERENCE

_STRICT_LINE = re.compile(r"Solucion (0|[1-9][0-9]{0,8}) ([0-9]{1,40})")
_BOARD_ROW = re.compile(r"\.*\*\.*")
_LABEL = re.compile(r"(?i)solu")
_NUMBER = re.compile(r"[0-9]{1,40}")
_DECORATION = str.maketrans("", "", "[](),'\"| \t")
_LONGEST_LINE = 300

Columns = tuple[int, ...]
Stack = list[tuple[int, int]]
tidy_lines = REFERENCE.tidy_lines


def integers(value: Any) -> list[int] | None:
    is_list = isinstance(value, list) and all(isinstance(item, int) for item in value)
    return value if is_list else None


def columns(value: Any) -> list[int] | None:
    """What disponibles offers, even as a set, or as None for no column."""
    if isinstance(value, set | frozenset):
        return integers(list(value))
    return [] if value is None else integers(value)


def truth(value: Any) -> bool | None:
    """What an `if` would make of the value. Text and objects are no answer."""
    return bool(value) if value is None or isinstance(value, int | list) else None


def records(value: Any) -> Stack | None:
    if isinstance(value, list) and all(len(integers(item) or ()) == 2 for item in value):
        return [(row, column) for row, column in value]
    return None


def placement(value: Any, n: int) -> Stack | None:
    """The queens that resolverPila returned, from 1, even if it counts from 0 or omits the rows."""
    if (only_columns := integers(value)) is not None:
        return list(enumerate((c + (0 in only_columns) for c in only_columns), 1))
    stack = records(value)
    if stack is None:
        return None
    down, right = (any(record[side] == 0 for record in stack) for side in (0, 1))
    right = right and all(column < n for _, column in stack)
    return [(row + down, column + right) for row, column in stack]


def tries(spied: list[Any] | None) -> list[Stack]:
    """The stacks that hayConflicto was asked about, from 1, as far as they are small stacks."""
    found = []
    for value in spied or []:
        stack = records(value)
        if not stack or len(stack) > 20 or not all(-1 <= x < 20 for pair in stack for x in pair):
            break
        found.append(stack)
    down, right = (bool(found) and found[0][0][side] == 0 for side in (0, 1))
    # Rows from 1 with a first column of 0 is a search that starts too early, not a numbering.
    return [[(row + down, column + (right and down)) for row, column in s] for s in found]


@dataclass
class PrintedSolution:
    """One printed solution."""

    line: int  # Its index among the tidy lines.
    number: int | None
    columns: Columns
    well_formed: bool
    board: list[str] = field(default_factory=list)


class Listing(NamedTuple):
    entries: list[PrintedSolution]
    others: list[tuple[int, str]]  # Lines that are neither a solution nor a row of a board.
    stray_rows: int  # Rows of a board before the first solution.

    @property
    def solutions(self) -> list[Columns]:
        return [entry.columns for entry in self.entries]


@lru_cache(maxsize=16)
def listing(output: str, n: int) -> Listing:
    """The solutions in resolver's output that can be read with certainty, in any layout."""
    lines = [part for line in tidy_lines(output) for part in _at_labels(line)]
    read = [entry for index, line in enumerate(lines) if (entry := _entry(index, line, n))]
    # Beside lines that say "solution", any other is a print that was left in.
    labelled = [entry for entry in read if _LABEL.search(lines[entry.line])]
    entries = labelled or [entry for entry in read if _is_a_solution(entry.columns)]
    if entries and all(sorted(entry.columns) == [*range(1, n + 1)] for entry in entries):
        entries = [
            PrintedSolution(e.line, e.number, tuple(c - 1 for c in e.columns), False)
            for e in entries
        ]
    at = {entry.line: entry for entry in entries}
    others = []
    stray: list[str] = []
    board = stray
    for index, line in enumerate(lines):
        if index in at:
            board = at[index].board
        elif len(line) == n and _BOARD_ROW.fullmatch(line):
            board.append(line)
        else:
            others.append((index, line))
    return Listing(entries, others, len(stray))


def _is_a_solution(queens: Columns) -> bool:
    try:
        return is_a_solution(queens)
    except Hidden:  # At home, only the solutions of the examples are known.
        return False


def _at_labels(line: str) -> list[str]:
    """Solutions that were printed with no line break between them."""
    first, *rest = re.split(r"(?i)(?=solu)", line)
    return [first + rest[0], *rest[1:]] if rest[1:] else [line]


def _entry(index: int, line: str, n: int) -> PrintedSolution | None:
    """The columns are the one run of n digits, the one list of n, or all but the line's number."""
    if found := _STRICT_LINE.fullmatch(line):
        return PrintedSolution(index, int(found[1]), tuple(map(int, found[2])), well_formed=True)
    text = line[:_LONGEST_LINE]
    numbers = _NUMBER.findall(text)
    spelt = [_NUMBER.findall(inside) for inside in re.findall(r"[\[(]([^\[\]()]*)[\])]", text)]
    spelt += [list(run) for run in numbers if n > 2]
    spelt += [numbers[-n:]] * (len(numbers) <= n + 1)
    fitting = {"".join(digits) for digits in spelt if len(digits) == len("".join(digits)) == n}
    if len(fitting) != 1:
        return None
    (digits,) = fitting
    first = numbers[0] if numbers[0] != digits and len("".join(numbers)) > n else None
    return PrintedSolution(
        index, int(first) if first else None, tuple(map(int, digits)), well_formed=False
    )


class Drawing(NamedTuple):
    columns: Columns
    one_row_per_line: bool
    extra_lines: bool


def drawing(output: str, n: int) -> Drawing | None:
    """Find the queens in a printed board, whatever its symbols, spacing and frame."""
    lines = tidy_lines(output)
    if n == 1:
        return Drawing((0,), True, len(lines) > 1) if lines else None
    for rows in (lines, [_NUMBER.sub("", line) for line in lines]):  # Rows may be numbered.
        if found := _queens(rows, n):
            return Drawing(found, one_row_per_line=True, extra_lines=len(lines) > n)
    joined = "".join(lines).translate(_DECORATION)
    rows = [joined[start : start + n] for start in range(0, n * n, n)]
    found = _queens(rows, n) if len(joined) == n * n else None
    return Drawing(found, one_row_per_line=False, extra_lines=False) if found else None


def _queens(rows: list[str], n: int) -> Columns | None:
    """The queen is the symbol that stands once in each of n rows, at evenly spaced places."""
    places: dict[str, list[int]] = {}
    for row in rows[: 10 * n]:
        for symbol, times in Counter(row[:_LONGEST_LINE]).items():
            if times == 1:
                places.setdefault(symbol, []).append(row.index(symbol))
    for found in places.values():
        first, step = min(found), (max(found) - min(found)) // (n - 1)
        if step and sorted(found) == [first + step * column for column in range(n)]:
            return tuple((place - first) // step for place in found)
    return None
