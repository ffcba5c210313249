"""The pages in review/: for the instructor alone, whatever the course withholds from students."""

import json
from collections.abc import Callable, Mapping

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.policy import flags
from grader.reports import account, feedback_parts, notes, pages
from grader.reports.copies import Copies, Match
from grader.results import Report, SourceLine, Verdict
from grader.text import printable

FLAGS_MARK = "<!-- flags -->"  # No student's text can spell it, as `<` is escaped.
MATCH_PREFIX = "same-code-"
_PAIRS = 5  # However many share the code, so that the page's cost is bounded.
_FUNCTIONS = 50
_LONGEST_FUNCTION = 20_000


def student_page(graded: Graded, name: str, exercise: Exercise, say: Translator) -> str:
    """Some flags are known only when the class is done, so `flags_part` takes the mark's place."""
    report, feedback, program = graded.report, graded.feedback, graded.feedback.program
    suspects = {task: _suspects(graded, task) for task in report.tasks}
    return pages.render(
        "review.html",
        exercise,
        say,
        figure=say.number,
        report=report,
        feedback=feedback,
        name=name,
        account=account.lines(report, say),
        failed=[check for check in report.checks if check.verdict is not Verdict.PASSED],
        suspects=suspects,
        listings=pages.listings(program) if program else [],
        marked={(line.cell, line.number) for lines in suspects.values() for line in lines},
        place=feedback_parts.place,
        table=f"[students.{json.dumps(report.id, ensure_ascii=False)}]",
    )


def _suspects(graded: Graded, task: str) -> list[SourceLine]:
    program, findings = graded.feedback.program, graded.feedback.findings.get(task, ())
    lines = [line for finding in findings for line in finding.lines]
    lines += filter(None, map(program.line, graded.report.tasks[task].lines)) if program else ()
    return list({(line.cell, line.number): line for line in lines}.values())


def flags_part(report: Report, work: str, exercise: Exercise, say: Translator) -> str:
    return pages.render(
        "review_flags.html",
        exercise,
        say,
        open=[notes.translated(note, say) for note in report.attention],
        seen=[notes.translated(note, say) for note in report.seen],
        codes=json.dumps([flags.code(note, work) for note in (*report.seen, *report.attention)]),
    )


def match_file(number: int) -> str:
    """No student's page is named so: `file_names` alters an id that begins like this."""
    return f"{MATCH_PREFIX}{number}.html"


def match_page(
    match: Match,
    copies: Copies,
    code_of: Callable[[str], str],
    reports: Mapping[str, Report],
    names: Mapping[str, str],
    exercise: Exercise,
    say: Translator,
) -> str:
    """The first team beside each of the next few, function by function."""
    columns = []
    shown = {shape.digest for shape in copies.own(code_of(match.teams[0][0]))[:_FUNCTIONS]}
    for team in match.teams[: _PAIRS + 1]:
        code = code_of(team[0])
        lines, column = code.split("\n"), {}
        for shape in (shape for shape in copies.own(code) if shape.digest in shown):
            text = printable("\n".join(lines[shape.first - 1 : shape.last]), _LONGEST_FUNCTION)
            column[shape.digest] = (shape.first, pages.highlighted(text))
        columns.append(column)
    return pages.render(
        "match.html", exercise, say, match=match, columns=columns, by_id=reports, names=names
    )
