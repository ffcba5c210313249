"""`queens grade`: from a download to a results folder, and what the instructor is told."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.course.class_outputs import ClassOutputs
from grader.course.course_file import read_course
from grader.course.grading import cache_for, course_for, final, grade_all, wanted
from grader.course.policy import Course
from grader.course.pool import usable_cores
from grader.course.result_cache import ResultCache
from grader.course.ungraded import missing
from grader.errors import InputError
from grader.gradebook import folder
from grader.gradebook.last_run import LastRun, last_run
from grader.gradebook.matching import Matched, match
from grader.gradebook.roster import read_roster
from grader.gradebook.upload import Upload
from grader.grading.exercise import Exercise
from grader.grading.package import BUILT_IN
from grader.i18n import ENGLISH, LANGUAGES
from grader.intake.classes import Class, open_class
from grader.intake.own_files import would_hide_work
from grader.reports import github, terminal
from grader.reports.terminal import echo
from grader.results import GradedExercise, Report, Results
from grader.text import one_line

SAMPLE_MARK = ".sample-students"


@dataclass(frozen=True)
class ClassRun:
    """One run of `queens grade`, with its arguments. It changes all of `out`, or nothing."""

    exercise: Exercise
    path: Path
    out: Path
    language: str | None = None
    course_file: Path | None = None
    jobs: int | None = None  # By default, all the cores. With 0, this process does the grading.
    roster_file: Path | None = None
    column: str | None = None
    allow_drop: bool = False
    overwrite: bool = False
    quick: bool = False

    def run(self) -> list[Report]:
        self._require_sound_arguments()
        course = read_course(self.course_file, self.exercise.tasks, self.language)
        roster = read_roster(self.roster_file, self.column) if self.roster_file else None
        with ExitStack() as open_:
            ours = filter(None, [self.out, self.course_file, self.roster_file])
            found = open_.enter_context(open_class(self.path, wanted(self.exercise), skip=ours))
            matched = match(found, roster) if roster else Matched(found.hand_ins, [], {}, {})
            course = course_for(course, matched.everyone)
            target = open_.enter_context(folder.opened(self.out))
            target.require_apart(filter(None, [self.path, self.course_file, self.roster_file]))
            last = last_run(target, read_course(None, self.exercise.tasks).points)
            last.require_same_exercise(self._graded_exercise(), target)
            if last.language in LANGUAGES:
                again = read_course(
                    self.course_file, self.exercise.tasks, self.language, last.language
                )
                course = replace(course, language=again.language)
            if not self.allow_drop:
                settings = self._settings(course) if self.course_file else None
                last.require_no_drop(_kept_ids(found, matched, course), settings, target)

            echo(f"Recognised {found.layout}. Submissions found: {len(found.hand_ins)}.")
            if found.ignored:
                echo(f"Not taken for a student's: {one_line(', '.join(found.ignored))}.")
            say = self.exercise.translator(course.language)
            upload = Upload(roster, matched, say, self.overwrite) if roster else None
            cache = cache_for(target.cache, self.exercise, course, self.quick)
            outputs = ClassOutputs(
                target, self.exercise, course, matched.everyone, last.history, upload, cache
            )
            self._grade(matched, course, cache, outputs)
            if cache.reused or last.students:
                graded_now = len(matched.hand_ins) - cache.reused
                echo(f"Results reused: {cache.reused}. Graded now: {graded_now}.")
            reports = outputs.finish()
            target.commit(self._results(reports, course, outputs))
            cache.forget_the_rest()
        self._tell(reports, course, last, outputs, upload)
        for line in target.told():
            echo(line)
        return reports

    def _require_sound_arguments(self) -> None:
        if self.column and not self.roster_file:
            raise InputError("--column names a column of the sheet given with --roster")
        if self.overwrite and not self.roster_file:
            raise InputError("--overwrite is about the rows of the sheet given with --roster")
        if self.out.resolve() == self.path.resolve():
            raise InputError("--out must not be the class's own folder")
        if would_hide_work(self.out, self.path):
            raise InputError(
                f"{self.out} is in the class, and may hold a student's work. Use another --out."
            )

    def _grade(
        self, matched: Matched, course: Course, cache: ResultCache, outputs: ClassOutputs
    ) -> None:
        workers = usable_cores() if self.jobs is None else self.jobs
        grades = grade_all(
            self.exercise, matched.hand_ins, course, workers=workers, quick=self.quick, cache=cache
        )
        with closing(grades), terminal.progress(len(matched.hand_ins)) as advance:
            for graded in grades:
                outputs.add(graded)
                advance()
        for absent in matched.missing:
            outputs.add(final(missing(absent.student), absent, course))

    def _results(self, reports: list[Report], course: Course, outputs: ClassOutputs) -> Results:
        mark = self.path / SAMPLE_MARK
        samples = mark.read_text("utf-8", "replace").split() if mark.is_file() else []
        return Results(
            1,
            tuple(reports),
            samples=tuple(sorted(samples)),
            course=one_line(self.course_file.name) if self.course_file else None,
            history=dict(sorted(outputs.history.items())),
            exercise=self._graded_exercise(),
            settings=self._settings(course),
            language=course.language,
        )

    def _graded_exercise(self) -> GradedExercise:
        exercise = self.exercise
        is_own = exercise.folder != BUILT_IN
        name = one_line(exercise.folder.name) if is_own else ENGLISH(exercise.title)
        return GradedExercise(name, tuple(exercise.tasks), is_own, exercise.solution.path.name)

    def _settings(self, course: Course) -> tuple[str, ...]:
        return course.settings_beyond(read_course(None, self.exercise.tasks))

    def _tell(
        self,
        reports: list[Report],
        course: Course,
        last: LastRun,
        outputs: ClassOutputs,
        upload: Upload | None,
    ) -> None:
        terminal.closing_table(reports, outputs.instructors.titles)
        if alike := sum(len(match.students) for match in outputs.instructors.matches):
            said = f"{alike} students have the same code as another. The class page shows them."
            echo(f"\n{said}", bold=True)
        if last.students:
            changed = list(last.changes(reports))
            echo(f"\nChanged since the last run: {len(changed) or 'nobody'}", bold=True)
            for change in changed:
                echo(f"  {change}")
            if lost := last.policies_lost(self._settings(course)):
                echo(f"No longer in the course file: {' and '.join(lost)}.")
        echo(f"\nOpen {self.out / 'index.html'}. The grades are in {self.out / 'grades.csv'}.")
        if upload:
            for line in upload.told(self.out, {report.id: report for report in reports}):
                echo(line)
        github.class_summary(reports, outputs.instructors.titles, ENGLISH(self.exercise.title))


def _kept_ids(found: Class, matched: Matched, course: Course) -> set[str]:
    """Every id under which an earlier run may have had somebody who is still graded."""
    by_hand = [id_ for id_, entry in course.students.items() if entry.score is not None]
    # Without a roster, an earlier run had a group's work under the download's id.
    hand_ins = [*matched.hand_ins, *found.hand_ins]
    folders = [hand_in.folder for hand_in in hand_ins if hand_in.folder]
    return {*by_hand, *folders, *(hand_in.student.id for hand_in in hand_ins)}
