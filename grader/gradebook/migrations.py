"""Bring the results of an earlier release up to date. It is one step, when a folder is opened.

Nothing else in the kit knows how those releases stored things. The texts here are theirs, so
they stay as they are when today's messages are reworded.
"""

import hashlib
import html
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.flags import Flag, seen_code
from grader.gradebook import exported
from grader.i18n import ENGLISH
from grader.intake.hand_ins import NO_WORK
from grader.judge.failures import Verdict
from grader.judge.program import Program
from grader.reports.file_names import file_names
from grader.results import ExportedGrade, GradedExercise, History, Report, Results, Status
from grader.text import number, printable

UNKNOWN_WORK = "unknown"  # It begins the name of any work whose files were not fingerprinted.
_CELL_NUMBERS = range(1, 200)

# Each flag as the second release worded it. The group, if there is one, is the flag's subject.
_FLAG_WORDINGS = {
    "too-many-programs": r"Only \d+ of its \d+ programs were graded\.",
    "empty-file": r"Its file is empty, .*",
    "handouts-name": r"It has the handout's name\..*",
    "stray-name": r"Its name does not follow the pattern of .*",
    "shared-id": r"Another submission has the id .*",
    "no-row": r"It has no row of its own in .*",
    "shared-row": r"It shares its row with another submission in .*",
    "not-downloaded": r"The sheet says that it was submitted, .*",
    "draft": r"The sheet says that it is a draft, .*",
    "group-or-student": r".* is also a group's name\..*",
    "name-differs": r"It was handed in as .*",
    "grader-fault": r"The grader failed: .*",
    "several-files": r"Several files hold work: .*",
    "file-not-graded": r"(.+?) was not graded\. .*",
    "no-functions": r"The file has code, but none of the functions .*",
    "other-version": r"(\w+) is also written in .*",
    "text-cell": r"(\w+) is written in cell .*",
    "endless-set-up": r"(\w+) may need top-level code .*",
    "missing-module": r"(\w+) may need a module .*",
    "uses-files": r"(\w+) reads or writes a file, .*",
    "uses-system": r"(\w+) uses a part of the system .*",
    "pasted-character": r"(\w+) has a character that Python refuses, .*",
    "garbled-output": r"(\w+) prints garbled characters: .*",
    "sandbox-stopped": r"(\w+) made the sandbox stop .*",
    "slow-set-up": r"(\w+) may depend on top-level code .*",
    "too-slow": r"(\w+) is right as far as it gets, .*",
    "check-doubt": r"(?:A check of )?(\w+) (?:met|was not tried,|prints its solutions) .*",
    "change-not-applied": r"Its change in the course file was not applied, .*",
    "lateness-unknown": r"Nothing was deducted for lateness, .*",
    "work-changed": r"What was handed in (?:has|may have) changed .*",
    "row-closed": r"Its row (?:is locked|says N/A), .*",
    "row-not-ours": r"Its row has (?:the grade (.+?))?(?: and )?(?:a comment)?, not known .*",
    "row-changed-later": r"A newer sheet than this one .*",
    "page-not-sent": r"Send its page by hand\..*",
}
_REWORDED = {  # Today's words, and the second release's.
    "row-not-ours": ("which someone may have entered by hand", "not known to be the kit's"),
    "lateness-unknown": ("Set days_late for this student", "Give its days_late"),
    "too-slow": ("takes too many steps", "runs out of budget"),
}


def migrated(results: Results, root: Path, default_points: Mapping[str, float]) -> Results:
    """The results in the folder `root`, with all that today's release would have stored.

    `default_points` is what the tasks are worth with no course file.
    """
    if results.exercise is not None:
        return results
    settings = tuple(
        sorted({key for r in results.students for key in _settings(r, default_points)})
    )
    if not results.history:  # The first release kept none, and did not name the course file.
        results = replace(results, history=_first_history(results, root))
    history = dict(results.history)
    for report in results.students:
        if (known := history.get(report.id)) and known.work:
            history[report.id] = replace(known, seen_codes=_seen_codes(report, known.work))
    return replace(results, history=history, exercise=_exercise(results, root), settings=settings)


def code_by_wording(english: str, work: str) -> str:
    """The code that the second release gave a flag."""
    return hashlib.sha256(f"{work} {english}".encode(errors="replace")).hexdigest()[:6]


