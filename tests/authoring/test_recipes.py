"""The recipes of docs/exercises.md. Each touches only the exercise's folder."""

import re
import shutil

import pytest

import grader
from grader import api
from tests.kit import ONLY_DRAWING, POINTS, REFERENCE, ROOT, changed, queens, run_pytest, write

GUIDE = (ROOT / "docs" / "exercises.md").read_text("utf-8")


def from_the_guide(first_words):
    return next(
        code for code in re.findall(r"(?s)```python\n(.*?)```", GUIDE) if first_words in code
    )


@pytest.fixture(scope="module")
def queens_copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy") / "reinas-2027"
    assert queens("new", folder, "--copy").returncode == 0
    return folder


@pytest.fixture
def copy(queens_copy, tmp_path):
    return shutil.copytree(queens_copy, tmp_path / "reinas-2027")


def graded(folder, text):
    return grader.grade(
        write(folder.parent, {"ana.py": text}) / "ana.py", exercise=folder, quick=True
    ).students[0]


def lost(report):
    return [task for task, result in report.tasks.items() if result.score < result.max_score]


@pytest.mark.slow
def test_the_starter_goes_from_new_to_a_graded_class(tmp_path):
    assert queens("new", "sums", cwd=tmp_path).returncode == 0
    assert queens("new", "sums", cwd=tmp_path).returncode == 2
    done = queens("handout", "--exercise", "sums", "--out", "h", "--lang", "es", cwd=tmp_path)
    assert done.returncode == 0 and "no es translation" in done.stderr
    right = (tmp_path / "sums" / "solution" / "subsets.py").read_text("utf-8")
    assert "reinas" not in "".join(
        p.read_text("utf-8") for p in tmp_path.glob("h/**/*.*") if p.is_file()
    )
    assert run_pytest(cwd=tmp_path / "h").returncode == 1
    shutil.copytree(tmp_path / "h", tmp_path / "class" / "carla")
    write(
        tmp_path,
        {
            "class/ana.py": right,
            "class/beto.py": right.replace("<= target", "< target"),
            "h/subsets.py": right,
        },
    )
    assert run_pytest(cwd=tmp_path / "h").returncode == 0
    said = queens("grade", "class", "--exercise", "sums", "--out", "out", cwd=tmp_path).stdout
    assert re.findall(r"(?m)^(?:ana|beto|carla) +(.*)", said) == [
        "10",
        "7  fits: target-excluded",
        "0  fits, subsets: not-written",
    ]
    assert "keeps all its points" in (tmp_path / "out/feedback/beto.html").read_text("utf-8")


