"""All that `queens grade` leaves in its output folder."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.errors import InputError
from grader.feedback import Graded
from grader.grading.course import Course
from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.intake.roster import Roster, Row
from grader.reports import pages, terminal, upload
from grader.reports.folder import RESULTS, Earlier, Folder
from grader.reports.grades_csv import grades_csv
from grader.results import Report, Status
from grader.text import number

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*]|[. ]$|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)')


def page_names(ids: Iterable[str]) -> dict[str, str]:
    """feedback/<id>.html, unless a file system would refuse the id or take it for another."""
    names, taken = {}, set()
    for id_ in sorted(ids):
        name = _NOT_ON_WINDOWS.sub("_", id_).encode()[:120].decode(errors="ignore")
        if name != id_ or name.casefold() in taken:
            name += "-" + hashlib.sha256(id_.encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names[id_] = f"feedback/{name}.html"
    return names


def require_no_drop(folder: Folder, handed_in: Iterable[str]) -> None:
    present = set(handed_in)
    if dropped := [
        s.id for s in folder.earlier if s.id not in present and s.status != Status.MISSING
    ]:
        more = f" and {len(dropped) - 20} more" if len(dropped) > 20 else ""
        raise InputError(
            f"this run would drop {', '.join(dropped[:20])}{more} from the results in "
            f"{folder.root}. Use another --out, or --allow-drop."
        )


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
        ids: Iterable[str],
        roster: Roster | None,
    ) -> None:
        self._folder = folder
        self._exercise = exercise
        self._course = course
        self._roster = roster
        self._say = Translator(course.language)
        self._pages = page_names(ids)
        self._reports: list[Report] = []
        uploads = (
            [f"upload/{name}" for name in (roster.sheet.name, upload.FEEDBACK_ZIP)]
            if roster
            else []
        )
        folder.require_free([RESULTS, "grades.csv", "index.html", *uploads, *self._pages.values()])

    def add(self, graded: Graded) -> None:
        """Pages are written as grades arrive, and only the small report stays in memory."""
        self._reports.append(graded.report)
        page = pages.feedback_page(graded, self._exercise, self._say)
        self._folder.stage(self._pages[graded.report.id]).write_bytes(page.encode())

    def finish(self, rows: Mapping[str, Row]) -> list[Report]:
        reports, folder = sorted(self._reports, key=lambda report: report.id), self._folder
        tasks = list(self._course.points)
        folder.stage("grades.csv").write_bytes(grades_csv(reports, tasks, self._course.language))
        index = pages.index_page(reports, self._pages, self._exercise)
        folder.stage("index.html").write_bytes(index.encode())
        if roster := self._roster:
            sheet = upload.filled_in(roster, rows, reports, self._say)
            folder.stage(f"upload/{roster.sheet.name}").write_bytes(sheet)
        if roster and roster.kind == "moodle":
            sent = [
                r.id
                for r in reports
                if r.id in rows and r.status in (Status.GRADED, Status.UNREADABLE)
            ]
            upload.write_feedback_zip(
                folder.stage(f"upload/{upload.FEEDBACK_ZIP}"),
                [(rows[student], folder.staged(self._pages[student])) for student in sent],
            )
        return reports
