"""At home, a student always ends on something to do, and never on a traceback."""

import os
import subprocess
import sys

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


def test_no_edited_copy_is_run_where_memory_cannot_be_limited(tmp_path):
    reference = 'def double(x):\n    """\n    >>> double(3)\n    6\n    """\n    return 2 * x\n'
    checks = "from work import double\n\ndef test_doubles():\n    assert double(4) == 8\n"
    lesson = Lesson(tmp_path, reference, checks)
    lesson.handout()
    write(tmp_path / "home", {"work.py": "def double(x):\n    return 2 + x\n"})
    script = (
        "import pathlib, support.work as work\n"
        "for can in (True, False):\n"
        "    work.recording().runner.can_limit_memory = lambda: can\n"
        "    [result] = work.Work.in_folder(pathlib.Path()).test(seconds=60).values()\n"
        "    print(len(result.finding.lines))\n"
    )
    assert run(sys.executable, "-c", script, cwd=tmp_path / "home").stdout.split() == ["1", "0"]
