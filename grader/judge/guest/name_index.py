"""A file's statements by the names that they bind, and the name that it uses for each task."""

import ast
from collections.abc import Iterable
from typing import Any

from .names import binds, is_stub, may_define, mentions, nearest
from .statements import Statement


class NameIndex:
    """Follows names from statement to statement, without running any.

    It errs on the side of too much: an attribute counts as a use of the global of that name, and
    the student's modules all share one set of names.
    """

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.bound = {statement: binds(statement) for statement in statements}
        self.binders: dict[str, list[Statement]] = {}
        self.definers: dict[str, list[Statement]] = {}  # The binders that may give it a function.
        self.written: dict[str, Statement] = {}  # The last def, or else the first other definer.
        for statement, names in self.bound.items():
            for name in names:
                self._add(name, statement)

    def _add(self, name: str, statement: Statement) -> None:
        self.binders.setdefault(name, []).append(statement)
        if not may_define(statement, name):
            return
        self.definers.setdefault(name, []).append(statement)
        earlier = self.written.get(name)
        if not is_stub(statement) and (statement.name or earlier is None):
            self.written[name] = statement

    def reach(self, names: Iterable[str], not_into: Iterable[str] = ()) -> set[str]:
        """The names, and all that their code may use."""
        barred = set(not_into)
        reached = set(names) - barred
        pending = list(reached)
        while pending:
            for statement in self.definers.get(pending.pop(), []):
                pending += (new := mentions(statement) - reached - barred)
                reached |= new
        return reached

    def is_function(self, name: str) -> bool:
        """Whether a def or a lambda gives it one, in any place."""
        return any(_writes_a_function(s, name) for s in self.definers.get(name, []))

    def syntax_error(self, name: str) -> tuple[int, str] | None:
        """That of its last def, unless a function that compiles takes the name afterwards."""
        last, definers = self.written[name], self.definers[name]
        later = definers[definers.index(last) + 1 :]
        return None if any(_writes_a_function(s, name) for s in later) else last.error

    def names_for(self, tasks: dict[str, Any]) -> dict[str, str]:
        """By task: its own name, an alias, or a misspelling that nothing else needs."""
        exact = {
            task: name
            for task, about in tasks.items()
            for name in reversed(about["names"])
            if name in self.written
        }
        found = dict(exact)
        for task in [task for task in tasks if task not in exact]:
            spellings = tasks[task]["names"]
            # What another task uses for some other purpose is its helper, and no misspelling.
            unrelated = [name for t, name in exact.items() if task not in tasks[t]["helpers"]]
            taken = self.reach(unrelated).union(exact.values())
            free = [
                name
                for name, statement in reversed(self.written.items())
                if name not in taken
                # Beside the skeleton's stub, a function that calls that stub is another one.
                and (self.binders.keys().isdisjoint(spellings) or task not in mentions(statement))
            ]
            called = self.reach(found.values()).intersection(spellings)
            found[task] = nearest(spellings, free) or max(called, key=spellings.index, default=task)
        return {task: found[task] for task in tasks}


def _writes_a_function(statement: Statement, name: str) -> bool:
    if isinstance(statement.node, ast.ClassDef) or is_stub(statement):
        return False
    is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
    return is_lambda or any(code.co_name == name for code in statement.codes)
