"""Read a student's answer leniently, so that its content and its form can be judged apart."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from grader.exercise.home.fair import tidy_lines
from grader.exercise.reference import Stack

_STRICT_LINE = re.compile(r"Solucion (0|[1-9][0-9]{0,8}) ([0-9]{1,40})")
_BOARD_ROW = re.compile(r"\.*\*\.*")
_LABEL = re.compile(r"(?i)solu")
_NUMBER = re.compile(r"[0-9]{1,40}")
_DECORATION = str.maketrans("", "", "[](),'\"| \t")
_LONGEST_LINE = 300

Columns = tuple[int, ...]


def integers(value: Any) -> list[int] | None:
    is_list = isinstance(value, list) and all(isinstance(item, int) for item in value)
    return value if is_list else None


def columns(value: Any) -> list[int] | None:
    """What disponibles offers, even as a set, or as None for no column."""
    if isinstance(value, dict) and value.get("type") == "set":
        return integers(value.get("items"))
    return [] if value is None else integers(value)


def truth(value: Any) -> bool | None:
    """What an `if` would make of the value. Text and objects are no answer."""
    return None if isinstance(value, str | dict) else bool(value)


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
class Entry:
    """One printed solution."""

    line: int  # Its index among the tidy lines.
    number: int | None
    columns: Columns
    well_formed: bool
    board: list[str] = field(default_factory=list)


class Listing(NamedTuple):
    entries: list[Entry]
    others: list[tuple[int, str]]  # Lines that are neither a solution nor a row of a board.
    stray_rows: int  # Rows of a board before the first solution.

    @property
    def solutions(self) -> list[Columns]:
        return [entry.columns for entry in self.entries]


@lru_cache(maxsize=16)
def listing(output: str, n: int) -> Listing:
    """Find the solutions in resolver's output, whatever their layout and whatever else is there."""
    lines = tidy_lines(output)
    entries = _strict(lines, n) or _most_like_solutions(lines, n) or _between_labels(lines, n)
    if entries and all(sorted(entry.columns) == [*range(1, n + 1)] for entry in entries):
        entries = [Entry(e.line, e.number, tuple(c - 1 for c in e.columns), False) for e in entries]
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


def _strict(lines: list[str], n: int) -> list[Entry]:
    """The lines in the format and, if there are any, their siblings that just miss it."""
    entries = [
        Entry(index, int(found[1]), tuple(map(int, found[2])), well_formed=True)
        for index, line in enumerate(lines)
        if (found := _STRICT_LINE.fullmatch(line))
    ]
    if not entries:
        return []
    entries = _with_leading_zeros(entries, n)
    return sorted([*entries, *_near_misses(lines, entries, n)], key=lambda entry: entry.line)


def _with_leading_zeros(entries: list[Entry], n: int) -> list[Entry]:
    """Printed as one number, a solution loses its first column when that is 0."""
    if not any(len(entry.columns) == n - 1 for entry in entries):
        return entries
    padded = [
        e if len(e.columns) == n else Entry(e.line, e.number, (0, *e.columns), False)
        for e in entries
    ]
    return padded if all(len(e.columns) == n and _is_solution(e) for e in padded) else entries


def _near_misses(lines: list[str], entries: list[Entry], n: int) -> list[Entry]:
    """A padded number fits the format only from 10 on, and the first nine are solutions too."""
    taken, known = {entry.line for entry in entries}, {entry.columns for entry in entries}
    readings = (
        _best_reading(index, line, n)
        for index, line in enumerate(lines)
        if n > 1 and index not in taken and line.startswith("Solucion")
    )
    return [e for e in readings if e and _is_solution(e) and e.columns not in known]


def _loose(index: int, text: str, n: int) -> Iterator[Entry]:
    """Each way to read the text as columns, with or without a number."""
    numbers = _NUMBER.findall(text[:_LONGEST_LINE])
    splits = [(numbers[:-n], numbers[-n:]), (numbers[n:], numbers[:n])] if numbers else []
    splits += [
        ([*numbers[:at], *filter(None, [digits[:-n]]), *numbers[at + 1 :]], list(digits[-n:]))
        for at, digits in enumerate(numbers)
        if len(digits) >= n
    ]
    for rest, digits in splits:
        if len(digits) == n and all(len(digit) == 1 for digit in digits):
            yield Entry(index, int(rest[0]) if rest else None, tuple(map(int, digits)), False)


def _is_solution(entry: Entry) -> bool:
    queens = entry.columns
    return max(queens) - min(queens) == len(queens) - 1 and all(
        len({c + side * row for row, c in enumerate(queens)}) == len(queens) for side in (-1, 0, 1)
    )


def _best_reading(index: int, text: str, n: int) -> Entry | None:
    return max(_loose(index, text, n), key=_is_solution, default=None)


def _most_like_solutions(lines: list[str], n: int) -> list[Entry]:
    """Lines that differ only in their numbers come from one print. Choose that print's lines."""
    shapes: dict[str, list[Entry]] = {}
    for index, line in enumerate(lines):
        if len(_LABEL.findall(line)) < 2 and (entry := _best_reading(index, line, n)):
            shapes.setdefault(_NUMBER.sub("0", line).replace(" ", ""), []).append(entry)

    def merit(shape: str) -> tuple[int, bool, int]:
        entries = shapes[shape]
        valid = len({entry.columns for entry in entries if _is_solution(entry)})
        return valid, bool(_LABEL.search(shape)), -len(entries)

    best = max(shapes, key=merit, default=None)
    return shapes[best] if best is not None and any(merit(best)[:2]) else []


def _between_labels(lines: list[str], n: int) -> list[Entry]:
    """For output with too few line breaks, or too many."""
    parts = [part for line in lines for part in re.split(r"(?i)(?=solu)", line) if part]
    texts: list[list[str]] = []
    for part in parts:
        if _LABEL.match(part):
            texts.append([])
        texts[-1:] = [[*text, part][: n + 2] for text in texts[-1:]]
    found = (_best_reading(0, " ".join(text), n) for text in texts)
    return [entry for entry in found if entry and _is_solution(entry)]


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
