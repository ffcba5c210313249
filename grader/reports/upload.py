"""What goes back to the platform: the roster with grades filled in, and Moodle's feedback zip."""

import html
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.i18n import Translator, _
from grader.intake.roster import Roster, Row
from grader.intake.sheet import SEPARATORS
from grader.reports.grades_csv import as_text
from grader.results import Report
from grader.text import number, one_line, printable

FEEDBACK_ZIP = "moodle-feedback.zip"
_EXCUSED = "EX"


def filled_in(
    roster: Roster, rows: Mapping[str, Row], reports: Sequence[Report], say: Translator
) -> bytes:
    """Only the grade and comment of a graded student change."""
    table = [list(cells) for cells in roster.sheet.rows]
    width = len(table[roster.header]) if roster.header is not None else roster.grade + 2
    for row in roster.rows:  # Moodle refuses a whole file for one short row.
        table[row.index] += [""] * (width - len(table[row.index]))
    for report in reports:
        if report.score is None or report.id not in rows or is_excused(roster, rows[report.id]):
            continue
        row = rows[report.id]
        scaled = report.score / report.max_score * (row.maximum or report.max_score)
        grade = Decimal(str(round(scaled, 6))).quantize(Decimal("0.01"), ROUND_HALF_UP)
        table[row.index][roster.grade] = str(grade).replace(".", roster.decimal_mark)
        if roster.comment is not None:
            lines = list(_comment(report, say))
            text = _as_html(lines) if roster.kind == "moodle" else " | ".join(lines)
            table[row.index][roster.comment] = as_text(text)
    return replace(roster.sheet, rows=table).to_bytes()


def is_excused(roster: Roster, row: Row) -> bool:
    cell = roster.sheet.rows[row.index][roster.grade : roster.grade + 1]
    return roster.kind == "canvas" and [text.strip().upper() for text in cell] == [_EXCUSED]


def _comment(report: Report, say: Translator) -> Iterator[str]:
    for task, result in report.tasks.items():
        yield f"{task}: {number(result.score)}/{number(result.max_score)}"
    if report.automatic_score is not None and report.automatic_score != report.score:
        yield say(_("Automatic score: {score}.", score=number(report.automatic_score)))
    if report.adjustment:
        yield from printable(report.adjustment.comment, 5000).splitlines()


def _as_html(lines: list[str]) -> str:
    # PHP's CSV reader takes a backslash before a quote as an escape.
    return "<br>".join(html.escape(line).replace("\\", "&#92;") for line in lines)


def write_feedback_zip(target: Path, pages: Sequence[tuple[Row, Path]]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for row, page in pages:
            # Moodle splits the name at underscores, and every version takes the trailing one.
            name = re.sub(r"[^\w -]|_", " ", row.name).strip() or "Participant"
            archive.write(page, f"{name}_{row.id}_assignsubmission_file_/feedback.html")


def steps(roster: Roster, folder: Path) -> list[str]:
    sheet = roster.sheet
    path = folder / sheet.name
    if roster.kind == "plain" or roster.header is None:
        return [f"The list with the grades is {path}."]
    column = one_line(sheet.rows[roster.header][roster.grade])
    found = [f'Look over the column "{column}" in {path}.']
    if roster.header:
        found.append(f"Delete the {roster.header} row(s) above the header in {path}.")
    if roster.kind == "canvas":
        return [*found, f"In Canvas, open Grades, choose Import, and upload {path}."]
    encoding = {"utf_8": "UTF-8", "utf_16": "UTF-16LE", "cp1252": "WINDOWS-1252"}[sheet.encoding]
    return [
        *found,
        f'In Moodle, choose "Upload grading worksheet" and upload {path} '
        f"(encoding {encoding}, separator {SEPARATORS[sheet.separator]}).",
        'Before you send it, tick "Allow updating records that have been modified more recently".',
        f'Then choose "Upload multiple feedback files in a zip", with {folder / FEEDBACK_ZIP}.',
    ]