@pytest.mark.slow
def test_the_starters_checks_catch_its_mutants(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    done = queens("mutants", "--exercise", "sums", cwd=tmp_path)
    caught, total = (
        int(re.search(rf"(\d+) {what}", done.stdout)[1]) for what in ("caught", "mutants")
    )
    assert done.returncode == 0 and total > 30 and caught >= total - 3


@pytest.mark.slow
def test_a_seventh_task(copy, tmp_path):
    seventh = from_the_guide("def contar(")
    write(copy, {"solution/reinas.py": changed("if __name__", f"{seventh}\n\nif __name__")})
    write(copy, {"checks/test_contar.py": from_the_guide('@task("contar"')})
    wrong_helper = changed("c + k, ", "") + seventh
    reports = [graded(copy, text) for text in (REFERENCE + seventh, REFERENCE, wrong_helper)]
    assert [(r.max_score, lost(r)) for r in reports] == [
        (110, []),
        (110, ["contar"]),
        (110, ["disponibles"]),
    ]
    assert queens("handout", "--exercise", copy, "--out", tmp_path / "h").returncode == 0
    write(tmp_path, {"h/reinas.py": REFERENCE + "def contar(ocup, n=8):\n    return 0\n"})
    assert "1 failed, 6 passed" in run_pytest(cwd=tmp_path / "h").stdout


@pytest.mark.slow
def test_the_functions_in_english(tmp_path):
    pairs = re.findall(r"--rename (\w+)=(\w+)", GUIDE)
    assert [old for old, _new in pairs] == list(POINTS)
    queens("new", "english", "--copy", *(f"--rename={a}={b}" for a, b in pairs), cwd=tmp_path)
    renamed = re.sub(r"\w+", lambda word: dict(pairs).get(word[0], word[0]), changed("c + k, ", ""))
    report = graded(tmp_path / "english", renamed)
    assert (lost(report), report.tasks["available"].mistake) == (["available"], "one-diagonal")
    done = queens("handout", "--exercise", "english", "--out", "h", "--lang", "pt", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert not re.search(
        "hayConflicto|resolverPila", (tmp_path / "h" / "README.md").read_text("utf-8")
    )


@pytest.mark.slow
@pytest.mark.parametrize(("square", "is_in_a_first_solution"), [((0, 0), True), ((3, 7), False)])
def test_next_years_edition_with_a_forbidden_square(square, is_in_a_first_solution, copy):
    edition = changed(
        "    return libres", f"    return [x for x in libres if (len(ocup), x) != {square}]"
    )
    edition = edition.replace(
        "pila[-1]\n    for i",
        f"pila[-1]\n    if (fila - 1, columna - 1) == {square}:\n        return True\n    for i",
    )
    write(copy, {"solution/reinas.py": edition})
    assert graded(copy, edition).score == 100
    old = graded(copy, REFERENCE)
    assert lost(old) == ["disponibles", "hayConflicto"]
    assert [old.tasks[task].mistake for task in lost(old)] == [None, None]
    said = " ".join(check.message for check in old.checks)
    assert "no queen may stand in" in said and "attacked" not in said
    own_test = (
        REFERENCE.replace("in disponibles(", "in libres_de(")
        + "def libres_de(ocup, n):\n    return [x for x in range(n) if all(abs(x - c) not in (0, len(ocup) - f) for f, c in enumerate(ocup))]"
    )
    searches = ["resolver", *["primeraSolucion"] * is_in_a_first_solution]
    assert lost(graded(copy, own_test)) == ["disponibles", *searches, "hayConflicto"]


@pytest.mark.slow
def test_an_edited_text_keeps_its_old_translation_for_review(copy, tmp_path):
    write(copy, {"solution/reinas.py": changed("lower k by one.", "lower k by just one.")})
    assert "1 texts to translate" in queens("translate", "es", "--exercise", copy).stdout
    catalogue = (copy / "locale" / "es.po").read_text("utf-8")
    assert re.search(
        r'#, fuzzy\nmsgid "After each queen, lower k by just one."\nmsgstr "\w', catalogue
    )
    done = queens("handout", "--exercise", copy, "--out", tmp_path / "h", "--lang", "es")
    assert done.returncode == 0 and "lower k by just one" in done.stderr


@pytest.mark.slow
def test_the_first_releases_check_and_mistake_still_work(copy):
    check = """
from grader.grading.plugin import task
from grader.grading.student import Student
from grader.i18n import _

@task("hayConflicto", points=1, title=_("a long diagonal"))
def test_sees_a_long_diagonal(student: Student) -> None:
    assert student.hayConflicto([(1, 4), (2, 1), (3, 5), (4, 7)])
    assert not student.hayConflicto([(1, 4), (2, 1), (3, 5), (4, 8)])

@task("resolverPila", 1, _("tuples"))
def test_as_an_instructor_would(student):
    assert student.resolverPila(n=4) == [(1, 2), (2, 4), (3, 1), (4, 3)]
"""
    mistake = """
from grader.exercise import reference

@mistake("last-column-forgotten", _("The last column is never offered"), _("Where does `range` stop?"))
def last_column_forgotten(ocup: list[int], n: int) -> list[int]:
    return reference.disponibles(ocup, n - 1)
"""
    attacks = (copy / "mistakes" / "attacks.py").read_text("utf-8")
    write(copy, {"checks/test_old.py": check, "mistakes/attacks.py": attacks + mistake})
    report = graded(copy, changed("list(range(n))", "list(range(n - 1))"))
    assert (report.max_score, lost(report)) == (100, ["disponibles"])
    assert report.tasks["disponibles"].mistake == "last-column-forgotten"


@pytest.mark.slow
def test_a_copy_of_the_queens_shares_nothing_with_them(copy):
    assert "grader.exercise" not in "".join(path.read_text("utf-8") for path in copy.rglob("*.py"))
    assert graded(copy, ONLY_DRAWING).score == 10
    assert api.open_exercise(copy).reference is not api.open_exercise().reference
