"""Moodle says "2 days late" for up to an hour into the third day."""

import pytest

from tests.intake.downloads import from_moodle, moodle_sheet, run_grade
from tests.kit import write


@pytest.mark.parametrize(
    ("delay", "late", "deducted", "is_listed"),
    [
        ("2 days", "per_day = 1", 2, True),
        ("2 days 3 hours", "per_day = 1", 3, False),
        ("2 days", "per_day = 1\ncap = 2", 2, False),
        ("2 days", "deduction = 1", 1, False),
        ("2 days", "per_day = 1\n[students.1]\ndays_late = 2", 2, False),
    ],
)
def test_a_student_is_listed_if_a_day_more_would_cost(tmp_path, delay, late, deducted, is_listed):
    sheet = moodle_sheet((1, "Ana", "", f"Submitted for grading - {delay} late"))
    write(tmp_path / "class", from_moodle("Ana_1"))
    write(tmp_path, {"sheet.csv": sheet, "course.toml": f"[late]\n{late}"})
    files = (tmp_path / name for name in ("class", "out", "sheet.csv", "course.toml"))
    ana = run_grade(*files, quick=True)["1"]
    assert (ana["late_deduction"], bool(ana["attention"])) == (deducted, is_listed)
