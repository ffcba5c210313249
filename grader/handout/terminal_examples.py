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
from itertools import takewhile

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.judge.cases import Case, script_run
from grader.judge.guest.operations import SCRIPT
from grader.judge.responses import ScriptRun
from grader.text import one_line

_EXAMPLE = re.compile(r"(?m)^[ \t]*\$ .*(?:\n.*\S.*)*")
_COMMAND = re.compile(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)")  # With what it shows.
_RUNS_IT = re.compile(r"(python3?|py) ")


def script_examples(exercise: Exercise) -> Iterator[Case]:
    for example in _EXAMPLE.findall(ast.get_docstring(exercise.solution.tree) or ""):
        files: dict[str, str] = {}
        run: ScriptRun | None = None
        session = _COMMAND.findall(textwrap.dedent(example) + "\n")
        for at, (command, shown) in enumerate(session):
            words = _words(command, exercise)
            if _RUNS_IT.match(command):
                case, run = _run_that_shows(shown, tuple(words[2:]), files, exercise)
                _require(shown, _screen(run), command, exercise)
                files = dict(run.files)
                yield _with_the_files_shown(
                    case, [later for later, _ in session[at + 1 :]], exercise
                )
            elif words[0] == "cat" and run is None:
                files[words[1]] = shown
            elif run:
                now = run.files.get(words[1], "") if words[0] == "cat" else str(run.returncode)
                _require(shown, now, command, exercise)


def _with_the_files_shown(case: Case, commands: list[str], exercise: Exercise) -> Case:
    """A student is held only to the files that the example shows before its next run."""
    after = takewhile(lambda command: not _RUNS_IT.match(command), commands)
    shown = tuple(words[1] for command in after if (words := _words(command, exercise))[0] == "cat")
    return exercise.reference.operation(SCRIPT, case.task, *case.args, **case.keywords, only=shown)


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
    reference, lines, typed = exercise.reference, shown.splitlines(), ""

    def run_with(typed: str) -> tuple[Case, ScriptRun]:
        case = reference.operation(SCRIPT, exercise.stem, *args, stdin=typed, files=files)
        reference.answer((case,))
        if (run := script_run(case.right) if case.right else None) is None:
            raise InputError(f"the reference does not come to an end on the example `{case}`")
        return case, run

    while (run := run_with(typed)[1]).waited_for_more:
        screen = "".join(run.dialogue[: 1 + 2 * typed.count("\n")])
        before, rest = screen.count("\n") - _empty_lines(screen), screen.rpartition("\n")[2]
        if before >= len(lines):
            break
        typed += lines[before][len(rest) :] + "\n"
    # A script that reads all its input first is always waiting. Its input is the first few lines.
    beginnings = ["".join(f"{line}\n" for line in lines[:count]) for count in range(len(lines))]
    for case, other in map(run_with, [typed, *beginnings] if typed else []):
        if reference.tidy_lines(_screen(other)) == reference.tidy_lines(shown):
            return case, other
    return run_with(typed)


def _screen(run: ScriptRun) -> str:
    return "".join(run.dialogue) + run.stderr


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
