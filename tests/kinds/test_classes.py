"""A class as a task, checked by a unittest file that knows nothing of the kit."""

import pytest

from tests.kit import block
from tests.lessons import Lesson

REFERENCE = '''\
LIMIT = 100


class NobodyWaits(Exception):
    """The line is empty."""


class Line:
    def __init__(self, people=()):
        self.people = list(people)

    def join(self, name):
        self.people.append(name)

    def serve(self):
        if not self.people:
            raise NobodyWaits("the line is empty")
        return self.people.pop(0)

    def names(self):
        return list(self.people)

    @property
    def first(self):
        return self.people[0]

    def __len__(self):
        return len(self.people)

    def __iter__(self):
        return iter(self.people)

    def __eq__(self, other):
        return isinstance(other, Line) and self.people == other.people

    def __add__(self, other):
        return Line(self.people + other.people)

    def __repr__(self):
        return f"Line({self.people})"


class ShortLine(Line):
    def __init__(self, most):
        super().__init__()
        self.most = most

    def join(self, name):
        if len(self) < self.most:
            super().join(name)


def last_served(names):
    line, last = Line(names), None
    try:
        while True:
            last = line.serve()
    except NobodyWaits:
        return last


def drain(line):
    return [line.serve() for _ in range(len(line))]
'''
CHECKS = """\
import unittest

from work import Line, NobodyWaits, ShortLine, drain, last_served


class LineTest(unittest.TestCase):
    def setUp(self):
        self.line = Line()
        for name in ("Ana", "Beto", "Carla", "Davi"):
            self.line.join(name)

    def test_order(self):
        self.assertEqual([self.line.serve() for _ in range(4)], ["Ana", "Beto", "Carla", "Davi"])

    def test_length(self):
        self.line.serve()
        self.assertEqual(len(self.line), 3)

    def test_emptied(self):
        while self.line:
            self.line.serve()
        self.assertEqual(self.line.names(), [])

    def test_first(self):
        self.assertEqual(self.line.first, "Ana")

    def test_iteration(self):
        self.assertEqual(list(self.line), ["Ana", "Beto", "Carla", "Davi"])

    def test_sum(self):
        total = Line(["Ana"]) + Line(["Beto"])
        self.assertIsInstance(total, Line)
        self.assertEqual(total, Line(["Ana", "Beto"]))

    def test_names_are_a_copy(self):
        self.line.names().append("Eva")
        self.assertEqual(len(self.line), 4)

    def test_keeps_its_own_list(self):
        people = ["Ana"]
        Line(people).join("Beto")
        self.assertEqual(people, ["Ana"])

    def test_empty(self):
        with self.assertRaises(NobodyWaits) as caught:
            Line().serve()
        self.assertIs(type(caught.exception), NobodyWaits)
        self.assertEqual(caught.exception.args[0], "the line is empty")


class OthersTest(unittest.TestCase):
    def test_short_line(self):
        line = ShortLine(2)
        for name in "abc":
            line.join(name)
        self.assertIsInstance(line, Line)
        self.assertEqual([line.serve(), len(line), line.most], ["a", 1, 2])

    def test_last_served(self):
        for names in (["Ana", "Beto"], []):
            with self.subTest(names=names):
                self.assertEqual(last_served(names), names[-1] if names else None)

    def test_drain(self):
        self.assertEqual(drain(Line("ab")), ["a", "b"])
"""
OF_THE_OTHERS = {"short_line", "last_served", "drain"}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("line"), REFERENCE, CHECKS)


def test_each_test_is_worth_a_point_of_the_last_task_that_it_uses(lesson):
    points = {name: task.points for name, task in lesson.exercise.tasks.items()}
    assert points == {"Line": 9, "ShortLine": 1, "last_served": 1, "drain": 1}


