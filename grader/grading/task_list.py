"""Work out an exercise's tasks from its reference, and from what its checks used of that."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from grader.grading.settings import Settings
from grader.grading.solution import Solution
from grader.judge.guest.outline import SCRIPT_TASK
from grader.judge.live.turns import Rehearsal
from grader.judge.tasks import Check, Task


def possible_tasks(solution: Solution) -> list[str]:
    """In the order of the file, with the script last."""
    return list(dict.fromkeys([*solution.definitions, solution.path.stem]))


def task_of(rehearsal: Rehearsal, solution: Solution) -> str | None:
    """For a test with no `@task`: of the tasks that it used, the one that stands last in the file.

    If it used only what is given, those count that the given code may call.
    """
    indirectly = {
        found
        for name in rehearsal.names
        for found in solution.reached_by(name)
        if name in solution.definitions
    }
    for used in (rehearsal.names, indirectly):
        if tasks := [n for n in possible_tasks(solution) if n in used and not solution.is_given(n)]:
            # An exception or a constant that stands last is still not what the test is about.
            return max(tasks, key=lambda name: (has_behaviour(solution, name), tasks.index(name)))
    return None


def any_task(solution: Solution) -> str:
    """For a test that fails on the reference before it has used one."""
    return task_of(Rehearsal(names=set(solution.definitions)), solution) or solution.path.stem


def has_behaviour(solution: Solution, name: str) -> bool:
    """A function, a script, or a class with methods. Not a constant, a record or an exception."""
    node = solution.definitions.get(name)
    if isinstance(node, ast.ClassDef):
        is_an_exception = any(
            ast.unparse(base).endswith(("Error", "Exception")) for base in node.bases
        )
        return not is_an_exception and any(isinstance(part, ast.FunctionDef) for part in node.body)
    return node is None or isinstance(node, ast.FunctionDef)


def tasks_for(
    by_task: Mapping[str, list[Check]],
    rehearsals: Mapping[int, Rehearsal],
    solution: Solution,
    settings: Settings,
) -> dict[str, Task]:
    beyond_data = set[str]().union(*(rehearsal.beyond_data for rehearsal in rehearsals.values()))
    tasks = []
    for name, checks in by_task.items():
        points = settings.points.get(name, round(sum(check.points for check in checks), 6))
        used = set[str]().union(*(rehearsals[c.item].names for c in checks if c.item in rehearsals))
        others = [t for t in by_task if t != name and solution.kind_of(t) != SCRIPT_TASK]
        task = replace(
            bare_task(name, solution, settings),
            points=points,
            helpers=_among(others, solution.reached_by(name)),
            other_tasks_used=_among(others, used),
            needs_more_than_data=name in beyond_data,
        )
        tasks.append(task)
    helpers = {other for task in tasks for other in (*task.helpers, *task.other_tasks_used)}
    with_state = {n for n in helpers & solution.functions.keys() if _has_state(solution, n)}
    return {
        task.name: replace(task, is_helper=task.name in helpers, has_state=task.name in with_state)
        for task in tasks
    }


def _has_state(solution: Solution, name: str) -> bool:
    """Whether the function, or something that it uses, sets a global or draws a random number."""
    parts = (part for node in solution.needed_by({name}) for part in ast.walk(node))
    return any(isinstance(part, ast.Global) or _imports_random(part) for part in parts)


def _imports_random(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom) and "random" in ast.unparse(node).split()


def _among(names: list[str], wanted: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name in wanted)


def bare_task(name: str, solution: Solution, settings: Settings) -> Task:
    """All that the reference's text says of it."""
    kind = solution.kind_of(name)
    assert kind is not None
    aliases = settings.aliases.get(name, ())
    blanks, skeleton = solution.blanks(name), solution.skeleton_of(name)
    task = Task(
        name, 0, (), (), False, aliases=aliases, kind=kind, blanks=blanks, skeleton=skeleton
    )
    if (node := solution.functions.get(name)) is None:
        return task

    def default(written: ast.expr) -> Any:  # Only a forgiving exercise needs it as a value.
        return eval(ast.unparse(written), solution.module()) if settings.forgiving else None

    return replace(
        task,
        parameters=tuple(given.arg for given in [*node.args.posonlyargs, *node.args.args]),
        defaults=tuple(map(default, node.args.defaults)),
        prints=isinstance(node.returns, ast.Constant) and node.returns.value is None,
        keyword_only=tuple(given.arg for given in node.args.kwonlyargs),
    )
