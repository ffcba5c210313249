"""Add the assignment to an nbgrader course, leaving the rest of the course as it is."""

import importlib.util
from pathlib import Path

import msgspec

from grader.course.policy import Course
from grader.disk import write_whole
from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.grading.package import BUILT_IN
from grader.handout import files, skeleton
from grader.platforms.nbgrader_block import with_block


def add_assignment(exercise: Exercise, root: Path, course: Course, force: bool) -> None:
    if importlib.util.find_spec("nbgrader") is None:
        raise InputError(
            'nbgrader is not installed. In the kit\'s folder, run: pip install ".[nbgrader]"'
        )
    config = root / "nbgrader_config.py"
    before = config.read_bytes() if config.is_file() else b"c = get_config()\n"
    say = exercise.translator(course.language)
    source = _source_folder(root, config, exercise.stem)
    # An earlier release's tools work by themselves, so renewing the block need not touch them.
    keeps_its_tools = files.has_earlier_tools(source) and not force
    contents = {} if keeps_its_tools else files.tools(exercise, list(course.points), say)
    contents[f"{exercise.stem}.ipynb"] = skeleton.notebook(
        exercise, cell_points(course), say, graded=True
    )
    files.write(source, contents, force)

    # Manual changes are made in nbgrader's own gradebook.
    settings = msgspec.json.encode(course.for_a_platform()).decode()
    write_whole(config, with_block(before, exercise.stem, settings, _copied(exercise, root)))


def _copied(exercise: Exercise, root: Path) -> str | None:
    """Where the block finds the exercise: in the course, so that the course may be moved."""
    if exercise.folder == BUILT_IN:
        return None
    copy, copied = Path("queens-exercises", exercise.stem), exercise.files()
    for stale in (root / copy).glob("checks/**/*.py"):
        if stale.relative_to(root / copy).as_posix() not in copied:
            stale.unlink()
    for name, data in copied.items():
        write_whole(root / copy / name, data)
    return copy.as_posix()


def cell_points(course: Course) -> dict[str, float]:
    """nbgrader only adds cells up, so the course's scale goes into each cell's points."""
    total = sum(course.points.values())
    return {task: round(p / total * course.maximum, 6) for task, p in course.points.items()}


def _source_folder(root: Path, config: Path, assignment: str) -> Path:
    """The course may have given its folders other names."""
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config.loader import Config, PyFileConfigLoader

    settings = Config()
    if config.is_file():
        try:
            settings = PyFileConfigLoader(config.name, str(root)).load_config()
        except Exception as error:
            raise InputError(f"{config} does not load: {error!r}") from error
    settings.CourseDirectory.setdefault("root", str(root.absolute()))
    folders = CourseDirectory(config=settings)
    return Path(root, folders.format_path(folders.source_directory, ".", assignment))
