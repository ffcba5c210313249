"""Read the student's work from their folder."""

import contextlib
import importlib.util
import json
from pathlib import Path

from grader.i18n import Message, _
from grader.judge import modules
from grader.judge.program import Cell, Program


class CannotRead(Exception):
    """Python, or Jupyter, could not open this file either."""

    def __init__(self, reason: Message) -> None:
        self.reason = reason


def script(path: Path) -> Program:
    try:
        text = importlib.util.decode_source(path.read_bytes() if path.is_file() else b"")
    except (SyntaxError, UnicodeError) as error:
        reason = _("Python cannot read {file}. Save it with the encoding UTF-8.", file=path.name)
        raise CannotRead(reason) from error
    return Program(path.name, (Cell(text),))


def notebook(path: Path) -> Program:
    try:
        stored = enumerate(json.loads(path.read_bytes())["cells"] if path.is_file() else [], 1)
        cells = [(c["cell_type"] == "code", Cell("".join(c["source"]), at)) for at, c in stored]
    except (ValueError, KeyError, TypeError) as error:
        reason = _("{file} is damaged, so it was not tested. Save it again.", file=path.name)
        raise CannotRead(reason) from error
    return Program(
        path.name,
        tuple(cell for is_code, cell in cells if is_code),
        tuple(cell for is_code, cell in cells if not is_code),
    )


def with_its_modules(program: Program, folder: Path, tools: tuple[str, ...]) -> Program:
    """As the grader will have it, if the student hands those files in too."""
    beside = []
    for path in folder.glob("*.py"):
        if path.stem not in tools and path.name != program.file:
            with contextlib.suppress(CannotRead, OSError):
                beside.append(script(path))
    return modules.joined(program, modules.imported_by(program, beside))