def test_a_class_that_is_derived_from_list_earns_full_marks(lesson):
    start, end = REFERENCE.index("class Line"), REFERENCE.index("class ShortLine")
    as_a_list = """\
class Line(list):
    join = list.append
    first = property(lambda self: self[0])

    def serve(self):
        if not self:
            raise NobodyWaits("the line is empty")
        return self.pop(0)

    def names(self):
        return self[:]

    def __add__(self, other):
        return Line([*self, *other])

"""
    assert lesson.failed(REFERENCE[:start] + as_a_list + REFERENCE[end:]) == set()


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pop(0)", "pop()"),
        ("return list(self.people)", "return self.people"),
        ("= list(people)", "= people if isinstance(people, list) else list(people)"),
        ('NobodyWaits("the line is empty")', 'IndexError("the line is empty")'),
        ("    @property\n", ""),
        ("def __len__", "def size"),
        ("def __eq__", "def equals"),
    ],
)
def test_the_tests_of_a_wrong_class_end_as_under_plain_pytest(lesson, old, new):
    wrong = lesson.changed(old, new).replace("while True:", "for _ in range(9):")
    failed = lesson.failed(wrong)
    assert failed
    assert failed == lesson.failed_under_plain_pytest(wrong) - OF_THE_OTHERS


def test_a_wrong_class_is_charged_once(lesson):
    """Its callers use it, catch its exception, derive from it, and are given one by a check."""
    tasks = lesson.grade(lesson.changed("pop(0)", "pop()")).report.tasks
    assert {name for name, task in tasks.items() if task.score < task.max_score} == {"Line"}
    assert [tasks[name].judged_with for name in ("ShortLine", "last_served", "drain")] == [
        ("Line",)
    ] * 3


def test_a_wrong_caller_of_a_wrong_class_still_loses(lesson):
    wrong = lesson.changed("pop(0)", "pop()").replace("return last", "return None")
    assert lesson.failed(wrong) & OF_THE_OTHERS == {"last_served"}


def test_feedback_has_the_fewest_lines_that_go_wrong_and_they_do(lesson):
    wrong = lesson.changed("pop(0)", "pop()")
    [finding, *_rest] = lesson.grade(wrong).feedback.findings["Line"]
    assert finding.earlier_calls == ("line = Line()", "line.join('Ana')", "line.join('Davi')")
    assert "line.serve() returned 'Davi', but it should return 'Ana'." in lesson.told(wrong)
    pasted = {}
    exec("\n".join([wrong, *finding.earlier_calls]), pasted)
    assert eval(finding.call, pasted) == "Davi"


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('NobodyWaits("the', 'IndexError("the', "IndexError: the line is empty, but it should raise NobodyWaits"),
        ("line is empty\")", "end\")", "but it should raise NobodyWaits: the line is empty."),
        ("iter(self.people)", "reversed(self.people)", "list(line) returned ['Davi', "),
        ("self.people + other.people", "other.people + self.people", "line3 is Line(['Beto', 'Ana'])"),
        ("return list(self.people)", "return self.people", "result[:] = ["),
        ("self.people.pop(0)", "self.people[0]", "len(line) returned 1, but it should return 0."),
        ("def __add__", "def plus", "unsupported operand type(s) for +: 'Line' and 'Line'"),
        ("class NobodyWaits", "class Nobody", "NobodyWaits is not written yet."),
    ],
)  # fmt: skip
def test_feedback_says_what_was_seen(lesson, old, new, said):
    graded = lesson.grade(lesson.changed(old, new).replace("while True:", "for _ in range(9):"))
    messages = " ".join(check.message for check in graded.report.checks).replace("`", "")
    calls = [line for finding in graded.feedback.findings["Line"] for line in finding.earlier_calls]
    assert said in messages + " ".join(calls)
    assert not graded.flags


def test_the_faulty_line_of_a_method_is_found(lesson):
    wrong = lesson.changed("return self.people[0]", "return self.people[1]")
    [line] = lesson.grade(wrong, quick=False).report.tasks["Line"].lines
    assert "self.people[1]" in wrong.split("\n")[line - 1]


def test_a_class_whose_methods_are_all_empty_is_not_written(lesson):
    empty = block("""
        class Line:
            def __init__(self, people=()):
                pass
    """)
    task = lesson.grade(empty).report.tasks["Line"]
    assert (task.score, task.mistake) == (0, "not-written")


def test_a_method_that_never_ends_costs_only_its_own_tests(lesson):
    endless = lesson.changed("return self.people[0]", "while True: pass")
    assert lesson.failed(endless) == {"first"}
    assert "line.first was still running" in lesson.told(endless)
