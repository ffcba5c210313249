"""A filter hides participants from Moodle's worksheet, and one may have a group's number."""

import zipfile

import pytest

from tests.intake.downloads import from_moodle, moodle_sheet, run_grade
from tests.kit import write


@pytest.mark.parametrize(
    ("number", "is_sent"), [(903, False), (899, False), (930, False), (57, True), (4000, True)]
)
def test_a_groups_page_is_held_if_a_hidden_student_could_have_its_number(tmp_path, number, is_sent):
    write(tmp_path / "class", from_moodle(f"Red_{number}"))
    write(tmp_path, {"sheet.csv": moodle_sheet((901, "Ana", "Red"), (905, "Beto", "Red"))})
    ana = run_grade(tmp_path / "class", tmp_path / "out", tmp_path / "sheet.csv", quick=True)["901"]
    with zipfile.ZipFile(tmp_path / "out/upload/moodle-feedback.zip") as archive:
        assert bool(archive.namelist()) == is_sent
    assert ("Send its page by hand" in str(ana["attention"])) != is_sent
