"""A program may import other files that the student handed in. They are a part of its code."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.judge.program import Cell, Program

MAX_CHARACTERS = 300_000  # Of a program and its modules together.
_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[ \t]+import\b|import[ \t]+([\w, \t]+))"
)


def imported_by(program: Program, handed_in: Sequence[Program]) -> dict[str, Program]:
    """By module name: the scripts in its folder that it imports, itself or through another."""
    folder = PurePosixPath(program.file).parent
    paths = {PurePosixPath(other.file): other for other in handed_in if other is not program}
    beside = {
        p.stem: other for p, other in paths.items() if p.parent == folder and p.suffix == ".py"
    }
    found: dict[str, Program] = {}
    importers, size = [program], len(program.code)
    for importer in importers:
        for name in _imported_names(importer.code):
            if name in beside and name not in found:
                size += len(beside[name].code)
                if size > MAX_CHARACTERS:  # The import then fails, and a person is told.
                    return found
                found[name] = beside[name]
                importers.append(beside[name])
    return found


def joined(program: Program, modules: dict[str, Program]) -> Program:
    """The program, with each module as one more cell."""
    cells = (Cell(module.code, module=name) for name, module in modules.items())
    return replace(program, cells=(*program.cells, *cells))


def _imported_names(code: str) -> list[str]:
    """By the text alone, which need not compile. `import a as b, c` gives a and c."""
    listed = (source or names for source, names in _IMPORT.findall(code))
    return [part.split()[0] for names in listed for part in names.split(",") if part.strip()]
