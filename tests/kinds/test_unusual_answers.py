"""Answers and callbacks that are more than plain data are graded as pytest would, and told truly."""

import pytest

from grader.errors import InputError
from tests.kit import block, notes, queens, write
from tests.lessons import Lesson, failed, told

COUNTERS = {
    "dict": "def count(words):\n    return {word: words.count(word) for word in words}\n",
    "Counter": "from collections import Counter\ndef count(words):\n    return Counter(words)\n",
    "defaultdict": block("""
        from collections import Counter, defaultdict
        def count(words):
            return defaultdict(int, Counter(words))
    """),
    "defaultdict with a lambda": block("""
        from collections import Counter, defaultdict
        def count(words):
            return defaultdict(lambda: 0, Counter(words))
    """),
}
ABSENT_IS_ZERO = """
    from work import count

    def test_absent():
        assert count(["x"])["z"] == 0
"""
ABSENT_RAISES = """
    import pytest
    from work import count

    def test_absent():
        with pytest.raises(KeyError):
            count(["x"])["z"]
"""


@pytest.mark.parametrize(
    ("reference", "checks", "failing"),
    [
        ("defaultdict", ABSENT_IS_ZERO, {"dict"}),
        ("dict", ABSENT_RAISES, COUNTERS.keys() - {"dict"}),
    ],
)
def test_a_dictionary_keeps_what_it_does_for_an_absent_key(tmp_path, reference, checks, failing):
    lesson = Lesson(tmp_path, COUNTERS[reference], checks)
    assert {kind for kind, program in COUNTERS.items() if lesson.failed(program)} == failing


def test_a_call_is_not_told_to_raise_what_a_later_step_should(tmp_path):
    said = Lesson(tmp_path, COUNTERS["dict"], ABSENT_RAISES).told(COUNTERS["Counter"])
    assert "should raise" not in said
    assert "Its type is Counter. With a right program it is dict." in said


def test_the_items_of_a_set_are_shown_in_order(tmp_path):
    checks = "from work import letters\ndef test_all(): assert letters('queen') == set('queen')"
    lesson = Lesson(tmp_path, "def letters(word): return set(word)", checks)
    said = lesson.told("def letters(word): return set(word + 'sa')")
    assert "{'a', 'e', 'n', 'q', 's', 'u'}, but it should return {'e', 'n', 'q', 'u'}" in said


PAYING = """
    class Short(Exception):
        def __init__(self, needed):
            self.needed = needed

    def pay(amount):
        raise Short(amount)
"""
PAYING_CHECKS = """
    import pytest
    from work import Short, pay

    def test_needed():
        with pytest.raises(Short) as caught:
            pay(1)
        assert caught.value.needed == 1
"""


def test_a_students_exception_may_derive_from_base_exception(tmp_path):
    lesson = Lesson(tmp_path, PAYING, PAYING_CHECKS)
    assert lesson.failed(lesson.changed("(Exception)", "(BaseException)")) == set()


def test_the_lines_to_paste_keep_an_exception_that_is_looked_at(tmp_path):
    lesson = Lesson(tmp_path, PAYING, PAYING_CHECKS)
    said = lesson.told(lesson.changed("Short(amount)", "Short(amount + 1)"))
    assert "error.needed returned 2" in said
    assert "except Exception as raised: error = raised" in said


def test_an_iterator_that_the_program_used_up_fails_only_its_check(tmp_path):
    checks = """
        from work import take

        def test_takes():
            assert take(2, iter([1, 2, 3])) == [1, 2]

        def test_leaves_the_rest():
            items = iter([1, 2, 3])
            take(2, items)
            assert next(items) == 3
    """
    lesson = Lesson(tmp_path, "def take(n, items): return [next(items) for _ in range(n)]", checks)
    assert lesson.failed("def take(n, items): return list(items)[:n]") == {"leaves_the_rest"}


def test_a_loop_over_an_empty_answer_fails_its_check(tmp_path):
    checks = """
        from work import squares

        def test_last():
            for square in squares(3):
                last = square
            assert last == 4
    """
    lesson = Lesson(tmp_path, "def squares(n): return [i * i for i in range(n)]", checks)
    assert lesson.failed("def squares(n): return []") == {"last"}


