"""Slips in a file of checks that Python and pytest accept, and that would pass a wrong program."""

import ast
import inspect
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import InputError

RETURNS = "what a check returns is ignored. Use assert"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.Lambda)
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Slip(NamedTuple):
    line: int
    problem: str


def require_none(folder: Path, items: Sequence[Any], skipped: Collection[Path]) -> None:
    """`items` are the tests that pytest collected. It was told to pass over the `skipped` files."""
    files = [path for path in sorted(folder.glob("checks/**/*.py")) if path not in skipped]
    defined_in = [(item, _file_of(item.function)) for item in items]
    classes = {base.__name__ for item in items if item.cls for base in item.cls.__mro__}
    for path in files:
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):  # Nothing imports it, or that would have failed.
            continue
        tests = [item for item, file in defined_in if path in (item.path, file)]
        collected = classes | {item.originalname for item in tests}
        found = [
            *_never_run(tree, collected, _names_of_the_mark(tree)),
            *_cannot_fail(tree, collected),
            *_used_up(tree, [item for item in tests if item.path == path]),
        ]
        if found:
            raise InputError(f"{path}, line {min(found).line}: {min(found).problem}")


def _file_of(function: Any) -> Path | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Path(code.co_filename) if code else None


def _names_of_the_mark(tree: ast.Module) -> set[str]:
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    return {"task", *(alias.asname for alias in aliases if alias.name == "task" and alias.asname)}


def _never_run(
    scope: ast.Module | ast.ClassDef, collected: set[str], mark: set[str]
) -> Iterator[Slip]:
    definitions = [node for node in scope.body if isinstance(node, _Definition)]
    last = {node.name: node for node in definitions}
    for node in definitions:
        called = (getattr(decorator, "func", None) for decorator in node.decorator_list)
        is_marked = any(getattr(f, "id", getattr(f, "attr", "")) in mark for f in called)
        if last[node.name] is not node and (is_marked or node.name in collected):
            again = last[node.name].lineno
            yield Slip(node.lineno, f"{node.name} is never run, since line {again} takes its name")
        elif is_marked and node.name not in collected:
            yield Slip(
                node.lineno,
                f"{node.name} has @task, but is never run. pytest looks for test_* functions and "
                "Test* classes, in files called test_*.py or *_test.py",
            )
        elif isinstance(node, ast.ClassDef):
            yield from _never_run(node, collected, mark)


def _cannot_fail(tree: ast.Module, collected: set[str]) -> Iterator[Slip]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple) and node.test.elts:
            yield Slip(node.lineno, "this assert is always true. Remove its outer brackets")
        if isinstance(node, _FUNCTIONS) and node.name in collected:
            yield from _without_assert(node)


def _without_assert(node: ast.AST) -> Iterator[Slip]:
    """In a test's own body. Under `with`, a bare comparison may be there to raise."""
    for child in ast.iter_child_nodes(node):
        value = getattr(child, "value", None)
        if isinstance(child, ast.Return) and isinstance(value, ast.Compare | ast.BoolOp):
            yield Slip(child.lineno, RETURNS)
        elif isinstance(child, ast.Expr) and isinstance(value, ast.Compare):
            if not isinstance(node, ast.With | ast.Try):
                yield Slip(child.lineno, "this comparison decides nothing. Put assert before it")
        elif not isinstance(child, _SCOPES):
            yield from _without_assert(child)


def _used_up(tree: ast.Module, tests: list[Any]) -> Iterator[Slip]:
    """The file is imported once for the whole class, so an iterator in it serves one student."""
    advice = "is an iterator, which the first student would use up. Put it in list(...)"
    for test in tests:
        given = getattr(test, "callspec", None)
        for name, value in given.params.items() if given else ():
            if isinstance(value, Iterator):
                yield Slip(test.location[1] + 1, f"the parameter {name} {advice}")
    for test in tests[:1]:
        read = _names_read_by_functions(tree)
        holders = [test.module, *{other.cls for other in tests if other.cls}]
        for name, value in (pair for holder in holders for pair in vars(holder).items()):
            if isinstance(value, Iterator) and not hasattr(value, "read") and name in read:
                yield Slip(_first_line_with(tree, name), f"{name} {advice}")


def _names_read_by_functions(tree: ast.Module) -> set[str]:
    """A decorator runs once, on import, so a name that only `parametrize` reads is harmless."""
    bodies = [line for node in ast.walk(tree) if isinstance(node, _FUNCTIONS) for line in node.body]
    parts = (part for line in bodies for part in ast.walk(line))
    return {getattr(part, "id", getattr(part, "attr", "")) for part in parts}


def _first_line_with(tree: ast.Module, name: str) -> int:
    named = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.alias))
    return min((node.lineno for node in named if name in ast.unparse(node).split()), default=1)
