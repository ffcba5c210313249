"""Decide, without running anything, which top-level statements the tasks need.

The grade is that of the file without its try-outs. So a statement runs only if it defines
something, or sets up a name that a task reads. One that calls the student's solution is a demo,
and is left out, unless it builds data that the solution reads and never writes.
"""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

from .names import binds, calls, changes, find, is_stub, mentions, nodes
from .statements import FILENAME, Statement, split


class Step(NamedTuple):
    """A statement to run, and how. It is a tuple of plain values, so that marshal takes it."""

    line: int
    code: CodeType | None
    error: tuple[int, str] | None
    defines: str | None
    keeps: frozenset[str] | None = None  # The only names that it may leave rebound; None for any.
    stay_code: frozenset[str] = frozenset()  # Not to be turned into data, as by `list = [1]`.
    fills_in: frozenset[str] = frozenset()  # It may give these a first value, but not a second.


@dataclass
class Outline:
    steps: list[Step]
    names: dict[str, str]  # By task: the name that the file uses for it.
    functions: dict[str, dict[str, Any]]  # By task, for the tasks that were written.
    left_out: list[dict[str, Any]]
    is_program: bool
    has_other_work: bool  # Code that is neither a task nor left over from the skeleton.


def outline(cells: list[str], tasks: dict[str, list[str]], ignored: Iterable[str]) -> Outline:
    """`tasks` gives each task's accepted spellings, the skeleton's first.

    A line that mentions an `ignored` name came with the handout, and is passed over in silence.
    """
    everything = [s for s in split(cells) if s.name or mentions(s).isdisjoint(ignored)]
    statements = _without_failed_redefinitions(everything)
    found = {task: s for task, spellings in tasks.items() if (s := find(spellings, statements))}
    names = {task: min(binds(s).intersection(tasks[task]) or binds(s)) for task, s in found.items()}
    planner = _Planner(statements, {*tasks, *names.values()})
    steps = planner.steps()

    for task in tasks.keys() - found.keys():  # Unwritten, but perhaps called by its other name.
        names[task] = next((s for s in reversed(tasks[task]) if s in planner.needed), task)
    functions = {}
    for task, statement in found.items():
        reached = planner.reach([names[task]], planner.binders)
        functions[task] = {
            "line": statement.line,
            "error": statement.error,
            "reaches": [t for t in tasks if t != task and reached & {t, names[t]}],
        }
    kept = set(statements)
    whole = {s for s, step in steps.items() if step.code is s.code}
    left_out = [
        {"line": s.error[0], "reason": "syntax-error", "detail": s.error[1]}
        if s.error
        else {"line": s.line, "reason": "try-out"}
        for s in everything
        if (s.error and (s not in kept or s.name not in planner.needed))
        or (s not in whole and not (s.guarded or s.name or _is_bare_value(s)))
    ]
    defines_something = bool(found) or any(s.name and s.node for s in everything)
    is_program = defines_something or not any(s.error for s in everything)
    rest = [s for s in everything if not (is_stub(s) or _is_bare_value(s) or s.guarded)]
    other = not found and (len(rest) > 2 or any(s.name for s in rest))
    return Outline(list(steps.values()), names, functions, left_out, is_program, other)


def _without_failed_redefinitions(statements: list[Statement]) -> list[Statement]:
    """A leftover skeleton, or a copy that does not compile, replaces no written function."""
    written: set[str] = set()
    kept = []
    for statement in statements:
        empty = bool(statement.error) or is_stub(statement)
        if not (empty and statement.name in written):
            kept.append(statement)
        if statement.name and not empty:
            written.add(statement.name)
    return kept


def _is_bare_value(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)


