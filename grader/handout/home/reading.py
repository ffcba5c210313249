"""Read the student's work from their folder."""

import contextlib
import importlib.util
import json
from pathlib import Path

from grader.i18n import Message, _
from grader.judge import modules
from grader.judge.program import Cell, Program


class NotText(Exception):
    """Python itself could not run this file."""

    def __init__(self, path: Path) -> None:
        self.reason: Message = _(
            "Python cannot read {file}. Save it with the encoding UTF-8.", file=path.name
        )


def script(path: Path) -> Program:
    try:
        text = importlib.util.decode_source(path.read_bytes() if path.is_file() else b"")
    except (SyntaxError, UnicodeError) as error:
        raise NotText(path) from error
    return Program(path.name, (Cell(text),))


def notebook(path: Path) -> Program:
    """One that is absent or damaged has no cells."""
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        code = [Cell("".join(c["source"]), at) for at, c in cells if c["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError):
        code = []
    return Program(path.name, tuple(code))


def with_its_modules(program: Program, folder: Path, tools: tuple[str, ...]) -> Program:
    """As the grader will have it, if the student hands those files in too."""
    beside = []
    for path in folder.glob("*.py"):
        if path.stem not in tools and path.name != program.file:
            with contextlib.suppress(NotText, OSError):
                beside.append(script(path))
    return modules.joined(program, modules.imported_by(program, beside))