EVENS = """
    def evens(n=0):
        while True:
            if n % 2 == 0:
                yield n
            n += 1
"""


@pytest.mark.slow
def test_an_endless_generator_that_gets_stuck_fails_only_its_check(tmp_path):
    checks = """
        from work import evens

        def test_first():
            assert next(evens()) == 0

        def test_odd_start():
            assert next(evens(3)) == 4
    """
    lesson = Lesson(tmp_path, EVENS, checks)
    assert lesson.failed(lesson.changed("n += 1", "    n += 1")) == {"odd_start"}


def test_another_kind_of_iterator_is_not_blamed_on_earlier_calls(tmp_path):
    checks = """
        import types
        from work import countdown

        def test_is_a_generator():
            assert isinstance(countdown(3), types.GeneratorType)
    """
    lesson = Lesson(tmp_path, "def countdown(n): yield from range(n, 0, -1)", checks)
    said = lesson.told("def countdown(n): return iter(range(n, 0, -1))")
    assert "first call" not in said
    assert "With a right program it is generator." in said


def test_a_callback_that_raises_is_shown_as_one(tmp_path):
    reference = """
        def retry(attempt):
            try:
                return attempt()
            except ValueError:
                return attempt()
    """
    checks = """
        from unittest.mock import Mock
        from work import retry

        def test_tries_again():
            assert retry(Mock(side_effect=[ValueError("no"), 7])) == 7
    """
    said = Lesson(tmp_path, reference, checks).told("def retry(attempt): return attempt()")
    assert "attempt = Mock(side_effect=[ValueError('no')])" in said
    assert "A function that your code calls raised this error." in said


SAVING = """
    def save(path, words):
        with open(path, "w") as file:
            file.write(" ".join(words))

    def save_sorted(path, words):
        save(path, sorted(words))

    def ask_word():
        return input().strip()

    def ask_twice():
        return ask_word() + ask_word()
"""
SAVING_CHECKS = """
    from work import ask_twice, ask_word, save, save_sorted

    def test_replaces(tmp_path):
        (tmp_path / "words").write_text("a")
        save(tmp_path / "words", ["a", "b"])
        assert (tmp_path / "words").read_text() == "a b"

    def test_sorted(tmp_path):
        save_sorted(tmp_path / "words", ["b", "a"])
        assert (tmp_path / "words").read_text() == "a b"

    def test_already_sorted(tmp_path):
        save_sorted(tmp_path / "words", ["a", "b"])
        assert (tmp_path / "words").read_text() == "a b"

    def test_word(monkeypatch):
        monkeypatch.setattr("builtins.input", lambda: " a ")
        assert ask_word() == "a"

    def test_twice(monkeypatch):
        monkeypatch.setattr("builtins.input", lambda: " a ")
        assert ask_twice() == "aa"
"""


@pytest.fixture(scope="module")
def saving(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("saving"), SAVING, SAVING_CHECKS)


@pytest.mark.parametrize(
    ("old", "new", "lost"), [('" ".join', '"".join', "replaces"), (".strip()", "", "word")]
)
def test_a_helper_that_writes_a_file_or_reads_input_is_charged_once(saving, old, new, lost):
    graded = saving.grade(saving.changed(old, new))
    assert (failed(graded), notes(graded)) == ({lost}, ())


def test_a_caller_is_told_what_its_stand_in_wrote(saving):
    both = saving.changed('" ".join', '"".join').replace("sorted(words)", "words")
    said = told(saving.grade(both), "save_sorted")
    assert "the file words holds 'b a'" in said and "write_text" not in said


def test_the_lines_to_paste_keep_a_files_earlier_content(saving):
    said = saving.told(saving.changed('"w"', '"a"'))
    assert "holds 'aa b'" in said and "Path('words').write_text('a')" in said


def test_a_file_that_is_written_as_it_was_is_not_called_unwritten(saving):
    said = saving.told(saving.changed('" ".join(words)', "words[0]"))
    assert "did not create or change the file words. It should hold 'a b'." in said


