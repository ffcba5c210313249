"""Which names a statement mentions, writes and calls, and which function answers to a task."""

import ast
import unicodedata
from collections.abc import Iterator
from functools import cache
from types import CodeType

from .statements import DEFINITIONS, Statement

_MUTATORS = frozenset(
    "add append appendleft clear discard extend insert pop remove reverse setdefault sort "
    "update".split()
)
_TAKES_FUNCTION = {"map": 0, "filter": 0, "defaultdict": 0, "reduce": 0, "isinstance": 1}
_OWN_SCOPE = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@cache
def mentions(statement: Statement) -> frozenset[str]:
    """Globals and attribute names alike: too many, but far quicker than walking the tree."""
    found: set[str] = set()
    pending = [statement.code] if statement.code else []
    while pending:
        code = pending.pop()
        found.update(code.co_names)
        pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return frozenset(found)


@cache
def binds(statement: Statement) -> frozenset[str]:
    """The names that it assigns, defines or imports."""
    if statement.name:
        return frozenset([statement.name])
    found = set()
    for node in _outer_nodes(statement.node):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, DEFINITIONS):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
    return frozenset(found)


@cache
def changes(statement: Statement) -> frozenset[str]:
    """The names whose value it alters in place, or declares global, at any depth."""
    found: set[str] = set()
    for node in nodes(statement):
        if isinstance(node, ast.Global):
            found.update(node.names)
        elif isinstance(node, ast.Attribute | ast.Subscript) and (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _MUTATORS
        ):
            base = node.value
            while isinstance(base, ast.Attribute | ast.Subscript):
                base = base.value
            found.add(getattr(base, "id", ""))
    return frozenset(found)


@cache
def calls(statement: Statement) -> frozenset[str]:
    """The names that it uses as functions."""
    used: list[ast.expr] = []
    for node in nodes(statement):
        if isinstance(node, ast.Call):
            used += [node.func, *(word.value for word in node.keywords if word.arg == "key")]
            position = _TAKES_FUNCTION.get(getattr(node.func, "id", ""), len(node.args))
            for argument in node.args[position : position + 1]:
                used += getattr(argument, "elts", [argument])
    return frozenset(node.id for node in used if isinstance(node, ast.Name))


@cache
def nodes(statement: Statement) -> list[ast.AST]:
    return list(ast.walk(statement.node)) if statement.node else []


def _outer_nodes(node: ast.AST | None) -> Iterator[ast.AST]:
    pending = [node] if node else []
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _OWN_SCOPE):
            pending += ast.iter_child_nodes(node)


def is_stub(statement: Statement) -> bool:
    """A function with nothing in it but a docstring, `pass` or the skeleton's `raise`."""
    return isinstance(statement.node, ast.FunctionDef) and all(
        isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Raise) and "NotImplementedError" in ast.dump(node))
        for node in statement.node.body
    )


def find(spellings: list[str], statements: list[Statement]) -> Statement | None:
    """The statement that holds a task's work: under one of its spellings, or nearly one."""
    written = [statement for statement in reversed(statements) if not is_stub(statement)]
    for spelling in spellings:
        for statement in written:
            if statement.name == spelling:
                return statement
    for statement in written:
        named = binds(statement).intersection(spellings)
        if named and not _keeps_a_result(statement, named):
            return statement
    if any(statement.name in spellings for statement in statements):
        # Beside the skeleton's stub, one that calls it by its right name is another function.
        written = [statement for statement in written if mentions(statement).isdisjoint(spellings)]
    near = [
        (min(_distance(_folded(name), _folded(spelling)) for spelling in spellings), statement)
        for statement in written
        for name in binds(statement)
        if statement.name or isinstance(getattr(statement.node, "value", None), ast.Lambda)
    ]
    distance, nearest = min(near, key=lambda pair: pair[0], default=(2, None))
    return nearest if distance < 2 else None


def _keeps_a_result(statement: Statement, named: frozenset[str]) -> bool:
    value = getattr(statement.node, "value", None)
    return isinstance(value, ast.List | ast.Constant) or bool(value and named & calls(statement))


def _folded(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name).casefold() if c.isalnum())


def _distance(one: str, other: str) -> int:
    """0 if equal, 1 if a letter was added, dropped, changed or swapped, else 2."""
    if one == other:
        return 0
    at = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if at is None:
        return min(abs(len(one) - len(other)), 2)
    a, b = one[at:], other[at:]
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return 1 if a[1:] in (b, b[1:]) or a == b[1:] or swapped else 2
