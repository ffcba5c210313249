"""Every file of the handout, by its path."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from grader.course.policy import Course
from grader.disk import write_whole
from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.handout import bundle, skeleton, support
from grader.handout.self_test import require_that_it_can_be_passed
from grader.handout.translating import shipped
from grader.i18n import Translator, _
from grader.judge.guest.outline import FUNCTION
from grader.judge.tasks import About
from grader.text import words_in

TEST_FILE = Path(__file__).with_name("public_test_file.py")
_ABOUT = {About.ANSWERS: _("Right answers"), About.METHOD: _("Method"), About.FORM: _("Details")}
_PYTEST_INI = """\
[pytest]
# The tests stop an endless loop themselves. This is the last resort.
timeout = 120
addopts = --no-header -rs -p no:cacheprovider
"""


def handout(exercise: Exercise, course: Course) -> dict[str, str]:
    say, tasks = exercise.translator(course.language), list(course.points)
    package, own = support.package(exercise, tasks, say), _own_files(exercise, tasks, say)
    first_cell = bundle.as_a_cell(package, own, say)
    files = {
        "README.md": _readme(exercise, course, say),
        f"{exercise.stem}.py": skeleton.script(exercise, tasks, say),
        f"{exercise.stem}.ipynb": skeleton.notebook(
            exercise, scaled_points(course), say, first_cell
        ),
        "pytest.ini": _PYTEST_INI,
        ".github/workflows/tests.yml": Path(__file__).with_name("tests.yml").read_text("utf-8"),
        f"test_{exercise.stem}.py": shipped(TEST_FILE.read_text("utf-8"), say),
        "support.py": bundle.as_a_file(package, say),
        **own,
    }
    require_that_it_can_be_passed(exercise, tasks, files)
    return files


def scaled_points(course: Course) -> dict[str, float]:
    """What each task is worth on the course's scale."""
    total = sum(course.points.values())
    return {task: worth / total * course.maximum for task, worth in course.points.items()}


def tools(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """The files that a notebook needs beside it, where it does not carry them."""
    package = support.package(exercise, tasks, say)
    return {"support.py": bundle.as_a_file(package, say), **_own_files(exercise, tasks, say)}


def _own_files(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """The exercise's files for students, less those about a task that the course leaves out."""
    paths = sorted(filter(Path.is_file, exercise.folder.glob("handout/[!_.]*")))
    own = {path.name.removesuffix(".jinja"): _own_file(exercise, path, say) for path in paths}
    left_out = exercise.tasks.keys() - set(tasks)
    unused = {Path(name).stem for name, text in own.items() if left_out & words_in(text)}
    return {name: text for name, text in own.items() if Path(name).stem not in unused}


def _own_file(exercise: Exercise, path: Path, say: Translator) -> str:
    """Scripts are translated, and templates filled in. Anything else goes as it is."""
    text = support.text_of(path)
    if path.suffix == ".jinja":
        jinja = skeleton.templates(exercise, say).overlay(autoescape=".html" in path.suffixes)
        return jinja.from_string(text).render()
    return shipped(text, say) if path.suffix == ".py" else text


def has_earlier_tools(folder: Path) -> bool:
    """Up to release 0.2, the public tests came as a folder."""
    return (folder / "support" / "examples.json").is_file()


def write(folder: Path, files: dict[str, str], force: bool) -> None:
    """An earlier handout's folder `support` goes, since Python would take it for support.py."""
    if not force:
        require_room(folder, files)
    for name, text in files.items():
        write_whole(folder / name, text.encode())
    if "support.py" in files and has_earlier_tools(folder):
        shutil.rmtree(folder / "support")
        conftest = folder / "conftest.py"
        if conftest.is_file() and b"from support.public import Program" in conftest.read_bytes():
            conftest.unlink()


def require_room(folder: Path, files: dict[str, str]) -> None:
    """A file that differs may be someone's work."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists and differs. Use --force to replace it.")


def _readme(exercise: Exercise, course: Course, say: Translator) -> str:
    points = scaled_points(course)
    template = skeleton.templates(exercise, say).select_template(
        ["README.md.jinja", "handout.md.jinja"]
    )
    return template.render(
        exercise=exercise,
        points=points,
        maximum=course.maximum,
        parts=skeleton.parts_begun(exercise, list(points), say),
        checks={task: _checked(exercise, task, worth, say) for task, worth in points.items()},
        only_functions=all(exercise.tasks[task].kind == FUNCTION for task in points),
        note=_as_plain_text(course.note),
    )


def _checked(
    exercise: Exercise, task: str, worth: float, say: Translator
) -> Iterator[tuple[str, float, list[str]]]:
    """For answers, method and form: their name, their points, and their checks' titles."""
    checks = exercise.by_task[task]
    for about, name in _ABOUT.items():
        if found := [check for check in checks if check.about is about]:
            share = sum(c.points for c in found) / sum(c.points for c in checks)
            yield say(name), share * worth, list(dict.fromkeys(say(c.title) for c in found))


def _as_plain_text(text: str) -> str:
    """Markdown must show it as it was written."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return re.sub(r"(?m)[\\`*_\[\]<>&|~$]|^[-+#=]|(?<=^\d)[.)]", r"\\\g<0>", lines)
