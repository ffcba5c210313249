"""Release 0.2 made a flag's code from its words, and a course file may still have that code."""

import pytest

from grader.flags import Flag
from grader.gradebook.migrations import second_wordings
from grader.i18n import Message
from tests.intake.downloads import from_moodle, run_grade
from tests.kit import write


@pytest.mark.parametrize(
    ("flag_id", "today", "then"),
    [
        (
            "row-not-ours",
            "Its row has a comment, which someone may have entered by hand, so",
            "Its row has a comment, not known to be the kit's, so",
        ),
        (
            "lateness-unknown",
            "Set days_late for this student in the course file.",
            "Give its days_late in the course file.",
        ),
        (
            "too-slow",
            "but takes too many steps on larger calls.",
            "but runs out of budget on larger calls.",
        ),
    ],
)
def test_a_reworded_flag_is_still_known_by_its_old_words(flag_id, today, then):
    assert then in second_wordings(Flag(flag_id, Message(today)))


def test_a_dropped_student_is_named(tmp_path, capsys):
    run_grade(write(tmp_path / "both", from_moodle("Ana_1", "Beto_2")), tmp_path / "out")
    run_grade(write(tmp_path / "one", from_moodle("Ana_1")), tmp_path / "out", allow_drop=True)
    assert "Beto (2): dropped" in capsys.readouterr().out
