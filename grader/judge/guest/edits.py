"""The small edits that might fix a statement. Nothing here knows any exercise."""

import ast
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .expression_edits import Expression
from .shapes import NUMBER, UNKNOWN, Variables

_ALIKE = [
    ["<", "<=", ">", ">=", "==", "!="], ["in", "not in"], ["is", "is not", "==", "!="],
    ["and", "or"], ["==", "in"], ["!=", "not in"],
    ["+", "-", "*"], ["//", "/", "%"], ["+=", "-=", "="], ["==", "="], ["&", "|"],
    ["True", "False", "None"], ["any", "all"], ["min", "max"], ["append", "extend"],
    ["remove", "pop", "discard"], ["if", "elif", "while"], ["break", "continue"],
]  # fmt: skip
_WORD_OR_SIGN = re.compile(r"""#.*|"[^"]*"|'[^']*'|not in\b|is not\b|\w+|[-+<>=!]=|//|\*\*|\S""")
_COMPARES = {*_ALIKE[0], *_ALIKE[1], *_ALIKE[2], *_ALIKE[3]}
_RESET = r"(?m)^\s+([\w\[\]]+ = (?:\d|\[\]|\[?[\"'].?[\"'].*|True|False))$"


class Edit(NamedTuple):
    """Put `new` in place of lines[start:end]. A lower rank is less intrusive."""

    rank: int
    kind: str  # A key of advice.TO_QUESTION.
    line: int  # The one to point at, from 0.
    start: int
    end: int
    new: list[str]


def edits(
    lines: list[str],
    ran: Mapping[int, Variables],
    typos: Sequence[Sequence[str]] = (),
    has_a_type_error: bool = False,
) -> Iterator[Edit]:
    """`lines` is one top-level statement, and `ran` has those of them that a failing call ran.

    Each of the `typos` is a text, and another to put for it between quotes.
    """
    tree = ast.parse("\n".join(lines))
    nodes = list(ast.walk(tree))
    stored = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    parameters = [n.arg for n in nodes if isinstance(n, ast.arg)]
    names = list(dict.fromkeys([*parameters, *(n.id for n in stored)]))
    tests = [ast.unparse(n.test) for n in nodes if isinstance(n, ast.If | ast.While)]
    variables = {}
    for at, seen in sorted(ran.items()):
        # A line may use what it assigns itself. Of a line that was not seen, nothing is known.
        own = {n.id for n in stored if n.lineno - 1 == at}
        variables[at] = {
            n: seen.get(n, UNKNOWN) for n in names if n in seen or n in own or not seen
        }
        for text in _retyped(lines[at], typos):
            yield Edit(0, "text", at, at, at + 1, [text])
        for rank, kind, text in _of_words(lines[at]):
            yield Edit(rank, kind, at, at, at + 1, [text])
    for parent in nodes:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.expr) and node.lineno - 1 in ran:
                at = node.lineno - 1
                yield from _of_an_expression(
                    node, parent, lines[at], variables[at], has_a_type_error
                )
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            if isinstance(block, list) and block and parent is not tree:
                yield from _of_a_block(block, parent, lines, ran)
                if any(node.lineno - 1 in ran for node in block):
                    yield from _missing(block, parent, lines, variables)
                    yield from _unguarded([n for n in block if n.lineno - 1 in ran], lines, tests)
        if isinstance(parent, ast.FunctionDef):
            words = ["global"] if parent in tree.body else ["global", "nonlocal"]
            yield from _declarations(parent, lines, words, names[len(set(parameters)) :])
            yield from _returns_moved_to_the_end(parent, lines, ran)


def _of_an_expression(
    node: ast.expr, parent: ast.AST, text: str, variables: Variables, has_a_type_error: bool
) -> Iterator[Edit]:
    if node.lineno == node.end_lineno:
        at, line = node.lineno - 1, text.encode()
        before, after = line[: node.col_offset].decode(), line[node.end_col_offset :].decode()
        for rank, kind, new in Expression(
            node, parent, line, variables, has_a_type_error
        ).changes():
            yield Edit(rank, kind, at, at, at + 1, [before + new + after])


