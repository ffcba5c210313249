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


STACK = """
    class Stack:
        def __init__(self):
            self._values = []

        def push(self, value):
            self._values.append(value)

        def pop(self):
            return self._values.pop()

        def __len__(self):
            return len(self._values)

    def backwards(text):
        stack, letters = Stack(), ""
        for letter in text:
            stack.push(letter)
        while len(stack):
            letters += stack.pop()
        return letters
"""
STACK_CHECKS = """
    from work import Stack, backwards

    def test_last_in_is_first_out():
        stack = Stack()
        stack.push(1)
        stack.push(2)
        assert stack.pop() == 2

    def test_backwards():
        assert backwards("abc") == "cba"
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("stack"), STACK, STACK_CHECKS)


@pytest.mark.parametrize("attribute", ["_values", "values"])
def test_a_caller_that_reads_inside_its_wrong_class_is_listed(stack, attribute):
    program = stack.changed("_values.pop()", "_values.pop(0)")
    program = program.replace("len(stack)", "stack._values").replace("_values", attribute)
    [flag] = stack.grade(program).flags
    assert (flag.id, flag.tasks) == ("charged-twice", ("backwards",))


@pytest.mark.parametrize("slip", ["stack.psuh(letter)", "stack.push(letter * 2)"])
def test_a_caller_with_a_mistake_of_its_own_is_not_listed(stack, slip):
    program = stack.changed("_values.pop()", "_values.pop(0)").replace("stack.push(letter)", slip)
    graded = stack.grade(program)
    assert losses(graded).keys() == {"Stack", "backwards"} and not graded.flags
