"""Every file of the handout, by its path."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from grader.course.policy import Course
from grader.errors import InputError
from grader.grading.cases import words_in
from grader.grading.exercise import Exercise
from grader.grading.tasks import About
from grader.handout import skeleton
from grader.handout.examples import examples
from grader.handout.translating import shipped
from grader.i18n import Translator, _
from grader.sandbox.cache import GUEST

SUPPORT = Path(__file__).with_name("support")
_ONLY_IN_THE_SANDBOX = ("app", "snapshot", "__init__")
_ABOUT = {About.ANSWERS: _("Right answers"), About.METHOD: _("Method"), About.FORM: _("Details")}
_PYTEST_INI = """\
[pytest]
# The tests stop an endless loop themselves. This is the last resort.
timeout = 120
addopts = --no-header -rs -p no:cacheprovider
"""


def handout(exercise: Exercise, course: Course) -> dict[str, str]:
    say, tasks = exercise.translator(course.language), list(course.points)
    support = tools(exercise, tasks, say)
    return {
        "README.md": _readme(exercise, course, say),
        f"{exercise.stem}.py": skeleton.script(exercise, tasks, say),
        f"{exercise.stem}.ipynb": skeleton.notebook(exercise, course.points, say, tools=support),
        "pytest.ini": _PYTEST_INI,
        ".github/workflows/tests.yml": Path(__file__).with_name("tests.yml").read_text("utf-8"),
        f"test_{exercise.stem}.py": _shipped(SUPPORT / "public_tests.py", say, is_script=True),
        "conftest.py": _shipped(SUPPORT / "public_conftest.py", say, is_script=True),
        **support,
    }


def tools(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """The exercise's own files for students, and the package that they and the notebook import."""
    guest = [path for path in sorted(GUEST.glob("*.py")) if path.stem not in _ONLY_IN_THE_SANDBOX]
    ours = [path for path in sorted(SUPPORT.glob("*.py")) if not path.stem.startswith("public_")]
    left_out = exercise.tasks.keys() - set(tasks)
    own = dict(_own_files(exercise, say))
    unused = {Path(name).stem for name, text in own.items() if left_out & words_in(text)}
    return {
        "support/examples.json": json.dumps(examples(exercise, tasks, say)) + "\n",
        **{f"support/{path.name}": _shipped(path, say) for path in [*guest, *ours]},
        **{name: text for name, text in own.items() if Path(name).stem not in unused},
    }


def _own_files(exercise: Exercise, say: Translator) -> Iterator[tuple[str, str]]:
    """Scripts are translated, and templates filled in. Anything else goes as it is."""
    for path in sorted(filter(Path.is_file, exercise.folder.glob("handout/[!_.]*"))):
        try:
            text = path.read_text("utf-8")
        except UnicodeError as error:
            raise InputError(f"{path} is not UTF-8 text, so it cannot be handed out") from error
        if path.suffix == ".py":
            text = shipped(text, say, with_docstring=True)
        elif path.suffix == ".jinja":
            jinja = skeleton.templates(exercise, say).overlay(autoescape=".html" in path.suffixes)
            text = jinja.from_string(text).render()
        yield path.name.removesuffix(".jinja"), text


def _shipped(path: Path, say: Translator, is_script: bool = False) -> str:
    return shipped(path.read_text("utf-8"), say, with_docstring=is_script)


def require_room(folder: Path, files: dict[str, str]) -> None:
    """A file that differs may be someone's work."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists and differs. Use --force to replace it.")


def _readme(exercise: Exercise, course: Course, say: Translator) -> str:
    total = sum(course.points.values())
    points = {task: worth / total * course.maximum for task, worth in course.points.items()}
    template = skeleton.templates(exercise, say).select_template(
        ["README.md.jinja", "handout.md.jinja"]
    )
    return template.render(
        exercise=exercise,
        points=points,
        maximum=course.maximum,
        parts=skeleton.parts_begun(exercise, list(points), say),
        checks={task: _checked(exercise, task, worth, say) for task, worth in points.items()},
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
