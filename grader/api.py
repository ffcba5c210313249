"""Grade a file or a class. This is where an exercise and the grader meet."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader.course.course_file import read_course
from grader.course.grading import course_for, grade_all, open_exercise, wanted
from grader.course.policy import Course
from grader.course.seen import without_seen
from grader.course.submission import Grader
from grader.errors import GraderFault, InputError
from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.grading.program import ProgramGrader
from grader.i18n import ENGLISH
from grader.intake.classes import one_student, open_class
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Judge
from grader.judge.task_run import TaskRun
from grader.results import Results
from grader.runners.sandbox.cache import interpreter

__all__ = ["grade", "grade_one", "open_exercise", "sandbox", "task_runs", "wanted"]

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
            policy = course_for(policy, found.hand_ins)
        workers = jobs if jobs > 1 else 0
        works = {hand_in.student.id: hand_in.fingerprint for hand_in in found.hand_ins}
        grades = grade_all(
            opened, found.hand_ins, policy, workers=workers, executor=executor, quick=quick
        )
        reports = [
            without_seen(g, policy.entry_for(g.report), works[g.report.id], {}).stored_report()
            for g in grades
        ]
    return Results(1, tuple(sorted(reports, key=lambda report: report.id)))


def grade_one(exercise: Exercise, path: Path, course: Course, skip: Iterable[Path] = ()) -> Graded:
    """For a platform: as much as the student may see and, for its staff, the flags."""
    whole = next(grade_all(exercise, [one_student(path, skip)], course))
    return replace(course.shown(whole), flags=whole.flags)


@contextmanager
def task_runs(exercise: Exercise, path: Path) -> Iterator[dict[str, TaskRun]]:
    """Each task of one student's file, read and helped as for its grade, for more questions."""
    submission = one_student(path).read(wanted(exercise))
    points = {name: task.points for name, task in exercise.tasks.items()}
    program = next(iter(submission.programs), None)
    if len(submission.programs) != 1:
        graded = Grader(ProgramGrader(exercise, points, ENGLISH, quick=True))(submission)
        if (program := graded.feedback.program) is None:
            raise InputError(graded.report.reason)
    assert program is not None
    found: dict[str, TaskRun] = {}
    with ExitStack() as sessions:
        try:
            judge = Judge(
                exercise, exercise.reference.source(program.texts, None, program.modules), sessions
            )
            found = {name: judge.run_of(task, judge.own) for name, task in exercise.tasks.items()}
            if path != exercise.solution.path:
                found = {name: best.run for name, best in judge.best_attempts(list(points)).items()}
        except OverLimit as limit:
            raise InputError(ENGLISH(limit.reason)) from limit
        except GraderFault:  # A broken check shows when it is run.
            if not found:
                raise
        yield found
