"""The reference without its bodies, as a script and as a notebook."""

import ast
import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment

from grader.grading.exercise import Exercise
from grader.grading.solution import names_in
from grader.handout import bundle
from grader.handout.given_code import pieces
from grader.handout.translating import docstring
from grader.i18n import Message, Translator, _
from grader.judge.guest.outline import FUNCTION, SCRIPT_TASK
from grader.templating import environment

TEMPLATES = Path(__file__).with_name("templates")
_DEMO = """\
if __name__ == "__main__":
    _unwritten = False
    for _example in [
{calls}
    ]:
        try:
            _example()
        except NotImplementedError:
            _unwritten = True
    if _unwritten:
        print({where_to_begin})
        print({what_is_next})"""
# One statement that names `In`, so the grader passes over it. Unlike `import`, it binds no name.
_TOOL_CALL = """\
try:
    __import__("{module}"){inner}.{call}
except ModuleNotFoundError:
    print({advice})"""


def templates(exercise: Exercise, say: Translator) -> Environment:
    return environment(say, exercise.templates, TEMPLATES)


def script(exercise: Exercise, tasks: list[str], say: Translator) -> str:
    begun = parts_begun(exercise, tasks, say)
    code = [
        f"# {'-' * 20} {begun[task]} {'-' * 20}\n\n\n" + text if begun.get(task) else text
        for task, text in pieces(exercise, tasks, say, marked=False)
    ]
    opening = _opening(exercise, tasks, say)
    if exercise.solution.regions or exercise.tasks[tasks[-1]].kind == SCRIPT_TASK:
        return "\n\n".join(filter(None, [opening, "\n\n\n".join(code)])) + "\n"
    # With it, a Python that is too old for the annotations still runs the file.
    future = "from __future__ import annotations"
    parts = [f"{opening}\n\n{future}".lstrip(), *code, _demo(exercise, tasks, say)]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def notebook(
    exercise: Exercise,
    points: dict[str, float],
    say: Translator,
    first_cell: str = "",
    graded: bool = False,
) -> str:
    """`points` are on the course's scale, and `first_cell` carries the tests.

    With `graded`, it is nbgrader's source notebook. With neither, it is VPL's small one.
    """
    jinja = templates(exercise, say)
    tool_call = partial(_tool_call, say(_without_the_tests(bool(first_cell), graded)))
    opening = _opening(exercise, list(points), say).removeprefix("r").strip('"\n')
    opening = re.sub(r"(?m)^\$ .*(?:\n.*\S.*)*", r"```\n\g<0>\n```", opening)  # A script's example.
    what_to_do = jinja.get_template("what_to_do.jinja").render(
        carries_the_tests=bool(first_cell),
        graded=graded,
        only_functions=all(exercise.tasks[task].kind == FUNCTION for task in points),
    )
    cells = [
        _cell("title", f"# {say(exercise.title)}\n\n{opening}", "markdown"),
        _cell("what-to-do", what_to_do.strip(), "markdown"),
    ]
    if first_cell:
        cells.append(_cell("tests", first_cell) | {"metadata": bundle.FOLDED})

    def check_cell(task: str) -> dict[str, Any]:
        if graded:
            return test_cell(task, points[task])
        note = say(_("Run this cell to check {task}.", task=task))
        call = tool_call("support.public", f'check_one("{task}", In)')
        return _cell(f"check-{task}", f"# {note}\n{call}")

    code = pieces(exercise, list(points), say, marked=graded)
    for index, (task, text) in enumerate(code):
        if not task:
            cells.append(_cell(f"given-{index}" if index else "given", text))
            if graded and "### BEGIN SOLUTION" in text:
                cells[-1]["metadata"] = _marks(f"answer-{index}", solution=True)
            continue
        cells += [_about_cell(exercise, task, points, say), _cell(task, text)]
        if graded:
            cells[-1]["metadata"] = _marks(f"answer-{task}", solution=True)
        cells.append(check_cell(task))
    # Tasks that are written in one place share its cell.
    for task in points:
        if all(task != piece.task for piece in code):
            cells += [_about_cell(exercise, task, points, say), check_cell(task)]
    last_cells = jinja.select_template(["notebook_end.jinja", "last_cells.jinja"])
    ending = last_cells.render(points=points, graded=graded, tool_call=tool_call)
    for index, text in enumerate(filter(str.strip, ending.split("----\n"))):
        cells.append(_cell(f"end-{index}", text.strip(), "code" if index % 2 else "markdown"))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    document = {"cells": cells, "metadata": {"kernelspec": kernel}}
    versions = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document | versions, indent=1, ensure_ascii=False) + "\n"


def _about_cell(
    exercise: Exercise, task: str, points: dict[str, float], say: Translator
) -> dict[str, Any]:
    """The heading above a task. Its figure is text, since Colab shows no SVG in a text cell."""
    part = parts_begun(exercise, list(points), say)[task]
    worth = _(
        "Points: {points} of {total}.",
        points=say.number(round(points[task], 2)),
        total=say.number(round(sum(points.values()), 2)),
    )
    blocks = [f"# {part}"] if part else []
    blocks += [f"## `{task}`", say(worth)]
    if figure := exercise.part("pictures", "FIGURES", {}).get(task):
        blocks += [f"```text\n{figure.text}\n```", say(figure.caption)]
    return _cell(f"about-{task}", "\n\n".join(blocks), "markdown")


def _tool_call(advice: str, module: str, call: str) -> str:
    """Code that calls a function of the handout's, or prints `advice` if its module is missing."""
    _package, dot, inner = module.partition(".")
    said = json.dumps(advice, ensure_ascii=False)
    return _TOOL_CALL.format(module=module, inner=dot + inner, call=call, advice=said)


def _without_the_tests(carries_them: bool, graded: bool) -> Message:
    """What a cell says when it cannot find the tests."""
    if carries_them:
        return _("Run the first code cell, at the top of the notebook. Then run this one again.")
    if graded:
        return _("This cell needs the files that came with the notebook. Put them beside it.")
    return _("The tests are not here. See “What to do”, at the top of the notebook.")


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


def _demo(exercise: Exercise, tasks: list[str], say: Translator) -> str:
    """The lines under the main guard that only call the tasks. Each may still be unwritten."""
    shown = [
        f"        lambda: {ast.unparse(line)},"
        for guard in exercise.solution.tree.body
        if isinstance(guard, ast.If) and "__name__" in names_in(guard.test)
        for line in guard.body
        if isinstance(line, ast.Expr) and set() < names_in(line) - {"print"} <= set(tasks)
    ]
    advice = {
        "where_to_begin": _(
            "Some functions are not written yet. Work down the file, from {task}.", task=tasks[0]
        ),
        "what_is_next": _("Run test_{stem}.py to see what to write next.", stem=exercise.stem),
    }
    said = {key: json.dumps(say(text), ensure_ascii=False) for key, text in advice.items()}
    return _DEMO.format(calls="\n".join(shown), **said) if shown else ""
