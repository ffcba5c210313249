"""Grade a file or a class. This is where the exercise and the grader meet."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.exercise import material
from grader.exercise.queens import EXERCISE
from grader.feedback import Graded
from grader.grading import pool
from grader.grading.course import Course, read_course
from grader.grading.exercise import Exercise
from grader.grading.ungraded import fault
from grader.i18n import Translator
from grader.intake.choosing import Wanted
from grader.intake.classes import HandIn, one_student, open_class
from grader.results import Results, Submission
from grader.sandbox.cache import interpreter


def open_exercise() -> Exercise:
    return EXERCISE


def wanted(exercise: Exercise) -> Wanted:
    tools = (*material.scripts(list(exercise.tasks)), "support", "pytest.ini")
    return Wanted(exercise.stem, list(exercise.tasks), tools)


def grade(
    path: str | os.PathLike[str],
    *,
    language: str | None = None,
    course: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> Results:
    """Grade a script, a notebook, or a class in a folder or archive. Nothing is written.

    `course` is the path of a course.toml, and `language` overrides its language. With `jobs`
    above 1, worker processes are started, so a script must call this under
    `if __name__ == "__main__":`. An `executor` is used in their place, and is left open.

    Raises InputError for a wrong path or setting, and GraderFault if the sandbox cannot be built.
    """
    if jobs < 1:
        raise InputError("jobs must be 1 or more")
    opened = open_exercise()
    policy = read_course(Path(course) if course else None, opened.tasks, language)
    with open_class(Path(path), wanted(opened), skip=[Path(course)] if course else []) as found:
        if Path(path).suffix.lower() not in (".py", ".ipynb"):
            policy.require_students([hand_in.student.id for hand_in in found.hand_ins])
        sandbox()
        graded = grade_all(opened, found.hand_ins, policy, jobs if jobs > 1 else 0, executor)
        return Results(1, tuple(sorted((g.report for g in graded), key=lambda report: report.id)))


def grade_one(exercise: Exercise, path: Path, course: Course) -> Graded:
    return next(grade_all(exercise, [one_student(path)], course, workers=0))


def grade_all(
    exercise: Exercise,
    hand_ins: Iterable[HandIn],
    course: Course,
    workers: int,
    executor: Executor | None = None,
) -> Generator[Graded, None, None]:
    """In the order in which they finish. With no workers, in this process."""
    job = _Job(course.points, course.language)
    submissions = (hand_in.read(wanted(exercise)) for hand_in in hand_ins)
    if executor:
        graded = pool.on_executor(job, submissions, executor, _on_fault)
    elif workers:
        graded = pool.on_processes(job, submissions, workers, _on_fault)
    else:
        graded = (job(submission) for submission in submissions)
    with closing(graded):
        yield from map(course.apply, graded)


def sandbox(announce: Callable[[str], None] = lambda _: None) -> Path:
    """The interpreter, checked once in each process."""
    key = os.environ.get("QUEENS_CACHE", "")
    if key not in _interpreters:
        _interpreters[key] = interpreter(announce)
    return _interpreters[key]


_interpreters: dict[str, Path] = {}


@dataclass(frozen=True)
class _Job:
    """All that is sent to a worker, which may be on another machine with a cache of its own."""

    points: dict[str, float]
    language: str

    def __call__(self, submission: Submission) -> Graded:
        from grader.grading.submission import Grader  # It brings pytest, which only workers need.

        return Grader(EXERCISE, self.points, Translator(self.language), sandbox())(submission)


def _on_fault(submission: Submission, cause: str) -> Graded:
    return fault(submission.student, cause)
