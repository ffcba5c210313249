"""Split a file into top-level statements, so that a syntax error spoils only its own."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from types import CodeType

FILENAME = "<submission>"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_OPENS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(
    r"\s*(?i:def|class)\s+(\w+)|(\w+)\s*=\s*lambda\b"
    r"|(?:[\w\[\]<>]+ +){0,4}(\w+) *\(.*[:{]\s*(?:#.*)?$"  # With no `def`, or with Java's words.
)
_MAIN_GUARD = re.compile(r"if\W+__name__")
_MAGIC = re.compile(r"(\s*)(?:[%!]|\w+\s*=\s*!|[\w.]+\?+\s*$)")
_CELL_IN_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|writefile|file|python)")
_MANY = 100  # Unreadable lines. After so many, pasted output is passed over without parsing it.
_MAY_ACT = re.compile(r"(def|class|import|from|for|while|if|try|with)\b|[@'\"]|[\w.]+ *[(\[,:=+-]")
_PASTED_BLANKS = {0xA0: " ", 0x202F: " ", 0x200B: "", 0xFEFF: ""}


@dataclass(eq=False)
class Statement:
    """Lines are counted through the whole file, all cells together."""

    line: int
    last: int
    guarded: bool  # It stands under `if __name__ == "__main__":`.
    name: str | None  # What it defines with def or class.
    node: ast.stmt | None = None
    code: CodeType | None = None
    error: tuple[int, str] | None = None  # Line and message, if it does not compile.
    module: str = ""  # Empty for the main file.
    error_place: int | None = None  # How far before the end of its line the error is.
    is_untouched: bool = False  # It is a task just as the skeleton has it.

    @cached_property
    def codes(self) -> list[CodeType]:
        """Its own code, and that of every function and class within it."""
        found = [self.code] if self.code else []
        for code in found:
            found += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        return found


def split(cells: list[str], modules: Sequence[str] = ()) -> list[Statement]:
    """The last cells are the `modules` that the rest import, and their statements come first."""
    statements: list[Statement] = []
    everything: list[str] = []
    owners = [""] * (len(cells) - len(modules)) + list(modules)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for cell, module in zip(cells, owners, strict=True):
            lines = cell.split("\n")
            if not _CELL_IN_OTHER_LANGUAGE.match(cell):
                for statement in _block(lines, len(everything) + 1, guarded=False):
                    statement.module = module
                    statements.append(statement)
            everything += lines
    for above, below in pairwise(statements):
        if above.name and above.code and below.error and _belongs(below, above, everything):
            above.node, above.code, above.error, above.last = None, None, below.error, below.last
            above.error_place, below.error = below.error_place, None
    kept = [s for s in statements if (s.code or s.error) and not (s.module and s.guarded)]
    return sorted(kept, key=lambda statement: not statement.module)


def syntax_error_in(text: str) -> tuple[int, str] | None:
    """What Python itself says of a whole file, with none of the allowances that `split` makes."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, FILENAME, "exec", dont_inherit=True)
    except _UNPARSABLE as error:
        return _located(error, 1)
    return None


def _belongs(stray: Statement, function: Statement, lines: list[str]) -> bool:
    """Whether unreadable lines slid out of the function above, or are a try-out of their own."""
    words = set(re.findall(r"\w+", "\n".join(lines[stray.line - 1 : stray.last])))
    is_comment = stray.line == stray.last and lines[stray.line - 1].lstrip()[:2] in ("//", "/*")
    goes_on = stray.line == function.last + 1 and not words.isdisjoint(local_names(function))
    is_apart = stray.name or is_comment or stray.module != function.module
    return not is_apart and (goes_on or "return" in words)


def local_names(function: Statement) -> set[str]:
    inner = function.code.co_consts if function.code else ()
    return {name for code in inner for name in getattr(code, "co_varnames", ())}


def _block(lines: list[str], first: int, guarded: bool) -> Iterator[Statement]:
    opening = next((line for line in lines if line.strip()[:1] not in "#"), "")
    if margin := opening[: len(opening) - len(opening.lstrip(" \t"))]:  # Pasted with an indent.
        code = (line for line in lines if line.strip()[:1] not in "#")
        if all(line.startswith(margin) for line in code):
            lines = [line.removeprefix(margin) for line in lines]
    try:
        return _compiled(_parse(lines), first, guarded)
    except _UNPARSABLE:
        return _piece_by_piece(
            "\n".join(lines).translate(_PASTED_BLANKS).split("\n"), first, guarded
        )


def _parse(lines: list[str]) -> list[ast.stmt]:
    """Parse, reading a notebook magic as `pass` wherever Python stumbles on one."""
    lines = list(lines)
    while True:
        try:
            return ast.parse("\n".join(lines) + "\n", FILENAME).body
        except SyntaxError as error:
            at = (error.lineno or 0) - 1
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

    piece = unreadable = 0
    while piece < len(starts) - 1:
        if unreadable > _MANY and not _MAY_ACT.match(lines[starts[piece]]):
            piece += 1
            continue
        start, errors = starts[piece], list[BaseException]()
        for after in _possible_ends(lines, starts, piece, errors):
            try:
                yield from _compiled(_parse(lines[start : starts[after]]), first + start, guarded)
                piece = after
                break
            except _UNPARSABLE as error:
                errors.append(error)
        else:
            piece, unreadable = piece + 1, unreadable + 1
            yield from _broken(lines[start : starts[piece]], first + start, guarded, errors[0])


