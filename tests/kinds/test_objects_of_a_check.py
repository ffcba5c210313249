"""A check's own classes, objects and exceptions work beside the student's, as under pytest."""

import pytest

from tests.kit import notes
from tests.lessons import Lesson

STACK = """
    from abc import ABC, abstractmethod

    class Shape(ABC):
        @abstractmethod
        def area(self): ...

        def describe(self):
            return f"area {self.area()}"

    class Stack:
        def __init__(self):
            self.items = []

        def push(self, item):
            self.items.append(item)

        def pop(self):
            return self.items.pop()

        def peek(self):
            return self.items[-1]
"""
SUBCLASSES = """
    from work import Shape, Stack

    def test_describe():
        class Square(Shape):
            def area(self):
                return 4

        assert Square().describe() == "area 4"

    def test_peek_does_not_pop():
        popped = []

        class Watched(Stack):
            def pop(self):
                popped.append(super().pop())
                return popped[-1]

        stack = Watched()
        stack.push(1)
        assert stack.peek() == 1 and popped == []
        assert stack.pop() == 1 and popped == [1]
"""


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("self.items[-1]", "self.items[len(self.items) - 1]", set()),
        ("self.items[-1]", "self.push(top := self.pop()) or top", {"peek_does_not_pop"}),
        ("{self.area()}", "{self.area() + 1}", {"describe"}),
    ],
)
def test_the_students_code_calls_the_methods_that_a_check_overrides(tmp_path, old, new, failing):
    lesson = Lesson(tmp_path, STACK, SUBCLASSES)
    assert lesson.failed(lesson.changed(old, new)) == failing


UNDO = """
    class Undo:
        def __init__(self, items):
            self.items = items

        def __enter__(self):
            self.saved = list(self.items)
            return self.items

        def __exit__(self, kind, error, traceback):
            if kind is not None:
                self.items[:] = self.saved
"""
UNDO_CHECKS = """
    import pytest
    from work import Undo

    def test_undoes():
        numbers = [1]
        with pytest.raises(KeyError), Undo(numbers):
            numbers.append(2)
            raise KeyError
        assert numbers == [1]
"""


def test_an_exit_may_look_at_its_traceback(tmp_path):
    lesson = Lesson(tmp_path, UNDO, UNDO_CHECKS)
    assert lesson.failed(lesson.changed("if kind", "if traceback")) == set()


def test_a_failure_that_no_call_shows_is_told_with_all_the_calls(tmp_path):
    lesson = Lesson(tmp_path, UNDO, UNDO_CHECKS)
    assert lesson.told(lesson.changed("items[:] =", "items =")).startswith("undo.__exit__(")


def test_a_program_may_mark_a_checks_function_or_object(tmp_path):
    checks = """
        from work import visit

        class Vertex:
            pass

        vertex = Vertex()

        def test_visits_once():
            def action(vertex):
                seen.append(vertex)

            seen = []
            visit([vertex, vertex], action)
            assert seen == [vertex]
    """
    reference = """
        def visit(vertices, action):
            for vertex in dict.fromkeys(vertices):
                action(vertex)
    """
    marking = """
        def visit(vertices, action):
            action.calls = 0
            for vertex in vertices:
                if not hasattr(vertex, "_seen"):
                    vertex._seen = True
                    action.calls += 1
                    action(vertex)
    """
    lesson = Lesson(tmp_path, reference, checks)
    classmate = marking.replace("calls", "visits")  # The first one's marks must be gone by then.
    assert lesson.failed(marking) == lesson.failed(classmate) == set()


def test_a_program_that_is_refused_a_private_attribute_is_listed(tmp_path):
    checks = """
        from work import empty

        class Account:
            _balance = 5

            def clear(self):
                self._balance = 0

        def test_empties():
            empty(account := Account())
            assert account._balance == 0
    """
    lesson = Lesson(tmp_path, "def empty(account): account.clear()", checks)
    [note] = notes(lesson.grade("def empty(account): account._balance = 0"))
    assert note == "empty uses _balance of an object of the check's, which the sandbox refuses."


def test_a_subclass_of_a_check_works_from_init_on_and_as_an_argument(tmp_path):
    reference = """
        class Bag:
            def __init__(self, items):
                self.items = []
                for item in items:
                    self.add(item)

            def add(self, item):
                self.items.append(item)

            def like(self, items):
                return type(self)(items)

            def pour_into(self, other):
                for item in self.items:
                    other.add(item)
                return other
    """
    checks = """
        from work import Bag

        def test_adds_each():
            class Doubling(Bag):
                def add(self, item):
                    super().add(2 * item)

            other = Doubling([1])
            assert Bag([2]).pour_into(other) is other and other.items == [2, 4]
            assert type(other)([3]).items == other.like([3]).items == [6] and other.items == [2, 4]
    """
    lesson = Lesson(tmp_path, reference, checks)
    assert lesson.failed(reference) == set()
    assert lesson.failed(lesson.changed("other.add", "other.items.append")) == {"adds_each"}
