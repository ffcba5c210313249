"""The grade and comment that the kit exports for a row, and how it knows them on their return."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from grader.gradebook.roster import Roster, Row
from grader.i18n import Message, Translator, _
from grader.reports import account
from grader.results import ExportedGrade, Report
from grader.text import one_line, printable

# Any other tag, such as a picture or a recording, is something that a person added.
_LAYOUT = re.compile(r"(?i)</?(p|br|div|span)\b[^<>]*>")
PLAIN_LINE_BREAK = " | "  # A plain list has a comment on one line.
_NUMBER = re.compile(r"(?P<whole>\d[\d.,\s]*?)(?:[.,](?P<part>\d+))?")


def comment_lines(report: Report, say: Translator) -> Iterator[str]:
    yield from account.lines(report, say)
    if report.adjustment:
        yield from printable(report.adjustment.comment, 5000).splitlines()


def share_of(report: Report) -> float:
    return (report.score or 0) / report.max_score


def scaled(share: float, maximum: float) -> Decimal:
    return Decimal(str(round(share * maximum, 6))).quantize(Decimal("0.01"), ROUND_HALF_UP)


def fingerprint(text: str) -> str:
    """Blind to white space, and to the `'` that keeps a cell from being a formula."""
    bare = "".join(unicodedata.normalize("NFC", text).split()).lstrip("'")
    return hashlib.sha256(bare.encode()).hexdigest()[:12] if bare else ""


class CurrentRow:
    """What one row of a sheet holds already."""

    def __init__(self, roster: Roster, row: Row, scale: float) -> None:
        self.grade = roster.cell(row, roster.grade)
        self._maximum = row.maximum or scale
        self._takes_comments = roster.comment is not None
        self._line_break = PLAIN_LINE_BREAK if roster.kind == "plain" else ""
        title = "" if roster.header is None else roster.sheet.rows[roster.header][roster.grade]
        self._column = "".join(re.findall(r"\((\d+)\)\s*$", title))
        # The platform may give a comment back as HTML of its own, or as plain text.
        comment = roster.cell(row, roster.comment)
        as_html = fingerprint(html.unescape(_LAYOUT.sub("", comment)))
        self._comments = {as_html, fingerprint(comment)}
        self.has_comment = bool(as_html)
        self.is_filled = bool(self.grade) or self.has_comment

    @property
    def content(self) -> Message:
        grade = one_line(self.grade, 20)
        if grade and self.has_comment:
            return _("the grade {grade} and a comment", grade=grade)
        return _("the grade {grade}", grade=grade) if grade else _("a comment")

    def to_export(self, report: Report, say: Translator) -> ExportedGrade:
        comment = self._line_break.join(comment_lines(report, say)) if self._takes_comments else ""
        return ExportedGrade(share_of(report), fingerprint(comment), self._column)

    def has_grade_of(self, earlier: ExportedGrade) -> bool:
        """Exactly: 7 for our 6.67 may be the platform's rounding, or a teacher's."""
        return self._value == scaled(earlier.share, self._maximum)

    def is_below(self, earlier: ExportedGrade) -> bool:
        if self._value is None or not self.grade or earlier.column not in ("", self._column):
            return False
        return self._value < scaled(earlier.share, self._maximum)

    @property
    def _value(self) -> Decimal | None:
        found = _NUMBER.fullmatch(self.grade or "0")  # One Moodle is said to skip a grade of 0.
        if not found:
            return None
        whole = re.sub(r"\D", "", found["whole"])
        return Decimal(f"{whole}.{found['part'] or 0}")

    def is_from(self, earlier: ExportedGrade) -> bool:
        """Both cells, from one run: an older grade beside a newer comment was put back by hand."""
        same_comment = earlier.comment in self._comments or not self._takes_comments
        return earlier.column in ("", self._column) and same_comment and self.has_grade_of(earlier)
