"""An exercise of two files, with checks as an instructor would write them."""

import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import grader
from tests.kit import block, queens, run, run_pytest, write

NOTAS = '''
def media(notas, quitar=0):
    """The mean, without the lowest marks.

    >>> round(media({"a": 1.0, "b": 2.0}), 1)
    1.5
    """
    if not notas:
        raise ValueError("sin notas")
    quedan = sorted(notas.values())[quitar:]
    return sum(quedan) / len(quedan)


def eco(valor):
    """
    >>> eco((1, {2}))
    (1, {2})
    """
    return valor


def cost(filas) -> None:
    """
    >>> cost([[2, 1]])
    1
    """
    filas[0].sort()
    filas.append(len(filas))
    print(len(filas) - 1)
'''
MEDIA = """
@task("media", points=6)
@pytest.mark.parametrize("quitar", [0, 1, 2])
def test_drops_the_lowest(student, reference, quitar):
    notas = {"a": 4.0, "b": 8.0, "c": 9.5}
    assert student.media(notas, quitar=quitar) == pytest.approx(reference.media(notas, quitar=quitar))

@task("media", points=4)
def test_no_marks(student):
    "with no marks"
    with pytest.raises(ValueError):
        student.media({})
"""


@pytest.fixture
def exercise(tmp_path):
    def made(checks, solution=NOTAS, **more):
        header = "import pytest\nfrom grader import task\n"
        files = {
            "solution/notas.py": solution,
            "checks/test_a.py": header + textwrap.dedent(checks),
        }
        return write(tmp_path / "notas", files | more)

    return made


def grade(folder, *texts, **options):
    out = write(folder.parent / "class", {f"s{n}.py": text for n, text in enumerate(texts)})
    return grader.grade(out, exercise=folder, **options).students


def lost(report):
    return {check.id: check.message for check in report.checks if check.verdict != "passed"}


def test_parameters_share_the_points_and_a_failure_shows_the_call(exercise):
    right, wrong, silent, own_error = grade(
        exercise(MEDIA),
        NOTAS,
        NOTAS.replace("[quitar:]", "[min(quitar, 1):]"),
        NOTAS.replace('raise ValueError("sin notas")', "return 0"),
        "class Mal(ValueError): pass\n" + NOTAS.replace("raise ValueError", "raise Mal"),
    )
    assert [r.score for r in (right, wrong, silent, own_error)] == [10, 8, 6, 10]
    assert [c.title for c in right.checks][2:] == ["drops the lowest", "with no marks"]
    assert lost(wrong) == {
        "media.drops_the_lowest[2]": "`media({'a': 4.0, 'b': 8.0, 'c': 9.5}, quitar=2)` returned `8.75`, but it should return `9.5 ± 9.5e-06`."
    }
    assert lost(silent) == {
        "media.no_marks": "`media({})` returned `0`, but it should raise `ValueError`."
    }


def test_values_go_in_and_out_as_in_python(exercise):
    folder = exercise("""
        from fractions import Fraction
        VALUES = [0.1, float("inf"), 10**40, (1, [2]), {1: {2}, (3,): "ñ"}, frozenset("a"), b"x",
                  Fraction(1, 3), 1j, None, True, "x" * 50_000, list(range(20_000)), [[[[[[1]]]]]]]
        @task("eco", points=14)
        @pytest.mark.parametrize("value", VALUES, ids=map(str, range(14)))
        def test_echo(student, value):
            back = student.eco(value)
            assert back == value and type(back) is type(value)
        @task("eco")
        def test_is_the_same_list(student):
            given = [1]
            assert student.eco(given) is given
    """)
    copies, lists = grade(
        folder,
        "import copy\neco = lambda v: copy.deepcopy(v)",
        "def eco(v):\n    return list(v) if type(v) is tuple else v",
    )
    assert (list(lost(copies)), list(lost(lists))) == (["eco.is_the_same_list"], ["eco.echo[3]"])


def test_a_change_to_an_argument_shows_and_never_reaches_the_next_student(exercise):
    folder = exercise("""
        @task("cost")
        @pytest.mark.parametrize("filas", [[[2, 1]]])
        def test_in_place(student, filas):
            first = filas[0]
            assert student.cost(filas) == "1\\n"
            assert (first, filas) == ([1, 2], [[1, 2], 1])
    """)
    spoils, right = grade(
        folder,
        block("""
            def cost(f):
                f.clear()
                print(1)"""),
        NOTAS,
    )
    assert (spoils.score, right.score) == (0, 1)
    assert lost(spoils) == {
        "cost.in_place[filas0]": "After `cost([[2, 1]])`, its arguments are `[]`."
    }


def test_calls_share_a_module_within_a_check_and_not_between_checks(exercise):
    folder = exercise("""
        @task("eco")
        def test_twice(student):
            assert student.eco([1]) == student.eco([1]) == [1]
        @task("eco")
        def test_once(student):
            assert student.eco([2]) == [2]
    """)
    (report,) = grade(
        folder,
        block("""
            def eco(v, visto=[]):
                visto += v
                return visto"""),
    )
    assert list(lost(report)) == ["eco.twice"] and "not after others" in lost(report)["eco.twice"]


