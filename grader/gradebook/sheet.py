"""A CSV file as a spreadsheet program may have saved it, to be written back in the same form."""

import csv
import hashlib
import io
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.charsets import decode
from grader.errors import InputError
from grader.intake import limits
from grader.text import folded

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}
_SUMS = {
    *("total", "totals", "totales", "totais", "average", "mean", "media", "promedio", "suma"),
    *("soma", "count", "students", "alumnos", "estudiantes", "alunos", "estudantes"),
}
_BESIDE_A_SUM = {
    *("grand", "class", "overall", "nota", "of", "the", "de", "del", "la", "da", "do"),
    *("general", "geral", "clase", "turma", "curso", "grupo"),
}


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    separator: str
    encoding: str
    has_mark: bool
    line_end: str
    fingerprint: str  # Of the file as it was read.

    @property
    def end_of_students(self) -> int:
        """Where the empty rows, totals and averages at the foot of the sheet begin."""
        end = len(self.rows)
        while end and _is_a_footer(self.rows[end - 1]):
            end -= 1
        return end

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(
            self.rows
        )
        mark = "\ufeff" if self.has_mark and self.encoding == "utf_8" else ""
        return (mark + text.getvalue()).encode(self.encoding, "xmlcharrefreplace")


def _is_a_footer(row: list[str]) -> bool:
    """Empty, or a label and figures. A student called Total would have a name beside it."""
    words = folded(" ".join(row)[:1000]).split()
    labels = {word for word in words if not word.isdecimal()}
    return not words or (bool(labels & _SUMS) and labels <= _SUMS | _BESIDE_A_SUM)


def with_each_separator(path: Path) -> list[Sheet]:
    """The file read with each separator. The caller knows which one makes a header."""
    try:
        if path.stat().st_size > limits.ROSTER_BYTES:
            raise InputError(f"{path} is larger than {limits.ROSTER_BYTES // limits.MB} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    decoded = decode(data)
    if decoded is None or "\0" in decoded.text:
        raise InputError(f"{path} is not a CSV file. In the spreadsheet program, save it as CSV.")
    line_end = "\r\n" if "\r\n" in decoded.text else "\n"
    csv.field_size_limit(limits.ROSTER_BYTES)  # Moodle puts a whole online text in one cell.
    sheets, mark = [], hashlib.sha256(data).hexdigest()[:12]
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(decoded.text, newline=""), delimiter=separator)
        rows = list(islice(reader, limits.ROSTER_ROWS + 1))
        if len(rows) > limits.ROSTER_ROWS:
            continue  # With the wrong separator, each line of a quoted cell is a row.
        sheets.append(
            Sheet(path.name, rows, separator, decoded.encoding, decoded.has_mark, line_end, mark)
        )
    if not sheets:
        raise InputError(f"{path} has over {limits.ROSTER_ROWS} rows")
    return sheets
