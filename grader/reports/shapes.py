"""What is left of a program without its names, comments and layout.

The code is only ever text here. Python's own tokeniser stops at a student's first slip, and is
part of the compiler, so a pattern that never backtracks does the splitting.
"""

import builtins
import hashlib
import keyword
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.reports.brackets import without_idle_brackets

_TOKEN = re.compile(
    r"(?P<skip>[^\S\n]++|#.*+|\\\n)|(?P<end>\n)"
    r"""|(?P<text>(?i:[rbfu]{0,2})(?:(?P<q>"{3}|'{3})(?s:\\.|(?!(?P=q)).)*+(?P=q)?"""
    r"""|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?))"""
    r"|(?P<word>\w++)|(?P<sign>(?:\*\*|//|<<|>>|[-+*/%&|^<>=!])=?|:=|.)"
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


class _Statement(NamedTuple):
    depth: int
    tokens: list[str]


def shapes(code: str, tasks: Collection[str] = ()) -> list[Shape]:
    """The definitions that the tasks use or, if no task is defined, all of them.

    The rest is left out, since a copier adds or drops try-outs and spare functions freely.
    """
    blocks: list[list[_Statement]] = []
    for statement in _statements(code):
        if not statement.depth or not blocks:
            blocks.append([])
        blocks[-1].append(statement)
    # Of two definitions with one name, the later replaces the earlier.
    defined = {_name_of(block[0]): block for block in blocks if _name_of(block[0])}
    if used := _used_by(defined.keys() & tasks, blocks, defined):
        return [_shape(_pruned(block)) for name, block in defined.items() if name in used]
    whole = [[statement for block in blocks for statement in block]] if blocks else []
    return [_shape(block) for block in defined.values() or whole]


def _name_of(statement: _Statement) -> str:
    """The name that a `def` or `class` statement defines, or nothing."""
    return "".join(statement.tokens[1:2]) if statement.tokens[0] in ("def", "class") else ""


def _used_by(
    tasks: set[str], blocks: list[list[_Statement]], defined: dict[str, list[_Statement]]
) -> set[str]:
    """Every word that the tasks reach, through definitions and top-level assignments."""
    words = {name: {t for s in block for t in s.tokens} for name, block in defined.items()}
    for tokens in (block[0].tokens for block in blocks if block[0].tokens[1:2] == ["="]):
        words.setdefault(tokens[0], set()).update(tokens)
    used, waiting = set(tasks), list(tasks)
    while waiting:
        new = words.get(waiting.pop(), set()) - used
        used |= new
        waiting += new
    return used


def _pruned(block: list[_Statement]) -> list[_Statement]:
    """A function without the inner functions that it never mentions."""
    if block[0].tokens[0] != "def":
        return block
    mentions = Counter(token for statement in block for token in statement.tokens)
    kept, unused_depth = [block[0]], None
    for statement in block[1:]:
        if unused_depth is not None and statement.depth > unused_depth:
            continue
        unused_depth = statement.depth if mentions[_name_of(statement)] == 1 else None
        if unused_depth is None:
            kept.append(statement)
    return kept


def _shape(block: list[_Statement]) -> Shape:
    names: dict[str, int] = {}
    words: list[str] = []
    size = 0
    for depth, tokens in block:
        if tokens[0] == "def":  # Its signature is names and annotations, and often the handout's.
            tokens = tokens[:1]
        elif all(token[0] == '"' for token in tokens):  # A docstring is a comment.
            continue
        words.append(f"\n{depth}")
        tokens = without_idle_brackets(tokens)
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            is_pythons = token in (_METHODS if before == "." else _CALLED if after == "(" else ())
            if token.isidentifier() and token not in _KEYWORDS and not is_pythons:
                token = f"${names.setdefault(token, len(names))}"
            words.append(token)
            size += token not in ("(", ")")
    digest = hashlib.sha256(" ".join(words).encode(errors="replace")).digest()[:12]
    return Shape(digest, size)


def _statements(code: str) -> Iterator[_Statement]:
    """`if a: b; c` gives the same three as it would on three lines."""
    indents = [0]
    for indent, tokens in _lines(code):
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
                    yield _Statement(depth, tokens[start:at])
                depth, start = depth + opens, at + 1


def _lines(code: str) -> Iterator[tuple[int, list[str]]]:
    """Each logical line: its indentation, and its tokens."""
    tokens: list[str] = []
    indent = open_ = line_start = 0
    for found in _TOKEN.finditer(code + "\n"):
        kind, token = found.lastgroup, found[0]
        was_left_open = token == "def" and tokens[:1] not in ([], ["async"])
        if was_left_open or (kind == "end" and tokens and open_ <= 0):
            yield indent, tokens
            tokens, open_ = [], 0
        if kind not in ("skip", "end"):
            if not tokens:
                margin = code[line_start : min(found.start(), line_start + 200)]
                indent = len(margin.expandtabs(4))
            tokens.append(_text(token) if kind == "text" else token)
            open_ += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if "\n" in token:
            line_start = found.end()
    if tokens:
        yield indent, tokens


def _text(token: str) -> str:
    """The same for either kind of quote, and whatever is named inside an f-string."""
    quoted = token.lstrip("rbfuRBFU")
    if "f" in token[: -len(quoted)].lower():
        quoted = _INTERPOLATED.sub("{}", quoted)
    return '"' + quoted.strip(quoted[0])
