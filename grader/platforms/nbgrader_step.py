"""The step of `nbgrader autograde` that stands in for running the notebook."""

from pathlib import Path
from typing import Any

import msgspec
import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import compute_checksum
from traitlets import List, Unicode
from traitlets.utils.importstring import import_item

from grader import api
from grader.errors import GraderFault
from grader.handout.skeleton import test_cell
from grader.i18n import _
from grader.platforms.nbgrader_block import FIRST_ASSIGNMENT
from grader.platforms.nbgrader_course import cell_points
from grader.policy.course import Course
from grader.reports.plain_text import task_text


def grade_notebook(
    converter: Any, policy: str, folder: Path | None, nb: Any, resources: Any
) -> tuple[Any, Any]:
    """Give each test cell the output from which nbgrader reads its score. `policy` is JSON."""
    course = msgspec.json.decode(policy, type=Course)
    exercise = api.open_exercise(folder)
    say, folders = exercise.translator(course.language), converter.coursedir
    student, assignment = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
    handed_in = Path(folders.format_path(folders.submitted_directory, student, assignment))
    graded = api.grade_one(exercise, handed_in, course, skip=[handed_in / "timestamp.txt"])
    if graded.report.score is None:  # Failing this student's run is nbgrader's "no grade".
        raise GraderFault(f"{student} needs a person. {graded.report.reason}")
    for note in graded.report.attention:
        converter.log.warning("%s needs a person. %s", student, note)

    for task, points in cell_points(course).items():
        cell, result = _cell_of(nb, task, points), graded.report.tasks[task]
        text = task_text(graded, task, say)
        if not text and result.score == result.max_score:
            text = say(_("Full marks. Well done!"))
        # nbgrader fails a score that passes the cell's points even by a rounding error.
        worth = float(cell.metadata.nbgrader.points)
        score = min(round(result.score / result.max_score * worth, 6), worth)
        cell.outputs = [
            nbformat.v4.new_output("stream", name="stdout", text=text + "\n"),  # type: ignore[no-untyped-call]
            nbformat.v4.new_output("execute_result", {"text/plain": repr(score)}),  # type: ignore[no-untyped-call]
        ]
    return nb, resources


def _cell_of(nb: Any, task: str, points: float) -> Any:
    """A test cell that the student deleted is put back, or it would be left unscored."""
    for cell in nb.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == task:
            return cell
    made = test_cell(task, points)
    cell = nbformat.from_dict(made | {"source": "".join(made["source"])})  # type: ignore[no-untyped-call]
    if nb.nbformat_minor < 5:
        del cell["id"]
    cell.metadata.nbgrader.update(cell_type="code", checksum=compute_checksum(cell))
    nb.cells.append(cell)
    return cell


class SandboxedExecute(NbGraderPreprocessor):  # type: ignore[misc]
    """The first release's block names this step and its two settings. Courses still hold it."""

    course = Unicode("", help="The course's policy, as JSON.").tag(config=True)
    otherwise: Any = List(help="The steps that run other assignments.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        exporter = self.parent
        if resources["nbgrader"]["assignment"] == FIRST_ASSIGNMENT:
            return grade_notebook(exporter.parent, self.course, None, nb, resources)
        for step in self.otherwise:
            step = import_item(step) if isinstance(step, str) else step
            step = step(parent=exporter) if isinstance(step, type) else step
            nb, resources = step(nb, resources)
        return nb, resources
