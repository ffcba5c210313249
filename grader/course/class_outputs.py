"""All that `queens grade` leaves in its output folder, made as the grades arrive."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.course import manual_scores
from grader.course.decisions import decisions
from grader.course.policy import Course
from grader.course.result_cache import ResultCache
from grader.course.seen import without_seen
from grader.feedback import Feedback, Graded
from grader.gradebook.folder import RESULTS, Folder
from grader.gradebook.migrations import work_by_listing
from grader.gradebook.upload import Upload
from grader.grading.exercise import Exercise
from grader.intake.hand_ins import HandIn
from grader.intake.sections import SEVERAL_STUDENTS
from grader.reports import pages
from grader.reports.file_names import file_names
from grader.reports.grades_csv import grades_csv
from grader.reports.instructor_pages import InstructorPages
from grader.results import History, Report


class ClassOutputs:
    """Stages each student's pages in `add`, and the class's in `finish`.

    Only the small part of each result stays in memory, so a class of any size fits.
    """

    def __init__(
        self,
        folder: Folder,
        exercise: Exercise,
        course: Course,
        everyone: Iterable[HandIn],
        history: dict[str, History],
        upload: Upload | None,
        cache: ResultCache,
    ) -> None:
        self.history = dict(history)
        self._folder = folder
        self._exercise = exercise
        self._course = course
        self._upload = upload
        self._cache = cache
        self._say = exercise.translator(course.language)
        self._works = {hand_in.student.id: hand_in.fingerprint for hand_in in everyone}
        self._names = file_names(self._works)
        self._results: dict[str, Graded] = {}
        self.instructors = InstructorPages(folder, self._names, exercise, self._say, cache.memo)
        folder.require_free(
            [
                *(RESULTS, "grades.csv", *(upload.names if upload else ())),
                *(*map(self._page, self._names), *self.instructors.files()),
            ]
        )

    def add(self, graded: Graded) -> None:
        """`graded` withholds nothing. Only `shown` may go into what a student gets."""
        report, upload = graded.report, self._upload
        shown = self._course.shown(graded)
        self._write_page(shown, self._folder.stage(self._page(report.id)))
        self.instructors.add(graded, upload.group_of(report) if upload else report.group)
        graded = self._with_history(graded)
        if upload and report.group and upload.is_sent_as_a_group(report):
            shared = replace(shown, report=replace(shown.report, name=report.group))
            self._write_page(shared, self._page_to_send(report))
        self._results[report.id] = replace(graded, feedback=Feedback())

    def finish(self) -> list[Report]:
        """Gives the students as results.json stores them."""
        results = dict(sorted(self._results.items()))
        if self._upload:
            reports = {id_: graded.report for id_, graded in results.items()}
            for id_, flag in self._upload.write(self._folder, reports, self._page_to_send).items():
                results[id_] = results[id_].flagged(flag)
        for id_, graded in results.items():
            results[id_] = self._without_seen(graded, self.history[id_])
        self.instructors.finish(
            list(results.values()),
            lambda graded: decisions(graded, self._course, self._works[graded.report.id]),
        )
        stored = [graded.stored_report() for graded in results.values()]
        sheet = grades_csv(stored, self._course.points, self._course.language)
        self._folder.stage("grades.csv").write_bytes(sheet)
        return stored

    def _with_history(self, graded: Graded) -> Graded:
        """Bring the student's history up to date, and add the flags that it raises."""
        report, program = graded.report, graded.feedback.program
        history, work = self.history.get(report.id, History()), self._works[report.id]
        if program and history.work != work and history.work == work_by_listing(program):
            history = replace(history, work=work)
        entry = self._course.entry_for(report)
        history, of_the_scale = manual_scores.on_its_scale(history, entry, self._course.maximum)
        history, of_the_work = manual_scores.followed(history, entry, work)
        graded = graded.flagged(of_the_scale, of_the_work)
        if self._upload:
            plan = self._upload.plan(report, history, self._may_be_a_section(graded, history))
            history, graded = plan.history, graded.flagged(plan.flag)
        self.history[report.id] = history
        return graded

    def _without_seen(self, graded: Graded, history: History) -> Graded:
        entry, work = self._course.entry_for(graded.report), self._works[graded.report.id]
        return without_seen(graded, entry, work, history.seen_codes)

    def _may_be_a_section(self, graded: Graded, history: History) -> bool:
        """Until the instructor has looked at the folder, its grade could be anybody's."""
        if self._course.entry_for(graded.report).score is not None:
            return False
        unseen = self._without_seen(graded, history).flags
        return any(flag.id == SEVERAL_STUDENTS for flag in unseen)

    def _page(self, id_: str) -> str:
        return f"feedback/{self._names[id_]}.html"

    def _write_page(self, graded: Graded, path: Path) -> None:
        render = partial(pages.feedback_page, graded, self._exercise, self._say)
        path.write_bytes(self._cache.memo(("feedback", graded), render).encode())

    def _page_to_send(self, report: Report) -> Path:
        """A group's page bears no member's name, and is kept only in the zip."""
        page = self._folder.staged(self._page(report.id))
        is_shared = self._upload and self._upload.is_sent_as_a_group(report)
        return page.with_suffix(".group") if is_shared else page
