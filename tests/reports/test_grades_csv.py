import csv
import io

import pytest

from grader.reports.grades_csv import grades_csv
from grader.results import Adjustment, Report, Status, TaskResult

TASKS = {"resolver": TaskResult(7.5, 30, None)}


def rows(language="en", separator=",", **fields):
    usual = {"id": "1", "name": "Núñez, Ana", "status": Status.GRADED, "score": 2.5, "tasks": TASKS}
    data = grades_csv([Report(**usual | fields, max_score=10)], {"resolver": 30}, language)
    assert data.startswith(b"\xef\xbb\xbf")  # Without the mark, Excel garbles accents.
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))


@pytest.mark.parametrize(
    ("language", "separator", "score"), [("en", ",", "2.5"), ("es", ";", "2,5"), ("pt", ";", "2,5")]
)
def test_separator_and_decimal_mark_follow_the_language(language, separator, score):
    [row] = rows(language, separator)
    assert (row["name"], row["score"], row["max_score"]) == ("Núñez, Ana", score, "10")


def test_a_student_without_a_grade_has_empty_cells_and_no_zero():
    [row] = rows(status=Status.MISSING, score=None, tasks={})
    assert (row["status"], row["score"], row["resolver"]) == ("missing", "", "")


def test_a_zero_is_written():
    assert rows(score=0)[0]["score"] == "0"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " \t=1"])
def test_no_text_becomes_a_formula(text):
    [row] = rows(
        id=text, name=text, file=text, attention=(text,), adjustment=Adjustment(1, 0, text)
    )
    assert {row[key] for key in ("id", "name", "file", "attention", "comment")} == {f"'{text}"}


def test_tasks_stay_in_points_and_a_last_column_says_what_they_are_out_of():
    [row] = rows()
    assert (row["max_score"], row["resolver"], list(row.items())[-1]) == (
        "10",
        "7.5",
        ("tasks_out_of", "30"),
    )
