"""GitHub Actions: the step summary, and annotations on the student's own lines."""

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from grader.feedback import Graded, Titles
from grader.i18n import Translator
from grader.reports import feedback_parts, terminal
from grader.reports.plain_text import feedback_text
from grader.results import Report
from grader.text import number, one_line

_MAX_ANNOTATIONS = 10
_MAX_SUMMARY = 900_000  # GitHub refuses a summary above 1 MiB.


def is_runner() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def student_summary(graded: Graded, title: str, say: Translator) -> None:
    """It is all HTML, inside which Markdown is not read."""
    report = graded.report
    score = "" if report.score is None else f": {number(report.score)} / {number(report.max_score)}"
    _append(
        [f"<h2>{escape(title + score)}</h2>\n\n<pre>{escape(feedback_text(graded, say))}</pre>"]
    )


def class_summary(reports: Sequence[Report], titles: Titles, title: str) -> None:
    def row(tag: str, *cells: str) -> str:
        return (
            "<tr>" + "".join(f"<{tag}>{escape(one_line(c, 600))}</{tag}>" for c in cells) + "</tr>"
        )

    def row_of(report: Report) -> str:
        lost, notes = terminal.losses(report, titles), " ".join(report.attention)
        return row("td", terminal.who(report), terminal.grade_of(report), lost, notes)

    rows = map(row_of, sorted(reports, key=lambda report: not report.attention))
    heading = f"<h2>{escape(title)}</h2>\n<p>{terminal.summary(reports)}</p>\n<table>"
    _append(
        [heading, row("th", "Student", "Grade", "Points lost in", "Needs review"), *rows],
        "</table>",
    )


def _append(lines: Iterable[str], closing: str = "") -> None:
    if target := os.environ.get("GITHUB_STEP_SUMMARY"):
        room = _MAX_SUMMARY
        with Path(target).open("a", encoding="utf-8") as summary:
            for line in lines:
                room -= len(line.encode()) + 1
                if room < 0:
                    closing += "\n<p>The rest is in grades.csv.</p>"
                    break
                summary.write(line + "\n")
            summary.write(closing + "\n\n")


def annotations(graded: Graded, submission: Path, say: Translator) -> Iterator[str]:
    feedback, file = graded.feedback, _in_workspace(submission, graded.report.file)
    if feedback.problem:
        yield _command({}, say(feedback.problem))
    for tasks, finding in feedback_parts.causes(graded)[:_MAX_ANNOTATIONS]:
        line = next(iter(finding.lines), feedback.starts.get(tasks[0]))
        properties = {"file": file} if file else {}
        if file and line and line.cell is None and not line.module:  # Or it is no line of the file.
            properties["line"] = str(line.number)
        properties["title"] = ", ".join(tasks) + (
            f": {say(finding.title)}" if finding.title else ""
        )
        yield _command(properties, "\n".join(map(say, filter(None, [finding.what, finding.hint]))))


def _in_workspace(submission: Path, file: str | None) -> str | None:
    path = (submission / (file or "") if submission.is_dir() else submission).absolute()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).absolute()
    inside = path.relative_to(workspace) if path.is_relative_to(workspace) else Path(file or "")
    return one_line(inside.as_posix()) if file else None


def _command(properties: dict[str, str], message: str) -> str:
    def escaped(text: str) -> str:
        text = terminal.inert(text.replace("`", ""))
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    listed = ",".join(
        f"{key}=" + escaped(value).replace(":", "%3A").replace(",", "%2C")
        for key, value in properties.items()
    )
    return f"::error {listed}".rstrip() + f"::{escaped(message)}"
