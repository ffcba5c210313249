"""A pytest file that was written with no thought of the kit does what its author expects."""

import pytest

from grader import InputError
from tests.kit import block, run_pytest, write
from tests.lessons import Lesson, failed, told

REFERENCE = """\
import random
import sys
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path

RATE = Decimal("0.21")


class Size(Enum):
    SMALL = 1
    LARGE = 2


@dataclass
class Box:
    size: Size
    weight: int = 0


def bigger(box):
    return Box(Size.LARGE, box.weight * 2)


def taxed(price):
    return price * (1 + RATE)


def due(day, days):
    return day + timedelta(days)


def ask_age():
    while not (typed := input("Age: ")).isdigit():
        print("A number, please")
    return int(typed)


def total_typed():
    return sum(map(int, sys.stdin))


def warn(text):
    print(text, file=sys.stderr)


def copy_upper(source, target):
    Path(target).write_text(open(source).read().upper())


def roll():
    return random.randint(1, 6)


def apply_twice(function, value):
    return function(function(value))


def heaviest(boxes, key):
    return max(boxes, key=key)


def counting():
    number = 0
    while True:
        number += 1
        yield number


def use(resource):
    with resource:
        resource.work()


def leave():
    exit(3)
"""
CHECKS = """\
import io
import tempfile
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from unittest import mock

import pytest

import work
from work import RATE, Box, Size, bigger

SMALL_BOX = Box(Size.SMALL, 3)


@pytest.fixture(scope="module")
def boxes():
    return [Box(Size.SMALL, 1), Box(Size.SMALL, 9), Box(Size.LARGE, 2)]


class Resource:
    def __init__(self):
        self.steps = []

    def __enter__(self):
        self.steps.append("open")

    def __exit__(self, *error):
        self.steps.append("close")

    def work(self):
        self.steps.append("work")


def test_rate():
    assert RATE == Decimal("0.21")


@pytest.mark.parametrize(("box", "weight"), [(SMALL_BOX, 6), (Box(Size.LARGE), 0)])
def test_bigger(box, weight):
    assert bigger(box) == Box(Size.LARGE, weight)
    assert bigger(box).size is Size.LARGE


@pytest.mark.parametrize("size", list(Size))
def test_any_size(size):
    assert bigger(Box(size)).size in list(Size)


def test_taxed():
    assert work.taxed(Decimal(100)) == 121


def test_due(subtests):
    for start, end in [(date(2026, 2, 27), date(2026, 3, 1)), (datetime(2026, 1, 1, 9), datetime(2026, 1, 3, 9))]:
        with subtests.test(start=start):
            assert work.due(start, 2) == end


def test_ask_age(monkeypatch, capsys):
    typed = iter(["ten", "10"])
    monkeypatch.setattr("builtins.input", lambda prompt="": next(typed))
    assert work.ask_age() == 10
    assert capsys.readouterr().out == "A number, please\\n"


def test_prompt(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("7\\n"))
    work.ask_age()
    assert capsys.readouterr().out == "Age: "


@mock.patch("sys.stdin", new_callable=lambda: io.StringIO("1\\n2\\n"))
def test_total_typed(stdin):
    assert work.total_typed() == 3


def test_warn(capsys):
    work.warn("careful")
    assert capsys.readouterr().err == "careful\\n"


def test_copy(tmp_path):
    (tmp_path / "a.txt").write_text("hola")
    work.copy_upper(tmp_path / "a.txt", str(tmp_path / "b.txt"))
    assert (tmp_path / "b.txt").read_text() == "HOLA"


def test_copy_here(monkeypatch):
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        patch.chdir(folder)
        Path("a.txt").write_text("sí")
        work.copy_upper("a.txt", "b.txt")
        assert Path("b.txt").read_text() == "SÍ"


def test_open_is_patched(tmp_path):
    with mock.patch("work.open", mock.mock_open(read_data="x"), create=True) as opened:
        work.copy_upper("nowhere.txt", tmp_path / "b.txt")
    opened.assert_called_once_with("nowhere.txt")


def test_roll():
    with mock.patch("random.randint", return_value=4) as randint:
        assert work.roll() == 4
    randint.assert_called_once_with(1, 6)


def test_apply_twice():
    seen = []
    assert work.apply_twice(lambda x: seen.append(x) or x + 1, 5) == 7
    assert seen == [5, 6]
    with pytest.raises(ZeroDivisionError):
        work.apply_twice(lambda x: 1 / x, 0)


def test_heaviest(boxes):
    assert work.heaviest(boxes, key=lambda box: box.weight) is boxes[1]


def test_lightest(boxes):
    assert work.heaviest(boxes, key=lambda box: -box.weight) is boxes[0]


def test_counting():
    assert list(islice(work.counting(), 2000))[-1] == 2000


def test_use():
    work.use(resource := Resource())
    assert resource.steps == ["open", "work", "close"]


def test_leave():
    with pytest.raises(SystemExit) as ending:
        work.leave()
    assert ending.value.code == 3


@pytest.mark.skip
def test_skipped():
    assert work.roll() == 7
"""
SLIPS = {
    "box.weight * 2": "box.weight + 2",
    "(1 + RATE)": "RATE",
    "timedelta(days)": "timedelta(hours=days)",
    '"A number, please"': '"A number"',
    "sum(map": "max(map",
    ", file=sys.stderr": "",
    ".upper()": "",
    "randint(1, 6)": "randint(0, 6)",
    "function(function(value))": "function(value)",
    "max(boxes": "min(boxes",
    "number += 1": "number += 2",
    "with resource:": "if resource:",
    "exit(3)": "exit(2)",
}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("shop"), REFERENCE, CHECKS)


