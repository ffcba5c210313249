"""An instructor's own class and tests, with no markers, as the README has them begin."""

import pytest

from tests.lessons import Lesson

REFERENCE = '''\
LOW_STOCK = 3
SECRET = 7


class Shop:
    def __init__(self):
        self.stock = SECRET - 7

    def add(self, count):
        """
        >>> Shop().add(2)
        2
        """
        if count <= 0:
            raise ValueError("the count must be positive")
        self.stock += count
        return self.stock

    def is_low(self):
        """Whether fewer than LOW_STOCK are left."""
        return self.stock < LOW_STOCK

    def describe(self):
        raise NotImplementedError("A kind of shop says this.")
'''
CHECKS = """\
import pytest

from work import Shop


@pytest.fixture
def shop():
    shop = Shop()
    shop.add(3)
    return shop


def test_zero(shop):
    with pytest.raises(ValueError, match="positive"):
        shop.add(0)


def test_enough(shop):
    assert not shop.is_low()
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    lesson = Lesson(tmp_path_factory.mktemp("shop"), REFERENCE, CHECKS)
    assert lesson.handout().returncode == 0
    lesson.skeleton = (lesson.root / "home" / "work.py").read_text("utf-8")
    return lesson


def test_a_constant_that_a_docstring_names_is_given_and_no_other(lesson):
    assert "LOW_STOCK = 3" in lesson.skeleton
    assert "SECRET" not in lesson.skeleton


def test_a_message_is_held_to_the_words_that_the_check_asks_for(lesson):
    told = lesson.told(lesson.changed("the count must be positive", "no"))
    assert "raised ValueError: no, but its message should contain positive." in told


def test_a_failed_check_tells_of_the_calls_that_its_fixture_made(lesson):
    checks = lesson.grade(lesson.changed("< LOW_STOCK", "<= LOW_STOCK")).report.checks
    [message] = [check.message for check in checks if check.message]
    assert "It came after `shop = Shop(); shop.add(3)`." in message


def test_a_method_with_no_example_is_not_passed_at_home_until_it_is_written(lesson):
    done = lesson.at_home(
        lesson.changed("return self.stock < LOW_STOCK", "raise NotImplementedError")
    )
    assert done.returncode == 1
    assert "Shop.is_low is not written yet." in done.stdout
    assert lesson.at_home(REFERENCE).returncode == 0


def test_a_right_program_may_put_a_file_in_a_zip(tmp_path):
    reference = """\
        import zipfile

        def packed(text):
            with open("a.txt", "w") as file:
                file.write(text)
            with zipfile.ZipFile("a.zip", "w") as archive:
                archive.write("a.txt")
            with zipfile.ZipFile("a.zip") as archive:
                return archive.read("a.txt").decode()
    """
    checks = """\
        from work import packed

        def test_comes_back(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            assert packed("hola") == "hola"
    """
    lesson = Lesson(tmp_path, reference, checks)
    assert lesson.failed(lesson.reference) == set()
