"""An exercise's reference solution as text: what it defines, what is given, and what each needs."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.charsets import decode
from grader.errors import InputError
from grader.judge.guest.outline import CLASS, CONSTANT, FUNCTION, SCRIPT_TASK

LEFT_OUT = "\0"
_MARKER = re.compile(r"\s*#+\s*(BEGIN|END) SOLUTION\b")


class Solution:
    """`definitions` has each function, class and constant at the top level, in the file's order.

    `regions` are the lines between nbgrader's markers, the markers included. Where there are any,
    all else in the file is given to students.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        decoded = decode(path.read_bytes())
        self.source = (decoded.text if decoded else "\0").replace("\r\n", "\n")
        try:
            self.tree = ast.parse(self.source, str(path))
            self._code = compile(self.tree, str(path), "exec")
        except (SyntaxError, ValueError) as error:
            raise InputError(f"Python cannot read the reference {path}: {error}") from error
        self.lines = self.source.split("\n")
        self.regions = self._regions()
        self.definitions = {name: node for node in self.tree.body for name in defined_by(node)}
        imports = [n for n in ast.walk(self.tree) if isinstance(n, ast.Import | ast.ImportFrom)]
        self.imported = set[str]().union(*map(_gives, imports))
        self.imported_modules = tuple(
            getattr(node, "module", None) or alias.name for node in imports for alias in node.names
        )
        self.functions = {
            name: node
            for name, node in self.definitions.items()
            if isinstance(node, ast.FunctionDef)
        }

    def _regions(self) -> list[range]:
        regions, begun = [], 0
        for number, line in enumerate(self.lines, 1):
            if marker := _MARKER.match(line):
                if (marker[1] == "BEGIN") == bool(begun):
                    raise InputError(f"{self.path}, line {number}: this marker has no partner")
                regions += [range(begun, number + 1)] if begun else []
                begun = 0 if begun else number
        if begun:
            raise InputError(f"{self.path}, line {begun}: this marker has no ### END SOLUTION")
        return regions

    def kind_of(self, name: str) -> str | None:
        """What kind of task the name would be. The file's own name stands for the script."""
        node = self.definitions.get(name)
        if node is None:
            return SCRIPT_TASK if name == self.path.stem else None
        if isinstance(node, ast.FunctionDef):
            return FUNCTION
        return CLASS if isinstance(node, ast.ClassDef) else CONSTANT

    def has_a_region(self, node: ast.stmt) -> bool:
        first, last = node.lineno, node.end_lineno or node.lineno
        return any(region.start <= last and first < region.stop for region in self.regions)

    def is_given(self, name: str) -> bool:
        """Whether students get it whole, so that it is no task."""
        if not self.regions or name not in self.definitions:
            return False
        return not any(name in _gives(node) and self.has_a_region(node) for node in self.tree.body)

    def blanks(self, name: str) -> tuple[str, ...]:
        """The methods of a class that students write."""
        node = self.definitions.get(name)
        body = node.body if isinstance(node, ast.ClassDef) else []
        methods = [part for part in body if isinstance(part, ast.FunctionDef)]
        # One that is left for a subclass to write is as it should be.
        methods = [m for m in methods if "NotImplementedError" not in names_in(m.body[-1])]
        return tuple(m.name for m in methods if self.has_a_region(m) or not self.regions)

    def skeleton_of(self, name: str) -> str:
        """A function or a class with markers inside it, as students get it. Otherwise, empty."""
        node = self.definitions.get(name)
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or not self.has_a_region(node):
            return ""
        if any(node.lineno in region for region in self.regions):
            return ""
        lines = self.without_the_regions()[first_line(node) - 1 : self.end_of(node)]
        text = "\n".join(line for line in lines if line != LEFT_OUT)
        try:
            ast.parse(text)
        except SyntaxError:  # The markers are inside a statement, which the handout will say.
            return ""
        return text

    def documented_parts(self, tasks: Iterable[str]) -> list[ast.FunctionDef | ast.ClassDef]:
        """The tasks that can have a docstring, and the methods of those that are classes."""
        nodes = [self.definitions.get(task) for task in tasks]
        nodes += [part for node in nodes if isinstance(node, ast.ClassDef) for part in node.body]
        return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]

    def without_the_regions(self, note: str = "", markers: Sequence[str] = ()) -> list[str]:
        """One entry for each of the file's lines: the line, a place to write in, or `LEFT_OUT`."""
        lines = list(self.lines)
        for region in self.regions:
            marker, *inside = lines[region.start - 1 : region.stop - 1]
            first = next((line for line in inside if line.strip()[:1] not in "#"), marker)
            margin = first[: len(first) - len(first.lstrip())]
            place = [
                *markers[:1],
                *(f"{code}# {note}" for code in self._stubs(region)),
                *markers[1:],
            ]
            lines[region.start - 1 : region.stop - 1] = [LEFT_OUT] * len(region)
            lines[region.start - 1] = "\n".join(margin + line for line in place)
        return lines

    def _stubs(self, region: range) -> list[str]:
        """What keeps the file running, and says that nothing is written there."""
        around = [
            node
            for node in ast.walk(self.tree)
            if isinstance(node, ast.stmt)
            and node.lineno < region.start
            and any(getattr(part, "lineno", 0) in region for part in ast.walk(node))
        ]
        if any(isinstance(node, ast.FunctionDef) for node in around):
            return ["raise NotImplementedError  "]
        if around:
            return ["pass  "]
        inside = (node for node in self.tree.body if node.lineno in region)
        names = [name for node in inside for name in defined_by(node)]
        is_all_constants = all(
            node.lineno not in region or self._is_a_constant(node) for node in self.tree.body
        )
        return [f"{name} = None  " for name in dict.fromkeys(names) if is_all_constants] or [""]

    @staticmethod
    def _is_a_constant(node: ast.stmt) -> bool:
        return isinstance(node, ast.Assign | ast.AnnAssign)

    def end_of(self, node: ast.stmt) -> int:
        """Its last line, or that of the region in which it ends."""
        last = node.end_lineno or node.lineno
        return next((region.stop - 1 for region in self.regions if last in region), last)

    def text_of(self, node: ast.stmt) -> str:
        return "\n".join(self.lines[first_line(node) - 1 : node.end_lineno])

    def module(self, **given: Any) -> dict[str, Any]:
        """A fresh run of it. It is the instructor's, and so needs no sandbox."""
        module = ModuleType(self.path.stem)
        vars(module).update(given)
        with in_sys_modules(module):  # A dataclass looks its module up.
            exec(self._code, vars(module))
        return vars(module)

    def needed_by(self, names: set[str], not_into: Collection[str] = ()) -> list[ast.stmt]:
        """The top-level statements behind these names, and behind what those use, in order."""
        while True:
            found = [node for node in self.tree.body if _gives(node) & names.difference(not_into)]
            if names >= (more := set[str]().union(*map(names_in, found))):
                return found
            names = names | more

    def reached_by(self, name: str) -> set[str]:
        """The definitions that one of them, or the script, may use."""
        if name not in self.definitions:
            return set(self.definitions)
        return {found for node in self.needed_by({name}) for found in defined_by(node)} - {name}


@contextmanager
def in_sys_modules(module: ModuleType) -> Iterator[None]:
    name = module.__name__
    before, sys.modules[name] = sys.modules.get(name), module
    try:
        yield
    finally:
        sys.modules.pop(name, None)
        if before:
            sys.modules[name] = before


@cache
def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    is_annotated = isinstance(node, ast.AnnAssign) and node.value
    targets = [getattr(node, "target")] if is_annotated else []  # noqa: B009
    targets += node.targets if isinstance(node, ast.Assign) else []
    parts = (part for target in targets for part in ast.walk(target))
    return [p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)]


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
