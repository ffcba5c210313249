"""The small edits that might fix a statement. Nothing here knows any exercise."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

_ALIKE = [
    ["<", "<=", ">", ">=", "==", "!="], ["in", "not in"], ["is", "is not", "==", "!="],
    ["and", "or"], ["+", "-", "*"], ["//", "/", "%"], ["+=", "-=", "="], ["==", "="], ["&", "|"],
    ["True", "False", "None"], ["any", "all"], ["min", "max"], ["append", "extend"],
    ["remove", "pop", "discard"], ["if", "elif", "while"], ["break", "continue"],
]  # fmt: skip
_WORD_OR_SIGN = re.compile(r"""#.*|"[^"]*"|'[^']*'|not in\b|is not\b|\w+|[-+<>=!]=|//|\*\*|\S""")
_COMPARES = {*_ALIKE[0], *_ALIKE[1], *_ALIKE[2], *_ALIKE[3]}
_AROUND = ("{}[:]", "abs({})", "str({})", "[{}]", "len({})", "sorted({})", "map(str, {})")


class Edit(NamedTuple):
    """Put `new` in place of lines[start:end]. A lower rank is less intrusive."""

    rank: int
    kind: str  # A key of advice.TO_QUESTION.
    line: int  # The one to point at, from 0.
    start: int
    end: int
    new: list[str]


def edits(lines: list[str], ran: set[int], typos: Sequence[Sequence[str]] = ()) -> Iterator[Edit]:
    """`lines` is one top-level statement, and `ran` those of its lines that a failing call ran.

    Each of the `typos` is a text, and another to put for it between quotes.
    """
    tree = ast.parse("\n".join(lines))
    nodes = list(ast.walk(tree))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = list(dict.fromkeys([*(n.arg for n in nodes if isinstance(n, ast.arg)), *stored]))
    tests = [ast.unparse(n.test) for n in nodes if isinstance(n, ast.If | ast.While)]
    for at in sorted(ran):
        for text in _retyped(lines[at], typos):
            yield Edit(0, "text", at, at, at + 1, [text])
        for rank, kind, text in _of_words(lines[at]):
            yield Edit(rank, kind, at, at, at + 1, [text])
    for parent in nodes:
        for node in ast.iter_child_nodes(parent):
            if (
                isinstance(node, ast.expr)
                and node.lineno - 1 in ran
                and node.lineno == node.end_lineno
            ):
                at, line = node.lineno - 1, lines[node.lineno - 1].encode()
                before, after = (
                    line[: node.col_offset].decode(),
                    line[node.end_col_offset :].decode(),
                )
                for rank, kind, text in _of_a_value(node, parent, line, names):
                    yield Edit(rank, kind, at, at, at + 1, [before + text + after])
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            if isinstance(block, list) and block and parent is not tree:
                yield from _of_a_block(block, parent, lines)
                yield from _missing(block, parent, lines, names)
                yield from _unguarded(block, lines, tests)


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


