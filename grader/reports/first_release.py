"""The first release kept no history. This is as much of it as its reports show."""

import html
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.grading.tasks import Task
from grader.i18n import LANGUAGES, Translator, _
from grader.intake.classes import NO_WORK
from grader.reports import offers
from grader.results import History, Offer, Report, Verdict
from grader.text import number, printable

UNKNOWN_WORK = "unknown"


def history(report: Report, had_upload: bool, exercise: Exercise) -> History:
    made: dict[Offer, None] = {}
    if had_upload and report.score is not None:
        # Neither the language nor the kind of sheet was stored.
        for language in LANGUAGES:
            comment = "".join(_comment_lines(report, exercise.translator(language)))
            made[Offer(offers.share_of(report), offers.fingerprint(comment))] = None
    return History(UNKNOWN_WORK, offers=tuple(made))


def _comment_lines(report: Report, say: Translator) -> Iterator[str]:
    """As that release wrote them."""
    for task, result in report.tasks.items():
        yield f"{task}: {number(result.score)}/{number(result.max_score)}"
    if report.automatic_score is not None and report.automatic_score != report.score:
        yield say(_("Automatic score: {score}.", score=number(report.automatic_score)))
    if report.adjustment:
        yield from printable(report.adjustment.comment, 5000).splitlines()


def shows_a_course(report: Report, tasks: Mapping[str, Task]) -> bool:
    """Whether it differs from what a run with no course file gives."""
    points = {name: task.points for name, task in tasks.items()}
    if report.adjustment or report.max_score != sum(points.values()):
        return True
    earned = sum(task.score for task in report.tasks.values())
    failed = [check for check in report.checks if check.verdict is not Verdict.PASSED]
    return bool(report.tasks) and (
        {name: task.max_score for name, task in report.tasks.items()} != points
        or abs(earned - (report.automatic_score or 0)) > 0.006
        or (bool(failed) and not any(check.message for check in failed))
    )


def has_same_work(page: Path, graded: Graded, work: str) -> bool:
    """A student's page lists the code that was graded."""
    if not page.is_file():
        return False
    listings = re.findall(
        r'(?s)<pre class="source">(.*?)</pre>', page.read_text("utf-8", "replace")
    )
    program = graded.feedback.program
    if program is None:
        return work == NO_WORK and not listings
    then = html.unescape(re.sub(r"<[^<>]*>", "", "".join(listings)))
    now = "".join(printable(cell.text.rstrip(), len(cell.text)) for cell in program.cells)
    return then == now.replace("\n", "")