def test_fixtures_skips_and_fail_mean_what_they_always_do(exercise):
    checks = """
        @task("eco", 2)
        def test_fixture(student, siete, tmp_path):
            if student.eco(siete) != 7:
                pytest.fail("Seven is seven.")
        @task("eco", 50)
        @pytest.mark.skip
        def test_marked(student): assert False
        @task("eco", 50)
        def test_skips(student): pytest.skip()
        @task("eco", 50)
        @pytest.mark.xfail
        def test_expected(student): assert False
        class TestMany:
            @task("eco", 1)
            def test_first(self, student):
                uno, dos = student.eco(1), student.eco(2)
                assert uno == 1, f"One is one, not {uno}."
    """
    conftest = {
        "checks/conftest.py": block("""
            import pytest
            @pytest.fixture(scope='session')
            def siete():
                yield 7""")
    }
    folder = exercise(checks, **conftest)
    assert [(r.score, r.max_score) for r in grade(folder, NOTAS)] == [(3, 3)]
    write(folder.parent, {"ana.py": "def eco(v):\n    return v if v == 7 else -v"})
    said = queens("check", folder.parent / "ana.py", "--exercise", folder).stdout
    assert "eco(1) returned -1" in said and "One is one, not -1." in said and "uno ==" not in said


def test_an_answer_of_another_shape_is_wrong_and_an_endless_one_is_no_exception(exercise):
    folder = exercise("""
        @task("eco")
        def test_shape(student):
            assert student.eco([5])[0] == 5
        @task("media")
        def test_raises(student):
            with pytest.raises(ValueError, match="sin"):
                student.media({})
    """)
    (report,) = grade(
        folder,
        block("""
            def eco(v):
                v
                print(v)
            def media(n):
                while True: pass"""),
    )
    assert [(c.verdict, c.score) for c in report.checks] == [("over-budget", 0), ("wrong", 0)]


def test_a_misspelt_name_earns_nothing_here_and_is_put_before_a_person(exercise):
    (report,) = grade(exercise(MEDIA), NOTAS.replace("def media", "def Media"))
    assert report.score == 0 and "calls it Media" in report.attention[0]


@pytest.mark.parametrize(
    ("checks", "status", "said"),
    [
        (
            block("""
                @task("eco")
                def test_a(student):
                    assert student.eco(1) == 2"""),
            2,
            "the reference fails the check eco.a: eco(1) returned 1",
        ),
        (
            block("""
                @task("eco")
                def test_a(student):
                    pass"""),
            2,
            "the empty skeleton earns the points of eco.a",
        ),
        (
            block("""
                @task("ecco")
                def test_a(student):
                    pass"""),
            2,
            "class or constant. Is it eco?",
        ),
        ("def test_a(student):\n    pass", 2, "has no check with points"),
        ("def test_a(:", 2, "test_a.py does not load"),
        ("", 2, "no check with points"),
        (
            block("""
                @task("eco")
                def test_a(student, nada):
                    pass"""),
            2,
            "test_a.py, line 3: the check eco.a is broken: no fixture nada",
        ),
        (
            block("""
                @task("eco")
                @pytest.mark.timeout(0.2)
                def test_a(student):
                    while True: pass"""),
            3,
            "eco.a did not end in time",
        ),
    ],
)
def test_an_unsound_exercise_is_refused_in_one_line(checks, status, said, exercise, tmp_path):
    done = queens("handout", "--exercise", exercise(checks), "--out", tmp_path / "h")
    assert (done.returncode, done.stderr.count("\n")) == (status, 1) and said in done.stderr
    assert not (tmp_path / "h").exists()


def test_a_check_that_never_ends_on_one_student_is_our_fault_on_any_thread(exercise):
    folder = exercise("""
        @task("eco")
        @pytest.mark.timeout(1)
        def test_a(student):
            value = student.eco(1)
            while value != 1: pass
    """)
    with ThreadPoolExecutor(1) as thread:
        for executor in (None, thread):
            stuck, right = grade(folder, "def eco(v):\n    return 2", NOTAS, executor=executor)
            assert (stuck.status, stuck.score, right.score) == ("grader-fault", None, 1)


def test_plain_pytest_gives_its_usual_report(exercise):
    folder = exercise(MEDIA)
    write(folder, {"ana.py": NOTAS.replace("[quitar:]", "")})
    done = run(sys.executable, "-m", "pytest", "checks", "--submission", "ana.py", cwd=folder)
    assert "2 failed, 2 passed" in done.stdout and "Expected: 8.75" in done.stdout


def test_no_handout_is_written_with_an_example_that_is_not_true(exercise, tmp_path):
    untrue = exercise(MEDIA, NOTAS.replace("    1.5", "    2.5"))
    done = queens("handout", "--exercise", untrue, "--out", tmp_path / "h")
    assert done.returncode == 2 and "docstring of media is not true" in done.stderr


@pytest.mark.slow
def test_any_doctest_is_a_public_test(exercise, tmp_path):
    queens("handout", "--exercise", exercise(MEDIA), "--out", tmp_path / "h")
    for text, status in [(NOTAS, 0), (NOTAS.replace(" / len(quedan)", ""), 1)]:
        write(tmp_path, {"h/notas.py": text})
        assert run_pytest(cwd=tmp_path / "h").returncode == status


def test_an_edit_of_the_reference_is_never_graded_by_what_was_remembered(exercise):
    folder, check = exercise(MEDIA), ("check", "ana.py", "--exercise", "notas")
    write(folder.parent, {"ana.py": NOTAS})
    assert [queens(*check, cwd=folder.parent).returncode for _run in range(2)] == [0, 0]
    write(folder, {"solution/notas.py": NOTAS.replace("raise ValueError", "raise KeyError")})
    assert "the reference fails" in queens(*check, cwd=folder.parent).stderr