def second_wordings(flag: Flag) -> Iterator[str]:
    """How the second release may have worded a flag. It gave a cell's number, so each is tried."""
    english = ENGLISH(flag.message)
    yield english.replace(*_REWORDED[flag.id]) if flag.id in _REWORDED else english
    for cell in _CELL_NUMBERS if flag.id == "text-cell" else ():
        yield f"{flag.subject} is written in cell {cell}, which is a text cell."
    for cell in _CELL_NUMBERS if flag.id == "other-version" else ():
        yield re.sub(r"in cell .*(?=, line \d+, and)", f"in cell {cell}", english)


def work_by_listing(program: Program) -> str:
    """The name that a migrated history has for this work, if the first release graded it."""
    cells = (printable(cell.text.rstrip(), len(cell.text)) for cell in program.cells)
    return _named_by_code("".join(cells).replace("\n", ""))


def _seen_codes(report: Report, work: str) -> dict[str, str]:
    codes = {}
    for english in (*report.attention, *report.seen):
        if english == report.reason and report.status is Status.UNREADABLE:
            codes[code_by_wording(english, work)] = seen_code("unreadable", "", work)
            continue
        for flag_id, wording in _FLAG_WORDINGS.items():
            if found := re.fullmatch(wording, english):
                subject = "".join(found.groups(default=""))
                codes[code_by_wording(english, work)] = seen_code(flag_id, subject, work)
                break
    return codes


def _exercise(results: Results, root: Path) -> GradedExercise:
    """Its title is on the class page. Whether it was the instructor's own was not stored."""
    tasks = next((tuple(report.tasks) for report in results.students if report.tasks), ())
    title = re.search(r"<title>(.*): .*?</title>", _text_of(root / "index.html"))
    return GradedExercise(html.unescape(title[1]) if title else "", tasks, is_own=False)


def _settings(report: Report, default_points: Mapping[str, float]) -> Iterator[str]:
    """The keys of the course file that show in one student's result."""
    worth = {name: task.max_score for name, task in report.tasks.items()}
    failed = [check for check in report.checks if check.verdict is not Verdict.PASSED]
    if report.adjustment or report.seen:
        yield "students"
    if report.days_late is not None or report.late_deduction:
        yield "late"
    if failed and not any(check.message for check in failed):
        yield "feedback"
    if not worth:
        return
    if worth != default_points:
        yield "points"
    earned = sum(task.score for task in report.tasks.values())
    if round(report.max_points, 4) != report.max_score:
        yield "scale"
    elif abs(earned - (report.automatic_score or 0)) > 0.006:
        yield "round_to"


def _first_history(results: Results, root: Path) -> dict[str, History]:
    names = file_names(report.id for report in results.students)
    had_upload = any(name.startswith("upload/") for name in results.files)
    return {
        report.id: History(
            _first_work(report, root / "feedback" / f"{names[report.id]}.html"),
            offers=_first_exported(report) if had_upload and report.score is not None else (),
        )
        for report in results.students
    }


def _first_work(report: Report, page: Path) -> str:
    """A student's page lists the code that was graded."""
    listings = re.findall(r'(?s)<pre class="source">(.*?)</pre>', _text_of(page))
    if listings:
        return _named_by_code(html.unescape(re.sub(r"<[^<>]*>", "", "".join(listings))))
    return NO_WORK if report.status is Status.MISSING else UNKNOWN_WORK


def _named_by_code(code: str) -> str:
    return f"{UNKNOWN_WORK}-{hashlib.sha256(code.encode(errors='replace')).hexdigest()[:12]}"


def _first_exported(report: Report) -> tuple[ExportedGrade, ...]:
    """The language of the comment was not stored, so there is one for each."""
    found: dict[ExportedGrade, None] = {}
    for label in ("Automatic score", "Nota automática"):
        lines = [f"{n}: {number(t.score)}/{number(t.max_score)}" for n, t in report.tasks.items()]
        if report.automatic_score is not None and report.automatic_score != report.score:
            lines.append(f"{label}: {number(report.automatic_score)}.")
        if report.adjustment:
            lines.append(printable(report.adjustment.comment, 5000))
        found[ExportedGrade(exported.share_of(report), exported.fingerprint("".join(lines)))] = None
    return tuple(found)


def _text_of(page: Path) -> str:
    return page.read_text("utf-8", "replace") if page.is_file() else ""
