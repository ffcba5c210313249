"""The folders that `queens new` wrote in release 0.2, with and without --copy and --rename."""

import re
import shutil
import sys

import pytest

import grader
from tests.kit import REFERENCE, ROOT, changed, queens, run, write

STORED = ROOT / "tests" / "stored" / "format-2"
ENGLISH_NAMES = {
    "disponibles": "available",
    "resolver": "solve",
    "pintaTablero": "draw_board",
    "primeraSolucion": "first_solution",
    "hayConflicto": "has_conflict",
    "resolverPila": "solve_with_stack",
}
# As release 0.2 graded these, from examples/, with that copy.
GRADES = {
    "carla-ficticia": (88, ["one-diagonal"]),
    "davi-exemplo": (90, ["pops-once"]),
    "hugo-amostra": (90, []),
}


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(STORED / "exercises.zip", tmp_path)
    return tmp_path


def grades(root, exercise, names):
    for student in GRADES:
        text = (ROOT / "examples" / f"{student}.py").read_text("utf-8")
        renamed = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
        write(root / "class", {f"{student}.py": renamed})
    results = grader.grade(root / "class", exercise=root / exercise, quick=True)
    return {
        s.id: (s.score, [task.mistake for task in s.tasks.values() if task.mistake])
        for s in results.students
    }


def test_the_starter_needs_no_upgrade(stored):
    reference = stored / "starter" / "solution" / "subsets.py"
    assert queens("check", reference, "--exercise", stored / "starter").returncode == 0
    assert "Changed" not in queens("upgrade", stored / "starter").stdout


def test_until_it_is_upgraded_a_copy_grades_nobody_and_names_the_command(stored):
    done = queens("grade", ROOT / "examples", "--exercise", "copied", "--out", "out", cwd=stored)
    assert done.returncode == 2 and f"Run: queens upgrade {stored / 'copied'}" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("exercise", "names"), [("copied", {}), ("renamed", ENGLISH_NAMES)])
def test_an_upgraded_copy_grades_as_it_did(stored, exercise, names):
    assert queens("upgrade", stored / exercise).returncode == 0
    assert grades(stored, exercise, names) == GRADES
    assert "Changed" not in queens("upgrade", stored / exercise).stdout


def test_the_instructors_edits_stay_and_so_does_the_earlier_file(stored):
    check = stored / "copied" / "checks" / "test_primera_solucion.py"
    edited = check.read_bytes().replace(b'"primeraSolucion", 3,', b'"primeraSolucion", 7,')
    edited = (edited + "\n# Mi anotación.\n".encode()).replace(b"\n", b"\r\n")
    check.write_bytes(edited)
    assert queens("upgrade", stored / "copied").returncode == 0
    assert check.read_bytes() == edited.replace(b"student.cost", b"student.fuel_used") != edited
    assert (stored / "copied/.before-upgrade/checks" / check.name).read_bytes() == edited


@pytest.mark.slow
def test_an_upgraded_copys_handout_still_tests_the_method_and_plays_the_search(stored):
    queens("upgrade", "copied", cwd=stored)
    assert queens("handout", "--exercise", "copied", "--out", "h", cwd=stored).returncode == 0

    def said(text, script="test_reinas.py"):
        return run(
            sys.executable, "-S", script, cwd=write(stored / "h", {"reinas.py": text})
        ).stdout

    assert "6 passed" in said(REFERENCE)
    assert "(4, 3)" in said(REFERENCE, "watch_search.py")
    one_diagonal = said(changed("c + k, ", ""))
    assert "Only one diagonal" in one_diagonal and "attacks row" in one_diagonal
    asks_twice = changed("    filled = 0\n", "    filled = 0\n    hayConflicto([(1, 2)])\n")
    assert "leaves the order asked for at attempt 1" in said(asks_twice)


@pytest.mark.slow
def test_it_upgrades_the_copy_that_an_nbgrader_course_keeps(stored):
    course = write(stored / "course", {"nbgrader_config.py": "c = get_config()\n"})
    assert "nothing to upgrade" in queens("upgrade", course).stdout
    shutil.copytree(stored / "copied", course / "queens-exercises" / "reinas")
    assert "reinas is up to date" in queens("upgrade", course).stdout


def test_a_folder_that_is_no_exercise_is_refused(tmp_path):
    done = queens("upgrade", tmp_path)
    assert done.returncode == 2 and "neither an exercise nor" in done.stderr
