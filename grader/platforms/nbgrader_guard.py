"""Keep a kernel away from our assignment, whichever steps nbgrader was configured with.

A kernel would run the student's code outside the sandbox, where it could award itself any mark.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbgrader.converters import Autograde
from traitlets import List, Unicode
from traitlets.config import Configurable

from grader.errors import InputError
from grader.platforms.nbgrader_step import OutdatedBlock, grade_notebook, grade_submission
from grader.platforms.nbgrader_submissions import gradebook_of, write_stand_in

# nbgrader prints this name when it cannot find the kernel, so it says what to do.
_NO_KERNEL = "load-the-nbgrader_config.py-of-this-course-to-grade-in-the-sandbox"


class QueensKit(Configurable):
    trusted_steps = List(
        Unicode(), help="The names of added steps that run no student code and keep the outputs."
    ).tag(config=True)


def convert(
    converter: Any,
    path: str,
    stock: Callable[[Any, str], None],
    course: str,
    exercise: tuple[str, str] | None = None,
) -> None:
    """One pass of `generate_assignment` or `autograde` over a notebook. Config blocks call it.

    `exercise` is the configuration file, and the exercise's folder as seen from there.
    """
    if not isinstance(converter, Autograde):
        stock(converter, path)
        if not converter.no_database:
            _disable_kernel(converter, path)
        return

    # nbgrader builds these steps anew for each pass, so other assignments never see the change.
    steps = converter.exporter._preprocessors
    steps[:] = [step for step in steps if not isinstance(step, NotebookClient | OutdatedBlock)]
    folder = Path(exercise[0]).parent / exercise[1] if exercise else None
    if not converter._sanitizing:
        _require_known(steps, Autograde.autograde_preprocessors.default(), converter)
        steps.insert(0, partial(grade_notebook, converter, course, folder))
        stock(converter, path)
        return

    if not hasattr(converter, "queens_export"):
        converter.log.warning(
            "This course's block exports a student who has no score as 0. To replace it, run "
            "`queens nbgrader` on the course again."
        )
    _require_known(steps, Autograde.sanitize_preprocessors.default(), converter)
    _disable_kernel(converter, path)  # The gradebook may be older than the block.
    if Path(path).exists():
        stock(converter, path)
    else:
        resources = converter.init_single_notebook_resources(path)
        program = grade_submission(converter, course, folder, resources).feedback.program
        assert program is not None  # It has a score, so a file was graded.
        write_stand_in(converter, path, program)


def _require_known(steps: list[Any], usual: list[type], converter: Any) -> None:
    """Running an unknown step could run the student's code, and skipping it could alter a grade."""
    trusted = QueensKit(parent=converter).trusted_steps
    for step in steps:
        name = getattr(step, "__name__", type(step).__name__)
        if type(step) not in usual and name not in trusted:
            raise InputError(
                f"Not graded: the configuration adds the step {name}, which the kit does not know. "
                "If it runs no student code and keeps the cells' outputs, add this line to "
                f'nbgrader_config.py: c.QueensKit.trusted_steps.append("{name}")'
            )


def _disable_kernel(converter: Any, path: str) -> None:
    """nbgrader takes the kernel from the gradebook, so a run that never loaded the block fails."""
    ids = converter.init_single_notebook_resources(path)["nbgrader"]
    with gradebook_of(converter) as book:
        book.find_notebook(ids["notebook"], ids["assignment"]).kernelspec = json.dumps(
            {"name": _NO_KERNEL, "display_name": "No kernel", "language": "python"}
        )
        book.db.commit()
