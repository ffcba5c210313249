"""Iterators, context managers, recursive methods and the like, as a course on data structures has."""

import pytest

from tests.lessons import Lesson

REFERENCE = '''\
from dataclasses import dataclass


class Empty(Exception):
    pass


class Count:
    made = 0

    def __init__(self, end):
        self.end = end

    def __iter__(self):
        return iter(range(self.end))

    def __eq__(self, other):
        return self.end == other.end

    def __mul__(self, times):
        return Count(self.end * times)

    __rmul__ = __mul__

    @property
    def last(self):
        """
        >>> Count(0).last
        Traceback (most recent call last):
        work.Empty
        """
        if not self.end:
            raise Empty
        return self.end - 1


@dataclass
class Tree:
    key: int
    right: "Tree | None" = None

    def insert(self, key):
        self.right = self.right.insert(key) if self.right else Tree(key)
        return self

    def height(self):
        return 1 + (self.right.height() if self.right else 0)


def each(items, visit):
    for item in items:
        visit(item)


def in_order(items) -> None:
    items.sort()


def first_line(name):
    with open(name) as file:
        return file.readline()
'''
CHECKS = """\
from unittest import mock

import pytest
from grader import must_recurse
from work import Count, Empty, Tree, each, first_line, in_order


def test_sum():
    assert sum(Count(600)) == 179700


def test_double():
    assert 2 * Count(2) == Count(4)


def test_last():
    assert isinstance(Count.last, property) and Count.made == 0
    with pytest.raises(Empty):
        Count(0).last


@must_recurse
def test_height():
    tree = Tree(0)
    for key in range(1, 8):
        tree.insert(key)
    assert tree.height() == 8


def test_each():
    seen = []
    each([1, 2], seen.append)
    assert seen == [1, 2]


def test_in_order():
    assert in_order([2, 1]) is None


def test_first_line():
    with mock.patch("builtins.open", mock.mock_open(read_data="a\\nb")):
        assert first_line("any") == "a\\n"
"""
ITS_OWN_ITERATOR = """self.at = 0
        return self

    def __next__(self):
        if self.at == self.end:
            raise StopIteration
        self.at += 1
        return self.at - 1"""
BY_A_LOOP = """height, tree = 0, self
        while tree:
            height, tree = height + 1, tree.right
        return height"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("harder"), REFERENCE, CHECKS)


def test_an_iterator_that_starts_anew_on_iter_is_not_started_anew_by_the_kit(lesson):
    assert lesson.failed(lesson.changed("return iter(range(self.end))", ITS_OWN_ITERATOR)) == set()


def test_recursion_that_only_builds_the_data_does_not_count(lesson):
    looping = lesson.changed("return 1 + (self.right.height() if self.right else 0)", BY_A_LOOP)
    assert lesson.failed(looping) == {"height"}


@pytest.mark.sweep(quick_one_in=2)
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def __eq__", "def equals", "This check tries a == b, and your class has no __eq__."),
        (
            "in items:",
            "in reversed(items):",
            "received [2, 1]. With a right program it receives [1, 2].",
        ),
        (
            "items.sort()",
            "items.sort()\n    return items",
            "not the right answer. A right answer is None.",
        ),
        ("range(self.end)", "range(2, self.end)", "list(count) returned [2, 3, "),
    ],
)
def test_feedback_names_what_differs(lesson, old, new, said):
    assert said in lesson.told(lesson.changed(old, new))


@pytest.mark.slow
def test_its_handout_has_the_class_attributes_that_the_checks_need(lesson):
    done = lesson.handout()
    assert done.returncode == 0, done.stderr
    skeleton = (lesson.root / "home" / "work.py").read_text("utf-8")
    assert "    made = 0\n" in skeleton and "    __rmul__ = __mul__\n" in skeleton
