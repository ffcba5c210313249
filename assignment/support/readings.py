"""The ways to read a file. Nothing here tells set-up from a try-out: the results choose.

1. Only definitions, imports, and the first value of each name that they use.
2. Everything down to some statement, and from there on as in 1.
3. The whole file as Python imports it, and as Python runs it.

In 1 and 2, a call of a task from top-level code does nothing.
"""

import ast
import builtins
from collections.abc import Iterable
from typing import NamedTuple

from .names import mentions
from .statements import Statement, local_names

MAX_CUTS = 8


class Reading(NamedTuple):
    steps: list[int]
    cut: int  # Below this step, a name that has a value is given no other.
    live: bool = False  # Top-level calls of the tasks really run.
    as_main: bool = False


def readings(
    statements: list[Statement],
    bound: dict[Statement, set[str]],
    definitions: set[Statement],
    tasks: Iterable[str],
) -> list[Reading]:
    """`bound` has the names that each statement binds, and `definitions` the tasks' statements."""
    first, unused = _first_meanings(statements, bound, definitions)
    shows = {"print", *tasks}
    cuts = [
        at
        for at, statement in enumerate(statements)
        if statement not in first and statement not in unused and _callee(statement) not in shows
    ]
    if len(cuts) > MAX_CUTS:
        cuts = cuts[: MAX_CUTS // 2] + cuts[-MAX_CUTS // 2 :]
    found = [
        Reading([at for at, s in enumerate(statements) if at <= cut or s in first], cut)
        for cut in [-1, *cuts]
    ]
    if len(first) == len(statements) and all(map(_only_defines, statements)):
        return found
    imported = [at for at, statement in enumerate(statements) if not statement.guarded]
    if len(imported) < len(statements):
        found.append(Reading(imported, len(statements), live=True))
    return [*found, Reading(list(range(len(statements))), len(statements), live=True, as_main=True)]


def _first_meanings(
    statements: list[Statement], bound: dict[Statement, set[str]], definitions: set[Statement]
) -> tuple[set[Statement], set[Statement]]:
    """The statements of the first reading, and the first values that it has no use for."""
    first, values = set(), []
    known: set[str] = set(vars(builtins))
    used: set[str] = set()
    for statement in statements:
        if statement.name or statement in definitions:
            # A later `def list` does not take the built-in from the functions above it.
            if not (statement.name in used and statement.name in vars(builtins)):
                first.add(statement)
                used |= mentions(statement) - bound[statement]
        elif isinstance(statement.node, ast.Import | ast.ImportFrom):
            first.add(statement)
        elif _gives_first_values(statement, bound[statement], known):
            values.append(statement)
        known |= bound[statement]
    local = set[str]().union(*map(local_names, first))
    for statement in reversed(values):
        # A counter that a local variable hides is what explains an UnboundLocalError.
        hidden = not (local.isdisjoint(bound[statement]) or _callee(statement))
        if hidden or not used.isdisjoint(bound[statement]):
            first.add(statement)
            used |= mentions(statement)
    return first, {s for s in values if s not in first and not _callee(s)}


def _only_defines(statement: Statement) -> bool:
    """However the file is read, it does the same."""
    is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
    is_constant = bool(statement.code and len(statement.code.co_names) == 1)
    return not statement.guarded and bool(statement.name or is_import or is_constant)


def _gives_first_values(statement: Statement, names: set[str], known: set[str]) -> bool:
    is_loop = isinstance(statement.node, ast.For | ast.While)
    return bool(names) and known.isdisjoint(names) and not is_loop


def _callee(statement: Statement) -> str | None:
    called = getattr(getattr(statement.node, "value", None), "func", None)
    return called and getattr(called, "id", "a method")
