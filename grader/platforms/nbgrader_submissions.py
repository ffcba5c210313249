"""Have nbgrader grade every submission of our assignment, whatever its file is called.

Config blocks call `init_notebooks` and `init_assignment` around nbgrader's methods of those names,
so their signatures must stay as they are.
"""

import fnmatch
import glob
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import NbGraderException

from grader.judge.program import Program

IsOurs = Callable[[str], object]  # Given an assignment's name.


def init_notebooks(converter: Any, stock: Callable[[Any], None], is_ours: IsOurs) -> None:
    """List the submissions as nbgrader does, and those that lack the notebook as if they had it."""
    renamed = dict(_without_the_notebook(converter, is_ours))
    try:
        stock(converter)
    except NbGraderException:  # It found no notebook at all.
        if not renamed:
            raise
    converter.assignments.update(renamed)


def init_assignment(
    converter: Any, stock: Callable[..., None], is_ours: IsOurs, assignment: str, student: str
) -> None:
    """Leave no automatic score until this run gives one.

    nbgrader enters zeros for a notebook that is not there, and keeps the scores of earlier work if
    the run fails. Scores entered by hand are not touched.
    """
    stock(converter, assignment, student)
    if is_ours(assignment):
        with gradebook_of(converter) as book:
            for notebook in book.find_submission(assignment, student).notebooks:
                for grade in notebook.grades:
                    grade.auto_score = None
            book.db.commit()


def write_stand_in(converter: Any, path: str, program: Program) -> None:
    """Do nbgrader's first pass on a notebook of the graded code, as `path` is missing."""
    v4: Any = nbformat.v4
    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell.text) for cell in program.cells])
    resources = converter.init_single_notebook_resources(path)
    output, resources = converter.exporter.from_notebook_node(notebook, resources=resources)
    converter.write_single_notebook(output, resources)


def gradebook_of(converter: Any) -> Any:
    return Gradebook(converter.coursedir.db_url, converter.coursedir.course_id)


def _without_the_notebook(converter: Any, is_ours: IsOurs) -> Iterator[tuple[str, list[str]]]:
    """Each such folder, with the path that its notebook should have had."""
    course = converter.coursedir
    pattern = converter._format_source("(?P<assignment>.*)", "(?P<student>.*)", escape=True)
    expected: dict[str, list[str]] = {}
    for folder in glob.glob(converter._format_source(course.assignment_id, course.student_id)):  # noqa: PTH207
        found = re.match(pattern, folder)
        if not (found and is_ours(assignment := found["assignment"])):
            continue
        if assignment not in expected:
            expected[assignment] = _notebooks_of(converter, assignment)
        paths = [Path(folder, f"{name}.ipynb") for name in expected[assignment]]
        if paths and not any(path.exists() for path in paths):
            yield folder, [str(paths[0])]


def _notebooks_of(converter: Any, assignment: str) -> list[str]:
    with gradebook_of(converter) as book:
        try:
            names = [notebook.name for notebook in book.find_assignment(assignment).notebooks]
        except MissingEntry:  # It was never generated, which nbgrader will say.
            return []
    return fnmatch.filter(names, converter.coursedir.notebook_id)
