"""Find each task's function in a file, and list the ways in which the file may be read."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from .names import binds, is_stub, mentions, nearest
from .readings import Reading, readings
from .statements import Statement, split

# The handout's own lines, such as the cells that run the public tests, are told by these names.
_FROM_THE_HANDOUT = ("In", "support.public", "watch_search", "__future__")


class Step(NamedTuple):
    """A statement to run. It is a tuple of plain values, so that marshal takes it."""

    line: int
    last: int
    defines: str | None
    is_stub: bool
    error: tuple[int, str] | None
    gives: set[str]  # The names that it gives a value, if it is a plain assignment.
    code: CodeType | None


@dataclass
class Outline:
    steps: list[Step]
    readings: list[Reading]
    names: dict[str, str]  # By task: the name that the file uses for it.
    functions: dict[str, dict[str, Any]]  # By task, for the tasks that a statement defines.
    unreadable: list[tuple[int, str]]  # The syntax errors that stand in no task's way.
    stubs: list[tuple[int, int]]  # The first and last line of each function with nothing in it.


def outline(cells: list[str], tasks: dict[str, Any]) -> Outline:
    """Each task has `names`, its spellings, and `helpers`, the tasks that it should call."""
    everything = [s for s in split(cells) if s.name or mentions(s).isdisjoint(_FROM_THE_HANDOUT)]
    file = _File(_without_failed_redefinitions(everything))
    names = file.names(tasks)
    functions: dict[str, dict[str, Any]] = {}
    for task, name in names.items():
        if statement := file.written.get(name):
            uses = file.reach(name)
            functions[task] = {
                "line": statement.line,
                "error": statement.error,
                "reaches": [t for t in tasks if t != task and uses & {t, names[t]}],
                "uses": sorted(uses),
                "own_names": sorted(file.reach(name, set(names.values()) - {name})),
            }
    used = {name for function in functions.values() for name in function["uses"]}
    unreadable = [
        s.error for s in everything if s.error and not (s in file.bound and s.name in used)
    ]
    definitions = {file.written[name] for name in names.values() if name in file.written}
    steps = [
        Step(s.line, s.last, s.name, is_stub(s), s.error, file.gives(s, definitions), s.code)
        for s in file.bound
    ]
    found = readings(list(file.bound), file.bound, definitions, names.values())
    stubs = [(s.line, s.last) for s in everything if is_stub(s)]
    return Outline(steps, found, names, functions, unreadable, stubs)


def _without_failed_redefinitions(statements: list[Statement]) -> list[Statement]:
    """A leftover skeleton, or a copy that does not compile, replaces no written function."""
    written: set[str] = set()
    kept = []
    for statement in statements:
        empty = bool(statement.error) or is_stub(statement)
        if not (empty and statement.name in written) and (statement.code or statement.name):
            kept.append(statement)
        if statement.name and not empty:
            written.add(statement.name)
    return kept


class _File:
    def __init__(self, statements: list[Statement]) -> None:
        self.bound = {statement: binds(statement) for statement in statements}
        self.binders: dict[str, list[Statement]] = {}
        self.written: dict[str, Statement] = {}  # The last def, or else the first other meaning.
        for statement, names in self.bound.items():
            for name in names:
                self.binders.setdefault(name, []).append(statement)
                if not is_stub(statement) and (statement.name or _may_define(statement, name)):
                    self.written[name] = (
                        statement if statement.name else self.written.get(name, statement)
                    )

    def gives(self, statement: Statement, definitions: set[Statement]) -> set[str]:
        is_value = isinstance(statement.node, ast.Assign | ast.AnnAssign)
        return self.bound[statement] if is_value and statement not in definitions else set()

    def reach(self, name: str, not_into: Iterable[str] = ()) -> set[str]:
        """The name, and all that its code may use."""
        reached, pending = {name, *not_into}, [name]
        while pending:
            for statement in self.binders.get(known := pending.pop(), []):
                if statement.name or statement is self.written.get(known):
                    pending += (new := mentions(statement) - reached)
                    reached |= new
        return reached.difference(not_into)

    def names(self, tasks: dict[str, Any]) -> dict[str, str]:
        exact = {
            task: name
            for task, about in tasks.items()
            for name in reversed(about["names"])
            if name in self.written
        }
        found = dict(exact)
        for task in tasks.keys() - exact.keys():
            spellings = tasks[task]["names"]
            # What another task uses for some other purpose is its helper, and no misspelling.
            taken = set(exact.values()).union(
                *(self.reach(n) for t, n in exact.items() if task not in tasks[t]["helpers"])
            )
            free = [
                name
                for name, statement in reversed(self.written.items())
                if name not in taken
                # Beside the skeleton's stub, a function that calls that stub is another one.
                and (self.binders.keys().isdisjoint(spellings) or task not in mentions(statement))
            ]
            called = (
                name for name in spellings if any(name in self.reach(n) for n in found.values())
            )
            found[task] = nearest(spellings, free) or max(called, key=spellings.index, default=task)
        return {task: found[task] for task in tasks}


def _may_define(statement: Statement, name: str) -> bool:
    """`f = g` and `f = lambda` may give a function. `f = [1]` and `f = f(1)` keep a result."""
    value = getattr(statement.node, "value", None)
    called = getattr(getattr(value, "func", None), "id", None)
    return called != name and isinstance(
        value, ast.Name | ast.Attribute | ast.Lambda | ast.Call | ast.Tuple | None
    )
