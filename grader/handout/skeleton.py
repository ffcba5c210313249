"""The reference without its bodies, as a script and as a notebook."""

import ast
import base64
import doctest
import html
import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment

from grader.grading.exercise import Exercise
from grader.grading.solution import names_in
from grader.handout import bundle
from grader.handout.translating import docstring
from grader.i18n import Translator, _
from grader.templating import environment

TEMPLATES = Path(__file__).with_name("templates")
_DEMO = """\
if __name__ == "__main__":
    for _example in [
{calls}
    ]:
        try:
            _example()
        except NotImplementedError:
            print({unwritten})"""


def templates(exercise: Exercise, say: Translator) -> Environment:
    return environment(say, exercise.templates, TEMPLATES)


def script(exercise: Exercise, tasks: list[str], say: Translator) -> str:
    functions = (
        f"# {'-' * 20} {part} {'-' * 20}\n\n\n" * bool(part) + _function(exercise, task, say)
        for task, part in parts_begun(exercise, tasks, say).items()
    )
    # With it, a Python that is too old for the annotations still runs the file.
    future = "from __future__ import annotations"
    parts = [
        f"{_opening(exercise, tasks, say)}\n\n{future}".lstrip(),
        _given(exercise, tasks),
        *functions,
        _demo(exercise, tasks, say),
    ]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def notebook(
    exercise: Exercise,
    points: dict[str, float],
    say: Translator,
    first_cell: str = "",
    graded: bool = False,
) -> str:
    """With `graded`, it is nbgrader's source notebook. `first_cell` carries the tests."""
    jinja = templates(exercise, say)
    opening = _opening(exercise, list(points), say).removeprefix("r").strip('"\n')
    cells = [_cell("title", f"# {say(exercise.title)}\n\n{opening}", "markdown")]
    if first_cell:
        cells.append(_cell("tests", first_cell) | {"metadata": bundle.FOLDED})
    parts = parts_begun(exercise, list(points), say)
    cells += [_cell("given", text) for text in [_given(exercise, list(points))] if text]
    for task, worth in points.items():
        about = f"# {parts[task]}\n\n" * bool(parts[task]) + f"## `{task}`"
        if figure := exercise.part("pictures", "FIGURES", {}).get(task):
            svg = base64.b64encode(jinja.filters["drawn"](figure).encode()).decode()
            caption = html.escape(say(figure.caption))
            about += f'\n\n<img alt="{caption}" src="data:image/svg+xml;base64,{svg}">\n\n{caption}'
        cells += [_cell(f"about-{task}", about, "markdown")]
        cells += [_cell(task, _function(exercise, task, say, marked=graded))]
        if graded:
            cells[-1]["metadata"] = _marks(f"answer-{task}", solution=True)
            cells.append(test_cell(task, worth))
    last_cells = jinja.select_template(["notebook_end.jinja", "last_cells.jinja"])
    ending = last_cells.render(points=points, graded=graded)
    for index, text in enumerate(filter(str.strip, ending.split("----\n"))):
        cells.append(_cell(f"end-{index}", text.strip(), "code" if index % 2 else "markdown"))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    document = {"cells": cells, "metadata": {"kernelspec": kernel}}
    versions = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document | versions, indent=1, ensure_ascii=False) + "\n"


def parts_begun(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, str]:
    """By task, the name of the part that begins with it, or nothing."""
    begun = dict.fromkeys(tasks, "")
    for part, its_tasks in exercise.settings.parts.items():
        for task in [task for task in tasks if task in its_tasks][:1]:
            begun[task] = say(part)
    return begun


def test_cell(task: str, points: float) -> dict[str, Any]:
    cell = _cell(f"check-{task}", f'from support.public import check\n\ncheck("{task}", In)')
    return cell | {"metadata": _marks(task, grade=True, locked=True, points=points)}


def _marks(grade_id: str, **marks: object) -> dict[str, Any]:
    unmarked = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **unmarked, **marks}}


def _cell(name: str, text: str, kind: str = "code") -> dict[str, Any]:
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    source = text.splitlines(keepends=True)
    name = re.sub(r"[^\w-]", lambda found: f"{ord(found[0]):x}", name, flags=re.ASCII)[:64]
    return {"cell_type": kind, "id": name, "metadata": {}, **unrun, "source": source}


def _opening(exercise: Exercise, tasks: list[str], say: Translator) -> str:
    """The file's docstring, which says nothing of a part that the course leaves out."""
    parts = exercise.settings.parts
    absent = tuple(part for part in parts if set(parts[part]).isdisjoint(tasks))
    text = ast.get_docstring(exercise.solution.tree) or ""
    return text and docstring(text, say, keep=lambda paragraph: not paragraph.startswith(absent))


def _given(exercise: Exercise, tasks: list[str]) -> str:
    """The imports and constants that a signature or an example names."""
    solution, named = exercise.solution, set[str]()
    for node in map(solution.functions.__getitem__, tasks):
        examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        code = [ast.parse(example.source) for example in examples]
        assigned = (t for tree in code for line in tree.body for t in getattr(line, "targets", ()))
        used = set[str]().union(*map(names_in, [node.args, *filter(None, [node.returns]), *code]))
        named |= used.difference(*map(names_in, assigned))
    needed = solution.needed_by(named - solution.functions.keys())
    given = (node for node in needed if not isinstance(node, ast.FunctionDef))
    return "\n".join(ast.get_source_segment(solution.source, node) or "" for node in given)


def _function(exercise: Exercise, task: str, say: Translator, marked: bool = False) -> str:
    node = exercise.solution.functions[task]
    lines = exercise.solution.source.split("\n")[node.lineno - 1 : node.body[0].lineno - 1]
    heading = [line for line in lines if line.strip()[:1] not in "#"]
    body = ["raise NotImplementedError  # " + say(_("Replace this line with your code."))]
    if marked:
        body = ["### BEGIN SOLUTION", *body, "### END SOLUTION"]
    text = docstring(ast.get_docstring(node) or "", say, indent="    ")
    return "\n".join([*heading, text, *(f"    {line}" for line in body)])


def _demo(exercise: Exercise, tasks: list[str], say: Translator) -> str:
    """The lines under the main guard that only call the tasks. Each may still be unwritten."""
    shown = [
        f"        lambda: {ast.unparse(line)},"
        for guard in exercise.solution.tree.body
        if isinstance(guard, ast.If) and "__name__" in names_in(guard.test)
        for line in guard.body
        if isinstance(line, ast.Expr) and set() < names_in(line) - {"print"} <= set(tasks)
    ]
    said = say(_("(This example needs a function that is not written yet.)"))
    unwritten = json.dumps(said, ensure_ascii=False)
    return _DEMO.format(calls="\n".join(shown), unwritten=unwritten) if shown else ""
