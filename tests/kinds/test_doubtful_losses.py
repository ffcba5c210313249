"""Points that the sandbox or a stand-in may have cost are never lost silently."""

import pytest

from tests.kit import losses, notes
from tests.lessons import Lesson

SHOW = '''\
"""Print the file that is the first argument."""

import sys

print(open(sys.argv[1]).read())
'''
SHOW_CHECKS = """
    from grader import run

    def test_shows(student):
        assert run(student, "word.txt", files={"word.txt": "Oi"}).stdout == "Oi\\n"
"""
CAUGHT = """
    import os
    try:
        print(os.read(os.open("word.txt", os.O_RDONLY), 99).decode())
    except OSError:
        print("No such file")
"""


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("show"), SHOW, SHOW_CHECKS)


@pytest.mark.parametrize(
    ("program", "named"),
    [
        (f"import tempfile\ntempfile.TemporaryFile()\n{SHOW}", "tempfile"),
        (f"import pathlib\npathlib.Path('log').touch()\n{SHOW}", "touch"),
        (f"import sqlite3\nsqlite3.connect('log.db')\n{SHOW}", "a part of the system"),
        (CAUGHT, "os.open"),
    ],
)
def test_a_right_script_that_needs_a_real_disk_is_listed(show, program, named):
    [note] = notes(show.grade(program))
    assert named in note


def test_a_script_that_opens_the_wrong_file_is_not_listed(show):
    graded = show.grade("# No tempfile is needed.\nprint(open('words.txt').read())")
    assert losses(graded) and not graded.flags