class _Planner:
    def __init__(self, statements: list[Statement], roots: set[str]) -> None:
        self.statements = statements
        self.roots = roots
        self.binders: dict[str, list[Statement]] = {}
        self.definitions: dict[str, list[Statement]] = {}
        for statement in statements:
            for name in binds(statement):
                self.binders.setdefault(name, []).append(statement)
            if statement.name:
                self.definitions.setdefault(statement.name, []).append(statement)
        # A demo's own mentions must not count as the solution's, so loops are passed over here.
        sources = {
            name: [s for s in found if s.name or name in roots or _is_assignment(s)]
            for name, found in self.binders.items()
        }
        self.needed = self.reach(roots, sources)
        self.solution = roots | (self.needed & self.definitions.keys())
        self.others = {n: s for n, s in self.definitions.items() if n not in self.solution}
        self.solution_code = [s for name in self.solution for s in self.binders.get(name, [])]
        self.last_definition = max((s.line for s in self.solution_code if s.name), default=0)

    def reach(self, names: Iterable[str], through: dict[str, list[Statement]]) -> set[str]:
        reached, pending = set(names), list(names)
        while pending:
            for statement in through.get(pending.pop(), []):
                pending += mentions(statement) - reached
                reached |= mentions(statement)
        return reached

    def steps(self) -> dict[Statement, Step]:
        chosen: dict[Statement, Step] = {}
        while True:  # A statement that runs may need earlier ones in its turn.
            before = len(self.needed)
            data = {
                name
                for name in self.needed - self.solution
                if any(not (s.name or _is_import(s)) for s in self.binders.get(name, []))
            }
            bound: set[str] = set()
            for statement in self.statements:
                if statement not in chosen and (step := self._step(statement, data, bound)):
                    chosen[statement] = step
                    if not (statement.name or _is_import(statement)):
                        self.needed |= self.reach(mentions(statement), self.definitions)
                if statement in chosen:
                    bound |= binds(statement)
            if len(self.needed) == before:
                return {s: chosen[s] for s in self.statements if s in chosen}

    def _step(self, statement: Statement, data: set[str], bound: set[str]) -> Step | None:
        step = Step(statement.line, statement.code, statement.error, statement.name)
        if statement.name:
            wanted = statement.name in self.needed or getattr(statement.node, "decorator_list", [])
            return step if wanted else None
        if _is_import(statement):
            return step
        if statement.error or _only_shows(statement):
            return None

        reached = self.reach(mentions(statement), self.others)
        helpers = [s for name in reached for s in self.others.get(name, [])]
        written = binds(statement).union(*map(changes, [statement, *helpers])) & self.needed
        if not (written or reached & data or "setrecursionlimit" in reached):
            # A counter that no function can see is still what explains an UnboundLocalError.
            return step if _sets_a_number(statement) else None
        step = step._replace(stay_code=frozenset(filter(self._is_code, written)))
        if statement.guarded:
            step = step._replace(fills_in=written - self.solution)
        elif written & bound and statement.line > self.last_definition:
            step = step._replace(fills_in=written & self.state - self.solution)
        if not calls(statement).union(*map(mentions, helpers)) & self.solution:
            return step

        built = written - self.state - _loop_variables(statement)
        if _is_assignment(statement):
            built |= written - bound
            if calls(statement) & self.roots:  # Keeping a demo's result defines no function.
                built -= self.definitions.keys()
        if built := frozenset(filter(self._is_read, built)):
            return step._replace(keeps=built)
        unset = frozenset(
            n for n in written if not any(map(_is_assignment, self.binders.get(n, [])))
        )
        code = _first_values(unset - bound, [statement, *helpers])
        return step._replace(code=code, fills_in=unset) if code else None

    @cached_property
    def state(self) -> frozenset[str]:
        """The names that the solution itself writes, such as its counter."""
        return frozenset[str]().union(*map(changes, self.solution_code))

    def _is_code(self, name: str) -> bool:
        """Whether the solution takes the name for a function or a module."""
        if name in self.solution:
            return True
        imported = any(map(_is_import, self.binders.get(name, [])))
        if imported:
            return name not in self.state
        return hasattr(builtins, name) and any(name in calls(s) for s in self.solution_code)

    def _is_read(self, name: str) -> bool:
        """`needed` holds attribute names too, which is too loose a reason to run a demo."""
        readers = [s for n in self.needed for s in self.binders.get(n, []) if name in mentions(s)]
        return name in self.solution or any(
            isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
            for statement in readers
            for node in nodes(statement)
        )


def _is_assignment(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Assign | ast.AnnAssign)


def _only_shows(statement: Statement) -> bool:
    called = getattr(getattr(statement.node, "value", None), "func", None)
    is_print = isinstance(statement.node, ast.Expr) and getattr(called, "id", "") == "print"
    return is_print or isinstance(statement.node, ast.Assert)


def _first_values(names: frozenset[str], demo: list[Statement]) -> CodeType | None:
    """A counter may be set only inside a demo. Lift out just that assignment."""
    found: list[ast.stmt] = [
        node
        for statement in demo
        for node in nodes(statement)
        if isinstance(node, ast.Assign)
        and getattr(node.targets[0], "id", "") in names
        and not any(isinstance(part, ast.Name) for part in ast.walk(node.value))
    ]
    found.sort(key=lambda node: -node.lineno)  # The first in the file has the last word.
    return compile(ast.Module(body=found, type_ignores=[]), FILENAME, "exec") if found else None


def _sets_a_number(statement: Statement) -> bool:
    value = getattr(statement.node, "value", None)
    return _is_assignment(statement) and type(getattr(value, "value", None)) is int


def _loop_variables(statement: Statement) -> set[str]:
    return {getattr(n.target, "id", "") for n in nodes(statement) if isinstance(n, ast.For)}
