"""The exercise, put together for the grader."""

import ast
from pathlib import Path
from typing import Any

from grader.exercise import calls, mistakes, player, reference
from grader.exercise.home.fair import HANDOUT_NAMES
from grader.grading.exercise import Exercise, Task
from grader.i18n import _


def _task(name: str, points: int, *, helper: bool = False, **rest: Any) -> Task:
    """The signature is read from the reference, its one source."""
    node = reference.FUNCTIONS[name]
    return Task(
        name,
        points,
        parameters=tuple(parameter.arg for parameter in node.args.args),
        defaults=tuple(map(ast.literal_eval, node.args.defaults)),
        prints=isinstance(node.returns, ast.Constant),
        substitute=reference.source_of(name) if helper else None,
        shares_module=helper,
        **rest,
    )


_TASKS = (
    _task("disponibles", 20, helper=True),
    _task("resolver", 30, helpers=("disponibles", "pintaTablero")),
    _task("pintaTablero", 10, helper=True, aliases=("pintarTablero",)),
    _task("primeraSolucion", 10, helpers=("disponibles",)),
    _task("hayConflicto", 10, helper=True),
    _task("resolverPila", 20, helpers=("hayConflicto",)),
)

EXERCISE = Exercise(
    stem="reinas",
    title=_("N queens"),
    tasks={task.name: task for task in _TASKS},
    handout_names=HANDOUT_NAMES,
    checks=Path(__file__).with_name("checks"),
    templates=Path(__file__).with_name("templates"),
    case=calls.case,
    diagnose=mistakes.diagnose,
    illustrate=player.illustrate,
    mistake_title=mistakes.title,
)
