"""A CSV file as a spreadsheet program may have saved it, to be written back in the same form."""

import csv
import hashlib
import io
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.errors import InputError
from grader.intake import limits
from grader.text import decode

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    separator: str
    encoding: str
    has_mark: bool
    line_end: str
    fingerprint: str  # Of the file as it was read.

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(
            self.rows
        )
        mark = "\ufeff" if self.has_mark and self.encoding == "utf_8" else ""
        return (mark + text.getvalue()).encode(self.encoding, "xmlcharrefreplace")


def readings(path: Path) -> list[Sheet]:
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