def _retyped(line: str, typos: Sequence[Sequence[str]]) -> Iterator[str]:
    for chosen in [[typo] for typo in typos] + [typos] * (len(typos) > 1):

        def retype(string: re.Match[str], chosen: Any = chosen) -> str:
            text = string[0][1:-1]
            for old, new in chosen:
                text = text.replace(old, new.replace(string[0][0], "\\" + string[0][0]))
            return string[0][0] + text + string[0][0]

        if (text := re.sub(r""""[^"]*"|'[^']*'""", retype, line)) != line:
            yield text


def _of_words(line: str) -> Iterator[tuple[int, str, str]]:
    for found in _WORD_OR_SIGN.finditer(line):
        word = found[0]
        kind = "comparison" if word in _COMPARES else "word" if word.isalpha() else "sign"
        for other in dict.fromkeys(w for group in _ALIKE if word in group for w in group):
            if other != word and not (word == "in" and "for " in line):
                yield 0, kind, line[: found.start()] + other + line[found.end() :]
    text = line.strip()
    margin = line[: line.index(text)]
    if found := re.fullmatch(r"(?:return (.+)|print\((.*)\))", text):  # type: ignore[assignment]
        given = found[1] or found[2]
        yield from (
            (1, "return", margin + t) for t in (given, f"return {given}", f"print({given})")
        )
    elif not text.endswith(":"):
        yield 1, "return", f"{margin}return {text}"
        yield 1, "return", margin + text.partition("=")[2].strip()


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _placed(lines: list[str], margin: str) -> list[str]:
    return [margin + line.removeprefix(_margin(lines[0])) for line in lines]


def _of_a_block(
    block: list[ast.stmt], parent: ast.AST, lines: list[str], ran: Container[int]
) -> Iterator[Edit]:
    """A statement is dropped, or moved: past its neighbour, into it, or out of its own block."""
    top, bottom = parent.lineno - 1, parent.end_lineno  # type: ignore[attr-defined]
    outside = _margin(lines[top])
    for index, node in enumerate(block):
        start, end = node.lineno - 1, node.end_lineno or 0
        own, gap = lines[start:end], [_margin(lines[start]) + "pass"]
        if start in ran:
            yield Edit(1, "needed", start, start, end, gap)
        if not isinstance(parent, ast.FunctionDef):
            after, before = lines[end:bottom], lines[top:start]
            yield Edit(0, "place", start, start, bottom, gap + after + _placed(own, outside))
            yield Edit(1, "place", start, top, end, _placed(own, outside) + before + gap)
        inner: ast.AST | None = block[index - 1] if index else None
        while inner and (tail := getattr(inner, "orelse", None) or getattr(inner, "body", None)):
            inner = tail[-1]
            yield Edit(
                0, "place", start, start, end, _placed(own, _margin(lines[tail[-1].lineno - 1]))
            )
        for later in block[index + 1 :]:
            last = later.end_lineno or 0
            yield Edit(1, "place", start, start, last, lines[end:last] + own)
            if body := getattr(later, "body", None):
                first = body[0].lineno - 1
                yield Edit(
                    1,
                    "place",
                    start,
                    start,
                    first,
                    lines[end:first] + _placed(own, _margin(lines[first])),
                )
        if index:
            first = block[index - 1].lineno - 1
            yield Edit(1, "place", start, first, end, own + lines[first:start])
    heading = block[0].lineno - 2
    if (
        lines[heading].strip().startswith("else")
    ):  # It may belong to the loop around, or to nothing.
        wider = {
            _margin(line) for line in lines[:heading] if line.strip() and _margin(line) < outside
        }
        for margin in sorted(wider):
            yield Edit(0, "place", heading, heading, bottom, _placed(lines[heading:bottom], margin))
        yield Edit(1, "needed", heading, heading, heading + 1, [outside + "if True:"])


