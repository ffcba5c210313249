"""The package `support`: the judge and all else that the public tests run on, by path."""

import ast
import io
import json
import tokenize
from functools import cache
from pathlib import Path

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.handout.home.recording import FILE
from grader.handout.public_package import PublicPackage
from grader.handout.recorder import Recorder
from grader.handout.translating import relocated
from grader.i18n import DECIMAL_MARK, Translator, _

_KIT = Path(__file__).parents[1]
_HOME = Path(__file__).with_name("home")
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
_FROM_THE_KIT = (
    *("checking.py", "errors.py", "i18n.py", "text.py"),
    *("judge/**/*.py", "judge/player.html", "runners/__init__.py", "runners/local*.py"),
)
# Any Python 3 can read this, and it is imported before the files that an old one cannot.
_OPENING = """\
import sys

if sys.version_info < (3, 10):
    sys.exit({too_old!r})
"""
_LEFT_BEHIND = """\
from support.recording import left_behind

__getattr__ = left_behind({module!r})
"""


def package(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """Paths are within the package. Of the exercise, only its public package is in it."""
    recording = Recorder(exercise, tasks, say).recording()
    paths = {path.name: path for path in sorted(_HOME.glob("*.py"))}
    for pattern in _FROM_THE_KIT:
        paths |= {path.relative_to(_KIT).as_posix(): path for path in sorted(_KIT.glob(pattern))}
    for path in PublicPackage(exercise).files:
        paths[f"exercise/{path.relative_to(exercise.folder).as_posix()}"] = path
    files = {name: text_of(path) for name, path in paths.items()}
    code = {name: relocated(text) for name, text in files.items() if name.endswith(".py")}
    code |= {name: _bare(text) for name, text in code.items() if not name.startswith("exercise/")}
    english = sorted({DECIMAL_MARK.template}.union(*map(_marked_texts, code.values())))
    recording["texts"] = {text: say.template(text) for text in english if say.knows(text)}
    return {
        **files,
        **code,
        **{f"exercise/{m}.py": _LEFT_BEHIND.format(module=m) for m in recording["left_behind"]},
        "exercise/__init__.py": "",
        "__init__.py": version_check(say),
        FILE: json.dumps(recording) + "\n",
    }


def version_check(say: Translator) -> str:
    too_old = _("These tests need Python 3.10 or later, which you can get from python.org.")
    return _OPENING.format(too_old=say(too_old))


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8")
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text, so it cannot be handed out") from error


@cache
def _bare(source: str) -> str:
    """Without docstrings and comments, which nobody reads in a packed file."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) and node.body[1:]:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if "PYTEST_DONT_REWRITE" not in lines[last - 2]:
                lines[first - 1 : last] = [""] * (last - first + 1)
    for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


@cache
def _marked_texts(source: str) -> set[str]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    marked = (call.args[0] for call in calls if getattr(call.func, "id", "") == "_" and call.args)
    return {str(text.value) for text in marked if isinstance(text, ast.Constant)}
