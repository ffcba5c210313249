"""All that `queens grade` leaves in its output folder."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError
from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.intake.classes import HandIn
from grader.policy import flags
from grader.policy.course import Course
from grader.reports import first_release, manual_scores, pages, terminal
from grader.reports.desk import Desk
from grader.reports.folder import RESULTS, Earlier, Folder
from grader.reports.grades_csv import grades_csv
from grader.reports.outbox import Outbox
from grader.reports.review import MATCH_PREFIX
from grader.results import History, Report, Status
from grader.text import number

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*]|[. ]$|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)')


def page_names(ids: Iterable[str]) -> dict[str, str]:
    return {id_: f"feedback/{name}.html" for id_, name in file_names(ids).items()}


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """Each id itself, unless a file system would refuse it or take it for another."""
    names, taken = {}, set()
    for id_ in sorted(ids):
        name = _NOT_ON_WINDOWS.sub("_", id_).encode()[:120].decode(errors="ignore")
        if name != id_ or name.casefold() in taken or name.lower().startswith(MATCH_PREFIX):
            name += "-" + hashlib.sha256(id_.encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names[id_] = name
    return names


def require_no_drop(
    folder: Folder, handed_in: Iterable[str], has_course: bool, exercise: Exercise
) -> None:
    present = set(handed_in)
    gone = [s.id for s in folder.earlier if s.id not in present and s.status != Status.MISSING]
    dropped = [", ".join(gone[:20])] if gone else []
    if len(gone) > 20:
        dropped.append(f"{len(gone) - 20} more")
    advice = "Use another --out, or --allow-drop."
    if not has_course and (
        folder.course
        or any(first_release.shows_a_course(r, exercise.tasks) for r in folder.without_history)
    ):
        dropped.append(f"the course file {folder.course or 'of the last run'}")
        advice = "Give it with --course, or use another --out, or --allow-drop."
    if what := " and ".join(dropped):
        raise InputError(f"this run would drop {what} from the results in {folder.root}. {advice}")


def changes(earlier: Sequence[Earlier], reports: Sequence[Report]) -> Iterator[str]:
    before = {student.id: student for student in earlier}
    for report in reports:
        old = before.pop(report.id, None)
        if old is None:
            yield f"{terminal.who(report)}: new, {terminal.grade_of(report)}"
        elif (old.status, old.score) != (report.status, report.score):
            was = old.status if old.score is None else number(old.score)
            yield f"{terminal.who(report)}: {was} -> {terminal.grade_of(report)}"
    yield from (f"{student}: dropped" for student in before)


class ClassFolder:
    def __init__(
        self,
        folder: Folder,
        exercise: Exercise,
        course: Course,
        everyone: Iterable[HandIn],
        outbox: Outbox | None,
    ) -> None:
        self._folder = folder
        self._exercise = exercise
        self._course = course
        self._outbox = outbox
        self._say = exercise.translator(course.language)
        self._hand_ins = {hand_in.student.id: hand_in for hand_in in everyone}
        self._pages = page_names(self._hand_ins)
        self._reports: dict[str, Report] = {}
        self._old_pages = page_names(report.id for report in folder.without_history)
        had_upload = any(name.startswith("upload/") for name in folder.ours)
        self.history = folder.history | {
            report.id: first_release.history(report, had_upload, exercise)
            for report in folder.without_history
        }
        self.desk = Desk(folder, file_names(self._hand_ins), exercise, self._say)
        uploads = outbox.names if outbox else []
        folder.require_free([RESULTS, "grades.csv", *uploads, *self._pages.values()])

    def add(self, graded: Graded) -> None:
        """Pages are written as grades arrive, and only the small report stays in memory.

        `graded` withholds nothing. Only `shown` may go into what a student gets.
        """
        report = self._reports[graded.report.id] = graded.report
        shown = self._course.shown(graded)
        self._follow_work(graded)
        self._keep_doubts_of_identity(report.id)
        self._write_page(shown, self._folder.stage(self._pages[report.id]))
        self.desk.add(graded, self._outbox.group_of(report) if self._outbox else report.group)
        if self._outbox:
            decision = self._outbox.decide(report, self.history[report.id])
            self.history[report.id] = decision.history
            self._note(report.id, decision.note)
            if report.group and self._outbox.has_zip:
                shared = replace(shown, report=replace(shown.report, name=report.group))
                self._write_page(shared, self._page_to_send(report))

    def _keep_doubts_of_identity(self, id_: str) -> None:
        """A manual score settles what the work is worth, but not whose it is, or where it goes."""
        hand_in, report = self._hand_ins[id_], self._reports[id_]
        cleared = tuple(note for note in hand_in.attention if note not in report.attention)
        if hand_in.files and self._course.entry_for(report).score is not None:
            self._reports[id_] = replace(report, attention=(*cleared, *report.attention))

    def finish(self) -> list[Report]:
        folder, tasks = self._folder, list(self._course.points)
        self._reports = dict(sorted(self._reports.items()))
        if self._outbox:
            for id_, note in self._outbox.write(folder, self._reports, self._page_to_send).items():
                self._note(id_, note)
        works = {id_: self.history[id_].work or "" for id_ in self._reports}
        reports = [
            flags.without_seen(report, self._course.entry_for(report), works[id_])
            for id_, report in self._reports.items()
        ]
        folder.stage("grades.csv").write_bytes(grades_csv(reports, tasks, self._course.language))
        self.desk.finish(reports, works)
        return reports

    def _follow_work(self, graded: Graded) -> None:
        id_ = graded.report.id
        history, work = self.history.get(id_, History()), self._hand_ins[id_].fingerprint()
        old_page = self._old_pages.get(id_)
        if old_page and first_release.has_same_work(self._folder.root / old_page, graded, work):
            history = replace(history, work=work)
        entry = self._course.entry_for(graded.report)
        self.history[id_], note = manual_scores.followed(history, entry, work)
        self._note(id_, note)

    def _note(self, id_: str, note: str) -> None:
        if note:
            report = self._reports[id_]
            self._reports[id_] = replace(report, attention=(*report.attention, note))

    def _write_page(self, graded: Graded, path: Path) -> None:
        path.write_bytes(pages.feedback_page(graded, self._exercise, self._say).encode())

    def _page_to_send(self, report: Report) -> Path:
        """A group's page bears no member's name, and is kept only in the zip."""
        page = self._folder.staged(self._pages[report.id])
        return page.with_suffix(".group") if report.group else page
