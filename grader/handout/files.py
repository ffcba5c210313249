"""Every file of the handout, by its path."""

import json
from pathlib import Path

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.handout import skeleton
from grader.handout.examples import examples
from grader.handout.translating import shipped
from grader.i18n import Translator
from grader.policy.course import Course
from grader.sandbox.cache import GUEST

HOME = Path(__file__).with_name("home")
_ONLY_IN_THE_SANDBOX = ("app", "snapshot", "__init__")
_PYTEST_INI = """\
[pytest]
# The tests stop an endless loop themselves. This is the last resort.
timeout = 120
addopts = --no-header -rs -p no:cacheprovider
"""


def handout(exercise: Exercise, course: Course) -> dict[str, str]:
    say, tasks = exercise.translator(course.language), list(course.points)
    return {
        "README.md": _readme(exercise, course, say),
        f"{exercise.stem}.py": skeleton.script(exercise, tasks, say),
        f"{exercise.stem}.ipynb": skeleton.notebook(exercise, course.points, say),
        "pytest.ini": _PYTEST_INI,
        ".github/workflows/tests.yml": Path(__file__).with_name("tests.yml").read_text("utf-8"),
        f"test_{exercise.stem}.py": _shipped(HOME / "public_tests.py", say, is_script=True),
        "conftest.py": _shipped(HOME / "public_conftest.py", say, is_script=True),
        **tools(exercise, tasks, say),
    }


def tools(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """The exercise's own scripts, and the package that they and the notebook import."""
    guest = [path for path in sorted(GUEST.glob("*.py")) if path.stem not in _ONLY_IN_THE_SANDBOX]
    support = [*guest, *(HOME / f"{name}.py" for name in ("public", "running", "words"))]
    left_out = exercise.tasks.keys() - set(tasks)
    scripts = {
        path.name: _shipped(path, say, is_script=True)
        for path in sorted(exercise.folder.glob("handout/[!_]*.py"))
        if not any(task in path.read_text("utf-8") for task in left_out)
    }
    return {
        "support/__init__.py": "",
        "support/examples.json": json.dumps(examples(exercise, tasks)) + "\n",
        **{f"support/{path.name}": _shipped(path, say) for path in support},
        **scripts,
    }


def _shipped(path: Path, say: Translator, is_script: bool = False) -> str:
    return shipped(path.read_text("utf-8"), say, with_docstring=is_script)


def require_room(folder: Path, files: dict[str, str]) -> None:
    """A file that differs may be someone's work."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists and differs. Use --force to replace it.")


def _readme(exercise: Exercise, course: Course, say: Translator) -> str:
    checks: dict[str, dict[str, float]] = {}
    for task, worth in course.points.items():
        found, shares = exercise.by_task[task], checks.setdefault(task, {})
        for check in found:  # The parameters of one check are one entry.
            share = check.points / sum(c.points for c in found) * worth
            shares[say(check.title)] = shares.get(say(check.title), 0) + share
    template = skeleton.templates(exercise, say).select_template(
        ["README.md.jinja", "handout.md.jinja"]
    )
    return template.render(exercise=exercise, points=course.points, checks=checks)
