"""What only the instructor gets: index.html, review/ and code/. None of it goes in an upload."""

from collections.abc import Mapping, Sequence

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.reports import review
from grader.reports.class_page import class_page
from grader.reports.copies import Copies, Match
from grader.reports.folder import Folder
from grader.reports.lessons import Lessons
from grader.results import Report


class Desk:
    def __init__(
        self, folder: Folder, names: Mapping[str, str], exercise: Exercise, say: Translator
    ) -> None:
        self.matches: list[Match] = []
        self._folder = folder
        self._names = names
        self._exercise = exercise
        self._say = say
        self._copies = Copies(exercise.given_classes)
        self._lessons = Lessons(say)
        folder.require_free(["index.html", *map(self._review, names), *map(self._code, names)])

    def add(self, graded: Graded, group: str | None) -> None:
        id_, program = graded.report.id, graded.feedback.program
        page = review.student_page(graded, self._names[id_], self._exercise, self._say)
        self._write(self._review(id_), page)
        self._lessons.add(graded)
        if program:
            code = "\n".join(cell.text for cell in program.cells)
            self._write(self._code(id_), code)
            self._copies.add(id_, group, code)

    def finish(self, reports: Sequence[Report], works: Mapping[str, str]) -> None:
        exercise, say, names = self._exercise, self._say, self._names
        for report in (report for report in reports if report.attention or report.seen):
            path = self._folder.staged(self._review(report.id))
            flags = review.flags_part(report, works[report.id], exercise, say)
            path.write_bytes(path.read_bytes().replace(review.FLAGS_MARK.encode(), flags.encode()))
        self.matches, by_id = self._copies.matches(), {report.id: report for report in reports}
        for number, match in enumerate(self.matches, 1):
            page = review.match_page(
                match, self._copies, self._code_of, by_id, names, exercise, say
            )
            self._write(f"review/{review.match_file(number)}", page)
        lessons = self._lessons.commonest_first()
        self._write("index.html", class_page(reports, names, lessons, self.matches, exercise, say))

    def _review(self, id_: str) -> str:
        return f"review/{self._names[id_]}.html"

    def _code(self, id_: str) -> str:
        return f"code/{self._names[id_]}.py"

    def _code_of(self, id_: str) -> str:
        return self._folder.staged(self._code(id_)).read_bytes().decode()

    def _write(self, name: str, text: str) -> None:
        self._folder.stage(name).write_bytes(text.encode(errors="replace"))
