"""Split a file into top-level statements, so that a syntax error spoils only its own."""

import __future__

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

FILENAME = "<submission>"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_OPENS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"^\s*(?i:def|class)\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.MULTILINE)
_MAIN_GUARD = re.compile(r"if\W+__name__")
_MAGIC = re.compile(r"(\s*)(?:[%!]|\w+\s*=\s*!|[\w.]+\?+\s*$)")
_CELL_IN_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|writefile|file)")


@dataclass(eq=False)
class Statement:
    """One statement. Lines are counted through the whole file, all cells together."""

    line: int
    guarded: bool  # It stands under `if __name__ == "__main__":`.
    name: str | None  # What it defines with def or class.
    node: ast.stmt | None = None
    code: CodeType | None = None
    error: tuple[int, str] | None = None  # Line and message, if it does not compile.


def split(cells: list[str]) -> list[Statement]:
    statements: list[Statement] = []
    first = 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for cell in cells:
            if not _CELL_IN_OTHER_LANGUAGE.match(cell):
                statements += _block(cell, first, guarded=False)
            first += cell.count("\n") + 1
    return list(_with_stray_returns(statements))


def _block(text: str, first: int, guarded: bool) -> Iterator[Statement]:
    lines = (textwrap.dedent(text) if text.lstrip("\n")[:1].isspace() else text).split("\n")
    try:
        nodes = _parse(lines, first)
    except _UNPARSABLE:
        return _piece_by_piece(lines, first, guarded)
    return _compiled(nodes, guarded)


def _parse(lines: list[str], first: int) -> list[ast.stmt]:
    """Parse, reading a notebook magic as `pass` wherever Python stumbles on one."""
    lines = list(lines)
    while True:
        try:
            return ast.parse("\n" * (first - 1) + "\n".join(lines) + "\n", FILENAME).body
        except SyntaxError as error:
            at = (error.lineno or 0) - first
            magic = _MAGIC.match(lines[at]) if 0 <= at < len(lines) else None
            if not magic:
                raise
            lines[at] = magic[1] + "pass"


def _piece_by_piece(lines: list[str], first: int, guarded: bool) -> Iterator[Statement]:
    starts = [0]
    decorated = lines[0].startswith("@")
    for index, line in enumerate(lines[1:], 1):
        if _OPENS_STATEMENT.match(line):
            if not decorated:
                starts.append(index)
            decorated = line.startswith("@")
    starts.append(len(lines))

    piece = 0
    while piece < len(starts) - 1:
        start, errors = starts[piece], []
        for after in range(piece + 1, len(starts)):
            try:
                nodes = _parse(lines[start : starts[after]], first + start)
            except _UNPARSABLE as error:
                errors.append(error)
                if _may_go_on(error, "".join(lines[starts[after] : starts[after] + 1])):
                    continue
                break
            yield from _compiled(nodes, guarded)
            piece, errors = after, []
            break
        if errors:
            yield from _broken(lines[start : starts[piece + 1]], first + start, guarded, errors[0])
            piece += 1


def _may_go_on(error: BaseException, next_line: str) -> bool:
    """A string or a bracket may run on in column 0, but a bracket never swallows a def."""
    message = str(error)
    if "triple-quoted" in message:
        return True
    return ("never closed" in message or "EOF" in message) and not _DEFINES.match(next_line)


def _broken(
    lines: list[str], first: int, guarded: bool, error: BaseException
) -> Iterator[Statement]:
    if _MAIN_GUARD.match(lines[0]):
        yield from _block("\n".join(lines[1:]), first + 1, guarded=True)
        return
    line, message = _located(error, first)
    at = line - first
    if isinstance(error, IndentationError) and 0 < at < len(lines) and _slid(lines, at):
        yield from _block("\n".join(lines[:at]), first, guarded)
        yield from _broken(lines[at:], line, guarded, error)
        return
    heading = next((line for line in lines if line.strip()[:1] not in "@#"), "")
    defines = _DEFINES.match(heading)
    name = (defines[1] or defines[2]) if defines else None
    yield Statement(first, guarded, name, error=(min(line, first + len(lines) - 1), message))


def _slid(lines: list[str], at: int) -> bool:
    """A def or a try-out that slid off the margin is not an error of the function above it."""
    stands_apart = not lines[at - 1].strip() and "return" not in "".join(lines[at:])
    return bool(
        re.match(r"\s+def\s", lines[at]) or (stands_apart and re.match(r" \w+\(", lines[at]))
    )


def _located(error: BaseException, first: int) -> tuple[int, str]:
    return getattr(error, "lineno", None) or first, getattr(error, "msg", None) or repr(error)


def _compiled(nodes: list[ast.stmt], guarded: bool) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node.test):
            yield from _compiled(node.body, guarded=True)
            yield from _compiled(node.orelse, guarded)
        elif isinstance(node, ast.Import) and len(node.names) > 1:
            alone = [ast.copy_location(ast.Import(names=[name]), node) for name in node.names]
            yield from _compiled([*alone], guarded)
        elif not isinstance(node, ast.Pass):
            name = node.name if isinstance(node, DEFINITIONS) else None
            module = ast.Module(body=[node], type_ignores=[])
            try:
                # Annotations stay unevaluated, so that every Python version treats them alike.
                code = compile(module, FILENAME, "exec", __future__.annotations.compiler_flag)
                yield Statement(node.lineno, guarded, name, node, code)
            except _UNPARSABLE as error:
                yield Statement(node.lineno, guarded, name, error=_located(error, node.lineno))


def _is_main_guard(test: ast.expr) -> bool:
    return (
        isinstance(test, ast.Compare)
        and isinstance(test.ops[0], ast.Eq)
        and any(getattr(side, "id", "") == "__name__" for side in (test.left, *test.comparators))
    )


def _with_stray_returns(statements: list[Statement]) -> Iterator[Statement]:
    """A `return` that slid to the margin is an error of the function above it."""
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        error = following.error if following and not following.name else None
        if statement.name and statement.node and error and "'return' outside" in error[1]:
            yield Statement(statement.line, statement.guarded, statement.name, error=error)
        else:
            yield statement
