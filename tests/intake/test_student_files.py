"""What students really hand in."""

import json
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader import api
from grader.course.course_file import read_course
from grader.intake.choosing import submission
from grader.intake.files import File
from grader.results import Identity
from tests.intake.downloads import NOT_DRAWING, files_of, read_class, tarred, under, zipped
from tests.kit import EXERCISE, ONLY_DRAWING, ROOT, SKELETON, WANTED, notebook, posix_only, write

CODE = ONLY_DRAWING
HANDOUT = {
    path.relative_to(ROOT / "assignment").as_posix(): path.read_bytes()
    for path in (ROOT / "assignment").rglob("*")
    if path.is_file()
}


def report(folder, files):
    [only] = grader.grade(
        write(folder, under("ana", files) | {"ana/.git/HEAD": ""}), quick=True
    ).students
    return only


@pytest.mark.parametrize(
    ("files", "graded"),
    [
        ({"reinas (1).py": CODE}, "reinas (1).py"),
        ({"Reinas.PY": CODE}, "Reinas.PY"),
        ({"reinas.py.txt": CODE}, "reinas.py.txt"),
        ({"homework.txt": CODE, "notes.txt": "Hello"}, "homework.txt"),
        ({"reinas.ipynb.json": notebook(CODE)}, "reinas.ipynb.json"),
        ({"Copy of reinas": notebook(CODE)}, "Copy of reinas"),
        ({"reinas.py": notebook(CODE)}, "reinas.py"),
        ({"reinas.ipynb": CODE}, "reinas.ipynb"),
        ({"a.zip": zipped({"b.zip": zipped({"c/reinas.py": CODE})})}, "a.zip/b.zip/c/reinas.py"),
        ({"a.tar.xz": tarred({"reinas.py": CODE}, "xz")}, "a.tar.xz/reinas.py"),
        ({"a.zip": tarred({"reinas.py": CODE}, "bz2")}, "a.zip/reinas.py"),
        ({"a.zip": zipped({"src\\reinas.py": CODE})}, "a.zip/src/reinas.py"),
        ({"a.zip": zipped({"../../reinas.py": CODE})}, "a.zip/reinas.py"),
        ({"a.tgz": tarred({"/tmp/../reinas.py": CODE})}, "a.tgz/tmp/reinas.py"),
        ({"reinas.py": CODE, "backup/reinas copy.py": CODE}, "reinas.py"),
        ({"task.py": CODE, "setup.py": "import os", "report.pdf": b"%PDF-1.4"}, "task.py"),
    ],
)
def test_the_work_is_found(tmp_path, files, graded):
    write(tmp_path, under("ana", files) | {"beto.py": CODE})
    [program] = read_class(tmp_path)["ana"].programs
    assert (program.file, program.cells[0].text) == (f"ana/{graded}", CODE)


@pytest.mark.parametrize("packed", [False, True])
def test_a_projects_clutter_is_left_out(tmp_path, packed):
    clutter = [".venv/a", "env/lib", "Lib", "__MACOSX", ".ipynb_checkpoints", "__pycache__"]
    files = {f"{folder}/reinas.py": NOT_DRAWING for folder in clutter}
    files |= {"env/pyvenv.cfg": "", "pyvenv.cfg": "", "reinas.py": CODE}
    write(tmp_path, {"ana.zip": zipped(files)} if packed else under("ana", files))
    [program] = read_class(tmp_path)["ana"].programs
    assert program.cells[0].text == CODE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = "# Solución de João, año 1\n" + CODE
    write(tmp_path, {"ana.py": text.replace("\n", line_end).encode(encoding)})
    assert read_class(tmp_path)["ana"].programs[0].cells[0].text == text


TEXT_CELL = {"cell_type": "markdown", "source": ["def resolver(): pass"], "id": "same"}


