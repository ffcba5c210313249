"""`grader.run`: a check runs the student's file, or the reference, as a script."""

import os
from collections.abc import Mapping
from types import ModuleType

from grader.grading.oracle import Oracle, run_on_the_reference
from grader.judge.guest.files import MAX_BYTES, MAX_FILES
from grader.judge.responses import ScriptRun
from grader.judge.student import Student, run_as_a_script


def run(
    program: Student | Oracle | ModuleType,
    /,
    *args: object,
    stdin: str = "",
    files: Mapping[str, str | bytes] | None = None,
) -> ScriptRun:
    """Run `python NAME.py ARGS` in a folder that holds `files`, with `stdin` as what is typed.

    The result has `stdout`, `stderr`, `returncode` and `files`, which maps the name of each file
    in the folder afterwards to its text.

        assert run(student, "marks.csv", stdin="5\\n", files=MARKS).stdout.endswith("Passed: 2\\n")
    """
    given = {os.fspath(name): content for name, content in (files or {}).items()}
    if not isinstance(stdin, str) or not all(isinstance(c, str | bytes) for c in given.values()):
        raise RuntimeError("run takes text for stdin, and text or bytes for each file")
    if len(given) >= MAX_FILES or sum(map(len, given.values())) > MAX_BYTES:
        raise RuntimeError(f"run takes up to {MAX_FILES} files, of {MAX_BYTES} bytes in all")
    words, setting = tuple(map(str, args)), {"stdin": stdin, "files": given}
    if isinstance(program, Oracle):
        return run_on_the_reference(program, words, setting)
    student = program.__source__.student if isinstance(program, ModuleType) else program
    if not isinstance(student, Student):
        raise RuntimeError("run takes `student` or `reference` first, inside a test")
    return run_as_a_script(student, words, setting)
