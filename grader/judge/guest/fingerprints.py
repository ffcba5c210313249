"""Digests that are equal for two programs only if they must behave alike.

They are taken of the compiled code, before any of it has run. So comments, empty lines and the
names of most variables make no difference.
"""

import ast
import hashlib
import marshal
import opcode
from collections.abc import Collection, Sequence
from types import CodeType
from typing import Any

from .name_index import NameIndex
from .names import mentions
from .statements import Statement

# With one of these, code can reach a name that it does not mention.
_REFLECTIVE = {
    "globals",
    "locals",
    "vars",
    "dir",
    "eval",
    "exec",
    "getattr",
    "setattr",
    "f_globals",
}
_IMPORT_NAME = opcode.opmap["IMPORT_NAME"]


class Fingerprints:
    """`essential` has the places of the essential variant's statements. `tasks` are names."""

    def __init__(self, index: NameIndex, essential: Sequence[int], tasks: Collection[str]) -> None:
        self._index, self._tasks = index, tasks
        self._digests = {
            statement: _of_a_statement(statement, {}) for statement in index.statements
        }
        self._essential = [index.statements[at] for at in essential]
        self._has_plain_set_up = all(map(_only_gives_names, self._essential))

    def whole(self) -> str:
        return _digest(list(self._digests.values()))

    def of_a_part(self, uses: set[str]) -> str:
        """Of the essential code that those names depend on, or empty if that may be all of it."""
        if not self._has_plain_set_up:
            return ""
        bound = self._index.bound
        used = [statement for statement in self._essential if bound[statement] & uses]
        if any(_is_an_import(statement) or _is_reflective(statement) for statement in used):
            return ""
        # The search for the line may add a `global`, and so bring such a name into use.
        local = {
            name for statement in used for code in statement.codes for name in code.co_varnames
        }
        kept = [s for s in self._essential if _is_an_import(s) or bound[s] & (uses | local)]
        numbers = {name: number for number, name in enumerate(self._variables_in(used))}
        return _digest(
            [
                self._digests[s] if mentions(s).isdisjoint(numbers) else _of_a_statement(s, numbers)
                for s in kept
            ]
        )

    def _variables_in(self, used: list[Statement]) -> list[str]:
        """The globals that could have any other name. Compiled code mixes them with attributes."""
        assigned = [s for s in used if isinstance(s.node, ast.Assign)]
        names = [
            name for s in assigned for name in sorted(self._index.bound[s].difference(self._tasks))
        ]
        names = [name for name in names if len(self._index.binders[name]) == 1]
        trees = (s.node for s in used if s.node and not mentions(s).isdisjoint(names))
        attributes = {n.attr for tree in trees for n in ast.walk(tree) if type(n) is ast.Attribute}
        return [name for name in names if name not in attributes]


def _only_gives_names(statement: Statement) -> bool:
    """An import, or a function or a constant that is made without running any code."""
    node = statement.node
    if statement.module or any(name[:2] == "__" for name in mentions(statement) - {"__doc__"}):
        return False
    if isinstance(node, ast.FunctionDef):
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        return not node.decorator_list and all(isinstance(d, ast.Constant) for d in defaults)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        names = [part for part in ast.walk(node.value or node) if isinstance(part, ast.Name)]
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        is_plain = all(isinstance(target, ast.Name) for target in targets)
        return is_plain and not names and len(statement.codes) == 1
    if isinstance(node, ast.ImportFrom):
        return node.names[0].name != "*"
    return isinstance(node, ast.Import) or isinstance(getattr(node, "value", None), ast.Constant)


def _is_an_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)


def _is_reflective(statement: Statement) -> bool:
    """An import inside a function counts, since a library can reach anything."""
    imports = any(_IMPORT_NAME in code.co_code[::2] for code in statement.codes)
    return imports or not _REFLECTIVE.isdisjoint(mentions(statement))


def _of_a_statement(statement: Statement, numbers: dict[str, int]) -> str:
    """Each global in `numbers` counts by its number, and not by its name."""
    with_local_names = _is_reflective(statement)
    codes = [_of_code(code, numbers, with_local_names) for code in statement.codes]
    return _digest([statement.module, statement.guarded, statement.name, statement.error, codes])


def _of_code(code: CodeType, numbers: dict[str, int], with_local_names: bool) -> tuple[object, ...]:
    """Where its lines begin counts, since a check may count the lines that a call runs."""
    line_numbers: dict[int | None, int] = {}
    lines = [
        (start, line_numbers.setdefault(line, len(line_numbers)))
        for start, _end, line in code.co_lines()
    ]
    parameters = code.co_argcount + code.co_kwonlyargcount
    return (
        code.co_name,
        code.co_code,
        getattr(code, "co_exceptiontable", b""),
        code.co_flags,
        (code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount),
        code.co_varnames if with_local_names else code.co_varnames[:parameters],
        [numbers.get(name, name) for name in code.co_names],
        (code.co_cellvars, code.co_freevars),
        [None if type(value) is CodeType else marshal.dumps(value) for value in code.co_consts],
        lines,
    )


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(marshal.dumps(parts, 2)).hexdigest()