@pytest.mark.parametrize(
    "content",
    [
        {"worksheets": [{"cells": [TEXT_CELL, {"cell_type": "code", "input": [CODE]}]}]},
        {
            "cells": [
                TEXT_CELL,
                {"cell_type": "code", "id": "same", "source": CODE.splitlines(True)},
            ]
        },
        {"cells": [TEXT_CELL, {"cell_type": "code", "source": CODE, "outputs": [{"x/y": None}]}]},
    ],
    ids=["version 3", "one id twice", "unknown output"],
)
def test_an_old_or_untidy_notebook_gives_its_code_cells(tmp_path, content):
    write(tmp_path, {"ana.ipynb": json.dumps(content)})
    [cell] = read_class(tmp_path)["ana"].programs[0].cells
    assert (cell.number, cell.text) == (2, CODE)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("work.pdf", b"%PDF-1.4", "The .py or .ipynb file is needed"),
        ("reinas.py", b"%PDF-1.4", "The .py or .ipynb file is needed"),
        ("reinas.py", b"{\\rtf1 def}", "The .py or .ipynb file is needed"),
        ("reinas.ipynb", "<!DOCTYPE html><p>Sign in</p>", "It is a web page"),
        ("Reinas.java", "class Reinas {}", "The .py or .ipynb file is needed"),
        ("work.rar", b"Rar!", "A zip, or the file itself"),
        ("work.zip", zipped({"reinas.py": CODE})[:-9], "damaged"),
        ("work.zip", zipped({"a.py": CODE}, zipfile.ZIP_STORED).replace(b"def", b"fed"), "damaged"),
        ("work.zip", zipped({"reinas.py": CODE}, zipfile.ZIP_BZIP2), "An ordinary zip"),
        ("reinas.ipynb", notebook(CODE)[:-9], "damaged notebook"),
        (".hidden", "", "There is no file in it"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_is_no_program_is_unreadable_and_never_a_zero(tmp_path, name, content, reason):
    result = report(tmp_path, {name: content})
    assert (result.status, result.score) == ("unreadable", None)
    assert reason in result.reason


@pytest.mark.parametrize("used", ["reinas.py", "reinas.ipynb"])
def test_in_the_whole_handout_the_file_with_work_counts(tmp_path, used):
    result = report(tmp_path, HANDOUT | {used: CODE if used == "reinas.py" else notebook(CODE)})
    assert (result.score, result.file, result.attention) == (10, f"ana/{used}", ())


def test_an_untouched_handout_is_a_zero(tmp_path):
    result = report(tmp_path, {"all.zip": zipped(HANDOUT)})
    assert (result.status, result.score, result.attention) == ("graded", 0, ())


def test_an_untouched_checkout_is_a_zero(tmp_path):
    course = read_course(None, EXERCISE.tasks)
    assert api.grade_one(EXERCISE, write(tmp_path, HANDOUT), course).report.score == 0


def test_an_empty_file_is_reported(tmp_path):
    result = report(tmp_path, {"reinas.ipynb": ""})
    assert result.attention == ("Its file is empty, so the upload may have failed.",)


def test_of_two_files_with_work_the_higher_counts_and_a_person_is_told(tmp_path):
    result = report(tmp_path, {"reinas.py": NOT_DRAWING, "reinas.ipynb": notebook(CODE)})
    assert (result.score, result.file) == (10, "ana/reinas.ipynb")
    assert "Several files hold work" in result.attention[0]


def test_an_untouched_script_beside_a_damaged_notebook_is_not_a_zero(tmp_path):
    result = report(tmp_path, {"reinas.py": SKELETON, "mine.ipynb": notebook(CODE)[:-9]})
    assert result.status == "unreadable"


def test_a_file_that_could_not_be_read_is_reported_beside_the_grade(tmp_path):
    result = report(tmp_path, {"reinas.py": CODE, "final.rar": b"Rar!"})
    assert result.score == 10
    assert "final.rar was not graded" in result.attention[0]


@posix_only
def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"class/ana.py": CODE, "outside/reinas.py": CODE})
    (tmp_path / "class/beto.py").symlink_to("ana.py")
    (tmp_path / "class/carla").symlink_to(tmp_path / "outside")
    found = read_class(tmp_path / "class")
    assert {id_: files_of(s) for id_, s in found.items()} == {
        "ana": ["ana.py"],
        "beto": [],
        "carla": [],
    }
    assert all("link" in found[id_].refusals[0].reason.template for id_ in ("beto", "carla"))


def test_a_link_in_a_zip_is_not_followed(tmp_path):
    link = zipfile.ZipInfo("reinas.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "It is a link" in report(tmp_path, {"a.zip": zipped({link: "../beto.py"})}).reason


@st.composite
def spoilt(draw, whole):
    """Random bytes seldom get past a format's first check, so good files are damaged too."""
    data = bytearray(whole)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(whole)))
        data[at : at + draw(st.integers(0, 2))] = draw(st.binary(max_size=2))
    return bytes(data)


WHOLE = {
    "a.py": CODE.encode(),
    "a.ipynb": notebook(CODE).encode(),
    "a.zip": zipped({"reinas.py": CODE}),
    "a.tar": tarred({"reinas.py": CODE}, "")[:1536],
    "onlinetext.html": f"<![if x]><p>&#97;</p><pre>{CODE}</pre>".encode(),
}


def hand_in(name, data):
    return submission(Identity("ana", "Ana"), [File((name,), len(data), lambda: data)], WANTED)


@pytest.mark.parametrize("name", ["a.py", "a.ipynb", "a.zip"])
@settings(max_examples=25)
@given(data=st.data())
def test_any_bytes_get_a_verdict(tmp_path_factory, name, data):
    content = data.draw(st.binary() | spoilt(WHOLE[name]))
    [result] = grader.grade(write(tmp_path_factory.mktemp("any"), {name: content})).students
    assert result.status in ("graded", "unreadable")
    assert (result.score is None) == (result.status == "unreadable")


@pytest.mark.parametrize("name", WHOLE)
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(name, data):
    found = hand_in(name, data.draw(spoilt(WHOLE[name])))
    assert len(found.programs) + len(found.refusals) <= 1


def test_work_under_other_names_beside_the_skeleton_is_no_silent_zero(tmp_path):
    result = report(tmp_path, {"reinas.py": SKELETON, "tarea.py": "def draw(q):\n    print(q)\n"})
    assert result.score is None and "tarea.py" in result.attention[0]


def test_work_in_comments_beside_the_skeleton_is_no_silent_zero(tmp_path):
    commented = "".join(f"# {line}\n" for line in CODE.splitlines())
    result = report(tmp_path, {"reinas.py": SKELETON, "reinas.ipynb": notebook(commented)})
    assert "reinas.ipynb: pintaTablero is also written" in result.attention[0]


def test_a_file_is_known_by_a_name_with_capitals_or_underscores():
    assert WANTED._replace(stem="Bubble_sort").names("ana/bubble_sort (1).py")


@pytest.mark.parametrize("name", ["reinas.tar-1.gz", "reinas.tar (2).gz", "reinas.tar-1f3a-77.gz"])
def test_an_archive_that_was_numbered_before_its_last_extension_is_opened(tmp_path, name):
    write(tmp_path, {f"ana_1_9_{name}": tarred({"reinas.py": ONLY_DRAWING})})
    assert grader.grade(tmp_path).students[0].score == 10
