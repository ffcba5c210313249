"""A wrong helper costs its callers nothing. Where that cannot be done, the student is listed."""

import pytest

from tests.kit import losses, notes
from tests.lessons import Lesson

TICKETS = """
    import random

    count = 0

    def next_id():
        global count
        count += 1
        return count

    def ticket():
        return f"T{next_id()}"

    def roll():
        return random.randint(1, 6)

    def rolls(n):
        return [roll() for _ in range(n)]
"""
TICKETS_CHECKS = """
    import random

    from work import next_id, roll, rolls, ticket

    def test_ids():
        assert [next_id(), next_id()] == [1, 2]

    def test_tickets():
        assert ticket() != ticket()

    def test_roll():
        assert {roll() for _ in range(60)} == {1, 2, 3, 4, 5, 6}

    def test_seeded():
        random.seed(7)
        assert rolls(3) == [3, 2, 4]

    def test_rolls():
        assert set(rolls(60)) == {1, 2, 3, 4, 5, 6}
"""


@pytest.mark.parametrize(
    ("old", "new", "lost"), [("global count", "pass", "next_id"), ("(1, 6)", "(0, 6)", "roll")]
)
def test_a_helper_that_answers_otherwise_each_time_is_charged_once(tmp_path, old, new, lost):
    lesson = Lesson(tmp_path, TICKETS, TICKETS_CHECKS)
    graded = lesson.grade(lesson.changed(old, new))
    assert (losses(graded), notes(graded)) == ({lost: 1}, ())


def test_a_helper_that_shares_a_global_with_its_caller_is_listed(tmp_path):
    reference = """
        parent = {}

        def find(x):
            while parent[x] != x:
                x = parent[x]
            return x

        def connected(a, b):
            return find(a) == find(b)
    """
    checks = """
        import work

        def test_find():
            work.parent.update({1: 2, 2: 3, 3: 3})
            assert work.find(1) == 3

        def test_connected():
            work.parent.update({1: 2, 2: 3, 3: 3})
            assert work.connected(1, 3)
    """
    lesson = Lesson(tmp_path, reference, checks)
    wrong = lesson.changed("while", "if")
    [note] = notes(lesson.grade(wrong))
    assert note.startswith("connected cannot be checked with a right find")
    assert "KeyError" not in lesson.told(wrong, "connected")


def test_a_class_that_passes_its_checks_and_spoils_two_tasks_is_listed(tmp_path):
    reference = """
        class Node:
            def __init__(self, key, rest=None):
                self.key, self.rest = key, rest

        def size(node):
            return 1 + size(node.rest) if node else 0

        def keys(node):
            return [node.key, *keys(node.rest)] if node else []
    """
    checks = """
        from work import Node, keys, size

        def test_node():
            assert Node(1).key == 1

        def test_size():
            assert size(Node(2, Node(1))) == 2

        def test_keys():
            assert keys(Node(2, Node(1))) == [2, 1]
    """
    lesson = Lesson(tmp_path, reference, checks)
    [note] = notes(lesson.grade(lesson.changed("= key, rest", "= key, None")))
    assert note.startswith("Node passes its own checks, but size, keys pass only with a right Node")
    both_wrong = lesson.changed("1 + size", "2 + size").replace("node.key, *", "*")
    assert notes(lesson.grade(both_wrong)) == ()
