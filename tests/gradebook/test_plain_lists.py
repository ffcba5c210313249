"""A class list of the instructor's own, filled in."""

import csv

import pytest

from tests.intake.downloads import run_grade
from tests.kit import ONLY_DRAWING, write


def filled(root, sheet, course="", **options):
    """Grade Ana, and give the rows of the list's copy and her flags."""
    write(root, {"class/ana.py": ONLY_DRAWING, "list.csv": sheet, "course.toml": course})
    files = root / "class", root / "out", root / "list.csv", root / "course.toml"
    flags = run_grade(*files, quick=True, **options)["ana"]["attention"]
    return list(csv.reader((root / "out/upload/list.csv").read_text("utf-8").splitlines())), flags


def test_a_list_with_no_header_gets_its_grades(tmp_path):
    (ana, beto), flags = filled(tmp_path, "ana\nbeto\n")
    assert (ana[:2], beto, flags) == (["ana", "10.00"], ["beto", "", ""], [])


@pytest.mark.parametrize("entered", [["95", ""], ["", "Oral exam"], ["N/A", "Left the course"]])
def test_what_the_instructor_entered_stays_unless_it_is_overwritten(tmp_path, entered):
    sheet = f"id,grade,comment\nana,{','.join(entered)}\n"
    rows, [flag] = filled(tmp_path, sheet)
    assert rows[1] == ["ana", *entered] and "--overwrite" in flag

    rows, flags = filled(tmp_path, sheet, overwrite=True)
    assert (rows[1][1], flags) == ("10.00", [])


def test_the_kits_own_row_is_brought_up_to_date(tmp_path):
    filled(tmp_path, "id\nana\n")
    copy = (tmp_path / "out/upload/list.csv").read_bytes()
    rows, flags = filled(tmp_path, copy, "[students.ana]\nbonus = 5")
    assert (rows[1][1], flags) == ("15.00", [])
