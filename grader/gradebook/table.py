"""A sheet read under one of its rows, which may be the header."""

import re
from collections.abc import Iterable

from grader.gradebook.sheet import Sheet
from grader.text import folded


class Table:
    def __init__(self, sheet: Sheet, header: int) -> None:
        self.sheet = sheet
        self.header = header
        self.titles = sheet.rows[header]
        self.keys = [folded(title) for title in self.titles]

    def find(self, names: Iterable[str]) -> int | None:
        return next((self.keys.index(name) for name in names if name in self.keys), None)

    def cell(self, index: int, column: int | None) -> str:
        row = self.sheet.rows[index]
        return row[column].strip() if column is not None and column < len(row) else ""

    def body(self) -> list[int]:
        below = range(self.header + 1, self.sheet.end_of_students)
        rows = self.sheet.rows
        return [i for i in below if any(map(str.strip, rows[i])) and rows[i] != self.titles]

    def grade_column(self, asked: str | None, candidates: list[int]) -> int:
        if asked is not None:
            key, whole = folded(asked), range(len(self.keys))
            candidates = [i for i in whole if self.keys[i] == key] or [
                i for i in candidates if f" {key} " in f" {self.keys[i]} "
            ] or candidates * (len(candidates) > 1)  # fmt: skip
        if len(candidates) == 1:
            return candidates[0]
        listed = ", ".join(f'"{self.titles[i]}"' for i in candidates or range(len(self.titles)))
        raise ValueError(f"which column takes the grade? Pick one with --column: {listed}")

    def number(self, index: int, column: int, what: str) -> float:
        text = self.cell(index, column)
        found = re.fullmatch(r"(?:\d{1,3}(?:[., \xa0]\d{3})+(?=[.,]\d\d$)|\d+)(?:[.,]\d+)?", text)
        whole, _mark, part = text.replace(",", ".").rpartition(".")
        if found and len(part) == 3 and whole and float(whole) < 10:
            raise ValueError(f'row {index + 1}: the {what} "{text}" is ambiguous; write 2 decimals')
        value = float(re.sub(r"\D", "", whole) + "." + part if whole else part) if found else 0
        if not 0 < value < 1e9:
            raise ValueError(f'row {index + 1}: the {what} is "{text}", not a number above 0')
        return value
