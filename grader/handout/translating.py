"""Rewrite Python source for the handout: docstrings and marked texts in the student's language."""

import ast
import re
import textwrap
from collections.abc import Callable

from grader.i18n import Translator

_WIDTH = 96
_STEP = re.compile(r"(\d+\. )?(.*)", re.DOTALL)


def paragraphs(docstring: str) -> list[str]:
    """The prose of a docstring in the units that are translated: paragraphs and numbered steps."""
    return [text for block in _blocks(docstring) for _number, text in _units(block)]


def _blocks(docstring: str) -> list[str]:
    return docstring.split("\n\n")


def _units(block: str) -> list[tuple[str, str]]:
    if ">>>" in block or re.search(r"(?m)^\s*\$ ", block):
        return []
    found = (_STEP.match(" ".join(item.split())) for item in re.split(r"\n(?=\d+\. )", block))
    return [(match[1] or "", match[2]) for match in found if match]


def docstring(
    text: str, say: Translator, indent: str = "", keep: Callable[[str], bool] = bool
) -> str:
    """The docstring as source code, with its quotes."""
    blocks: list[str] = []
    for block in filter(keep, _blocks(text)):
        wrapped = [
            textwrap.fill(
                number + say.template(unit),
                _WIDTH - len(indent) - 3 * (not blocks),
                subsequent_indent=" " * len(number),
                break_on_hyphens=False,
            )
            for number, unit in _units(block)
        ]
        is_translated = any(say.template(unit) != unit for _number, unit in _units(block))
        blocks.append("\n".join(wrapped) if is_translated else block)
    body = "\n\n".join(blocks)
    return textwrap.indent("r" * ("\\" in body) + f'"""{body}\n"""', indent)


def shipped(source: str, say: Translator) -> str:
    """A script as students get it, with its docstring and its marked texts translated."""
    tree = ast.parse(source)
    edits = [
        (node.args[0], repr(say.template(str(node.args[0].value))))
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "_"
        and isinstance(node.args[0], ast.Constant)
        and say.language != "en"
    ]
    replacements: list[tuple[ast.stmt | ast.expr, str]] = [*edits]
    if ast.get_docstring(tree):
        replacements.append((tree.body[0], docstring(ast.get_docstring(tree) or "", say)))
    lines = source.encode().splitlines(keepends=True)  # Columns are counted in bytes.
    for node, text in sorted(replacements, key=lambda e: (-e[0].lineno, -e[0].col_offset)):
        first, last = node.lineno - 1, (node.end_lineno or 0) - 1
        edited = (
            lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
        )
        lines[first : last + 1] = [edited]
    # A script of the exercise's stands at the top of the handout, outside any package.
    return re.sub(
        r"(?m)^( *)from \.\.(?=\w)",
        r"\1from support.exercise.",
        relocated(b"".join(lines).decode()),
    )


def relocated(source: str) -> str:
    """In the handout, the kit is called `support`. What only the grader has is not imported."""
    source = re.sub(r"(?m)^from grader\.grading\..*\n", "", source)
    return re.sub(r"(?m)^( *)from grader(\.handout\.home)?\b", r"\1from support", source)
