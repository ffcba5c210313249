"""The skeleton's code: what students are given, and a place for each thing that they write.

With nbgrader's markers it is the reference less the marked regions. With none it is the tasks'
signatures and docstrings, and whatever those or the checks name that is nobody's answer.
"""

import ast
import doctest
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.grading.exercise import Exercise
from grader.grading.solution import LEFT_OUT, Solution, defined_by, first_line, names_in
from grader.grading.task_list import has_behaviour
from grader.handout.translating import docstring
from grader.i18n import Translator, _
from grader.judge.guest.outline import SCRIPT_TASK
from grader.text import words_in

_MARKERS = "### BEGIN SOLUTION", "### END SOLUTION"


class Piece(NamedTuple):
    """Some whole statements. `task` is the one that is written in them, or empty."""

    task: str
    text: str


def pieces(exercise: Exercise, tasks: list[str], say: Translator, marked: bool) -> list[Piece]:
    """In order, without the file's docstring. With `marked`, the places have nbgrader's markers."""
    note = say(_("Replace this line with your code."))
    if exercise.solution.regions:
        return list(_less_the_regions(exercise, tasks, say, note, marked))
    stubs = _Stubs(exercise, say, note, marked)
    also_written = [n for n in exercise.reference.also_used if has_behaviour(exercise.solution, n)]
    given = _given(exercise, tasks, {*exercise.tasks, *also_written})
    found = [Piece("", text) for text in [given, *map(stubs.of, also_written)] if text]
    return found + [Piece(task, stubs.of(task)) for task in tasks]


def _less_the_regions(
    exercise: Exercise, tasks: list[str], say: Translator, note: str, marked: bool
) -> Iterator[Piece]:
    solution = exercise.solution
    lines = solution.without_the_regions(note, _MARKERS if marked else ())
    for part in solution.documented_parts(solution.definitions):
        _translate_its_docstring(part, lines, say)
    body, start = solution.tree.body, 0
    if ast.get_docstring(solution.tree) is not None:
        body, start = body[1:], body[0].end_lineno or 0
    script = next((task for task in tasks if exercise.tasks[task].kind == SCRIPT_TASK), "")
    unwanted = exercise.tasks.keys() - {*tasks, *(h for t in tasks for h in solution.reached_by(t))}
    found: list[Piece] = []
    for node in body:
        end = len(lines) if node is body[-1] else solution.end_of(node)
        text = "\n".join(line for line in lines[start:end] if line != LEFT_OUT)
        own = [name for name in defined_by(node) if name in tasks]
        task = own[0] if own else script if solution.has_a_region(node) else ""
        if unwanted.isdisjoint(defined_by(node)) and start < end:
            found.append(Piece(task, text))
        start = max(start, end)
    yield from _joined(found, script)


def _joined(found: list[Piece], script: str) -> Iterator[Piece]:
    """Given statements in a row are one piece. So is a script, from its first place on."""
    merged: list[Piece] = []
    for piece in found:
        if merged and (merged[-1].task == piece.task or script and merged[-1].task == script):
            piece = Piece(merged[-1].task, f"{merged.pop().text}\n{piece.text}")
        merged.append(piece)
    return (Piece(task, text.strip("\n")) for task, text in merged)


def _translate_its_docstring(
    node: ast.FunctionDef | ast.ClassDef, lines: list[str], say: Translator
) -> None:
    text, written = ast.get_docstring(node), node.body[0]
    first, last = written.lineno - 1, written.end_lineno or 0
    if text and written.lineno > node.lineno and LEFT_OUT not in lines[first:last]:
        indent = " " * written.col_offset
        translated = docstring(text, say, indent)
        if translated != docstring(text, Translator("en"), indent):
            lines[first:last] = [translated, *[LEFT_OUT] * (last - first - 1)]


