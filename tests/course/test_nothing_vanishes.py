"""A run takes nothing out of the results folder without keeping it, or saying so."""

import shutil

import pytest

from tests.intake.downloads import run_grade
from tests.kit import ONLY_DRAWING, write


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, {"class/ana.py": ONLY_DRAWING, "list.csv": "id\nana\n"})


def test_a_page_that_was_edited_by_hand_is_kept(root, capsys):
    run_grade(root / "class", root / "out", quick=True)
    page = root / "out/feedback/ana.html"
    original = page.read_bytes()
    page.write_bytes(original + b"<p>Come and see me.</p>")
    for _run in range(2):
        run_grade(root / "class", root / "out", quick=True)

    [copy] = page.parent.glob("*edited*")
    assert copy.read_bytes().endswith(b"see me.</p>") and page.read_bytes() == original
    assert capsys.readouterr().out.count(f"It is kept as {copy}") == 1


def test_copying_the_folder_is_no_edit(root):
    run_grade(root / "class", root / "out", quick=True)
    shutil.copytree(root / "out", root / "copy", copy_function=shutil.copyfile)
    run_grade(root / "class", root / "copy", quick=True, language="es")
    assert not list((root / "copy").rglob("*edited*"))


def test_a_run_without_the_roster_says_that_it_removed_the_upload(root, capsys):
    said = []
    for roster in (root / "list.csv", root / "list.csv", None, None):
        run_grade(root / "class", root / "out", roster, quick=True)
        said.append("grade again with --roster" in capsys.readouterr().out)
    assert said == [False, False, True, False]
