"""Every file of the handout, by its path."""

import json
from pathlib import Path

from grader.errors import InputError
from grader.exercise import material
from grader.exercise.queens import EXERCISE
from grader.grading.course import Course
from grader.grading.exercise import Exercise
from grader.grading.plugin import checks_in
from grader.handout import skeleton
from grader.handout.translating import shipped
from grader.i18n import Translator
from grader.sandbox.cache import GUEST
from grader.templating import environment

_PYTEST_INI = """\
[pytest]
# The tests stop an endless loop themselves. This is the last resort.
timeout = 120
addopts = --no-header -rs -p no:cacheprovider
"""


def handout(exercise: Exercise, course: Course) -> dict[str, str]:
    say, tasks = exercise.translator(course.language), list(course.points)
    return {
        "README.md": _readme(course, say),
        f"{EXERCISE.stem}.py": skeleton.script(tasks, say),
        f"{EXERCISE.stem}.ipynb": skeleton.notebook(course.points, say),
        "pytest.ini": _PYTEST_INI,
        ".github/workflows/tests.yml": Path(__file__).with_name("tests.yml").read_text("utf-8"),
        **tools(exercise, tasks, say),
    }


def tools(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """The scripts that a student runs, and the package that they import."""
    guest = [
        path
        for path in sorted(GUEST.glob("*.py"))
        if path.stem not in ("app", "snapshot", "__init__")
    ]
    support = [*guest, *(material.HOME / name for name in material.SUPPORT)]
    return {
        "support/__init__.py": "",
        "support/examples.json": json.dumps(material.examples(tasks)) + "\n",
        **{f"support/{path.name}": shipped(path.read_text("utf-8"), say) for path in support},
        **{
            name: shipped(path.read_text("utf-8"), say, with_docstring=True)
            for name, path in material.scripts(tasks).items()
        },
    }


def require_room(folder: Path, files: dict[str, str]) -> None:
    """A file that differs may be someone's work."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists and differs. Use --force to replace it.")


def _readme(course: Course, say: Translator) -> str:
    checks = {}
    for task, worth in course.points.items():
        found = checks_in(EXERCISE.checks).by_task[task]
        total = sum(check.points for check in found)
        checks[task] = [(say(c.title), round(c.points / total * worth, 2)) for c in found]
    template = environment(say, EXERCISE.templates).get_template("README.md.jinja")
    return template.render(points=course.points, checks=checks)
