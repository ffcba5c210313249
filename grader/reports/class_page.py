"""index.html: the whole class, for the instructor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.grading.exercise import Exercise
from grader.i18n import Translator, _
from grader.reports import notes, pages
from grader.reports.copies import Match
from grader.reports.lessons import Lesson
from grader.reports.review import match_file
from grader.results import Report, Status
from grader.text import folded

_BINS = 10
_STATUSES = {
    Status.GRADED: _("graded"),
    Status.MISSING: _("missing"),
    Status.UNREADABLE: _("unreadable"),
    Status.GRADER_FAULT: _("grader fault"),
}


class TableRow(NamedTuple):
    report: Report
    points: dict[str, float]
    remarks: list[str]
    hidden_words: str  # What else the filter finds the row by.


def class_page(
    reports: Sequence[Report],
    names: Mapping[str, str],
    lessons: Sequence[Lesson],
    matches: Sequence[Match],
    exercise: Exercise,
    say: Translator,
) -> str:
    """`names` has each student's file name, without its folder and extension."""
    ordered = sorted(reports, key=lambda report: (folded(report.name), report.id))
    rank = {report.id: at for at, report in enumerate(ordered)}
    rows = [_row(report, exercise, say) for report in ordered]
    maximum = reports[0].max_score
    scores = [report.score for report in reports if report.score is not None]
    bins = Counter(min(int(score / maximum * _BINS + 1e-9), _BINS - 1) for score in scores)
    with_tasks = [row for row in rows if row.points]
    tasks = {n: t.max_score for row in with_tasks[:1] for n, t in row.report.tasks.items()}
    flags = defaultdict(list)
    for report in ordered:
        for note in report.attention:
            flags[notes.translated(note, say)].append(report.id)
    return pages.render(
        "index.html",
        exercise,
        say,
        figure=say.number,
        rows=rows,
        by_id={report.id: report for report in ordered},
        by_name=lambda ids: sorted(ids, key=rank.__getitem__),
        match_page=match_file,
        names=names,
        tasks=tasks,
        maximum=maximum,
        mean=round(sum(scores) / len(scores), 1) if scores else None,
        statuses=_STATUSES,
        counts=Counter(report.status for report in reports),
        spread=[bins[at] for at in range(_BINS)],
        full={n: sum(row.points[n] >= most for row in with_tasks) for n, most in tasks.items()},
        attempted=len(with_tasks),
        flags=flags,
        flagged=sum(bool(report.attention) for report in reports),
        lessons=lessons,
        matches=matches,
        match_of={id_: n for n, match in enumerate(matches, 1) for id_ in match.students},
    )


def _row(report: Report, exercise: Exercise, say: Translator) -> TableRow:
    points = report.points()
    lost = {name: task for name, task in report.tasks.items() if points[name] < task.max_score}
    mistakes = dict.fromkeys(task.mistake for task in lost.values() if task.mistake)
    remarks = [*(say(exercise.mistake_title(id_)) for id_ in mistakes), *_policy(report, say)]
    # The English words work on any page, since the guide uses them.
    words = [*lost, *mistakes, report.status.value, "late" * report.is_late]
    words += ["needs a person" * bool(report.attention), say(_STATUSES[report.status])]
    return TableRow(report, points, remarks, " ".join(filter(None, words)))


def _policy(report: Report, say: Translator) -> Iterator[str]:
    if report.late_deduction:
        yield f"{say(_('Late'))}: -{say.number(report.late_deduction)}"
    elif report.is_late:
        yield say(_("Late"))
    if report.adjustment and report.adjustment.changes_the_grade and report.score is not None:
        yield say(_("changed by hand"))
    elif report.adjustment and report.adjustment.comment:
        yield say(_("has a comment"))
    if report.group:
        yield report.group
