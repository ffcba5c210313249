"""What the course hides from a student, the instructor still sees."""

import html
import re
import zipfile

import pytest

from grader import api, commands
from grader.i18n import ENGLISH, _
from grader.platforms.gradescope_run import results
from tests.intake.downloads import moodle_sheet, run_grade
from tests.kit import EXERCISE, ONLY_DRAWING, write

WRONG = ONLY_DRAWING.replace('"*"', '"Q"')


def text_of(path):
    return html.unescape(re.sub("</?code>", "`", path.read_text("utf-8")))


@pytest.mark.parametrize("level", ["hints", "score"])
def test_only_the_instructor_sees_the_failing_calls(tmp_path, level):
    write(tmp_path, {"class/Ana_1_assignsubmission_file/reinas.py": WRONG})
    write(tmp_path, {"sheet.csv": moodle_sheet((1, "Ana")), "course.toml": f'feedback = "{level}"'})
    out = tmp_path / "out"
    ana = run_grade(tmp_path / "class", out, tmp_path / "sheet.csv", tmp_path / "course.toml")["1"]
    failed = [c for c in ana["checks"] if c["task"] == "pintaTablero" and c["verdict"] == "wrong"]
    call, review = failed[0]["message"].split("`")[1], text_of(out / "review/1.html")
    assert call.startswith("pintaTablero([") and call in review and '"Q"' in review
    assert all(check["title"] in review for check in failed)

    with zipfile.ZipFile(out / "upload/moodle-feedback.zip") as archive:
        [sent] = map(archive.read, archive.namelist())
    assert sent == (out / "feedback/1.html").read_bytes()
    page = text_of(out / "feedback/1.html")
    assert call not in page and "review/" not in page
    assert (failed[0]["title"] in page) == (level == "hints")


def test_with_only_a_score_no_output_for_the_student_names_a_check(tmp_path, capsys):
    write(tmp_path, {"ana.py": WRONG, "course.toml": 'feedback = "score"'})
    work, out, course = tmp_path / "ana.py", tmp_path / "out", tmp_path / "course.toml"
    commands.check(EXERCISE, work, out, None, course, None)
    graded = api.grade_one(EXERCISE, work, commands.policy(EXERCISE, course, None))
    junit = text_of(out / "junit.xml")
    told = [
        capsys.readouterr().out,
        junit,
        text_of(out / "feedback.html"),
        results(graded, ENGLISH),
    ]
    checks = run_grade(work, tmp_path / "whole", course=course)["ana"]["checks"]
    assert any(check["message"] for check in checks)
    assert not [c for c in checks if c["id"] in str(told) or c["title"] in str(told)]
    assert junit.count("<testcase") == junit.count("<failure") == len(EXERCISE.tasks)
    assert {path.name for path in out.glob("[!.]*")} == {"feedback.html", "junit.xml", "results.json"}  # fmt: skip


@pytest.mark.parametrize(
    ("course", "said"),
    [
        ("[students.101]\nbonus = 1", "none is under this submission's id, ana"),
        ("[groups.Red]\nbonus = 1", "the changes in [groups]"),
        ("[late]\nper_day = 1", "Nothing was deducted for lateness"),
        ("[students.ana]\nbonus = 1\n[students.101]\nbonus = 1", ""),
    ],
)
def test_check_says_what_it_did_not_apply(tmp_path, capsys, course, said):
    write(tmp_path, {"ana.py": ONLY_DRAWING, "course.toml": course})
    commands.check(EXERCISE, tmp_path / "ana.py", None, None, tmp_path / "course.toml", None)
    warned = capsys.readouterr().err
    assert said in warned and bool(warned) == bool(said) and "101" not in warned


@pytest.mark.parametrize("language", ["es", "pt"])
def test_a_flag_is_in_the_courses_language_on_the_page_and_in_english_in_the_results(
    tmp_path, language
):
    write(tmp_path, {"class/my {x}.pdf": "%PDF-"})
    [student] = run_grade(tmp_path / "class", tmp_path / "out", language=language).values()
    reason = _("It is not a Python script or notebook. The .py or .ipynb file is needed.")
    assert student["attention"] == [f"my {{x}}.pdf: {ENGLISH(reason)}"]
    said = EXERCISE.translator(language)(reason)
    assert said != ENGLISH(reason) and f"my {{x}}.pdf: {said}" in text_of(
        tmp_path / "out/index.html"
    )
