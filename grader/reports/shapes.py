"""What is left of a program without its names, comments and layout.

The code is only ever text here. Python's own tokeniser stops at a student's first slip, and is
part of the compiler, so a pattern that never backtracks does the splitting.
"""

import builtins
import hashlib
import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"(?P<skip>[^\S\n]++|#.*+|\\\n)|(?P<end>\n)"
    r"""|(?P<text>(?i:[rbfu]{0,2})(?:(?P<q>"{3}|'{3})(?s:\\.|(?!(?P=q)).)*+(?P=q)?"""
    r"""|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?))"""
    r"|(?P<word>\w++)|(?P<sign>.)"
)
_INTERPOLATED = re.compile(r"\{[^{}]*+\}")
_OPENERS = {
    "def",
    "class",
    "if",
    "elif",
    "else",
    "for",
    "while",
    "with",
    "try",
    "except",
    "finally",
}
_KEYWORDS = frozenset(keyword.kwlist)
_CALLED = frozenset(dir(builtins))
_METHODS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))


class Shape(NamedTuple):
    """One top-level definition, or all of a program that has none."""

    digest: bytes
    size: int  # In words and signs.
    first: int
    last: int


class _Statement(NamedTuple):
    depth: int
    tokens: list[str]
    first: int
    last: int


def shapes(code: str) -> list[Shape]:
    """Beside definitions, other code is left out: a copier adds or drops try-outs freely."""
    blocks: list[list[_Statement]] = []
    for statement in _statements(code):
        if not statement.depth or not blocks:
            blocks.append([])
        blocks[-1].append(statement)
    defined = [block for block in blocks if block[0].tokens[0] in ("def", "class")]
    whole = [[statement for block in blocks for statement in block]] if blocks else []
    return [_shape(block) for block in defined or whole]


def _shape(block: list[_Statement]) -> Shape:
    names: dict[str, int] = {}
    words: list[str] = []
    size = 0
    for depth, tokens, _first, _last in block:
        if tokens[0] == "def":  # Its signature is names and annotations, and often the handout's.
            tokens = tokens[:1]
        elif all(token[0] == '"' for token in tokens):  # A docstring is a comment.
            continue
        words.append(f"\n{depth}")
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            if token in ("(", ")") or (token == "," and after in (")", "]", "}")):
                continue  # Formatters add and remove these.
            is_pythons = token in (_METHODS if before == "." else _CALLED if after == "(" else ())
            if token.isidentifier() and token not in _KEYWORDS and not is_pythons:
                token = f"${names.setdefault(token, len(names))}"
            words.append(token)
            size += 1
    digest = hashlib.sha256(" ".join(words).encode(errors="replace")).digest()[:12]
    return Shape(digest, size, block[0].first, block[-1].last)


def _statements(code: str) -> Iterator[_Statement]:
    """`if a: b; c` gives the same three as it would on three lines."""
    indents = [0]
    for indent, tokens, first, last in _lines(code):
        while indent < indents[-1]:
            indents.pop()
        if indent > indents[-1]:
            indents.append(indent)
        depth, start, open_ = len(indents) - 1, 0, 0
        for at, token in enumerate([*tokens, ";"]):
            open_ += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            opens = token == ":" and open_ <= 0 and tokens[start] in _OPENERS
            if opens or token == ";":
                if at > start:
                    yield _Statement(depth, tokens[start:at], first, last)
                depth, start = depth + opens, at + 1


def _lines(code: str) -> Iterator[tuple[int, list[str], int, int]]:
    """Each logical line: its indentation, its tokens, and its first and last line."""
    tokens: list[str] = []
    line = first = 1
    indent = open_ = line_start = 0
    for found in _TOKEN.finditer(code + "\n"):
        kind, token = found.lastgroup, found[0]
        if token == "def" and tokens[:1] not in ([], ["async"]):  # A bracket was left open.
            yield indent, tokens, first, max(first, line - 1)
            tokens, open_ = [], 0
        if kind == "end" and tokens and open_ <= 0:
            yield indent, tokens, first, line
            tokens, open_ = [], 0
        elif kind not in ("skip", "end"):
            if not tokens:
                margin = code[line_start : min(found.start(), line_start + 200)]
                indent, first = len(margin.expandtabs(4)), line
            tokens.append(_text(token) if kind == "text" else token)
            open_ += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if "\n" in token:
            line, line_start = line + token.count("\n"), found.end()
    if tokens:
        yield indent, tokens, first, line - 1


def _text(token: str) -> str:
    """The same for either kind of quote, and whatever is named inside an f-string."""
    quoted = token.lstrip("rbfuRBFU")
    if "f" in token[: -len(quoted)].lower():
        quoted = _INTERPOLATED.sub("{}", quoted)
    return '"' + quoted.strip(quoted[0])