def _possible_ends(
    lines: list[str], starts: list[int], piece: int, errors: list[BaseException]
) -> Iterator[int]:
    """A string or a bracket may run on in column 0, but a bracket never swallows a def."""
    yield piece + 1
    for after in range(piece + 2, len(starts)):
        message, added = str(errors[-1]), "\n".join(lines[starts[after - 1] : starts[after]])
        if "triple-quoted" in message:
            if '"""' in added or "'''" in added:
                yield after
        elif not re.search("never closed|EOF", message) or re.match(r"def |class ", added):
            return
        elif "EOF" in message or sum(map(added.count, ")]}")) > sum(map(added.count, "([{")):
            yield after


def _broken(
    lines: list[str], first: int, guarded: bool, error: BaseException
) -> Iterator[Statement]:
    if _MAIN_GUARD.match(lines[0]):
        yield from _block(lines[1:], first + 1, guarded=True)
        return
    line, message = _located(error, first)
    at = line - first
    if 1 < at < len(lines) and _left_of_the_body(lines, at):
        above = list(_block(lines[:at], first, guarded))
        if not any(statement.error for statement in above):
            yield from above
            lines, first = lines[at:], line
    heading = next((line for line in lines if line.strip()[:1] not in "@#"), "")
    defines = _DEFINES.match(heading)
    name = defines[defines.lastindex or 0] if defines else None
    last = first + max(
        (i for i, text in enumerate(lines) if text.strip()[:1] not in "#"), default=0
    )
    place = _place_of(error) if line <= last else None
    yield Statement(first, last, guarded, name, error=(min(line, last), message), error_place=place)


def _place_of(error: BaseException) -> int | None:
    """Counted from the end of the line, which is the same however much of its margin was cut."""
    text, offset = getattr(error, "text", None), getattr(error, "offset", None)
    return max(len(text.split("\n")[0]) - offset + 1, 0) if text and offset else None


def _left_of_the_body(lines: list[str], at: int) -> bool:
    """A def, a try-out or a stray bracket that stands there is no part of the block above it."""
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()[:1] not in "#"]
    body = next(filter(None, indents), 0)
    is_clause = re.match(r"\s*(else|elif|except|finally)\b", lines[at])
    return len(lines[at]) - len(lines[at].lstrip()) < body and not is_clause


def _located(error: BaseException, first: int) -> tuple[int, str]:
    """The line in the file. A line that the message names was counted from `first`, so it goes."""
    message = getattr(error, "msg", None) or repr(error)
    if " line " in message:
        message = re.sub(r" on line \d+| \(detected at line \d+\)", "", message)
    return first - 1 + (getattr(error, "lineno", None) or 1), message


def _compiled(nodes: list[ast.stmt], first: int, guarded: bool) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node.test):
            yield from _compiled(node.body, first, guarded=True)
            if node.orelse:  # What runs only on import keeps its condition.
                on_import = ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse, [])
                ast.fix_missing_locations(ast.copy_location(on_import, node.orelse[0]))
                on_import.end_lineno = node.end_lineno
                yield from _compiled([on_import], first, guarded)
        elif isinstance(node, ast.Import) and len(node.names) > 1:
            alone = [ast.copy_location(ast.Import(names=[name]), node) for name in node.names]
            yield from _compiled([*alone], first, guarded)
        elif not isinstance(node, ast.Pass):
            name = node.name if isinstance(node, DEFINITIONS) else None
            place = first - 1 + node.lineno, first - 1 + (node.end_lineno or 0), guarded
            module = ast.Module(body=[node], type_ignores=[])
            try:
                # Annotations stay unevaluated, so that every Python version treats them alike.
                code = compile(module, FILENAME, "exec", __future__.annotations.compiler_flag)
            except _UNPARSABLE as error:
                yield Statement(*place, name, error=_located(error, first))
                continue
            if code.co_names or not isinstance(node, ast.Expr):  # A pasted value does nothing.
                yield Statement(*place, name, node, moved(code, first - 1))


def moved(code: CodeType, down: int) -> CodeType:
    """Padding each piece with empty lines instead would take quadratic time."""
    if not down:
        return code
    inner = tuple(moved(c, down) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + down, co_consts=inner)


def _is_main_guard(test: ast.expr) -> bool:
    """With `"main"` in it, it is an ordinary condition, which is never true."""
    if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq)):
        return False
    sides = (test.left, *test.comparators)
    has_the_name = any(getattr(side, "id", "") == "__name__" for side in sides)
    return has_the_name and any(getattr(side, "value", "") == "__main__" for side in sides)