def _unguarded(block: list[ast.stmt], lines: list[str], tests: list[str]) -> Iterator[Edit]:
    """A statement goes under an `else`, or under a condition that the function has elsewhere."""
    for above, node in zip([None, *block], block, strict=False):
        start, end = node.lineno - 1, node.end_lineno or 0
        margin = _margin(lines[start])
        headings = [(1, "else:")] * (isinstance(above, ast.If) and not above.orelse)
        headings += [(2, f"if {test}:") for test in tests if not hasattr(node, "body")]
        for rank, heading in headings:
            guarded = [margin + heading, *_placed(lines[start:end], margin + "    ")]
            yield Edit(rank, "place", start, start, end, guarded)


def _returns_moved_to_the_end(
    function: ast.FunctionDef, lines: list[str], ran: Container[int]
) -> Iterator[Edit]:
    """A `return` deep inside a loop gives the answer before all has been looked at."""
    margin, bottom = _margin(lines[function.body[0].lineno - 1]), function.end_lineno or 0
    if isinstance(function.body[-1], ast.For | ast.While):
        for node in ast.walk(function.body[-1]):
            if isinstance(node, ast.Return) and node.lineno - 1 in ran:
                start, end = node.lineno - 1, node.end_lineno or 0
                gap, moved = _margin(lines[start]) + "pass", _placed(lines[start:end], margin)
                yield Edit(0, "place", start, start, bottom, [gap, *lines[end:bottom], *moved])


def _declarations(
    function: ast.FunctionDef, lines: list[str], words: list[str], names: list[str]
) -> Iterator[Edit]:
    """A `global` or a `nonlocal` is added. The line to look at is the first that uses its name."""
    at = function.body[0].lineno - 1
    for name in names:
        using = next((i for i in range(at, len(lines)) if re.search(rf"\b{name}\b", lines[i])), at)
        for word in words:
            yield Edit(1, "scope", using, at, at, [f"{_margin(lines[at])}{word} {name}"])


def _missing(
    block: list[ast.stmt], parent: ast.AST, lines: list[str], variables: Mapping[int, Variables]
) -> Iterator[Edit]:
    """A statement is added at the start or the end of a block, or after a call."""
    text, margin = "\n".join(lines), _margin(lines[block[0].lineno - 1])
    span = range(block[0].lineno - 1, block[-1].end_lineno or 0)
    shapes = {name: shape for at in span for name, shape in variables.get(at, {}).items()}
    numbers = [
        name
        for name, shape in shapes.items()
        if shape in (NUMBER, UNKNOWN) and re.search(rf"\b{name}\s*([-+]=|= -?\d|= len\(|<|>)", text)
    ]
    more = [f"{name} {sign}= 1" for name in numbers for sign in "+-"]
    for name, item in dict.fromkeys(re.findall(r"(\w+)\.(?:append|add)\((.*)\)", text)):
        more += [f"{name}.pop()", f"{name}.remove({item})"]
    for line in re.findall(_RESET, text):
        more.append(line)
        if "]" in line.partition("=")[0]:  # A square of a board may need any of these.
            more += [re.sub(r"= .*", f"= {value}", line) for value in ("0", "False", "True", '"."')]
    results = ["", " True", " False", *(f" {name}" for name in shapes)]
    if isinstance(parent, ast.FunctionDef):
        results += [f" len({name})" for name, shape in shapes.items() if shape != NUMBER]
    last = ["break", "print()", *(f"return{result}" for result in results)]
    for node in block:
        start, end = node.lineno - 1, node.end_lineno or 0
        if node is block[0]:
            yield from (Edit(3, "missing", start, start, start, [margin + line]) for line in more)
        is_a_way_out = isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise)
        if (node is block[-1] and not is_a_way_out) or isinstance(node, ast.Expr):
            added = more + last * (node is block[-1])
            kind = "missing-after" if hasattr(node, "body") else "missing"
            yield from (Edit(3, kind, end - 1, end, end, [margin + line]) for line in added)
