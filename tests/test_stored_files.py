"""Files as an earlier release stored them. Never regenerate these: add a folder for a new format."""

import shutil

import msgspec

import grader
from tests.kit import ROOT, queens, students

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
    for folder in ("class", "out"):
        (tmp_path / folder).mkdir()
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
    assert "Needs a person: nobody" in done.stdout
    assert [s["score"] for s in students(out).values()] == [10, 10, None]
