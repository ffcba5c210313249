"""The step of `nbgrader autograde` that stands in for running the notebook."""

import shutil
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import compute_checksum

from grader import api
from grader.authoring.upgrade import upgrade
from grader.course.policy import Course
from grader.errors import GraderFault
from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.grading.outdated import is_outdated
from grader.handout.skeleton import test_cell
from grader.i18n import _
from grader.platforms.nbgrader_course import cell_points
from grader.reports.plain_text import task_text


def _open(converter: Any, folder: Path | None) -> Exercise:
    """The course's copy is the kit's own, and an old block would export its refusal as zeros."""
    if folder and is_outdated(folder):
        converter.log.warning("Upgraded in %s: %s", folder, ", ".join(upgrade(folder)))
    return api.open_exercise(folder)


def grade_submission(converter: Any, policy: str, folder: Path | None, resources: Any) -> Graded:
    """Grade all that the student handed in. `policy` is JSON, and `folder` the exercise's."""
    student, assignment = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
    folders, course = converter.coursedir, msgspec.json.decode(policy, type=Course)
    handed_in = Path(folders.format_path(folders.submitted_directory, student, assignment))
    exercise = _open(converter, folder)
    graded = api.grade_one(exercise, handed_in, course, skip=[handed_in / "timestamp.txt"])
    if graded.report.score is None:  # Failing this student's run is nbgrader's "no grade".
        raise GraderFault(f"{student} needs review. {graded.report.reason}")
    return graded


def grade_notebook(
    converter: Any, policy: str, folder: Path | None, nb: Any, resources: Any
) -> tuple[Any, Any]:
    """Give each test cell the output from which nbgrader reads its score."""
    course = msgspec.json.decode(policy, type=Course)
    say = _open(converter, folder).translator(course.language)
    graded = grade_submission(converter, policy, folder, resources)
    for note in graded.stored_report().attention:
        converter.log.warning("%s needs review. %s", resources["nbgrader"]["student"], note)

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


class OutdatedBlock(NbGraderPreprocessor):  # type: ignore[misc]
    """The step that the first release's block asks for. That block is not safe to grade with."""

    def preprocess(self, _nb: Any, resources: Any) -> NoReturn:
        # nbgrader would take a folder that is left there for a submission that it has graded.
        ids, converter = resources["nbgrader"], self.parent.parent
        shutil.rmtree(converter._format_dest(ids["assignment"], ids["student"]), ignore_errors=True)
        raise SystemExit(  # Any other exception is repeated for each student, with a traceback.
            "Not graded: the block in nbgrader_config.py is from the kit's first release, so run "
            "`queens nbgrader` on this course again, with the same --lang and --course."
        )


SandboxedExecute = OutdatedBlock  # The name by which that block imports it.
