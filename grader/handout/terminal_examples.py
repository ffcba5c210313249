"""A script's public examples. They stand in the file's docstring, as a terminal would show them.

    $ cat marks.csv
    Ana,7.5
    $ python marks.py marks.csv
    Pass mark: 5
    Passed: 1

A file that is shown before the run is given to it. What is typed is found by running the reference.
"""

import ast
import re
import shlex
import textwrap
from collections.abc import Iterator

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.judge.cases import Case, script_run
from grader.judge.guest.operations import SCRIPT
from grader.judge.responses import ScriptRun
from grader.text import one_line

_EXAMPLE = re.compile(r"(?m)^[ \t]*\$ .*(?:\n.*\S.*)*")
_RUNS_IT = re.compile(r"(python3?|py) ")


def script_examples(exercise: Exercise) -> Iterator[Case]:
    for example in _EXAMPLE.findall(ast.get_docstring(exercise.solution.tree) or ""):
        files: dict[str, str] = {}
        run: ScriptRun | None = None
        for command, shown in re.findall(
            r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", textwrap.dedent(example) + "\n"
        ):
            words = _words(command, exercise)
            if _RUNS_IT.match(command):
                case, run = _run_that_shows(shown, tuple(words[2:]), files, exercise)
                _require(shown, "".join(run.dialogue) + run.stderr, command, exercise)
                files = dict(run.files)
                yield case
            elif words[0] == "cat" and run is None:
                files[words[1]] = shown
            elif run:
                now = run.files.get(words[1], "") if words[0] == "cat" else str(run.returncode)
                _require(shown, now, command, exercise)


def _words(command: str, exercise: Exercise) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError:
        words = []
    file = exercise.solution.path.name
    runs_it = _RUNS_IT.match(command) and words[1:2] == [file] and not {"<", ">", "|"} & {*words}
    if not (runs_it or words == ["echo", "$?"] or (len(words) == 2 and words[0] == "cat")):
        raise InputError(
            f"{exercise.solution.path}: an example may have `$ python {file} ARGUMENTS`, "
            f"`$ cat FILE` and `$ echo $?`, but not `$ {one_line(command)}`"
        )
    return words


def _run_that_shows(
    shown: str, args: tuple[str, ...], files: dict[str, str], exercise: Exercise
) -> tuple[Case, ScriptRun]:
    """Whenever the reference waits for input, the rest of that line of the example is typed."""
    reference, typed = exercise.reference, ""
    while True:
        case = reference.operation(SCRIPT, exercise.stem, *args, stdin=typed, files=files)
        reference.answer((case,))
        run = script_run(case.right) if case.right else None
        if run is None:
            raise InputError(f"the reference does not come to an end on the example `{case}`")
        screen = "".join(run.dialogue[: 1 + 2 * typed.count("\n")])
        before, rest = screen.count("\n") - _empty_lines(screen), screen.rpartition("\n")[2]
        lines = shown.splitlines()
        if not (run.waited_for_more and before < len(lines)):
            return case, run
        typed += lines[before][len(rest) :] + "\n"


def _empty_lines(screen: str) -> int:
    """An example cannot have any, since one would end it."""
    return sum(not line.strip() for line in screen.split("\n")[:-1])


def _require(shown: str, real: str, command: str, exercise: Exercise) -> None:
    tidy = exercise.reference.tidy_lines
    if tidy(shown) != tidy(real):
        raise InputError(
            f"an example in the docstring of {exercise.solution.path.name} is not true: "
            f"`$ {one_line(command)}` shows {one_line(repr(real))}"
        )
