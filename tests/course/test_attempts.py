"""The latest attempt counts, and an earlier one that has work which it lacks is named."""

import pytest

from tests.intake.downloads import NOT_DRAWING, run_grade
from tests.kit import ONLY_DRAWING, REFERENCE, SKELETON, changed, write

LAYOUTS = {
    "vpl": "Ejemplo Ana 31 aej/2026-03-{day}-09-00-00/reinas.py",
    "blackboard": "Task_aej_attempt_2026-03-{day}-09-00-00_reinas.py",
}


def with_attempts(root, layout, *attempts):
    files = {LAYOUTS[layout].format(day=day): text for day, text in enumerate(attempts, 10)}
    [student] = run_grade(write(root / "class", files), root / "out").values()
    return student


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("latest", "score"),
    [(SKELETON, 0), ("", 0), ("%PDF-", None), (ONLY_DRAWING, 10)],
    ids=["skeleton", "empty", "PDF", "one task"],
)
def test_work_that_a_later_attempt_lost_is_named(tmp_path, layout, latest, score):
    student = with_attempts(tmp_path, layout, REFERENCE, SKELETON + "# Again", latest)
    assert student["score"] == score
    assert (
        "that of 2026-03-10 09:00:00 has work that it lacks, and earns 100%"
        in student["attention"][-1]
    )
    assert "atacada" in next(tmp_path.glob("out/review/*.html")).read_text("utf-8")


@pytest.mark.parametrize(
    "attempts",
    [
        (SKELETON, NOT_DRAWING, ONLY_DRAWING),
        (REFERENCE, changed("(c, c + k, c - k):", "(c, c + k):")),
    ],
    ids=["it got better", "it got a little worse"],
)
def test_ordinary_attempts_need_no_review(tmp_path, attempts):
    assert with_attempts(tmp_path, "vpl", *attempts)["attention"] == []