def _of_a_value(
    node: ast.expr, parent: ast.AST, line: bytes, names: list[str]
) -> Iterator[tuple[int, str, str]]:
    def text_of(part: ast.AST) -> str:
        return line[part.col_offset : part.end_col_offset].decode()  # type: ignore[attr-defined]

    text, value = text_of(node), getattr(node, "value", None)
    if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple):
        yield from ((2, "variable", name) for name in names if name != text)
        return
    if node is getattr(parent, "func", None) or isinstance(parent, ast.arg):
        return
    is_number = isinstance(node, ast.Constant) and type(value) is int
    if is_number:
        yield from ((0, "number", str(value + step)) for step in (1, -1))  # type: ignore[operator]
    if isinstance(node, ast.Constant) and type(value) is str:
        yield from (
            (1, "text", other) for other in ('""', '" "', repr(value.strip()), repr(value + " "))
        )
    if isinstance(node, ast.Name) or is_number:
        yield from ((2, "variable", name) for name in [*names, "0", "1"] if name != text)
    if is_number:
        yield from ((2, "variable", f"len({name})") for name in names)
    is_amount = isinstance(node, ast.Name | ast.BinOp | ast.Subscript) or text.startswith("len(")
    if is_amount and node is not getattr(parent, "value", None) or isinstance(parent, ast.Assign):
        yield from ((1, "number", f"({text} {sign} 1)") for sign in "+-")
    if isinstance(node, ast.Name | ast.BinOp | ast.Subscript | ast.Call) and not isinstance(
        parent, ast.Expr
    ):
        yield from (
            (2, "copy" if form == "{}[:]" else "value", form.format(text)) for form in _AROUND
        )
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        forms = ("list({})", "{}[:-1]", "{}[1:]", "range(len({}))", "range({})", "reversed({})")
        yield from ((2, "value", form.format(text)) for form in forms)
    if node is getattr(parent, "test", None) or isinstance(parent, ast.Return | ast.BoolOp):
        yield 1, "comparison", f"(not {text})"
    if node is getattr(parent, "test", None):
        yield from ((1, "comparison", f"{name} and {text}") for name in names)
    for left, right in pairwise(parent.values) if isinstance(parent, ast.BoolOp) else ():
        if right is node and isinstance(left, ast.Compare) and left.lineno == node.lineno:
            compared = text_of(left).removesuffix(text_of(left.comparators[-1]))
            yield 1, "comparison", compared + text  # It was written as in speech: `c == a or b`.
    if isinstance(node, ast.Name):  # A position taken for the item, or a function never called.
        yield from ((2, "variable", f"{name}[{text}]") for name in names if name != text)
        yield from ((2, "call", f"{text}({name})") for name in names if text not in names)
    if isinstance(node, ast.BinOp) and isinstance(node.left, ast.List) and node.left.elts:
        item = text_of(node.left.elts[0])
        yield 1, "copy", f"[list({item}) for _ in range({text_of(node.right)})]"
    if isinstance(node, ast.Attribute):
        yield 0, "call", text + "()"
    parts = [text_of(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    if isinstance(
        node,
        ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Call | ast.Subscript | ast.List | ast.Attribute,
    ):
        yield from ((1, "value", part) for part in parts)
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.Tuple | ast.List) and len(parts) == 2:
        yield 1, "order", _swapped(text, *parts)
    if isinstance(node, ast.Subscript) and isinstance(value, ast.Subscript):
        yield 1, "order", f"{text_of(value.value)}[{parts[1]}][{text_of(value.slice)}]"
    if isinstance(node, ast.Call):
        yield from _of_a_call(parts[0], parts[1:], [text_of(word) for word in node.keywords], names)
        if isinstance(node.func, ast.Attribute):  # Such as `x.sort()`, which gives None.
            yield 1, "value", text_of(node.func.value)
            yield 1, "value", f"{text_of(node.func.value)} + [{', '.join(parts[1:])}]"


def _of_a_call(
    function: str, given: list[str], keywords: list[str], names: list[str]
) -> Iterator[tuple[int, str, str]]:
    variants = [given[:at] + given[at + 1 :] + keywords for at in range(len(given))]
    variants += [
        [*given[:at], given[at + 1], given[at], *given[at + 2 :], *keywords]
        for at in range(len(given) - 1)
    ]
    variants += [[*given, more, *keywords] for more in [*names, 'end=""', 'sep=""', "1", "-1"]]
    variants += [given, ["1", *given], [f"({', '.join(given)})"]]
    return ((1, "call", f"{function}({', '.join(variant)})") for variant in variants)


def _swapped(text: str, one: str, other: str) -> str:
    before, _one, rest = text.partition(one)
    between, _other, after = rest.rpartition(other)
    return before + other + between + one + after


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _placed(lines: list[str], margin: str) -> list[str]:
    return [margin + line.removeprefix(_margin(lines[0])) for line in lines]


def _of_a_block(block: list[ast.stmt], parent: ast.AST, lines: list[str]) -> Iterator[Edit]:
    """A statement is dropped, or moved: past its neighbour, into it, or out of its own block."""
    top, bottom = parent.lineno - 1, parent.end_lineno  # type: ignore[attr-defined]
    outside = _margin(lines[top])
    for index, node in enumerate(block):
        start, end = node.lineno - 1, node.end_lineno or 0
        own, gap = lines[start:end], [_margin(lines[start]) + "pass"]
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


def _missing(
    block: list[ast.stmt], parent: ast.AST, lines: list[str], names: list[str]
) -> Iterator[Edit]:
    """A statement is added at the start or the end of a block, or after a call."""
    text, margin = "\n".join(lines), _margin(lines[block[0].lineno - 1])
    grown = dict.fromkeys(re.findall(r"(\w+)\.(?:append|add)\((.*)\)", text))
    numbers = [n for n in names if re.search(rf"\b{n}\s*([-+]=|= -?\d|= len\(|<|>)", text)]
    more = [f"{name} {sign}= 1" for name in numbers for sign in "+-"]
    more += [line for name, item in grown for line in (f"{name}.pop()", f"{name}.remove({item})")]
    resets = re.findall(r"(?m)^\s+([\w\[\]]+ = (?:\d|\[\]|\[?[\"'].?[\"'].*|True|False))$", text)
    more += [
        *resets,
        *(
            re.sub(r"= .*", f"= {v}", line)
            for line in resets
            if "]" in line.partition("=")[0]
            for v in ("0", "False", "True", '"."')
        ),
    ]
    last = [
        "break",
        "print()",
        "return",
        "return True",
        "return False",
        *(f"return {n}" for n in names),
    ]
    if isinstance(parent, ast.FunctionDef):
        at = block[0].lineno - 1
        for line in (f"{word} {name}" for name in names for word in ("global", "nonlocal")):
            using = (
                i for i in range(at, len(lines)) if re.search(rf"\b{line.split()[1]}\b", lines[i])
            )
            yield Edit(1, "scope", next(using, at), at, at, [margin + line])
    for node in block:
        start, end = node.lineno - 1, node.end_lineno or 0
        if node is block[0]:
            yield from (Edit(3, "missing", start, start, start, [margin + line]) for line in more)
        if node is block[-1] or isinstance(node, ast.Expr):
            added = more + last * (node is block[-1])
            yield from (Edit(3, "missing", end - 1, end, end, [margin + line]) for line in added)
