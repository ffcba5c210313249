"""A class list of the instructor's own, filled in."""

import csv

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
