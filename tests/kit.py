"""What the tests share: ways to write a student's program, and to grade it."""

import ast
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader import api
from grader.course.course_file import read_course
from grader.course.scoring import scored
from grader.course.submission import Grader
from grader.grading.program import ProgramGrader
from grader.i18n import ENGLISH
from grader.judge.mistakes import UNCALLABLE, UNIVERSAL
from grader.judge.program import Cell, Program
from grader.results import Identity, Submission
from tests import forked

# jsonschema does without it. It takes seconds to import, for a format that no test has.
sys.modules["rfc3987_syntax"] = None

ROOT = Path(__file__).parents[1]
REFERENCE = (ROOT / "solution" / "reinas.py").read_text("utf-8")
SKELETON = (ROOT / "assignment" / "reinas.py").read_text("utf-8")
EXERCISE = api.open_exercise()
WANTED = api.wanted(EXERCISE)
MISTAKES = [*UNCALLABLE, *UNIVERSAL, *EXERCISE.own_mistakes]
POINTS = {name: task.points for name, task in EXERCISE.tasks.items()}

# It earns 10 points, and is quick to grade: for tests that are not about grading.
ONLY_DRAWING = """\
def pintaTablero(reinas):
    for c in reinas:
        print("." * c + "*" + "." * (len(reinas) - c - 1))
"""


def block(text):
    """Text that begins on the line after its opening quotes, without the test's own indentation."""
    return textwrap.dedent(text).removeprefix("\n")


def program(code="", replaces=None):
    """The reference without the functions that `code` replaces, and then `code`."""
    if replaces is None:
        replaces = [name for name in POINTS if f"def {name}(" in code]
    lines = REFERENCE.split("\n")
    kept = [
        "\n".join(lines[node.lineno - 1 : node.end_lineno]).replace("cont", "hechas")
        for node in ast.parse(REFERENCE).body
        if isinstance(node, ast.FunctionDef) and node.name not in replaces
    ]
    return "\n\n\n".join(["hechas = 0", *kept, code])


def source_of(function):
    """One function of the reference and all that it needs, without docstrings."""
    statements = ast.parse("\n".join(map(ast.unparse, EXERCISE.solution.needed_by({function}))))
    for node in statements.body:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:]
    return ast.unparse(statements)


def changed(old, new):
    """The reference with one piece of its text changed."""
    assert REFERENCE.count(old) == 1, old
    return REFERENCE.replace(old, new)


def notebook(*sources):
    unrun = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**unrun, "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def graded(*cells, language="en", quick=True, tasks=POINTS):
    """Grade a script or, given several cells, a notebook, in this process."""
    numbered = [Cell(text, at if len(cells) > 1 else None) for at, text in enumerate(cells, 1)]
    submission = Submission(Identity("ana", "Ana"), (Program("reinas.py", tuple(numbered)),))
    points = {task: POINTS[task] for task in tasks}
    result = Grader(ProgramGrader(EXERCISE, points, EXERCISE.translator(language), quick))(
        submission
    )
    return final(result, read_course(None, EXERCISE.tasks))


def final(result, course):
    """With the course's policy applied, and its flags spelt out as in results.json."""
    result = scored(result, course)
    return replace(result, report=result.stored_report())


def notes(flagged):
    """The flags of a hand-in, a submission or a result, in English."""
    return tuple(ENGLISH(flag.message) for flag in flagged.flags)


def losses(result):
    """The points lost, by task."""
    tasks = result.report.tasks
    assert tasks, result.report.reason
    return {name: t.max_score - t.score for name, t in tasks.items() if t.score < t.max_score}


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def environment(**extra):
    """A user's environment: without the variables of the CI or the pytest that runs these tests."""
    ours = ("GITHUB_", "PYTEST_", "PYTHONSAFEPATH")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    return {**kept, "PYTHONIOENCODING": "utf-8", **{k: str(v) for k, v in extra.items()}}


def run(*command, cwd=None, **variables):
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def run_pytest(*arguments, cwd):
    """With the kit's plugin and the timeout's. The others that are installed take seconds to load."""
    plugins = "-p", "queens", "-p", "timeout"
    return run(
        sys.executable,
        "-m",
        "pytest",
        *plugins,
        *arguments,
        cwd=cwd,
        PYTEST_DISABLE_PLUGIN_AUTOLOAD=1,
    )


def queens(*arguments, cwd=None, **variables):
    """The command line, in a process of its own."""
    if variables:  # Some of them act on imports.
        done = run(sys.executable, "-m", "grader", *arguments, cwd=cwd, **variables)
    else:
        done = forked.run("grader", arguments, cwd, environment())
    assert "Traceback" not in done.stderr, done.stderr
    return done


def students(out):
    return {s["id"]: s for s in json.loads((out / "results.json").read_bytes())["students"]}


def tool(*names):
    """The path of a program that not every machine has. In CI, its absence is a failure."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("QUEENS_REQUIRE_TOOLS") else pytest.skip
        stop(f"{names[0]} is not installed")
    return path


posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX system")
