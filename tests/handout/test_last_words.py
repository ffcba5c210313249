"""At home, a student always ends on something to do, and never on a traceback."""

import os
import subprocess
import sys

import pytest

from tests.handout.support import files
from tests.kit import environment, posix_only, run, write
from tests.lessons import Lesson


@posix_only
def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, write(tmp_path, files()) / "test_reinas.py"],
        stdout=writing,
        stderr=subprocess.PIPE,
        env=environment(),
        check=False,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_the_totals_leave_out_what_nothing_is(tmp_path):
    done = run(sys.executable, write(tmp_path, files()) / "test_reinas.py")
    assert "\n0 passed, 0 failed, 6 not written yet.\n" in done.stdout


def test_with_no_public_examples_the_student_is_told_what_to_hand_in(tmp_path):
    reference = "def double(x):\n    return 2 * x\n"
    checks = "from work import double\n\ndef test_doubles():\n    assert double(2) == 4\n"
    lesson = Lesson(tmp_path, reference, checks)
    lesson.handout()
    said = lesson.at_home(reference).stdout
    assert said.endswith("Then hand in work.py.\n") and "0 passed" not in said


def test_the_untouched_script_says_once_where_to_begin(tmp_path):
    done = run(sys.executable, write(tmp_path, files()) / "reinas.py")
    assert done.stdout.splitlines() == [
        "Some functions are not written yet. Work down the file, from disponibles.",
        "Run test_reinas.py to see what to write next.",
    ]


@pytest.mark.slow
def test_an_edit_that_fills_the_memory_is_stopped_where_the_system_sets_no_limit(tmp_path):
    reference = """\
def repeated(text):
    '''
    >>> repeated("a")
    30
    '''
    for _ in range(29):
        text += "x"
    return len(text)
"""
    checks = "from work import repeated\n\ndef test_it():\n    assert repeated('b') == 30\n"
    lesson = Lesson(tmp_path, reference, checks)
    lesson.handout()
    # One of the edits that are tried is `text += text`, which would end with 512 MB.
    student = """\
def repeated(text):
    more = "x"
    for _ in range(29):
        text += more
    return 7 * len(text) - 5
"""
    write(tmp_path / "home", {"work.py": student})
    script = """\
import pathlib, support.work as work, support.runners.local as local

local._COMMAND[4] = "import sys; sys.modules['resource'] = None; " + local._COMMAND[4]
local._COMMAND[4] = local._COMMAND[4].replace(str(local.MEMORY), str(16 << 20))
request = local.LocalInstance.request

def noting(self, name, *args, **arguments):
    response = request(self, name, *args, **arguments)
    if isinstance(response.body, local.Trap):
        print(name, response.body.name)
    return response

local.LocalInstance.request = noting
work.Work.in_folder(pathlib.Path()).test(seconds=60)
"""
    assert "try_edits MEMORY" in run(sys.executable, "-c", script, cwd=tmp_path / "home").stdout
