"""Files as an earlier release stored them. Never regenerate these: add a folder for a new format."""

import json
import shutil

import msgspec

import grader
from grader.course.course_file import read_course
from grader.course.seen import without_seen
from grader.course.ungraded import missing
from grader.flags import Flag
from grader.gradebook import folder
from grader.gradebook.last_run import last_run
from grader.gradebook.migrations import second_wordings
from grader.i18n import ENGLISH, Message
from grader.results import Identity
from tests.kit import EXERCISE, ONLY_DRAWING, POINTS, ROOT, graded, queens, students

STORED = ROOT / "tests" / "stored" / "format-1"


def holds(new, old):
    """Keys may be added, at any depth."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return (
        len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old
    )


def test_results_of_format_1_open_whole():
    stored = (STORED / "results.json").read_bytes()
    results = msgspec.json.decode(stored, type=grader.Results)
    assert [(s.automatic_score, s.score) for s in results.students] == [(8.8, 7.8), (None, None)]
    written = msgspec.json.decode(msgspec.json.encode(results))["students"]
    for before, after in zip(msgspec.json.decode(stored)["students"], written, strict=True):
        assert holds(after, before)


def test_a_course_of_format_1_is_graded_again_with_no_change(tmp_path):
    for name in ("class", "out"):
        (tmp_path / name).mkdir()
    for name in ("carla-ficticia.py", "lola-ejemplar.ipynb"):
        shutil.copy(ROOT / "examples" / name, tmp_path / "class")
    shutil.copy(STORED / "results.json", tmp_path / "out")
    done = queens(
        "grade", "class", "--out", "out", "--course", STORED / "course.toml", cwd=tmp_path
    )
    assert "Changed since the last run: nobody" in done.stdout


def test_a_folder_of_format_1_takes_a_new_run_of_files_begun_from_its_handout(tmp_path):
    out = shutil.copytree(STORED / "folder", tmp_path / "out")
    done = queens("grade", STORED / "class", "--out", out, "--roster", STORED / "list.csv")
    assert "Changed since the last run: nobody" in done.stdout
    assert "Needs review: nobody" in done.stdout
    assert [s["score"] for s in students(out).values()] == [10, 10, None]


SECOND = STORED.with_name("format-2")


def regraded(root, *more):
    flags = ["--roster", SECOND / "hoja.csv", "--course", SECOND / "course.toml", "--quick", *more]
    return queens("grade", SECOND / "class", "--out", root / "out", *flags)


def test_a_folder_of_format_2_keeps_its_grades_its_history_and_what_was_seen(tmp_path):
    out = shutil.copytree(SECOND / "folder", tmp_path / "out")
    before = json.loads((out / "results.json").read_bytes())
    for _twice in range(2):
        done = regraded(tmp_path)
        assert "Changed since the last run: nobody" in done.stdout
        assert "Needs review: nobody" in done.stdout
    assert [len(student["seen"]) for student in students(out).values()] == [0, 1, 1, 1, 2, 1]
    assert holds(json.loads((out / "results.json").read_bytes())["history"], before["history"])


def test_its_seen_codes_also_hold_in_a_new_folder(tmp_path):
    assert "Needs review: nobody" in regraded(tmp_path).stdout


def test_a_flag_that_now_names_a_cell_is_known_by_the_wording_that_numbered_it():
    wrong = "def pintaTablero(reinas):\n    print(reinas)"
    [flag] = graded("x = 1", ONLY_DRAWING, wrong, tasks=["pintaTablero"]).flags
    then = "pintaTablero is also written in cell 2, line 1, and that version was not graded."
    assert ENGLISH(flag.message) != then and then in second_wordings(flag)


def test_its_seen_codes_are_migrated_so_that_they_outlive_a_rewording(tmp_path):
    shutil.copytree(SECOND / "folder", tmp_path / "out")
    with folder.opened(tmp_path / "out") as out:
        history = last_run(out, POINTS).history
    course = read_course(SECOND / "course.toml", EXERCISE.tasks)
    flags = {
        "2": [("text-cell", "hayConflicto")],
        "3": [("unreadable", "")],
        "4": [("row-not-ours", "6,00")],
        "5": [("draft", ""), ("missing-module", "hayConflicto")],
        "6": [("not-downloaded", "")],
    }
    for id_, named in flags.items():
        reworded = tuple(Flag(name, Message("Other words."), subject) for name, subject in named)
        result = missing(Identity(id_, id_)).flagged(*reworded)
        known = history[id_]
        assert (
            without_seen(result, course.students[id_], known.work, known.seen_codes).seen
            == reworded
        )


def test_it_is_not_replaced_by_another_exercises_results(tmp_path):
    shutil.copytree(SECOND / "folder", tmp_path / "out")
    queens("new", "sums", cwd=tmp_path)
    done = queens("grade", SECOND / "class", "--out", "out", "--exercise", "sums", cwd=tmp_path)
    assert done.returncode == 2 and "the exercise N reinas (disponibles, " in done.stderr
