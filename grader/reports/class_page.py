"""index.html: the whole class, for the instructor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.feedback import Graded, Titles
from grader.grading.exercise import Exercise
from grader.i18n import Translator, _
from grader.reports import account, pages
from grader.reports.copies import Match
from grader.reports.file_names import same_code_file
from grader.reports.lessons import Lesson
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
    is_flagged: bool
    hidden_words: str  # What else the filter finds the row by.


def class_page(
    results: Sequence[Graded],
    people: pages.People,
    lessons: Sequence[Lesson],
    matches: Sequence[Match],
    titles: Titles,
    exercise: Exercise,
    say: Translator,
) -> str:
    ordered = sorted(results, key=lambda graded: (folded(graded.report.name), graded.report.id))
    reports = [graded.report for graded in ordered]
    rank = {report.id: at for at, report in enumerate(reports)}
    rows = [_row(graded, titles, exercise, say) for graded in ordered]
    maximum = reports[0].max_score
    scores = [report.score for report in reports if report.score is not None]
    bins = Counter(min(int(score / maximum * _BINS + 1e-9), _BINS - 1) for score in scores)
    with_tasks = [row for row in rows if row.points]
    tasks = {n: t.max_score for row in with_tasks[:1] for n, t in row.report.tasks.items()}
    flags = defaultdict(list)
    for graded in ordered:
        for flag in graded.flags:
            flags[say(flag.message)].append(graded.report.id)
    return pages.render(
        "index.html",
        exercise,
        say,
        figure=say.number,
        rows=rows,
        by_name=lambda ids: sorted(ids, key=rank.__getitem__),
        match_page=same_code_file,
        people=people,
        on_scale=with_tasks[0].report.on_scale if with_tasks else None,
        tasks=tasks,
        maximum=maximum,
        mean=round(sum(scores) / len(scores), 1) if scores else None,
        statuses=_STATUSES,
        counts=Counter(report.status for report in reports),
        spread=[bins[at] for at in range(_BINS)],
        full={n: sum(row.points[n] >= most for row in with_tasks) for n, most in tasks.items()},
        attempted=len(with_tasks),
        flags=flags,
        flagged=sum(row.is_flagged for row in rows),
        lessons=lessons,
        matches=matches,
        match_of={id_: n for n, match in enumerate(matches, 1) for id_ in match.students},
    )


def _row(graded: Graded, titles: Titles, exercise: Exercise, say: Translator) -> TableRow:
    report, is_flagged = graded.report, bool(graded.flags)
    points = report.points()
    lost = {name: task for name, task in report.tasks.items() if points[name] < task.max_score}
    mistakes = dict.fromkeys(id_ for task in lost.values() for id_ in task.mistakes)
    unnamed = (title for task, title in titles[report.id].items() if task in lost)
    causes = dict.fromkeys(map(say, [*map(exercise.mistake_title, mistakes), *unnamed]))
    remarks = [*causes, *_policy(report, say)]
    # The English words work on any page, since the guide uses them.
    words = [*lost, *mistakes, report.status.value, "late" * report.is_late]
    words += ["needs review" * is_flagged, "excused" * report.late_excused]
    words += [say(_STATUSES[report.status])]
    return TableRow(report, points, remarks, is_flagged, " ".join(filter(None, words)))


def _policy(report: Report, say: Translator) -> Iterator[str]:
    if report.late_deduction:
        yield f"{say(_('Late'))}: -{say.number(report.late_deduction)}"
    elif report.is_late or report.late_excused:
        yield say(account.lateness(report))
    if report.adjustment and report.adjustment.changes_the_grade and report.score is not None:
        yield say(_("changed by hand"))
    elif report.adjustment and report.adjustment.comment:
        yield say(_("has a comment"))
    if report.group:
        yield report.group