def names_in_examples(solution: Solution, tasks: list[str]) -> set[str]:
    """Those that the examples of the tasks use, and do not give a value themselves."""
    named: set[str] = set()
    for node in solution.documented_parts(tasks):
        examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        parts = [part for example in examples for part in ast.walk(ast.parse(example.source))]
        names = [part for part in parts if isinstance(part, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own |= {part.arg for part in parts if isinstance(part, ast.arg)}
        named |= {name.id for name in names} - own
    return named


def _given(exercise: Exercise, tasks: list[str], written: set[str]) -> str:
    """The imports, constants and classes that a signature, a docstring or a check names."""
    solution = exercise.solution
    named = names_in_examples(solution, tasks) | set(exercise.reference.also_used)
    for node in solution.documented_parts(written - (exercise.tasks.keys() - set(tasks))):
        named = named.union(*map(names_in, _heading_of(node)))
        # Only a name in capitals is surely a constant's, and no word of the sentence.
        mentioned = words_in(ast.get_docstring(node) or "") & solution.definitions.keys()
        named |= {name for name in mentioned if name.isupper() and len(name) > 1}
    needed = solution.needed_by(named - written - solution.functions.keys(), not_into=written)
    given = (node for node in needed if not isinstance(node, ast.FunctionDef))
    return "\n".join(solution.text_of(node) for node in given)


def _heading_of(node: ast.FunctionDef | ast.ClassDef) -> list[ast.AST]:
    if isinstance(node, ast.ClassDef):
        fields = [part for part in node.body if isinstance(part, ast.AnnAssign)]
        return [*node.decorator_list, *node.bases, *fields]
    kept = filter(_is_part_of_the_interface, node.decorator_list)
    return [node.args, *kept, *filter(None, [node.returns])]


def _is_part_of_the_interface(decorator: ast.expr) -> bool:
    """`@property` says how a method is used. `@cache` is a part of the answer."""
    kinds = ("property", "staticmethod", "classmethod", ".setter", ".deleter", "abstractmethod")
    return ast.unparse(decorator).endswith(kinds)


class _Stubs:
    def __init__(self, exercise: Exercise, say: Translator, note: str, marked: bool) -> None:
        self._solution, self._say, self._note, self._marked = exercise.solution, say, note, marked
        checks = (
            path.read_text("utf-8", "replace") for path in exercise.folder.glob("checks/**/*.py")
        )
        self._attributes_checked = set(re.findall(r"\.(\w+)", " ".join(checks)))

    def of(self, name: str) -> str:
        node = self._solution.definitions.get(name)
        if isinstance(node, ast.FunctionDef):
            return self._function(node)
        if isinstance(node, ast.ClassDef):
            return self._class(node)
        return self._place("", f"{name} = None  " if node else "")

    def _place(self, indent: str, code: str) -> str:
        lines = [f"{code}# {self._note}"]
        lines = [_MARKERS[0], *lines, _MARKERS[1]] if self._marked else lines
        return "\n".join(indent + line for line in lines)

    def _opening(
        self, node: ast.FunctionDef | ast.ClassDef, decorators: list[ast.expr]
    ) -> list[str]:
        margin, inner = " " * node.col_offset, " " * (node.col_offset + 4)
        lines = self._solution.lines[node.lineno - 1 : first_line(node.body[0]) - 1]
        heading = [line for line in lines if line.strip()[:1] not in "#"]
        if not heading:  # Its body is on the same line.
            heading = [
                self._solution.lines[node.lineno - 1]
                .encode()[: node.body[0].col_offset]
                .decode()
                .rstrip()
            ]
        text = ast.get_docstring(node)
        said = [docstring(text, self._say, inner)] if text else []
        return [*(f"{margin}@{ast.unparse(d)}" for d in decorators), *heading, *said]

    def _function(self, node: ast.FunctionDef) -> str:
        decorators = list(filter(_is_part_of_the_interface, node.decorator_list))
        place = self._place(" " * (node.col_offset + 4), "raise NotImplementedError  ")
        return "\n".join([*self._opening(node, decorators), place])

    def _class(self, node: ast.ClassDef) -> str:
        """Its fields, its public methods, and its other names that a check or Python uses."""
        top, rest = self._opening(node, node.decorator_list), list[str]()
        for part in node.body:
            names = defined_by(part) if isinstance(part, ast.Assign) else []
            is_used = any(_is_special(n) or n in self._attributes_checked for n in names)
            if isinstance(part, ast.FunctionDef) and (
                part.name[0] != "_" or _is_special(part.name)
            ):
                rest.append(self._function(part))
            elif is_used or isinstance(part, ast.AnnAssign):
                (rest or top).append(self._solution.text_of(part))
        return "\n\n".join(["\n".join(top), *(rest or [self._place("    ", "pass  ")])])


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
