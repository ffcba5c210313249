"""Grade many submissions, here or on workers, and apply the course's policy to each."""

from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.course import pool
from grader.course.policy import Course
from grader.course.result_cache import ResultCache
from grader.course.scoring import scored
from grader.course.submission import Grader
from grader.course.ungraded import fault
from grader.feedback import Graded
from grader.grading import inputs
from grader.grading.exercise import Exercise, load
from grader.grading.package import BUILT_IN
from grader.grading.program import ProgramGrader
from grader.grading.soundness import sound
from grader.intake.choosing import Wanted
from grader.intake.hand_ins import HandIn
from grader.results import Submission


def open_exercise(folder: Path | None = None) -> Exercise:
    """By default, the queens. One that could not grade rightly is refused."""
    return sound(load(folder or BUILT_IN))


def wanted(exercise: Exercise) -> Wanted:
    own = [p.name.removesuffix(".jinja") for p in exercise.folder.glob("handout/[!_.]*")]
    tests = (f"test_{exercise.stem}.py", "support.py", "pytest.ini")
    # Students may still have a handout from release 0.2, which had these too.
    earlier = ("support", "conftest.py", *(f"{Path(name).stem}.html" for name in own))
    tools = (*tests, *own, *earlier)
    return Wanted(exercise.stem, list(exercise.tasks), tools)


def course_for(course: Course, everyone: list[HandIn]) -> Course:
    folders = {hand_in.student.id: hand_in.folder for hand_in in everyone if hand_in.folder}
    return course.for_class([hand_in.student for hand_in in everyone], folders)


def cache_for(folder: Path, exercise: Exercise, course: Course, quick: bool) -> ResultCache:
    """The results in that folder that hold for a run with these settings."""
    settings = list(course.points.items()), course.language, quick
    return ResultCache(folder, inputs.fingerprint(exercise.fingerprint, settings))


def grade_all(
    exercise: Exercise,
    hand_ins: Sequence[HandIn],
    course: Course,
    *,
    workers: int = 0,
    executor: Executor | None = None,
    quick: bool = False,
    cache: ResultCache | None = None,
) -> Generator[Graded, None, None]:
    """Yield each final grade as it is known. With no workers and no executor, grade here."""
    files, by_id = wanted(exercise), {hand_in.student.id: hand_in for hand_in in hand_ins}
    waiting = []
    for hand_in in hand_ins:
        if cache and (graded := cache.find(hand_in.read(files))):
            yield final(graded, hand_in, course)
        else:
            waiting.append(hand_in)  # It is read again later, so that the class need not be held.

    folder = None if exercise.folder == BUILT_IN else exercise.folder
    job = _Job(folder, course.points, course.language, quick)
    submissions = (hand_in.read(files) for hand_in in waiting)
    if executor:
        results = pool.on_executor(job, submissions, executor, _on_fault)
    elif workers and waiting:
        results = pool.on_processes(job, submissions, min(workers, len(waiting)), _on_fault)
    else:
        results = (job.grader(exercise)(submission) for submission in submissions)
    with closing(results):
        for graded in results:
            if cache:
                cache.keep(graded)
            yield final(graded, by_id[graded.report.id], course)


def final(graded: Graded, hand_in: HandIn, course: Course) -> Graded:
    """Apply the policy. A score by hand settles what the work is worth, but not whose it is."""
    graded = scored(graded, course)
    if hand_in.files or graded.report.score is None:
        return replace(graded, flags=(*hand_in.flags, *graded.flags))
    return graded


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
        say = exercise.translator(self.language)
        return Grader(ProgramGrader(exercise, self.points, say, self.quick))


def _on_fault(submission: Submission, cause: str) -> Graded:
    return fault(submission.student, cause)
