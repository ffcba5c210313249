"""What a skeleton holds, with nbgrader's markers and without."""

import json

import pytest

from grader import InputError
from tests.kit import block
from tests.lessons import Lesson

MARKED = '''\
"""Count coins."""

from dataclasses import dataclass

COINS = (1, 2, 5)
### BEGIN SOLUTION
LARGEST = 5
### END SOLUTION


def is_a_coin(value):
    return value in COINS


@dataclass
class Purse:
    """
    >>> purse = Purse([])
    >>> purse.add(2)
    >>> purse.coins, is_a_coin(2)
    ([2], True)
    """

    coins: list

    def add(self, coin):
        ### BEGIN SOLUTION
        self.coins.append(coin)
        ### END SOLUTION


def total(coins):
    """
    >>> purse = Purse([])
    >>> purse.add(COINS[0])
    >>> total(purse.coins)
    1
    """
    coins = list(coins)
    ### BEGIN SOLUTION
    return sum(filter(is_a_coin, coins))
    ### END SOLUTION
'''
CHECKS = """\
from work import LARGEST, Purse, is_a_coin, total


def test_given():
    assert is_a_coin(2)


def test_largest():
    assert LARGEST == 5


def test_add():
    purse = Purse([])
    purse.add(5)
    assert purse.coins == [5]


def test_total():
    assert total([1, 3, 5]) == 6
"""
UNMARKED = '''\
import functools

SECRET_TABLE = {1: 10}
EMPTY = "-"


class Full(Exception):
    """There is no room."""


class Shelf:
    """
    >>> Shelf().top
    '-'
    """

    def __init__(self):
        self._books = []

    @property
    def top(self):
        """The last book."""
        return self._last() or EMPTY

    def _last(self):
        return self._books[-1] if self._books else None

    def put(self, book):
        if self._books:
            raise Full
        self._books.append(book)


@functools.cache
def price(size):
    return SECRET_TABLE[size]
'''
OF_THE_SHELF = """\
import pytest
from work import EMPTY, Full, Shelf, price


def test_shelf():
    shelf = Shelf()
    assert shelf.top == EMPTY
    shelf.put("a")
    with pytest.raises(Full):
        shelf.put("b")


def test_price():
    assert price(1) == 10
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    lesson = Lesson(tmp_path_factory.mktemp("coins"), MARKED, CHECKS)
    done = lesson.handout()
    assert done.returncode == 0, done.stderr
    lesson.skeleton = (lesson.root / "home" / "work.py").read_text("utf-8")
    return lesson


def test_what_is_given_whole_is_no_task(lesson):
    assert {n: t.points for n, t in lesson.exercise.tasks.items()} == {
        "LARGEST": 1,
        "Purse": 1,
        "total": 1,
    }


def test_the_skeleton_is_the_reference_less_the_marked_regions(lesson):
    lines = [line for line in lesson.skeleton.split("\n") if line.strip()]
    kept = [line for line in MARKED.split("\n") if line.strip() and "SOLUTION" not in line]
    assert [line for line in kept if line not in lines] == [
        '"""Count coins."""',
        "LARGEST = 5",
        "        self.coins.append(coin)",
        "    return sum(filter(is_a_coin, coins))",
    ]
    assert "LARGEST = None  # Replace this line with your code." in lines


def test_the_notebook_has_the_same_code_and_neither_earns_anything(lesson):
    cells = json.loads((lesson.root / "home" / "work.ipynb").read_bytes())["cells"]
    cells = [cell for cell in cells if not cell["id"].startswith("check-")]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"][1:-1]
    assert "\n".join(code).split() == lesson.skeleton.partition('\n"""')[2].split()
    assert lesson.grade(lesson.skeleton).report.score == 0


@pytest.mark.slow
def test_at_home_a_right_program_passes_and_a_caller_waits_for_its_class(lesson):
    assert lesson.at_home(MARKED).returncode == 0
    done = lesson.at_home(lesson.changed("append(coin)", "append(-coin)"))
    assert done.returncode == 1
    assert "gives ([-2], True), but it should give ([2], True)" in done.stdout


def test_with_no_markers_only_signatures_and_what_the_checks_import_are_given(tmp_path):
    lesson = Lesson(tmp_path, UNMARKED, OF_THE_SHELF)
    assert lesson.handout().returncode == 0
    skeleton = (tmp_path / "home" / "work.py").read_text("utf-8")
    for given in ('EMPTY = "-"', "class Full(Exception):", "@property", "def put(self, book):"):
        assert given in skeleton
    for answer in ("SECRET_TABLE", "_books", "_last", "cache"):
        assert answer not in skeleton
    assert lesson.grade(skeleton).report.score == 0


def test_no_handout_is_written_whose_example_needs_what_students_lack(tmp_path):
    reference = """\
        def helper(x):
            return x

        def twice(x):
            '''
            >>> twice(helper(2))
            4
            '''
            return 2 * helper(x)
        """
    done = Lesson(
        tmp_path, reference, "def test_it(student): assert student.twice(1) == 2"
    ).handout()
    assert done.returncode == 2
    assert "uses helper, which students are not given" in done.stderr


@pytest.mark.slow
def test_no_handout_is_written_that_the_references_answers_fail(tmp_path):
    reference = """\
        def name():
            '''
            >>> name() + "!"
            'work!'
            '''
            return __name__
        """
    done = Lesson(tmp_path, reference, "def test_it(student): assert student.name()").handout()
    assert done.returncode == 2
    assert "filled in with the reference's answers, fails its public tests" in done.stderr
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("reference", "checks", "said"),
    [
        (
            MARKED.replace("### END SOLUTION\n", "", 1),
            CHECKS,
            "line 26: this marker has no partner",
        ),
        (MARKED, CHECKS + "import grader\ngrader.task('COINS')(test_given)", "given all of it"),
        (
            MARKED,
            CHECKS
            + block("""
                def test_bad():
                    import pytest
                    pytest.raises(TypeError, total, 3)"""),
            "skeleton earns",
        ),
    ],
)
def test_a_slip_in_the_markers_is_refused(tmp_path, reference, checks, said):
    with pytest.raises(InputError, match=said):
        Lesson(tmp_path, reference, checks).grade(reference)
