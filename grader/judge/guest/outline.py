"""All that can be told of a file without running it: its steps, its tasks and its variants."""

import ast
from collections.abc import Sequence
from types import CodeType
from typing import Any, NamedTuple

from .fingerprints import Fingerprints
from .name_index import NameIndex
from .names import (
    binds,
    is_a_bare_constant,
    is_as_in,
    is_blank_class,
    is_stub,
    may_define,
    mentions,
    stores,
    unwritten_methods,
)
from .statements import Statement, split, syntax_error_in
from .try_outs import TopLevel

FUNCTION, CLASS, CONSTANT, SCRIPT_TASK = "function", "class", "constant", "script"
_HISTORY = "In"  # The list of cells that a notebook's kernel keeps.


class CompiledStep(NamedTuple):
    """A statement to run. It is a tuple of plain values, so that marshal takes it."""

    line: int
    last: int
    module: str  # Empty for the main file.
    defines: str | None
    is_stub: bool
    error: tuple[int, str] | None
    gives: set[str]  # The names that it gives a value, if it is a plain assignment.
    code: CodeType | None


def outline(
    cells: list[str],
    tasks: dict[str, Any],
    tools: Sequence[str] = (),
    modules: Sequence[str] = (),
    also_used: Sequence[str] = (),
) -> dict[str, Any]:
    """Each task has its `kind`, `names`, `blanks` and `skeleton`, and the `helpers` it should call.

    `tools` are the handout's modules. The last cells are the student's other `modules`. The checks
    use the names in `also_used` too.
    The result has the fields of `responses.Outline`, and each step has its code too.
    """
    everything = _without_the_handouts_lines(split(cells, modules), {*tools, "__future__"})
    for definition in (s for s in everything if s.name in tasks):
        definition.is_untouched = is_as_in(tasks[str(definition.name)]["skeleton"], definition)
    blanks = {name: about["blanks"] for name, about in tasks.items()}
    index = NameIndex(_without_failed_redefinitions(everything, blanks))
    scripts = [task for task, about in tasks.items() if about["kind"] == SCRIPT_TASK]
    names = index.names_for({task: about for task, about in tasks.items() if task not in scripts})
    top_level = TopLevel(index, names.values(), also_used)
    variants = top_level.variants()
    fingerprints = Fingerprints(index, variants.essential.steps, tasks)
    functions: dict[str, dict[str, Any]] = {}
    for task, name in names.items():
        is_constant = tasks[task]["kind"] == CONSTANT
        statement = index.binders.get(name, [None])[-1] if is_constant else index.written.get(name)
        if statement and not is_blank_class(statement, blanks[task]):
            uses = index.reach([name])
            functions[task] = {
                "line": statement.line,
                "error": None if is_constant else index.syntax_error(name),
                "reaches": [t for t in names if t != task and uses & {t, names[t]}],
                "uses": sorted(uses),
                "own_names": sorted(index.reach([name], set(names.values()) - {name})),
                "fingerprint": fingerprints.of_a_part(uses),
                "unwritten_methods": unwritten_methods(statement, blanks[task]),
            }
    for task in scripts:
        if script := _as_a_script(everything, names, cells[: len(cells) - len(modules)]):
            functions[task] = script
    used = {name for function in functions.values() for name in function["uses"]}
    errors = [s.error for s in everything if s.error and not (s in index.bound and s.name in used)]
    return {
        "steps": [_step(statement, bound) for statement, bound in index.bound.items()],
        "variants": variants,
        "fingerprint": fingerprints.whole(),
        "names": names,
        "functions": functions,
        "suspects": {task: top_level.suspects(index.reach([name])) for task, name in names.items()},
        "rivals": top_level.rivals(used.union(names.values())),
        "doubtful": top_level.doubtful(),
        "unreadable": sorted(errors),
        "error_places": {s.error[0]: s.error_place for s in everything if s.error},
        "stubs": [(s.line, s.last) for s in everything if is_stub(s)],
    }


def _as_a_script(
    statements: list[Statement], names: dict[str, str], cells: list[str]
) -> dict[str, Any] | None:
    """The whole file as one task. One syntax error anywhere keeps all of it from running."""
    acting = [s for s in statements if not (is_stub(s) or _only_prepares(s))]
    if not acting:
        return None
    errors = sorted(s.error for s in statements if s.error)
    uses = set[str]().union(*map(mentions, statements), *map(binds, statements))
    return {
        "line": acting[0].line,
        "error": (syntax_error_in(cells[0]) if len(cells) == 1 else None)
        or min(errors, default=None),
        "reaches": [task for task, name in names.items() if uses & {task, name}],
        "uses": sorted(uses),
        "own_names": sorted(uses - set(names.values())),
    }


def _only_prepares(statement: Statement) -> bool:
    """An import or a docstring."""
    node = statement.node
    return is_a_bare_constant(node) or isinstance(node, ast.Import | ast.ImportFrom)


def _step(s: Statement, bound: set[str]) -> CompiledStep:
    gives = bound if isinstance(s.node, ast.Assign | ast.AnnAssign) else set()
    return CompiledStep(s.line, s.last, s.module, s.name, is_stub(s), s.error, gives, s.code)


def _without_the_handouts_lines(statements: list[Statement], tools: set[str]) -> list[Statement]:
    """Those lines import the handout's tools, or give them a notebook's history."""
    with_history = [s for s in statements if _HISTORY in mentions(s)]
    if any(_HISTORY in binds(s) | stores(s) for s in with_history):
        with_history = []  # It is a name of the student's own.
    left_out = {*with_history, *(s for s in statements if _imports(s, tools))}
    return [s for s in statements if s.name or s not in left_out]


def _imports(statement: Statement, tools: set[str]) -> bool:
    if not statement.node or not any(_package(name) in tools for name in mentions(statement)):
        return False
    imported: list[str] = []
    for node in ast.walk(statement.node):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported.append(node.module or "")
    return not tools.isdisjoint(map(_package, imported))


def _package(module: str) -> str:
    return module.partition(".")[0]


def _without_failed_redefinitions(
    statements: list[Statement], blanks: dict[str, list[str]]
) -> list[Statement]:
    """A leftover skeleton, or a copy that does not compile, replaces no written function."""
    written: set[str] = set()
    kept = []
    for statement in statements:
        is_blank = is_blank_class(statement, blanks.get(statement.name or "", ()))
        is_empty = bool(statement.error) or is_stub(statement) or is_blank
        if not (is_empty and statement.name in written) and (statement.code or statement.name):
            kept.append(statement)
        if not is_empty:
            written.update(name for name in binds(statement) if may_define(statement, name))
    return kept