@pytest.fixture(scope="module")
def all_wrong(lesson):
    text = lesson.reference
    for old, new in SLIPS.items():
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def graded(lesson, all_wrong):
    return lesson.grade(all_wrong)


@pytest.mark.slow
def test_the_reference_earns_a_point_for_each_test_that_is_not_skipped(lesson):
    report = lesson.grade(REFERENCE).report
    assert report.score == report.max_score == CHECKS.count("def test_") - 1


def test_every_test_ends_as_under_plain_pytest(lesson, all_wrong, graded):
    assert len(failed(graded)) == 15
    assert failed(graded) == lesson.failed_under_plain_pytest(all_wrong)


@pytest.mark.slow
def test_the_same_under_pytest_with_the_kits_plugin(lesson, all_wrong, tmp_path):
    def outcome(*options):
        done = run_pytest("-q", "--tb=no", lesson.folder / "checks", *options, cwd=tmp_path)
        return done.stdout.strip().splitlines()[-1]

    assert outcome().startswith("21 passed, 1 skipped")
    wrong = write(tmp_path, {"ana.py": all_wrong}) / "ana.py"
    assert outcome("--submission", wrong).startswith("18 failed, 5 passed")


@pytest.mark.parametrize(
    ("task", "said"),
    [
        ("due", "due(datetime.date(2026, 2, 27), 2) returned datetime.date(2026, 2, 27), but it"),
        ("ask_age", "typed = iter(['ten', '10'])"),
        ("ask_age", "It should print: A number, please"),
        ("copy_upper", "the file b.txt holds 'sí'. It should hold 'SÍ'."),
        ("bigger", "Box(size=<Size.LARGE: 2>, weight=2)"),
        ("apply_twice", "apply_twice(function, 5) returned 6, but it should return 7."),
    ],
)
def test_feedback_says_what_was_seen(graded, task, said):
    messages = " ".join(check.message for check in graded.report.checks if check.task == task)
    assert said in messages.replace("`", "") + told(graded, task)


@pytest.mark.slow
def test_no_message_has_a_temporary_path_or_the_words_of_a_mock(lesson, all_wrong, graded):
    assert lesson.grade(all_wrong) == graded
    assert "expected call" not in str(graded)


def test_a_wrong_constant_is_charged_once(lesson):
    assert lesson.failed(lesson.changed('"0.21"', '"0.12"')) == {"rate"}


@pytest.mark.slow
def test_only_the_last_guess_at_a_constant_counts(lesson):
    assert lesson.failed(REFERENCE + 'RATE = Decimal("0.5")\n') == {"rate"}


def test_an_enum_or_a_dataclass_of_the_references_is_a_value(tmp_path):
    checks = """\
        import dataclasses

        def test_bigger(student, reference):
            box = reference.Box(reference.Size.SMALL, 4)
            assert student.bigger(box) == reference.bigger(box)
            assert student.bigger(box).size == reference.Size.LARGE
            assert [field.name for field in dataclasses.fields(student.bigger(box))][0] == "size"
        """
    lesson = Lesson(tmp_path, REFERENCE, checks)
    assert lesson.failed(REFERENCE) == set()
    assert lesson.failed(lesson.changed("Box(Size.LARGE,", "Box(Size.SMALL,")) == {"bigger"}


def test_a_data_file_beside_the_checks_can_be_passed(tmp_path):
    checks = """\
        from pathlib import Path
        from work import first_word

        def test_first_word():
            assert first_word(Path(__file__).with_name("poem.txt")) == "Verde"
        """
    reference = "def first_word(path):\n    return open(path).read().split()[0]\n"
    lesson = Lesson(tmp_path, reference, checks, more={"checks/poem.txt": "Verde que te quiero"})
    assert lesson.failed(reference) == set()
    assert lesson.failed(lesson.changed("[0]", "[1]")) == {"first_word"}


def test_a_conftest_and_a_helper_module_may_import_the_students_module(tmp_path):
    more = {
        "checks/conftest.py": block("""
            import pytest
            from work import Box, Size

            @pytest.fixture
            def box():
                return Box(Size.SMALL, 1)
        """),
        "checks/box_asserts.py": block("""
            from work import Size

            def is_large(box):
                return box.size is Size.LARGE
        """),
    }
    checks = """\
        from box_asserts import is_large
        from work import *

        def test_bigger(box):
            assert is_large(bigger(box))
        """
    lesson = Lesson(tmp_path, REFERENCE, checks, more=more)
    assert lesson.failed(lesson.changed("Box(Size.LARGE,", "Box(Size.SMALL,")) == {"bigger"}
    done = run_pytest("-q", "checks", cwd=lesson.folder)
    assert "1 passed" in done.stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("IS_OK = work.roll() != 7", "uses a value of the student's outside any test"),
        ("ROLLS = list(work.counting())", "uses a value of the student's outside any test"),
        ("class Crate(work.Box): pass", "derives a class from the student's outside any test"),
        ("from work import rol", "cannot import name 'rol'"),
    ],
)
def test_what_needs_a_student_before_there_is_one_is_refused(tmp_path, line, said):
    lesson = Lesson(
        tmp_path, REFERENCE, f"import work\n{line}\ndef test_roll(): assert work.roll()"
    )
    with pytest.raises(InputError, match=said):
        lesson.grade(REFERENCE)
