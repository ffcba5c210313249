"""Grade a file or a class. This is where an exercise and the grader meet."""

import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderFault, InputError
from grader.feedback import Graded
from grader.grading import pool
from grader.grading.attempts import Judge
from grader.grading.exercise import Exercise, load
from grader.grading.package import QUEENS
from grader.grading.soundness import sound
from grader.grading.submission import Grader
from grader.grading.trial import Trial
from grader.grading.ungraded import fault
from grader.i18n import ENGLISH
from grader.intake.choosing import Wanted
from grader.intake.classes import HandIn, one_student, open_class
from grader.policy.course import Course
from grader.policy.reading import read_course
from grader.results import Results, Submission
from grader.sandbox.allowance import Allowance, OverLimit
from grader.sandbox.cache import interpreter

sandbox = interpreter


def grade(
    path: str | os.PathLike[str],
    *,
    language: str | None = None,
    course: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    exercise: str | os.PathLike[str] | None = None,
    quick: bool = False,
) -> Results:
    """Grade a script, a notebook, or a class in a folder or archive. Nothing is written.

    `course` is the path of a course.toml, and `language` overrides its language. `exercise` is an
    exercise's folder; by default, the queens. `quick` leaves out the search for the faulty line.
    With `jobs` above 1, worker processes are started, so a script must call this under
    `if __name__ == "__main__":`. An `executor` is used in their place, and is left open.

    Raises InputError for a wrong path, setting or exercise, and GraderFault if the kit fails.
    """
    if jobs < 1:
        raise InputError("jobs must be 1 or more")
    opened = open_exercise(Path(exercise) if exercise else None)
    policy = read_course(Path(course) if course else None, opened.tasks, language)
    with open_class(Path(path), wanted(opened), skip=[Path(course)] if course else []) as found:
        if Path(path).suffix.lower() not in (".py", ".ipynb"):
            policy.require_students([hand_in.student.id for hand_in in found.hand_ins])
            policy.require_groups([hand_in.student for hand_in in found.hand_ins])
        workers = jobs if jobs > 1 else 0
        graded = grade_all(opened, found.hand_ins, policy, workers, executor, quick)
        return Results(1, tuple(sorted((g.report for g in graded), key=lambda report: report.id)))


def open_exercise(folder: Path | None = None) -> Exercise:
    """By default, the queens. One that could not grade rightly is refused."""
    return sound(load(folder or QUEENS))


def wanted(exercise: Exercise) -> Wanted:
    scripts = (p.name.removesuffix(".jinja") for p in exercise.folder.glob("handout/[!_.]*"))
    tools = (f"test_{exercise.stem}.py", "conftest.py", *scripts, "support", "pytest.ini")
    return Wanted(exercise.stem, list(exercise.tasks), tools)


def grade_one(exercise: Exercise, path: Path, course: Course, skip: Iterable[Path] = ()) -> Graded:
    """For a platform: as much as the student may see and, for its staff, `attention`."""
    whole = next(grade_all(exercise, [one_student(path, skip)], course, workers=0))
    shown = course.shown(whole)
    return Graded(replace(shown.report, attention=whole.report.attention), shown.feedback)


def grade_all(
    exercise: Exercise,
    hand_ins: Iterable[HandIn],
    course: Course,
    workers: int,
    executor: Executor | None = None,
    quick: bool = False,
) -> Generator[Graded, None, None]:
    """In the order in which they finish. With no workers, in this process."""
    folder = None if exercise.folder == QUEENS else exercise.folder
    job = _Job(folder, course.points, course.language, quick)
    files = wanted(exercise)
    submissions = (hand_in.read(files) for hand_in in hand_ins)
    if executor:
        graded = pool.on_executor(job, submissions, executor, _on_fault)
    elif workers:
        graded = pool.on_processes(job, submissions, workers, _on_fault)
    else:
        graded = (job.grader(exercise)(submission) for submission in submissions)
    with closing(graded):
        yield from map(course.apply, graded)


@contextmanager
def trials(exercise: Exercise, path: Path) -> Iterator[dict[str, Trial]]:
    """Each task of one student's file, read and helped as for its grade, for more questions."""
    submission = one_student(path).read(wanted(exercise))
    points = {name: task.points for name, task in exercise.tasks.items()}
    program = next(iter(submission.programs), None)
    if len(submission.programs) != 1:
        graded = Grader(exercise, points, ENGLISH, quick=True)(submission)
        if (program := graded.feedback.program) is None:
            raise InputError(graded.report.reason)
    assert program is not None
    found: dict[str, Trial] = {}
    with ExitStack() as sessions:
        try:
            judge = Judge(exercise, [cell.text for cell in program.cells], Allowance(), sessions)
            found = {name: judge.trial(task, judge.own) for name, task in exercise.tasks.items()}
            if path != exercise.solution.path:
                found = {
                    name: best.trial for name, best in judge.best_attempts(list(points)).items()
                }
        except OverLimit as limit:
            raise InputError(ENGLISH(limit.reason)) from limit
        except GraderFault:  # A broken check shows when it is run.
            if not found:
                raise
        yield found


@dataclass(frozen=True)
class _Job:
    """All that is sent to a worker, which may be on another machine with a cache of its own."""

    folder: Path | None
    points: dict[str, float]
    language: str
    quick: bool

    def __call__(self, submission: Submission) -> Graded:
        return self.grader(open_exercise(self.folder))(submission)

    def grader(self, exercise: Exercise) -> Grader:
        return Grader(exercise, self.points, exercise.translator(self.language), self.quick)


def _on_fault(submission: Submission, cause: str) -> Graded:
    return fault(submission.student, cause)
