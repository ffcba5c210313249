"""grades.csv, in the form that Excel expects where the course's language is spoken."""

import csv
import io
from collections.abc import Mapping, Sequence

from grader.results import Report
from grader.text import number


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def grades_csv(reports: Sequence[Report], tasks: Mapping[str, float], language: str) -> bytes:
    """`tasks` has each task's points. If the grade has another scale, a last column says so."""
    from babel.numbers import get_decimal_symbol  # Slow to import, and `check` does without it.

    mark = get_decimal_symbol(language)
    separator = ";" if mark == "," else ","

    def figure(value: float | None) -> str:
        return "" if value is None else number(value).replace(".", mark)

    total = round(sum(tasks.values()), 4)
    is_scaled = any(report.max_score != total for report in reports)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(
        ["id", "name", "status", "score", "max_score", "automatic_score", *tasks]
        + ["late", "submitted_at", "file", "attention", "comment"]
        + ["tasks_out_of"] * is_scaled
    )
    for report in reports:
        points = map(report.points().get, tasks)
        figures = [report.score, report.max_score, report.automatic_score, *points]
        notes = [
            "late" * report.is_late,
            report.submitted_at,
            report.file,
            " ".join(report.attention),
        ]
        notes.append(report.adjustment.comment if report.adjustment else "")
        writer.writerow(
            [as_text(report.id), as_text(report.name), report.status.value]
            + [*map(figure, figures), *(as_text(note or "") for note in notes)]
            + [figure(total)] * is_scaled
        )
    return text.getvalue().encode("utf-8-sig")
