"""Before a handout is written, make sure that a right answer passes its public tests."""

import ast
import builtins
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.handout.given_code import names_in_examples
from grader.judge.guest.outline import SCRIPT_TASK
from grader.text import one_line

_SECONDS = 300


def require_that_it_can_be_passed(
    exercise: Exercise, tasks: list[str], files: dict[str, str]
) -> None:
    """It runs only the instructor's own code, so it needs no sandbox."""
    script = f"{exercise.stem}.py"
    _require_the_examples_names(exercise, tasks, files[script])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, text in (files | {script: _solved(exercise, tasks, files[script])}).items():
            if name.endswith(".py"):
                Path(folder, name).write_text(text, "utf-8")
        done = subprocess.run(
            [sys.executable, f"test_{script}"],
            cwd=folder,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONSAFEPATH": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_SECONDS,
            check=False,
        )
    if done.returncode:
        said = done.stdout.partition("✗")[2].partition("\n\n")[0] or done.stderr[-300:]
        raise InputError(
            "the skeleton, filled in with the reference's answers, fails its public tests: "
            + one_line(" ".join(said.split()), 500)
        )


def _require_the_examples_names(exercise: Exercise, tasks: list[str], skeleton: str) -> None:
    """The reference's answers may bring a helper along, which a student's would not."""
    solution = exercise.solution
    try:
        parts = list(ast.walk(ast.parse(skeleton)))
    except SyntaxError as error:
        raise InputError(
            f"{exercise.solution.path}: without the marked lines, Python cannot read it "
            f"({error.msg}). Put the markers round whole statements"
        ) from error
    has = {getattr(part, "name", None) or getattr(part, "id", "") for part in parts}
    has |= {part.asname for part in parts if isinstance(part, ast.alias)}
    lacking = names_in_examples(solution, tasks) & solution.definitions.keys()
    for name in sorted(lacking - has - {*tasks, *vars(builtins)}):
        raise InputError(
            f"an example in {solution.path.name} uses {name}, which students are not given. To "
            "give it, put what they write between ### BEGIN SOLUTION and ### END SOLUTION"
        )


def _solved(exercise: Exercise, tasks: list[str], skeleton: str) -> str:
    solution = exercise.solution
    if solution.regions or any(exercise.tasks[task].kind == SCRIPT_TASK for task in tasks):
        return solution.source
    return "\n".join([skeleton, *map(solution.text_of, solution.needed_by(set(tasks)))])
