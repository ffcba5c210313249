"""The reference without its bodies, as a script and as a notebook."""

import ast
import base64
import html
import json
from typing import Any

from grader.exercise import material
from grader.exercise.queens import EXERCISE
from grader.handout.translating import docstring
from grader.i18n import Translator, _
from grader.templating import environment

_TREE = ast.parse(material.SOURCE)
_LINES = material.SOURCE.split("\n")
_FUNCTIONS = {node.name: node for node in _TREE.body if isinstance(node, ast.FunctionDef)}


def script(tasks: list[str], say: Translator) -> str:
    demo = next(node for node in _TREE.body if isinstance(node, ast.If))
    shown = [line for line in _LINES[demo.lineno :] if any(f"{task}(" in line for task in tasks)]
    main = ["\n".join([_LINES[demo.lineno - 1], *shown])] if shown else []
    parts = [_opening(tasks, say), *(_function(task, say) for task in tasks), *main]
    return "\n\n\n".join(parts) + "\n"


def notebook(points: dict[str, float], say: Translator, graded: bool = False) -> str:
    """With `graded`, it is nbgrader's source notebook, with a test cell under each task."""
    jinja = environment(say, EXERCISE.templates)
    opening = _opening(list(points), say).strip('"\n')
    cells = [_cell("title", f"# {say(EXERCISE.title)}\n\n{opening}", "markdown")]
    for task, worth in points.items():
        about = f"## `{task}`"
        if figure := material.FIGURES.get(task):
            svg = base64.b64encode(jinja.filters["drawn"](figure).encode()).decode()
            caption = html.escape(say(figure.caption))
            about += f'\n\n<img alt="{caption}" src="data:image/svg+xml;base64,{svg}">\n\n{caption}'
        cells += [_cell(f"about-{task}", about, "markdown")]
        cells += [_cell(task, _function(task, say, marked=graded))]
        if graded:
            cells[-1]["metadata"] = _marks(f"answer-{task}", solution=True)
            cells.append(test_cell(task, worth))
    ending = jinja.get_template("notebook_end.jinja").render(points=points, graded=graded)
    for index, text in enumerate(filter(str.strip, ending.split("----\n"))):
        cells.append(_cell(f"end-{index}", text.strip(), "code" if index % 2 else "markdown"))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    document = {"cells": cells, "metadata": {"kernelspec": kernel}}
    versions = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document | versions, indent=1, ensure_ascii=False) + "\n"


def test_cell(task: str, points: float) -> dict[str, Any]:
    cell = _cell(f"check-{task}", f'from support.public import check\n\ncheck("{task}", In)')
    return cell | {"metadata": _marks(task, grade=True, locked=True, points=points)}


def _marks(grade_id: str, **marks: object) -> dict[str, Any]:
    unmarked = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **unmarked, **marks}}


def _cell(name: str, text: str, kind: str = "code") -> dict[str, Any]:
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    source = text.splitlines(keepends=True)
    return {"cell_type": kind, "id": name, "metadata": {}, **unrun, "source": source}


def _opening(tasks: list[str], say: Translator) -> str:
    text = ast.get_docstring(_TREE) or ""
    return docstring(text, say, keep=lambda paragraph: material.is_relevant(paragraph, tasks))


def _function(task: str, say: Translator, marked: bool = False) -> str:
    node = _FUNCTIONS[task]
    body = ["raise NotImplementedError  # " + say(_("Replace this line with your code."))]
    if marked:
        body = ["### BEGIN SOLUTION", *body, "### END SOLUTION"]
    text = docstring(ast.get_docstring(node) or "", say, indent="    ")
    return "\n".join([_LINES[node.lineno - 1], text, *(f"    {line}" for line in body)])
