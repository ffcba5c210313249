"""An author's slip is refused with its place, or it is harmless. It never passes a wrong program."""

import textwrap
import zipfile

import pytest

import grader
from tests.kit import block, queens, write

RIGHT = "def double(x):\n    return 2 * x\n"
WRONG_BEYOND_ONE = "def double(x):\n    return x + 1\n"
HEADER = """\
import random, pytest
from grader import task

@task("double")
def test_one(student):
    assert student.double(1) == 2

"""  # The text that follows begins on line 8.


@pytest.fixture
def exercise(tmp_path):
    def made(checks="", solution=RIGHT, more=None):
        text = HEADER + textwrap.dedent(checks).lstrip("\n")
        files = {"solution/work.py": solution, "checks/test_a.py": text}
        return write(tmp_path / "exercise", files | (more or {}))

    return made


def refusal(folder):
    done = queens("check", folder / "solution" / "work.py", "--exercise", folder)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


def reports(folder, *texts):
    students = write(folder.parent / "class", {f"s{at}.py": text for at, text in enumerate(texts)})
    return grader.grade(students, exercise=folder, quick=True).students


SLIPS = {
    "an iterator": (
        """
        CASES = zip([2, 3], [4, 6])
        @task("double")
        def test_many(student):
            assert student.double(1) == 2
            for x, right in CASES:
                assert student.double(x) == right
        """,
        "line 8: CASES is an iterator",
    ),
    "an iterator as a parameter": (
        """
        @task("double")
        @pytest.mark.parametrize("numbers", [iter([2, 3])])
        def test_many(student, numbers):
            assert all(student.double(x) == 2 * x for x in [1, *numbers])
        """,
        "line 8: the parameter numbers is an iterator",
    ),
    "a list that is emptied": (
        """
        CASES = [2, 3]
        @task("double")
        def test_many(student):
            assert student.double(1) == 2
            while CASES:
                assert student.double(CASES[-1]) == 2 * CASES.pop()
        """,
        "line 9: the check double.many does less",
    ),
    "another name": (
        """
        @task("double")
        def check_two(student):
            assert student.double(2) == 4
        """,
        "line 9: check_two has @task, but is never run",
    ),
    "a class with another name": (
        """
        class Checks:
            @task("double")
            def test_two(self, student):
                assert student.double(2) == 4
        """,
        "line 10: test_two has @task, but is never run",
    ),
    "one name twice": (
        """
        @task("double")
        def test_one(student):
            assert student.double(1)
        """,
        "line 5: test_one is never run, since line 9 takes its name",
    ),
    "return": (
        """
        @task("double")
        def test_two(student):
            return student.double(2) == 4
        """,
        "line 10: what a check returns is ignored",
    ),
    "return of a call": (
        """
        @task("double")
        def test_two(student):
            return all(student.double(x) == 2 * x for x in (2, 3))
        """,
        "line 8: the check double.two is broken: what a check returns is ignored",
    ),
    "no assert": (
        """
        @task("double")
        def test_two(student):
            student.double(2) == 4
        """,
        "line 10: this comparison decides nothing",
    ),
    "a tuple": (
        """
        @task("double")
        def test_two(student):
            assert (student.double(2) == 4, "Two and two.")
        """,
        "line 10: this assert is always true",
    ),
    "an unknown mark": (
        """
        @task("double")
        @pytest.mark.parametrise("x", [2])
        def test_two(student, x):
            assert student.double(x) == 4
        """,
        "parametrise",
    ),
    "a typo in a task's name": (
        """
        @task("double")
        def test_two(student):
            assert student.duoble(2) == 4
        """,
        "line 8: the check double.two is broken: AttributeError",
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_refused_with_its_file_and_line(exercise, slip):
    checks, said = SLIPS[slip]
    message = refusal(exercise(checks))
    assert "test_a.py" in message and said in message


def test_a_check_in_a_file_that_pytest_passes_over_is_refused(exercise):
    said = refusal(exercise(more={"checks/tests_more.py": HEADER}))
    assert "tests_more.py, line 5: test_one has @task, but is never run" in said


@pytest.mark.parametrize("conftest", ["import nowhere", "def broken(:"])
def test_a_broken_conftest_is_refused(exercise, conftest):
    assert "conftest.py does not load" in refusal(exercise(more={"checks/conftest.py": conftest}))


@pytest.mark.parametrize(
    ("solution", "said"),
    [
        (
            block("""
                import numpy as np
                def double(x):
                    return np.add(x, x)"""),
            "line 1: the reference needs the module numpy",
        ),
        (
            block("""
                import threading
                def double(x):
                    threading.Thread().start()"""),
            "line 3: the reference needs threads",
        ),
    ],
)
def test_a_reference_that_needs_what_the_sandbox_lacks_is_told_so(exercise, solution, said):
    assert said in refusal(exercise(solution=solution))


def test_an_iterator_that_only_parametrize_reads_is_no_slip(exercise):
    folder = exercise("""
        CASES = list(zip([2, 3], [4, 6]))
        NUMBERS = map(int, "23")
        TABLE = [x for x in NUMBERS]
        @task("double")
        @pytest.mark.parametrize(("x", "right"), CASES)
        def test_many(student, x, right):
            assert student.double(x) == right
    """)
    assert [report.score for report in reports(folder, RIGHT, WRONG_BEYOND_ONE)] == [2, 1]


@pytest.mark.parametrize("way_out", ["pytest.skip()", "pytest.xfail()"])
def test_a_skip_that_the_students_answer_leads_to_is_a_failure(exercise, way_out):
    folder = exercise(f"""
        @task("double", 9)
        def test_two(student):
            if student.double(2) != 4:
                {way_out}
    """)
    assert [report.score for report in reports(folder, RIGHT, WRONG_BEYOND_ONE)] == [10, 1]


def test_a_check_that_is_needed_and_returns_false_blocks(exercise):
    folder = exercise("""
        def knows_two(student):
            return student.double(2) == 4
        @task("double", 9)
        def test_again(student):
            student.needs(knows_two)
            assert student.double(1) == 2
    """)
    assert [report.score for report in reports(folder, RIGHT, WRONG_BEYOND_ONE)] == [10, 1]


def test_each_parameter_draws_numbers_of_its_own_and_the_same_for_everyone(exercise):
    folder = exercise("""
        @task("double", 3)
        @pytest.mark.parametrize("turn", range(3))
        def test_any(student, turn):
            x = random.randrange(2, 10**6)
            assert student.double(x) == 2 * x
    """)
    ana, beto = (
        [c.message for c in r.checks[1:]] for r in reports(folder, *[WRONG_BEYOND_ONE] * 2)
    )
    assert ana == beto and len(set(ana)) == 3


@pytest.mark.slow
def test_a_check_that_was_skipped_counts_once_its_package_is_there(exercise, tmp_path):
    folder = exercise("""
        @task("double", 9)
        def test_two(student):
            assert student.double(2) == pytest.importorskip("numbers_of_mine").FOUR
    """)
    write(tmp_path, {"class/ana.py": WRONG_BEYOND_ONE, "packages/other.py": ""})

    def said():
        flags = ["--exercise", folder, "--out", "out"]
        return queens("grade", "class", *flags, cwd=tmp_path, PYTHONPATH="packages").stdout

    assert "Mean 1.0 of 1." in said()
    write(tmp_path, {"packages/numbers_of_mine.py": "FOUR = 4"})
    assert "Mean 1.0 of 10." in said()


def test_a_data_file_at_the_top_of_the_exercise_goes_to_the_platform(exercise, tmp_path):
    checks = """
        from pathlib import Path
        @task("double")
        def test_from_a_file(student):
            assert student.double(int((Path(__file__).parents[1] / "x.txt").read_text())) == 4
    """
    folder = exercise(checks, more={"x.txt": "2", "notes.txt": "No check reads this."})
    queens("gradescope", "--exercise", folder, "--out", tmp_path / "a.zip")
    names = zipfile.ZipFile(tmp_path / "a.zip").namelist()
    assert [name for name in names if name.startswith("exercise/") and ".txt" in name] == [
        "exercise/x.txt"
    ]
