"""What the handout is made from: the reference's text, the public examples and the home files."""

from pathlib import Path
from typing import Any

from grader.exercise import board, reference
from grader.exercise.calls import EXAMPLE_BOARD, case
from grader.exercise.home.fair import tidy_lines
from grader.exercise.queens import EXERCISE
from grader.grading.cases import Case

SOURCE = reference.SOURCE
HOME = Path(__file__).with_name("home")
SUPPORT = ("fair.py", "public.py", "running.py", "words.py")
_FUEL_PER_STEP = 10  # Generous: a line costs hundreds, so a slow program has room.

# Each is also among the hidden checks' calls, so what passes at home passes at grading.
_PUBLIC: dict[str, list[tuple[Any, ...]]] = {
    "disponibles": [([3, 5],), ([3, 5, 0, 4],), ([1], 4)],
    "resolver": [([], 4), ([], 4, True), ([],)],
    "pintaTablero": [(EXAMPLE_BOARD,), ([1, 3, 0, 2],)],
    "primeraSolucion": [([], 4), ([], 3), ([],)],
    "hayConflicto": [([(1, 1), (2, 2)],), ([(1, 1), (2, 3)],), ([(1, 1)],)],
    "resolverPila": [(4,), (3,)],
}
PUBLIC = [case(task, *args) for task, calls in _PUBLIC.items() for args in calls]

# The notebook's picture above each of these tasks.
FIGURES = {
    "disponibles": board.picture(8, [(0, 3), (1, 5)], (2, 1), origin=0),
    "pintaTablero": board.picture(8, list(enumerate(EXAMPLE_BOARD))[:-1], (7, 3), origin=0),
    "hayConflicto": board.picture(4, [(1, 1)], (2, 2), origin=1),
}


def scripts(tasks: list[str]) -> dict[str, Path]:
    """The files that a student runs, by their names in the handout."""
    found = {"test_reinas.py": HOME / "public_tests.py", "conftest.py": HOME / "public_conftest.py"}
    return found | (
        {"watch_search.py": HOME / "watch_search.py"} if "resolverPila" in tasks else {}
    )


def is_relevant(paragraph: str, tasks: list[str]) -> bool:
    """The file's opening says nothing of a part that the course leaves out."""
    parts = {"Part 1": ("disponibles", "pintaTablero"), "Part 2": ("hayConflicto",)}
    return not set(parts.get(paragraph[:6], tasks)).isdisjoint(tasks)


def examples(tasks: list[str]) -> dict[str, Any]:
    """examples.json, which the public checks read."""
    return {
        name: {
            "names": [name, *EXERCISE.tasks[name].aliases],
            "helpers": EXERCISE.tasks[name].helpers,
            "prints": EXERCISE.tasks[name].prints,
            "examples": [_example(call) for call in PUBLIC if call.task == name],
        }
        for name in tasks
    }


def _example(call: Case) -> dict[str, Any]:
    lines = list(enumerate(tidy_lines(call.output), 1))
    return {
        "call": str(call),
        "args": repr(call.args),
        "steps": 200_000 + call.allowance // _FUEL_PER_STEP,
        "value": call.value,
        "count": len(lines),
        "lines": lines if len(lines) <= 10 else [*lines[:2], lines[-1]],  # No table to copy.
    }
