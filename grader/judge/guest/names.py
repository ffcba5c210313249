"""Which names a statement mentions and binds, and which of them answers to a task."""

import ast
import opcode
import unicodedata
from collections.abc import Collection, Iterable

from .statements import DEFINITIONS, Statement

_STORES = {
    opcode.opmap[f"{action}_{target}"]
    for action in ("STORE", "DELETE")
    for target in ("NAME", "GLOBAL", "ATTR")
}
_MAY_BE_FUNCTIONS = (
    ast.Name, ast.Attribute, ast.Lambda, ast.Call, ast.Tuple, ast.IfExp, ast.Subscript
)  # fmt: skip


def mentions(statement: Statement) -> set[str]:
    """Globals and attribute names alike: too many, but far quicker than walking the tree."""
    return {name for code in statement.codes for name in code.co_names}


def stores(statement: Statement) -> set[str]:
    """The globals and attributes that it, or a function in it, may assign or delete."""
    return {
        code.co_names[argument]
        for code in statement.codes
        for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True)
        if operation in _STORES
    }


def binds(statement: Statement) -> set[str]:
    """The names that it assigns, defines or imports."""
    if statement.name:
        return {statement.name}
    found = set()
    pending: list[ast.AST | None] = [statement.node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, DEFINITIONS):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Assign):
            pending += node.targets
        elif isinstance(node, ast.AnnAssign | ast.AugAssign):
            pending += [node.target] if node.value else []
        elif isinstance(node, ast.Tuple | ast.List):
            pending += node.elts
        elif isinstance(node, ast.stmt | ast.excepthandler):
            pending += [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)]
    return found


def may_define(statement: Statement, name: str) -> bool:
    """`f = g` and `f = lambda` may give a function. `f = [1]` and `f = f(1)` keep a result."""
    value = getattr(statement.node, "value", None)
    called = getattr(getattr(value, "func", None), "id", None)
    return value is None or (called != name and isinstance(value, _MAY_BE_FUNCTIONS))


def is_stub(statement: Statement) -> bool:
    """A function with nothing in it but a docstring, `pass` or what the skeleton has."""
    return statement.is_untouched or _is_empty(statement.node)


def is_as_in(skeleton: str, statement: Statement) -> bool:
    """Whether it is that definition, apart from its docstrings, which may be translated."""
    has_a_gap = bool(skeleton) and "NotImplementedError" in mentions(statement)
    return has_a_gap and _structure(ast.parse(skeleton).body) == _structure([statement.node])


def _structure(part: object) -> object:
    if isinstance(part, list):
        return [_structure(item) for item in part if not is_a_bare_constant(item)]
    if isinstance(part, ast.AST):
        return type(part), [_structure(value) for _field, value in ast.iter_fields(part)]
    return part


def is_a_bare_constant(node: object) -> bool:
    """A statement that does nothing, such as a docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_blank_class(statement: Statement, blanks: Collection[str]) -> bool:
    """A class that still has some of the methods that are to be written, and all of them empty."""
    body = statement.node.body if isinstance(statement.node, ast.ClassDef) else []
    methods = [node for node in body if getattr(node, "name", None) in blanks]
    return bool(methods) and all(map(_is_empty, methods))


def unwritten_methods(statement: Statement, blanks: Collection[str]) -> list[str]:
    """Those of the methods to be written that hold only the skeleton's `raise`."""
    body = statement.node.body if isinstance(statement.node, ast.ClassDef) else []
    methods = [node for node in body if isinstance(node, ast.FunctionDef) and node.name in blanks]
    return [m.name for m in methods if _is_empty(m) and isinstance(m.body[-1], ast.Raise)]


def _is_empty(function: ast.stmt | None) -> bool:
    return isinstance(function, ast.FunctionDef) and all(
        isinstance(node, ast.Pass)
        or is_a_bare_constant(node)
        or (isinstance(node, ast.Raise) and "NotImplementedError" in ast.dump(node))
        for node in function.body
    )


def nearest(spellings: list[str], names: Iterable[str]) -> str | None:
    """The name that is off by case, accents, underscores or one letter at most."""
    wanted = [_folded(spelling) for spelling in spellings]
    near = [(min(_distance(_folded(name), one) for one in wanted), name) for name in names]
    distance, name = min(near, key=lambda pair: pair[0], default=(2, None))
    return name if distance < 2 else None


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
