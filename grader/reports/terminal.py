"""What the commands print. It all goes through `echo`, which keeps others' text inert in a log."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from grader.feedback import Titles
from grader.i18n import ENGLISH
from grader.results import Report, Status
from grader.text import number, printable

_LISTED = 30  # A larger class is summed up, and listed in grades.csv.


def inert(text: str) -> str:
    """GitHub obeys a line that starts with `::`, and `##[` anywhere."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", text).replace("##[", "## [")


def echo(text: str = "", *, err: bool = False, bold: bool = False) -> None:
    colour = False if os.environ.get("NO_COLOR") else None
    safe = inert(printable(text, 1_000_000))
    click.secho(safe, err=err, bold=bold or None, color=colour, reset=bold)


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # With no thread of its own, so that workers can be forked.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda: bar.update(task, advance=1, refresh=True)


def who(report: Report) -> str:
    return named(report.id, report.name)


def named(id_: str, name: str) -> str:
    return id_ if name == id_ else f"{name} ({id_})"


def grade_of(report: Report) -> str:
    return report.status.value if report.score is None else number(report.score)


def losses(report: Report, titles: Titles) -> str:
    """Where points were lost. Tasks that share a mistake are told together."""
    by_mistake: dict[str, list[str]] = {}
    for task, points in report.points().items():
        if points < (result := report.tasks[task]).max_score:
            title = titles[report.id].get(task)
            why = ENGLISH(title) if title else " and ".join(result.mistakes)
            by_mistake.setdefault(why, []).append(task)
    return "; ".join(
        (", ".join(tasks) if len(tasks) < 3 else f"{len(tasks)} tasks")
        + (f": {why}" if why else "")
        for why, tasks in by_mistake.items()
    )


def summary(reports: Sequence[Report]) -> str:
    scores = [report.score for report in reports if report.score is not None]
    counts = [(sum(r.status is status for r in reports), status) for status in Status]
    line = ", ".join(f"{count} {status.value}" for count, status in counts if count)
    if scores:
        line += f". Mean {sum(scores) / len(scores):.1f} of {number(reports[0].max_score)}"
    return line + "."


def closing_table(reports: Sequence[Report], titles: Titles) -> None:
    if len(reports) <= _LISTED:
        width = max(len("Student"), *(len(who(report)) for report in reports))
        echo(f"\n{'Student':<{width}}  {'Grade':>10}  Points lost in", bold=True)
        for report in reports:
            late = " (late, excused)" if report.late_excused else " (late)" * report.is_late
            lost = losses(report, titles)
            echo(f"{who(report):<{width}}  {grade_of(report):>10}  {lost}{late}".rstrip())
    echo(f"\n{summary(reports)}")
    flagged = [report for report in reports if report.attention]
    echo(f"\nNeeds review: {len(flagged) or 'nobody'}", bold=True)
    for report in flagged:
        echo(f"  {who(report)}: {' '.join(report.attention)}")
