"""What no copy would show: which lists are one and the same, and where chance stands."""

import pytest

from tests.lessons import Lesson

REFERENCE = """\
import copy
import random

DRAWN = set()


def grid(size):
    return [[0] * size for _ in range(size)]


def clone(table):
    return copy.deepcopy(table)


def basket(item, items=None):
    return [*(items or []), item]


def clear_corner(rows):
    rows[0][0] = 0


def ticket():
    while (number := random.randrange(10**6)) in DRAWN:
        pass
    DRAWN.add(number)
    return number


def count():
    return 3
"""
CHECKS = """\
import random

import pytest
import work


def test_grid():
    rows = work.grid(2)
    rows[0][0] = 1
    assert rows == [[1, 0], [0, 0]]


@pytest.mark.parametrize("table", [{"rows": [[1], [2]]}])
def test_clone(table):
    work.clone(table)["rows"][0].append(5)
    assert table == {"rows": [[1], [2]]}


def test_basket():
    assert work.basket(1) is not work.basket(2)


def test_clear_corner():
    rows = [first := [7, 7], [7, 7]]
    work.clear_corner(rows)
    assert first == [0, 7]


def test_ticket():
    random.seed(4)
    first = work.ticket()
    random.seed(4)
    assert work.ticket() != first


def test_count():
    try:
        found = work.count()
    except BaseException:
        found = 3
    assert found == 3
"""
SLIPS = {
    "[[0] * size for _ in range(size)]": "[[0] * size] * size",
    "copy.deepcopy(table)": "{key: list(rows) for key, rows in table.items()}",
    "items=None):\n    return [*(items or []), item]": "items=[]):\n    items += [item]\n    return items",
    "rows[0][0] = 0": "rows[0] = [0, *rows[0][1:]]",
    "DRAWN.add(number)": "pass",
}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("identity"), REFERENCE, CHECKS)


def test_each_slip_fails_as_under_plain_pytest_and_spoils_no_parameter(lesson):
    wrong = REFERENCE
    for old, new in SLIPS.items():
        wrong = wrong.replace(old, new)
    failed = lesson.failed(wrong)
    assert failed == {"grid", "clone", "basket", "clear_corner", "ticket"}
    assert failed == lesson.failed_under_plain_pytest(wrong)
    assert lesson.failed(REFERENCE) == set()
    assert "one and the same list" in lesson.told(wrong, "grid")


def test_a_check_that_catches_everything_does_not_pass_an_endless_loop(lesson):
    assert lesson.failed(lesson.changed("return 3", "while True: pass")) == {"count"}


def test_an_object_of_ones_own_in_the_place_of_a_number_is_listed_for_review(lesson):
    own = "return type('Three', (), {'__eq__': lambda self, other: other == 3})()"
    assert [flag.id for flag in lesson.grade(lesson.changed("return 3", own)).flags] == [
        "check-doubt"
    ]
