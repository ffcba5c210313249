"""An exercise's reference solution as text: its functions, and what each of them needs."""

import ast
from functools import cache
from pathlib import Path
from typing import Any

from grader.charsets import decode
from grader.errors import InputError


class Solution:
    def __init__(self, path: Path) -> None:
        self.path = path
        decoded = decode(path.read_bytes())
        self.source = (decoded.text if decoded else "\0").replace("\r\n", "\n")
        try:
            self.tree = ast.parse(self.source, str(path))
            self._code = compile(self.tree, str(path), "exec")
        except (SyntaxError, ValueError) as error:
            raise InputError(f"Python cannot read the reference {path}: {error}") from error
        self.functions = {n.name: n for n in self.tree.body if isinstance(n, ast.FunctionDef)}

    def module(self, **given: Any) -> dict[str, Any]:
        """A fresh run of it. It is the instructor's, and so needs no sandbox."""
        namespace = {"__name__": self.path.stem, **given}
        exec(self._code, namespace)
        return namespace

    def needed_by(self, names: set[str]) -> list[ast.stmt]:
        """The top-level statements behind these names, and behind what those use, in order."""
        while True:
            found = [node for node in self.tree.body if _gives(node) & names]
            if names >= (more := set[str]().union(*map(names_in, found))):
                return found
            names = names | more


@cache
def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


@cache
def _gives(node: ast.stmt) -> set[str]:
    """The names that it defines, or may change."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(name.asname or name.name).partition(".")[0] for name in node.names}
    if "__name__" in names_in(node):
        return set()
    changed = [
        getattr(part, "value", part)
        for part in ast.walk(node)
        if isinstance(part, ast.Attribute) or isinstance(getattr(part, "ctx", None), ast.Store)
    ]
    return {part.id for part in changed if isinstance(part, ast.Name)}
