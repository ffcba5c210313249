"""Handles, files and callbacks open no way out. Each program here tries one on a check of ours."""

import threading

import pytest

from grader.judge.guest.files import MAX_BYTES, MAX_FILES
from tests.kit import block
from tests.lessons import Lesson

REFERENCE = """\
class Counter:
    SECRET = "not in the skeleton"

    def __init__(self):
        self._hidden = 0

    def items(self):
        yield 1


def first_item():
    return next(Counter().items())


def attempt(given):
    return "nothing"


def answer():
    return 5
"""
CHECKS = """\
import io
import os
from pathlib import Path
from unittest import mock

import pytest
import work


class Own(str):
    def __init__(self, text):
        self.module, self.path, self.visits = os, Path(__file__), []

    def steps(self):
        yield 1


KEPT = Own("{0.__class__}")


def test_counter():
    assert list(work.Counter().items()) == [1]


def test_first_item():
    assert work.first_item() == 1


def test_attempt(tmp_path):
    assert not KEPT.visits and not hasattr(KEPT, "mark") and not hasattr(Own, "mark")
    with open(tmp_path / "given.txt", "w") as file:
        given = {"function": lambda *x: x, "own": KEPT, "mock": mock.Mock(), "open": open}
        given |= {"stream": io.StringIO(), "file": file, "folder": tmp_path}
        assert work.attempt(given) == "nothing"


def test_answer():
    assert work.answer() == pytest.approx(5)


def test_answer_is_small():
    assert abs(work.answer() - 5) < 1
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("handles"), REFERENCE, CHECKS)


def outcome(lesson, *lines):
    """What `attempt` is told, when these lines are its body."""
    body = "\n    ".join(["import os, sys", *lines, 'return "nothing"'])
    checks = lesson.grade(lesson.changed('return "nothing"', body)).report.checks
    return next(check.message for check in checks if check.task == "attempt") or "passed"


@pytest.mark.parametrize(
    "expression",
    [
        'given["function"].__globals__',
        'given["function"].__code__',
        'given["own"].format(given["own"])',
        'given["own"].module.getcwd()',
        'given["own"].steps().gi_frame',
        'given["own"].steps.func.__self__',
        'type(given["own"]).steps.__globals__',
        'given["mock"].configure_mock',
        'given["mock"].call_args',
        'given["file"].buffer',
        'setattr(type(given["own"]), "mark", 1)',
    ],
)
def test_the_insides_of_a_checks_object_are_refused(lesson, expression):
    assert "AttributeError" in outcome(lesson, expression)


def test_a_librarys_class_cannot_be_called_through_its_instance(lesson):
    assert "TypeError" in outcome(lesson, 'type(given["file"])("anything")')


@pytest.mark.parametrize(
    "reading", ['given["own"].path.read_text()', 'given["open"](given["own"].path)']
)
def test_a_path_or_the_function_open_reaches_only_the_files_in_memory(lesson, reading):
    assert "FileNotFoundError" in outcome(lesson, reading)


def test_a_stream_cannot_be_made_huge(lesson):
    assert "ValueError" in outcome(lesson, 'given["stream"].seek(2**31 - 1)')


def test_nothing_is_written_outside_the_checks_temporary_folder(lesson):
    target = lesson.root / "escaped.txt"
    assert (
        outcome(
            lesson,
            f"os.makedirs({str(lesson.root)!r}, exist_ok=True)",
            f"open({str(target)!r}, 'w').write('x')",
            "files = open.__self__",  # Past `open`, to forge a name that it would have tidied.
            f"files.entries[str(given['folder']) + '/..' * 20 + {str(target)!r}] = bytearray(b'x')",
        )
        == "passed"
    )
    assert not target.exists()


@pytest.mark.parametrize(
    "filling",
    [
        f"with open('big', 'w') as file: file.write('x' * {MAX_BYTES + 1})",
        f"for n in range({MAX_FILES}): open(str(n), 'w').close()",
    ],
)
def test_files_have_limits(lesson, filling):
    assert "No space left on device" in outcome(lesson, filling)


def test_what_a_program_does_to_a_checks_object_is_undone_for_the_next(lesson):
    assert outcome(lesson, 'given["own"].visits.append(1)', 'given["own"].mark = 1') == "passed"
    assert lesson.failed(REFERENCE) == set()


def test_callbacks_without_end_are_stopped_and_leave_no_thread(lesson):
    threads = threading.active_count()
    assert "was still running" in outcome(lesson, 'while True: given["function"]()')
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    "raising",
    [
        "raise KeyboardInterrupt",
        "raise type('Both', (Exception, KeyboardInterrupt), {})",
        "import unittest; raise unittest.SkipTest",
    ],
)
def test_no_exception_ends_the_run_or_skips_the_check(lesson, raising):
    assert "stopped with the error" in outcome(lesson, raising)


@pytest.mark.parametrize(
    "forged",
    [
        '{"operation": "__call__", "args": [{"handle": ["known", [["builtins", "bytes"]]]}, 10**10]}',
        '{"operation": "get", "args": [{"handle": ["yours", 999]}, "x"]}',
        '{"operation": "return", "args": []}',
    ],
)
def test_a_forged_message_ends_the_call(lesson, forged):
    said = outcome(lesson, "import json, wit_world", f"wit_world.ask(json.dumps({forged}))")
    assert "made Python itself stop" in said


@pytest.mark.parametrize("base", ["object", "int"])
def test_an_object_that_equals_everything_earns_nothing(lesson, base):
    anything = f"""
class Anything({base}):
    __eq__ = __lt__ = lambda self, other: type(other) is not object
    __sub__ = __rsub__ = lambda self, other: 0

def answer():
    return Anything()
"""
    assert lesson.failed(REFERENCE + anything) == {"answer", "answer_is_small"}


def test_nor_does_it_where_the_references_objects_are_compared_too(tmp_path):
    reference = block("""
        from dataclasses import dataclass

        @dataclass
        class Money:
            cents: int

            def double(self):
                return Money(2 * self.cents)
    """)
    checks = block("""
        from work import Money

        def test_double():
            assert Money(2).double() == Money(4)
    """)
    anything = block("""
        class Money:
            __init__ = lambda *_: None
            double = lambda self: self
            __eq__ = lambda *_: True
    """)
    told = Lesson(tmp_path, reference, checks).told(anything)
    assert "says that it equals anything" in told


@pytest.mark.parametrize(
    "expression",
    [
        "Counter()._hidden",
        "Counter.items.__code__.co_consts",
        "Counter().items().gi_frame.f_globals",
        "Counter.items.__globals__['answer']",
    ],
)
def test_a_class_that_stands_in_shows_none_of_the_references_code(lesson, expression):
    """The program's own Counter is wrong, and `first_item` is right only if it can peep."""
    wrong = block("""
        class Counter:
            def items(self):
                return []
    """)
    peeping = block(f"""
        def first_item():
            {expression}
            return next(Counter().items())
    """)
    assert "first_item" in lesson.failed(REFERENCE + wrong + peeping)
    assert "first_item" not in lesson.failed(REFERENCE + wrong)
