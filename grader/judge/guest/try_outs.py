"""Which top-level statements a file cannot do without, and which may be try-outs that do harm."""

import ast
import builtins
from collections.abc import Iterable
from functools import cached_property

from .name_index import NameIndex
from .names import binds, mentions, stores
from .statements import Statement, local_names
from .variants import Variant, Variants

BUILT_IN_NAMES = frozenset(vars(builtins))
_BIND_ANY_NAME = frozenset({"exec", "globals"})


class TopLevel:
    """The statements outside the functions, sorted by what they may do to the tasks.

    An essential statement is in every variant. A suspect of a task is any other that may change
    something that the task uses, and that does more than give a name its first value.
    """

    def __init__(self, index: NameIndex, tasks: Iterable[str], also_used: Iterable[str]) -> None:
        """`tasks` has the names that the file uses for them. The checks use the others too."""
        self._index = index
        self._tasks = set(tasks)
        self._also_used = set(also_used)
        self._first_values = self._find_first_values()
        self._essential = self._find_essential()
        self._imported = {n for s, names in index.bound.items() if _is_import(s) for n in names}
        self._changers: dict[str, list[Statement]] = {}
        for statement in index.statements:
            if statement not in self._essential:
                for name in self._changes(statement):
                    self._changers.setdefault(name, []).append(statement)

    def variants(self) -> Variants:
        statements = self._index.statements
        whole = Variant(tuple(range(len(statements))))
        essential = Variant(self._steps(self._essential))
        if essential == whole and all(map(_only_defines, statements)):
            return Variants(essential, whole, live=())
        as_main = Variant(whole.steps, live=True, as_main=True)
        imported = Variant(self._steps({s for s in statements if not s.guarded}), live=True)
        live = (as_main,) if imported.steps == whole.steps else (imported, as_main)
        return Variants(essential, whole, live)

    def suspects(self, uses: set[str]) -> tuple[int, ...]:
        """For a task that uses these names. What its set-up uses can be changed too."""
        found: set[Statement] = set()
        needed = uses | _BIND_ANY_NAME
        pending = list(needed)
        while pending:
            for statement in self._changers.get(pending.pop(), []):
                if statement not in found:
                    found.add(statement)
                    pending += (new := self._index.reach(mentions(statement), self._tasks) - needed)
                    needed |= new
        return self._steps(found - self._first_values)

    def doubtful(self) -> tuple[int, ...]:
        """The definitions that are left out as try-outs, but may be helpers."""
        left_out = (s for s in self._index.statements if s.name and s not in self._essential)
        return self._steps({s for s in left_out if not self._only_shows(s)})

    def rivals(self, uses: set[str]) -> list[str]:
        """The names in use whose function cannot be told without running the file."""
        functions = [
            name
            for name in sorted(uses)
            if name in self._tasks or (name not in BUILT_IN_NAMES and self._index.is_function(name))
        ]
        if not _BIND_ANY_NAME.isdisjoint(self._changers):
            return functions
        return [name for name in functions if self._has_a_rival(name)]

    def _has_a_rival(self, name: str) -> bool:
        definers, changers = self._index.definers.get(name, []), self._changers.get(name, [])
        is_in_doubt = any(s.guarded or not (s.name or _is_import(s)) for s in definers)
        return is_in_doubt or any(name not in self._index.bound[s] for s in changers)

    def _steps(self, chosen: set[Statement]) -> tuple[int, ...]:
        return tuple(at for at, s in enumerate(self._index.statements) if s in chosen)

    def _find_first_values(self) -> set[Statement]:
        found = set()
        known: dict[str, set[str]] = {}  # By module.
        for statement, names in self._index.bound.items():
            if statement.module not in known:
                known[statement.module] = set(BUILT_IN_NAMES)
            is_loop = isinstance(statement.node, ast.For | ast.While)
            is_new = names and known[statement.module].isdisjoint(names)
            if is_new and not (statement.name or is_loop):
                found.add(statement)
            known[statement.module] |= names
        return found

    def _find_essential(self) -> set[Statement]:
        index, found = self._index, set()
        defining = {s for task in self._tasks for s in index.definers.get(task, [])}
        used: set[str] = set()
        for statement, names in index.bound.items():
            if _is_import(statement):
                found.add(statement)
            elif statement.name in used and self._may_be_a_try_out(statement):
                continue  # Its `def list` does not take the built-in from the functions above.
            elif statement.name or statement in defining:
                found.add(statement)
                used |= mentions(statement) - names
        used |= self._also_used | self._tasks
        local = set[str]().union(*map(local_names, found))
        for statement, names in reversed(index.bound.items()):
            if statement in self._first_values and statement not in found:
                # A counter that a local variable hides is what explains an UnboundLocalError.
                is_hidden = not (local.isdisjoint(names) or _callee(statement))
                if is_hidden or not used.isdisjoint(names):
                    found.add(statement)
                    used |= mentions(statement)
        return found

    def _may_be_a_try_out(self, definition: Statement) -> bool:
        """It has a built-in's name, and it gives no value or top-level code uses it."""
        if definition.name not in BUILT_IN_NAMES:
            return False
        return not _gives_a_value(definition) or definition.name in self._tried

    def _only_shows(self, definition: Statement) -> bool:
        """Whether it can only be meant for a try-out, for which it prints."""
        prints = "print" in mentions(definition) and not _gives_a_value(definition)
        return prints and definition.name in self._tried

    @cached_property
    def _tried(self) -> set[str]:
        """The names that top-level code may use, other than through a task."""
        top_level = (statement for statement in self._index.statements if not statement.name)
        return self._index.reach(set[str]().union(*map(mentions, top_level)), not_into=self._tasks)

    def _changes(self, statement: Statement) -> set[str]:
        """The names that it may bind, and the variables whose content it may change."""
        index = self._index
        if statement.name or _is_constant(statement):
            return index.bound[statement]
        reached = index.reach(mentions(statement), not_into=self._tasks)
        called = [s for name in reached for s in index.definers.get(name, []) if s.name]
        changed = set[str]().union(*map(stores, [statement, *called]), reached & _BIND_ANY_NAME)
        if _callee(statement) not in {"print", *self._tasks}:
            changed |= {name for name in reached if self._is_variable(name)}
        return changed

    def _is_variable(self, name: str) -> bool:
        is_bound = name in self._index.binders and name not in self._imported
        return is_bound and not self._index.is_function(name)


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)


def _gives_a_value(definition: Statement) -> bool:
    parts = ast.walk(definition.node) if definition.node else ()
    givers = (ast.ClassDef, ast.Yield, ast.YieldFrom)
    return any(isinstance(n, givers) or (isinstance(n, ast.Return) and n.value) for n in parts)


def _is_constant(statement: Statement) -> bool:
    """An assignment that mentions no name but the one that it binds."""
    is_assignment = isinstance(statement.node, ast.Assign | ast.AnnAssign)
    return is_assignment and len(mentions(statement)) == 1 and bool(binds(statement))


def _only_defines(statement: Statement) -> bool:
    """However the file is run, it does the same."""
    defines = bool(statement.name) or _is_import(statement) or _is_constant(statement)
    return defines and not statement.guarded


def _callee(statement: Statement) -> str | None:
    called = getattr(getattr(statement.node, "value", None), "func", None)
    return called and getattr(called, "id", "a method")
