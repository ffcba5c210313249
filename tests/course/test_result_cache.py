"""Grading again grades only what changed, and gives what a run from nothing would."""

import os
import pickle
import re
import shutil
from functools import partial

import pytest

from grader.course import result_cache
from tests.course.test_grading_again import contents
from tests.intake import downloads
from tests.kit import ONLY_DRAWING, ROOT, changed, queens, students, write

run_grade = partial(downloads.run_grade, quick=False)
CLASS = {
    "class/ana.py": ONLY_DRAWING,
    "class/beto.py": ONLY_DRAWING.replace("- 1", "- 2"),  # It has a line to look at.
    "class/carla.py": changed("(filled + 1, 1)", "(filled + 1, 2)"),  # It has a player.
    "class/davi.pdf": "%PDF-",
    "course.toml": "scale = 10\n",
}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("first"), CLASS)
    run_grade(root / "class", root / "out", course=root / "course.toml")
    return root


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "copy")


@pytest.fixture
def reused(root, capsys):
    def again(**options):
        run_grade(root / "class", root / "out", course=root / "course.toml", **options)
        return count_in(capsys.readouterr().out)

    return again


def count_in(printed):
    return int(re.search(r"Results reused: (\d+)", printed)[1])


def test_an_appeal_and_a_new_file_grade_one_student_and_give_the_same_outputs(root, reused):
    appeal = '[students.beto]\ntasks.pintaTablero = "0.5/1"'
    write(root, {"class/elena.py": ONLY_DRAWING, "course.toml": CLASS["course.toml"] + appeal})
    assert reused() == 4
    run_grade(root / "class", root / "new", course=root / "course.toml")
    assert contents(root / "out") == contents(root / "new")


def kept_results(root):
    """The files of the cache that are no pages."""
    return sorted(
        p for p in (root / "out/.queens/cache").iterdir() if b"Graded" in p.read_bytes()[:200]
    )


def test_a_changed_file_is_graded_again_and_its_old_result_is_deleted(root, reused):
    write(root, {"class/beto.py": ONLY_DRAWING})
    assert reused() == 3 and students(root / "out")["beto"]["score"] == 1
    assert len(kept_results(root)) == 4


@pytest.mark.slow
def test_a_kept_page_never_outlives_a_change_of_policy(root, reused):
    write(root, {"course.toml": 'scale = 5\nfeedback = "score"\n'})
    assert reused() == 4
    run_grade(root / "class", root / "new", course=root / "course.toml")
    assert contents(root / "out") == contents(root / "new")


@pytest.mark.slow
def test_a_cache_that_is_all_damaged_gives_the_same_outputs(root, reused):
    before = contents(root / "out")
    for path in (root / "out/.queens/cache").iterdir():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    assert reused() == 0 and contents(root / "out") == before


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    ("course", "options"),
    [("[points]\nresolver = 5", {}), ("", {"language": "es"}), ("", {"quick": True})],
)
def test_a_setting_that_grading_depends_on_reuses_nothing(root, reused, course, options):
    write(root, {"course.toml": CLASS["course.toml"] + course})
    assert reused(**options) == 0


def test_a_damaged_or_misplaced_result_is_graded_again(root, reused):
    before = contents(root / "out")
    cut, flipped, swapped, whole = kept_results(root)
    cut.write_bytes(cut.read_bytes()[:100])
    flipped.write_bytes(flipped.read_bytes().replace(b"Report", b"Retort"))
    swapped.write_bytes(whole.read_bytes())
    assert reused() == 1 and contents(root / "out") == before
    assert reused() == 4


def test_a_result_that_is_no_plain_data_runs_nothing(root, reused):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(root / "ran"),)

    path, data = kept_results(root)[0], pickle.dumps(MakesAFolder())
    path.write_bytes(result_cache._checksum(path, data) + data)
    assert reused() == 3 and not (root / "ran").exists()


@pytest.mark.slow
def test_another_version_of_the_kit_reuses_nothing(root):
    for name in ("grader", "solution"):
        shutil.copytree(ROOT / name, root / "kit" / name)
    call = ["grade", "class", "--out", "out", "--course", "course.toml"]
    with (root / "kit/grader/judge/budget.py").open("a") as module:
        module.write("FACTOR = 251\n")
    assert count_in(queens(*call, cwd=root, PYTHONPATH=root / "kit").stdout) == 0


CHECK = """\
import json
from pathlib import Path

from grader import task

HERE = Path(__file__).parent
AT_IMPORT = json.loads((HERE / "../first.json").read_text())


@task("double")
def test_doubles(student):
    for number in AT_IMPORT + json.loads((HERE / "../../elsewhere.json").read_text()):
        assert student.double(number) == 2 * number
"""


@pytest.mark.sweep(quick_one_in=2)
@pytest.mark.parametrize("data", ["double/first.json", "elsewhere.json"])
def test_a_file_that_a_check_reads_is_part_of_the_exercise_wherever_it_lies(tmp_path, data):
    files = {
        "double/solution/double.py": "def double(x):\n    return 2 * x\n",
        "double/checks/test_double.py": CHECK,
        "double/first.json": "[2]",
        "elsewhere.json": "[0]",
        "double/class/ana.py": "def double(x):\n    return x * x\n",
    }
    call = ["grade", "double/class", "--exercise", "double", "--out", "double/out"]
    queens(*call, cwd=write(tmp_path, files))
    write(tmp_path, {"double/class/beto.py": "", "double/notes.txt": "Nothing reads this."})
    assert count_in(queens(*call, cwd=tmp_path).stdout) == 1
    write(tmp_path, {data: "[3]"})
    assert "ana: 1 -> 0" in queens(*call, cwd=tmp_path).stdout


@pytest.mark.slow
def test_results_are_reused_whether_or_not_the_references_answers_were_kept(tmp_path):
    """A run that tries the checks out reads more files than one that remembers doing so."""
    write(tmp_path, {"class/ana.py": ONLY_DRAWING})
    queens("new", "copy", "--copy", cwd=tmp_path)
    write(tmp_path, {"copy/checks/unique.py": f"# {os.urandom(8).hex()}"})
    grade = ("grade", "class", "--out", "out", "--exercise", "copy")
    queens(*grade, cwd=tmp_path)
    write(tmp_path, {"copy/__pycache__/later.cpython-311.pyc": ""})
    assert "Results reused: 1." in queens(*grade, cwd=tmp_path).stdout
