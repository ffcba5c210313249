"""What the handout's tests share."""

import json
import sys
from functools import cache

import nbformat

from grader.course.course_file import read_course
from grader.handout.files import handout
from tests.kit import EXERCISE, run, source_of, write

_RESULTS = """\
import json, sys, time
from support.public import Program
found = {}
for name, (text, changed) in json.load(open("programs.json")).items():
    program = Program([(None, text)])
    program.deadline = time.monotonic() + float(sys.argv[1])
    reached = lambda task: {task, *program.source.outline.functions.get(task, {}).get("reaches", ())}
    found[name] = {t: program.result(t) for t in program.tasks if not changed or reached(t) & set(changed)}
json.dump(found, open("results.json", "w"))
"""


@cache
def files(language="en", course=None):
    return handout(EXERCISE, read_course(course, EXERCISE.tasks, language))


def results(folder, programs, seconds=0, changed=None):
    """By program and task, its state and what is said. `seconds` is for finding the line.

    `changed` has each program's own tasks. Only those and their callers are then tested.
    """
    programs = {name: (text, (changed or {}).get(name)) for name, text in programs.items()}
    write(folder, {**files(), "programs.json": json.dumps(programs)})
    done = run(sys.executable, "-S", "-c", _RESULTS, seconds, cwd=folder)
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
