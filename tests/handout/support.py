"""What the handout's tests share."""

import atexit
import base64
import io
import json
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from functools import cache
from pathlib import Path

import nbformat

from grader.course.course_file import read_course
from grader.handout.files import handout
from tests.kit import EXERCISE, run, source_of, write

PACKED = re.compile(r"eN[A-Za-z0-9+/=\n]{1000,}")  # What zlib compressed, in base 64.
_RESULTS = """\
import json, sys
from support.judge.program import Cell, Program
from support.work import Work

found = {}
for name, (text, tasks) in json.load(open("programs.json")).items():
    results = Work(Program("reinas.py", (Cell(text),))).test(tasks, float(sys.argv[1]))
    found[name] = {task: (result.state.value, result.text) for task, result in results.items()}
json.dump(found, open("results.json", "w"))
"""


@cache
def files(language="en", course=None):
    return handout(EXERCISE, read_course(course, EXERCISE.tasks, language))


def packed_in(text):
    """The files that support.py, or the notebook's first cell, carries."""
    archive = zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(PACKED.search(text)[0]))))
    return {name: archive.read(name).decode() for name in archive.namelist()}


@cache
def _unpacked():
    """support.py unpacks itself in a new folder each time, so Python would compile it each time."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, True)
    return write(Path(folder), packed_in(files()["support.py"]))


def results(folder, programs, seconds=0, tasks=None):
    """By program and task, its state and what is said. `seconds` is for finding the line.

    `tasks` has the tasks to test of each program. By default, they all are.
    """
    programs = {name: (text, (tasks or {}).get(name, [])) for name, text in programs.items()}
    write(folder, {"programs.json": json.dumps(programs)})
    done = run(sys.executable, "-S", "-c", _RESULTS, seconds, cwd=folder, PYTHONPATH=_unpacked())
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "results.json").read_bytes())


def line_of(text, piece):
    return next(number for number, line in enumerate(text.split("\n"), 1) if piece in line)


def solved_notebook(text):
    book = nbformat.reads(text, as_version=4)
    for cell in book.cells:
        if cell.id in EXERCISE.solution.functions:
            function = source_of(cell.id).partition(f"def {cell.id}(")
            own = "".join(function[1:]).partition("\n\ndef ")[0]
            cell.source = "cont = 0\n" * ("cont" in own) + own
    return book
