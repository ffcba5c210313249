"""What only the instructor gets: index.html, review/ and code/. None of it goes in an upload."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Message, Translator
from grader.reports import pages, review
from grader.reports.class_page import class_page
from grader.reports.copies import Copies, Match
from grader.reports.file_names import same_code_file
from grader.reports.lessons import Lessons
from grader.reports.same_code_page import same_code_page

_T = TypeVar("_T")


class Staging(Protocol):
    """Where pages are written: `stage` gives the path for a new file, and `staged` for an old."""

    def stage(self, name: str) -> Path: ...
    def staged(self, name: str) -> Path: ...


class Memo(Protocol):
    """Gives what `compute` would, and may have kept it from an earlier run with equal `inputs`."""

    def __call__(self, inputs: object, compute: Callable[[], _T]) -> _T: ...


class InstructorPages:
    """Writes each student's files in `add`, and those that need the whole class in `finish`."""

    def __init__(
        self,
        folder: Staging,
        names: Mapping[str, str],
        exercise: Exercise,
        say: Translator,
        memo: Memo,
    ) -> None:
        self._memo = memo
        self.matches: list[Match] = []
        self.titles: dict[str, dict[str, Message]] = {}
        self._folder = folder
        self._names = names
        self._exercise = exercise
        self._say = say
        spellings = [name for t in exercise.tasks.values() for name in (t.name, *t.aliases)]
        self._copies = Copies(exercise.given_code, spellings)
        self._lessons = Lessons(say)

    def files(self) -> Iterator[str]:
        yield "index.html"
        yield from map(self._review, self._names)
        yield from map(self._code, self._names)

    def add(self, graded: Graded, group: str | None) -> None:
        id_, program = graded.report.id, graded.feedback.program
        name = self._names[id_]
        render = partial(review.student_page, graded, name, self._exercise, self._say)
        self._write(self._review(id_), self._memo(("review", graded, name), render))
        self._lessons.add(graded)
        self.titles[id_] = graded.titles()
        if program:
            code = program.code
            self._write(self._code(id_), code)
            signature = self._memo(("signature", code), partial(self._copies.signature, code))
            self._copies.add(id_, group, signature)

    def finish(
        self,
        results: Sequence[Graded],
        decisions: Callable[[Graded], Iterable[review.Decisions]],
    ) -> None:
        exercise, say = self._exercise, self._say
        reports = {graded.report.id: graded.report for graded in results}
        people = pages.People(reports, self._names)
        self.matches = self._copies.matches()
        same_code: dict[str, str] = {}
        for number, match in enumerate(self.matches, 1):
            page = same_code_page(number, match, self._code_of, reports, people, exercise, say)
            self._write(f"review/{same_code_file(number)}", page)
            same_code |= dict.fromkeys(match.students, same_code_file(number))
        for graded in results:
            id_ = graded.report.id
            inputs = graded, list(decisions(graded)), same_code.get(id_)
            parts = self._memo(inputs, partial(review.closing_parts, *inputs, exercise, say))
            path = self._folder.staged(self._review(id_))
            page = path.read_bytes().decode()
            for mark, part in parts.items():
                page = page.replace(mark, part)
            path.write_bytes(page.encode(errors="replace"))
        lessons = self._lessons.commonest_first()
        index = class_page(results, people, lessons, self.matches, self.titles, exercise, say)
        self._write("index.html", index)

    def _review(self, id_: str) -> str:
        return f"review/{self._names[id_]}.html"

    def _code(self, id_: str) -> str:
        return f"code/{self._names[id_]}.py"

    def _code_of(self, id_: str) -> str:
        return self._folder.staged(self._code(id_)).read_bytes().decode()

    def _write(self, name: str, text: str) -> None:
        self._folder.stage(name).write_bytes(text.encode(errors="replace"))
