"""review/<id>.html: for the instructor alone, whatever the course withholds from students."""

from typing import NamedTuple

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Message, Translator
from grader.judge.failures import Verdict
from grader.judge.program import SourceLine
from grader.reports import account, pages

# Where the parts go that are known only when the class is done. No student's text can spell these,
# as `<` is escaped.
_FLAGS_MARK, _SETTLE_MARK = "<!-- flags -->", "<!-- settle -->"


class Decision(NamedTuple):
    """A table for the course file: `before`, a `figure` out of `most` to edit, and `after`."""

    title: Message
    before: str
    figure: str | None = None
    most: str = ""
    after: str = ""


class Decisions(NamedTuple):
    """The usual decisions about one student or group, each as its whole table would then stand."""

    header: str
    exists: bool  # The course file has this table already.
    by_task: dict[str, Decision]
    others: list[Decision]


def student_page(graded: Graded, name: str, exercise: Exercise, say: Translator) -> str:
    """The page, but for its `closing_parts`."""
    report, feedback, program = graded.report, graded.feedback, graded.feedback.program
    suspects = {task: _suspects(graded, task) for task in report.tasks}
    marked = [line for lines in suspects.values() for line in lines]
    if program:
        marked += filter(None, (program.line(flag.line) for flag in graded.flags if flag.line))
    return pages.render(
        "review.html",
        exercise,
        say,
        report=report,
        feedback=feedback,
        name=name,
        account=account.account_of(report),
        lateness=account.lateness(report),
        failed=[check for check in report.checks if check.verdict is not Verdict.PASSED],
        suspects=suspects,
        listings=pages.listings(program, marked),
        other_listings=[(other.file, pages.listings(other)) for other in feedback.other_programs],
    )


def _suspects(graded: Graded, task: str) -> list[SourceLine]:
    program, findings = graded.feedback.program, graded.feedback.findings.get(task, ())
    lines = [line for finding in findings for line in finding.lines]
    lines += filter(None, map(program.line, graded.report.tasks[task].lines)) if program else ()
    return list({(line.module, line.cell, line.number): line for line in lines}.values())


def closing_parts(
    graded: Graded,
    decisions: list[Decisions],
    same_code_page: str | None,
    exercise: Exercise,
    say: Translator,
) -> dict[str, str]:
    """The student's flags and the tables that settle them, each by the mark that it replaces."""
    report = graded.report
    lost = [name for name, task in report.tasks.items() if task.score < task.max_score]
    in_doubt = [task for flag in graded.flags for task in flag.tasks]
    likeliest = next(iter([*in_doubt, *lost, *report.tasks]), None)
    flags = {"graded": graded, "same_code_page": same_code_page, "listing": pages.listing}
    tables = {"tables": decisions, "likeliest_task": likeliest}
    return {
        _FLAGS_MARK: pages.render("review_flags.html", exercise, say, **flags),
        _SETTLE_MARK: pages.render("review_settle.html", exercise, say, **tables),
    }