def test_no_line_is_blamed_in_a_function_that_is_the_references(tmp_path):
    reference = """
        class Account:
            fee = 1

            def cost(self, amount):
                return amount + self.fee

        class Savings(Account):
            fee = 0

            def rate(self):
                return 2
    """
    checks = "from work import Savings\ndef test_cost(): assert Savings().cost(10) == 10"
    lesson = Lesson(tmp_path, reference, checks)
    graded = lesson.grade(lesson.changed("    fee = 0\n", ""), quick=False)
    line_of_the_sum = 6
    assert failed(graded) and line_of_the_sum not in graded.report.tasks["Savings"].lines


@pytest.mark.parametrize("fixture", ["capsys", "capfd"])
def test_output_that_a_check_leaves_unread_is_not_printed(tmp_path, fixture):
    checks = f"from work import greet\ndef test_greets({fixture}): assert greet() == 1"
    lesson = Lesson(tmp_path, "def greet():\n    print('Oi')\n    return 1", checks)
    write(tmp_path, {"work.py": "def greet():\n    print('Hola')\n    return 1"})
    done = queens("check", "work.py", "--exercise", lesson.folder, cwd=tmp_path)
    assert (done.returncode, done.stdout.split("\n")[0]) == (0, "work.py: 1 / 1")
    assert "Hola" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("import runpy; runpy.run_module('work')", r"uses runpy, .* call run\(student\)"),
        (
            "import work; assert capsys.readouterr().out",
            r"imported is not captured.* run\(student\)",
        ),
        ("import inspect, work; inspect.getsource(work.one)", "uses inspect, .* must_recurse"),
    ],
)
def test_a_refusal_names_the_way_that_is_not_supported(tmp_path, line, said):
    reference = "def one(): return 1\nprint(one())"
    lesson = Lesson(tmp_path, reference, f"def test_it(capsys):\n    {line}\n")
    with pytest.raises(InputError, match=said):
        lesson.grade(reference)


def test_a_number_too_long_for_python_to_write_is_rounded(tmp_path):
    checks = "from work import double\ndef test_huge(): assert double(10**5000) == 2 * 10**5000"
    said = Lesson(tmp_path, "def double(n): return 2 * n", checks).told(
        "def double(n): return 3 * n"
    )
    assert "double(1.00000e+5000) returned 3.00000e+5000, but it should return 2.00000e" in said


def test_an_error_that_an_earlier_answer_led_to_is_blamed_on_that_answer(tmp_path):
    reference = """
        class Queue:
            def __init__(self, items):
                self.items, self.size = items, len(items)

            def get(self):
                self.size -= 1
                return self.items.pop(0)

            def __len__(self):
                return self.size
    """
    checks = """
        from work import Queue

        def test_drains():
            queue, taken = Queue([1, 2]), []
            while len(queue):
                taken.append(queue.get())
            assert taken == [1, 2]
    """
    lesson = Lesson(tmp_path, reference, checks)
    assert lesson.told(lesson.changed("self.size -= 1", "pass")).startswith("len(queue) returned 2")


def test_an_exit_that_the_check_wants_is_not_blamed(tmp_path):
    reference = "import sys\ndef main():\n    print('usage', file=sys.stderr)\n    sys.exit(2)"
    checks = """
        import pytest
        from work import main

        def test_usage(capsys):
            with pytest.raises(SystemExit):
                main()
            assert "usage" in capsys.readouterr().err
    """
    lesson = Lesson(tmp_path, reference, checks)
    said = lesson.told(lesson.changed("'usage'", "'help'"))
    assert "raised SystemExit: 2, as it should" in said and "ends the whole program" not in said


def test_a_patch_is_not_taken_for_an_earlier_call(tmp_path):
    checks = """
        import work

        def test_patched(monkeypatch):
            monkeypatch.setattr(work, "RATE", 3, raising=False)
            assert work.price(2) == 6
    """
    lesson = Lesson(tmp_path, "RATE = 2\ndef price(n): return RATE * n", checks)
    said = lesson.told("RATE = 2\ndef price(n): return RATE**n")
    assert "price(2) returned 9" in said and "first call" not in said


def test_a_dictionary_with_its_own_factory_can_be_given_back(tmp_path):
    size = "def size(counts):\n    return len(counts)\n"
    checks = "from work import count, size\ndef test_size(): assert size(count(['x', 'x'])) == 1"
    lesson = Lesson(tmp_path, COUNTERS["dict"] + size, checks)
    assert lesson.failed(COUNTERS["defaultdict with a lambda"] + size) == set()
