"""The sheet that goes back to the platform, and the steps to send it."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.gradebook import exported
from grader.gradebook.roster import Roster, Row
from grader.gradebook.sheet import SEPARATORS
from grader.i18n import Translator
from grader.reports import terminal
from grader.reports.grades_csv import as_text
from grader.results import Report
from grader.text import folded, one_line

FEEDBACK_ZIP = "moodle-feedback.zip"
_BOX = '"Allow updating records that have been modified more recently"'
_OWN_LATE_PENALTY = {
    "moodle": 'the assignment\'s own late penalty ("Grade penalties", from Moodle 5)',
    "canvas": "Canvas's own late policy (in the gradebook's settings)",
}


def filled_in(
    roster: Roster, rows: Mapping[str, Row], sent: Sequence[Report], say: Translator
) -> bytes:
    """Only the grade and the comment of those who are sent change."""
    table = [list(cells) for cells in roster.sheet.rows]
    width = len(table[roster.header]) if roster.header is not None else roster.grade + 2
    for row in roster.rows:  # Moodle refuses a whole file for one short row.
        table[row.index] += [""] * (width - len(table[row.index]))
    for report in sent:
        row = rows[report.id]
        grade = exported.scaled(exported.share_of(report), row.maximum or report.max_score)
        table[row.index][roster.grade] = str(grade).replace(".", roster.decimal_mark)
        if roster.comment is not None:
            lines = list(exported.comment_lines(report, say))
            text = (
                _as_html(lines)
                if roster.kind == "moodle"
                else exported.PLAIN_LINE_BREAK.join(lines)
            )
            table[row.index][roster.comment] = as_text(text)
    if roster.kind != "plain":
        table = _only_ours(roster, table, {rows[report.id].index for report in sent})
    return replace(roster.sheet, rows=table).to_bytes()


def _only_ours(roster: Roster, table: list[list[str]], filled: set[int]) -> list[list[str]]:
    """A cell sent back untouched would undo whatever was entered there since the download."""
    kept = [
        cells
        for index, cells in enumerate(table)
        if index == roster.header or index in filled or _is_canvas_maximum(roster, cells)
    ]
    if roster.kind == "moodle":
        # Moodle takes the columns in any order, but it ignores comments that come first.
        return [[*cells[1:], cells[0]] for cells in kept] if roster.comment == 0 else kept
    return [[cells[at] for at in (*roster.student_columns, roster.grade)] for cells in kept]


def _is_canvas_maximum(roster: Roster, cells: list[str]) -> bool:
    is_whole = roster.kind == "canvas" and len(cells) > roster.grade
    return is_whole and "points possible" in map(folded, cells)


def _as_html(lines: list[str]) -> str:
    # PHP's CSV reader takes a backslash before a quote as an escape.
    return "<br>".join(html.escape(line).replace("\\", "&#92;") for line in lines)


def steps(
    roster: Roster, folder: Path, sent: Sequence[Report], replaced: Sequence[str], has_pages: bool
) -> list[str]:
    """`replaced` names the students whose rows already have something that the upload changes."""
    sheet = roster.sheet
    path = folder / sheet.name
    if roster.kind == "plain" or roster.header is None:
        return [f"The list with the grades is {path}."]
    send_pages = f'choose "Upload multiple feedback files in a zip", with {folder / FEEDBACK_ZIP}.'
    if not sent:
        return [
            f"There is no grade to upload. In Moodle, {send_pages}"
            if has_pages
            else "There is nothing to upload."
        ]
    column = one_line(sheet.rows[roster.header][roster.grade])
    found = [f'Look over the column "{column}" in {path}.']
    if late := [terminal.who(report) for report in sent if report.late_deduction]:
        found.append(
            f"Is {_OWN_LATE_PENALTY[roster.kind]} on? The files do not say. If it is, it would "
            f"deduct a second time from {one_line('; '.join(late), 2000)}. Turn it off first, or "
            "remove [late] from the course file and grade again."
        )
    if roster.kind == "canvas":
        return [
            *found,
            "If a grade was entered in that column since you exported the gradebook, export it "
            "again and grade again. The import would undo it.",
            f"In Canvas, open Grades, choose Import, and upload {path}.",
        ]
    encoding = {"utf_8": "UTF-8", "utf_16": "UTF-16LE", "cp1252": "WINDOWS-1252"}[sheet.encoding]
    found += [
        f'In Moodle, choose "Upload grading worksheet" and upload {path} '
        f"(encoding {encoding}, separator {SEPARATORS[sheet.separator]}).",
        _about_the_box(sheet.rows[roster.header], replaced),
    ]
    if zeros := [terminal.who(report) for report in sent if report.score == 0]:
        found.append(f"See that Moodle took the zeros: {one_line('; '.join(zeros), 2000)}.")
    if has_pages:
        found.append(f"Then {send_pages}")
    if has_pages and any(report.group for report in sent):
        found.append("See that each group got its page. An older Moodle may pass it over.")
    return found


def _about_the_box(titles: Sequence[str], replaced: Sequence[str]) -> str:
    """Moodle reads only English dates, so in another language every graded row looks outdated."""
    if replaced and "identifier" not in map(folded, titles):
        return (
            f"Tick {_BOX}. This sheet is not in English, so Moodle is otherwise likely to skip "
            f"{one_line('; '.join(replaced), 2000)}. If anyone may have graded since your "
            "download, first download the sheet again and grade again. Afterwards, check those "
            "grades in Moodle."
        )
    return (
        f"Leave {_BOX} unticked: it would undo what was entered since the download. If Moodle "
        "skips rows, download a new worksheet, grade again, and upload it at once with the box "
        "ticked, while nobody else is grading."
    )
