"""What a teacher entered on the platform outlives our next upload."""

import csv
import html
import io
import json
import re
import shutil
import zipfile

import pytest

from grader.errors import InputError
from tests.intake.downloads import NOT_DRAWING, from_moodle, moodle_sheet, run_grade
from tests.kit import ONLY_DRAWING, ROOT, queens, write

STORED = ROOT / "tests/stored/format-1"
HEADER = (
    "Identificador,Nombre completo,Calificación,Calificación máxima,"
    "La calificación puede ser cambiada,Comentarios de retroalimentación"
)
ANAS_FILE = "class/Ana_1_assignsubmission_file/reinas.py"


def worksheet(grade="", comment="", changeable="Sí", name="Ana"):
    text = io.StringIO()
    csv.writer(text).writerow(["Participante1", name, grade, "20,00", changeable, comment])
    return f"{HEADER}\n{text.getvalue()}"


def gradebook(grade="", name="Ana", column="Queens (71)"):
    return f'Student,ID,Section,{column}\n    Points Possible,,,20.00\n{name},1,One,"{grade}"\n'


def upload(root, sheet, course="", path=None, **options):
    """Grades the class, and gives the students' rows of the upload and everybody's notes."""
    write(root, {"sheet.csv": sheet, "course.toml": course})
    files = (path or root / "class", root / "out", root / "sheet.csv", root / "course.toml")
    options = {"allow_drop": True} | options  # These runs take changes out of the course file.
    notes = {id_: " ".join(s["attention"]) for id_, s in run_grade(*files, **options).items()}
    rows = list(csv.reader(io.StringIO((root / "out/upload/sheet.csv").read_text("utf-8"))))
    return [row for row in rows[1:] if "Points" not in row[0]], {
        k: v for k, v in notes.items() if v
    }


def pages(root):
    with zipfile.ZipFile(root / "out/upload/moodle-feedback.zip") as archive:
        return {
            name.split("_assign")[0]: archive.read(name).decode() for name in archive.namelist()
        }


def score(points):
    return f"[students.1]\nscore = {points}"


@pytest.fixture(scope="module")
def first_upload(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("first"), {ANAS_FILE: ONLY_DRAWING})
    [row], _notes = upload(root, worksheet(), '[students.1]\ncomment = "Sí: a<b & <p> \\"c\\""')
    assert row[2] == "2,00"
    return root, row[5]


@pytest.fixture
def moodle(first_upload, tmp_path):
    """A class whose first upload gave Ana 2,00, and the comment that went with it."""
    return shutil.copytree(first_upload[0], tmp_path / "copy"), first_upload[1]


@pytest.mark.parametrize(
    ("grade", "respelt"),
    [
        ("2,00", lambda ours: ours),
        ("2.00000", lambda ours: '<p dir="ltr">' + ours.replace("<br>", "<br />\n") + "&nbsp;</p>"),
        ("2", lambda ours: html.unescape(ours.replace("<br>", ""))),
        ("2,0", lambda ours: html.unescape(ours.replace("<br>", "\r\n"))),
    ],
)
def test_our_own_row_is_known_however_moodle_spells_it(moodle, capsys, grade, respelt):
    root, ours = moodle
    [row], notes = upload(root, worksheet(grade, respelt(ours)), score(50))
    assert (row[2], notes, list(pages(root))) == ("10,00", {}, ["Ana_1"])
    assert f"The upload replaces: for Ana (1), the grade {grade} and a" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("grade", "comment"),
    [
        ("15,00", "{ours}"),
        ("2,00", "{ours}<p>Seen after the appeal.</p>"),
        ("2,00", '{ours}<img src="note.png">'),
        ("2,00", ""),
        ("", "{ours}"),
        ("", "Come and see me."),
        ("0,00", ""),
        ("apto", ""),
    ],
)
def test_a_row_that_a_teacher_changed_stays_out_until_the_flag(moodle, grade, comment):
    root, ours = moodle
    sheet = worksheet(grade, comment.replace("{ours}", ours))
    for _ in range(2):
        rows, notes = upload(root, sheet)
        assert (rows, pages(root)) == ([], {})
        assert "may have entered by hand" in notes["1"]
    [row], notes = upload(root, sheet, overwrite=True)
    assert (row[2], notes, list(pages(root))) == ("2,00", {}, ["Ana_1"])


def test_a_changed_grade_in_a_spanish_sheet_needs_the_box_ticked(moodle, capsys):
    root, ours = moodle
    upload(root, worksheet())
    assert 'Leave "Allow updating' in capsys.readouterr().out
    upload(root, worksheet("2,00", ours), score(50))
    told = capsys.readouterr().out
    assert 'Tick "Allow updating' in told and "likely to skip Ana (1)." in told


def test_a_folder_keeps_its_language_until_it_is_given_another(tmp_path):
    write(tmp_path, {ANAS_FILE: ONLY_DRAWING})
    upload(tmp_path, worksheet(), language="es")
    [row], _notes = upload(tmp_path, worksheet(), score(50))
    assert row[5].endswith("Nota: 50/100")
    [row], _notes = upload(tmp_path, worksheet(), 'language = "en"')
    assert row[5].endswith("Grade: 10/100")


def test_an_earlier_runs_row_is_known_after_runs_that_were_never_uploaded(moodle):
    root, ours = moodle
    upload(root, worksheet(), score(30))
    run_grade(root / "class", root / "out", course=root / "course.toml")
    shutil.rmtree(root / "out/.queens")
    [row], notes = upload(root, worksheet("2,00", ours), score(50))
    assert (row[2], notes) == ("10,00", {})


def test_one_runs_grade_beside_anothers_comment_was_put_back_by_hand(moodle):
    root, _ours = moodle
    [second], _notes = upload(root, worksheet(), score(30))
    assert upload(root, worksheet("2,00", second[5]), score(30))[0] == []


def test_an_old_sheet_does_not_undo_what_a_newer_one_showed_but_an_emptied_row_is_filled(moodle):
    root, ours = moodle
    upload(root, worksheet("15,00", ours))
    rows, notes = upload(root, worksheet())
    assert rows == [] and "A newer sheet" in notes["1"]
    assert upload(root, worksheet("", "<p></p>"))[0][0][2] == "2,00"


def test_a_row_that_agrees_with_the_manual_score_is_left_and_needs_nobody(moodle, capsys):
    root, _ours = moodle
    assert upload(root, worksheet("15,00", "Appeal upheld."), score(75)) == ([], {})
    assert "Left as they are on the platform: Ana (1)." in capsys.readouterr().out


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_locked_row_stays_out_even_with_the_flag(moodle, overwrite):
    root, _ours = moodle
    rows, notes = upload(root, worksheet(changeable="No"), overwrite=overwrite)
    assert (rows, pages(root)) == ([], {})
    assert "is locked" in notes["1"]


def test_the_flag_reaches_the_upload_and_needs_a_sheet(moodle):
    root, _ours = moodle
    write(root, {"sheet.csv": worksheet("15,00")})
    call = ["grade", "class", "--out", "new", "--overwrite"]
    assert queens(*call, cwd=root).returncode == 2
    assert (
        "replaces: for Ana (1), the grade 15,00"
        in queens(*call, "--roster", "sheet.csv", cwd=root).stdout
    )


@pytest.fixture
def canvas(tmp_path):
    write(tmp_path, {"class/ana_1_9_reinas.py": ONLY_DRAWING})
    assert upload(tmp_path, gradebook())[0] == [["Ana", "1", "One", "2.00"]]
    return tmp_path


@pytest.mark.parametrize(
    ("sheet", "sent"),
    [
        (gradebook("2"), ["10.00"]),
        (gradebook("2,00"), ["10.00"]),
        (gradebook("2.01"), []),
        (gradebook("N/A"), []),
        (gradebook("2.00", column="Sorting (70)"), []),
    ],
    ids=["ours", "ours with a comma", "changed", "not assigned", "another assignment"],
)
def test_canvas_gets_a_new_grade_only_over_our_own(canvas, sheet, sent):
    rows, notes = upload(canvas, sheet, score(50))
    assert ([row[3] for row in rows], bool(notes)) == (sent, not sent)


def test_a_grade_that_comes_back_after_a_newer_one_of_ours_is_the_teachers(canvas):
    upload(canvas, gradebook("2.00"), score(50))
    upload(canvas, gradebook("10.00"), score(50))
    assert upload(canvas, gradebook("2"), score(50))[0] == []


def test_a_teachers_grade_does_not_become_ours_by_being_equal(canvas):
    assert upload(canvas, gradebook("10.00"), score(50)) == ([], {})
    assert upload(canvas, gradebook("10.00"), score(60))[0] == []


@pytest.mark.parametrize("sheet", [worksheet, gradebook])
@pytest.mark.parametrize(("grade", "sent"), [("2.00", 1), ("3.00", 0)])
def test_the_first_releases_upload_is_known(tmp_path, sheet, grade, sent):
    shutil.copytree(STORED / "folder", tmp_path / "out")
    listed = (STORED / "folder/upload/list.csv").read_text("utf-8").splitlines()[1]
    comment = {"comment": listed.split(",")[3].replace(" | ", "<br>")} if sheet is worksheet else {}
    text = sheet(grade, name="Ana Ejemplo", **comment)
    rows, _notes = upload(tmp_path, text, "[students.ana-ejemplo]\nscore = 50", STORED / "class")
    assert [float(row[2 if comment else 3].replace(",", ".")) for row in rows] == [10] * sent


@pytest.mark.parametrize(
    ("sheet", "sent"),
    [
        (worksheet(), ["Ana_1"]),
        (worksheet("15,00"), []),
        (worksheet(comment="Graded on paper."), []),
        (worksheet(changeable="No"), []),
    ],
    ids=["blank", "a grade", "a comment", "locked"],
)
def test_an_unreadable_student_learns_why_unless_the_row_is_in_use(tmp_path, capsys, sheet, sent):
    write(tmp_path, {"class/Ana_1_assignsubmission_file/work.pdf": "%PDF-"})
    assert upload(tmp_path, sheet, overwrite=True)[0] == []
    assert list(pages(tmp_path)) == sent
    assert all("is not a Python script" in page for page in pages(tmp_path).values())
    assert ("feedback files in a zip" in capsys.readouterr().out) == bool(sent)


GROUPS = [(1, "Ana", "Red"), (2, "Beto", "Red"), (3, "Carla", "Blue"), (4, "Davi", "Blue")]


def test_a_group_gets_one_page_under_the_downloads_number(tmp_path):
    files = from_moodle("Red_57") | {"Blue_3_assignsubmission_file/blue.py": NOT_DRAWING}
    write(tmp_path / "class", files)
    rows, notes = upload(tmp_path, moodle_sheet(*GROUPS))
    assert ([row[4] for row in rows], notes) == (["2.00", "2.00", "0.00", "0.00"], {})
    sent = pages(tmp_path)
    assert {name: "blue.py" in page for name, page in sent.items()} == {
        "Red_57": False,
        "Blue_3": True,
    }
    assert not re.search("Ana|Beto", sent["Red_57"]) and ": Red</h1>" in sent["Red_57"]
    stored = json.loads((tmp_path / "out/results.json").read_bytes())["files"]
    assert [name for name in stored if "feedback/" in name] == [
        f"feedback/{n}.html" for n in "1234"
    ]


@pytest.mark.parametrize(
    ("files", "change", "course", "why"),
    [
        (from_moodle("Red_3"), "", "", "also that of a student outside it"),
        (from_moodle("Red_57", "Green_58"), "", "", "may be that of a student not in the sheet"),
        ({"Red.py": ONLY_DRAWING}, "", "", "no number"),
        ({"Ana.py": ONLY_DRAWING}, "", "", "for a group's"),
        (from_moodle("Red_57"), "9.00", "", "a member who is not in the upload"),
        (from_moodle("Red_57"), "", '[students.2]\ncomment = "Private"', "manual changes differ"),
        (from_moodle("Red_57"), "", "[late]\nper_day = 1\n[students.2]\ndays_late = 1", "lateness"),
    ],
)
def test_a_page_that_could_reach_the_wrong_student_is_not_sent(
    tmp_path, files, change, course, why
):
    write(tmp_path / "class", files)
    sheet = moodle_sheet(*GROUPS).replace("Beto,,Red,", f"Beto,,Red,{change}")
    rows, notes = upload(tmp_path, sheet, course)
    assert (rows[0][4], pages(tmp_path)) == ("2.00", {})
    assert why in notes.get("1", notes.get("Ana"))


def test_an_older_moodles_copy_for_each_member_goes_back_to_that_member(tmp_path):
    write(tmp_path / "class", from_moodle("Red-Ana_1", "Red-Beto_2"))
    upload(tmp_path, moodle_sheet(*GROUPS))
    assert list(pages(tmp_path)) == ["Ana_1", "Beto_2"]


@pytest.mark.parametrize(
    ("language", "submitted", "nothing"),
    [
        ("en", "Submitted for grading - Graded", "No submission"),
        ("es", "Enviado para calificar", "Borrador (no enviado)"),
        ("pt", "Submetido para avaliação", "Não submetido"),
    ],
)
def test_work_that_the_sheet_has_and_the_download_lacks_is_listed(
    tmp_path, language, submitted, nothing
):
    write(tmp_path, {ANAS_FILE: ONLY_DRAWING})
    people = [(1, "Ana", "", submitted), (2, "Beto", "", submitted), (3, "Carla", "", nothing)]
    rows, notes = upload(tmp_path, moodle_sheet(*people, language=language))
    assert (len(rows), list(notes)) == (1, ["2"])
    assert "the download has nothing" in notes["2"]


def notes_of(root, course):
    write(root, {"course.toml": course, "list.csv": "id\n1\n2\n"})
    found = run_grade(root / "class", root / "out", root / "list.csv", root / "course.toml")
    return " ".join(found["1"]["attention"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"1.py": NOT_DRAWING}, {"1.py": ONLY_DRAWING}),
        ({"1.pdf": "%PDF-a"}, {"1.pdf": "%PDF-b"}),
        ({}, {"1.py": ONLY_DRAWING}),
    ],
    ids=["script", "PDF of the same size", "nothing at first"],
)
@pytest.mark.parametrize("score_at_first", [score(40), ""], ids=["earlier", "with the new file"])
def test_a_manual_score_for_replaced_work_is_listed_until_it_is_confirmed(
    tmp_path, before, after, score_at_first
):
    write(tmp_path / "class", before | {"2.pdf": ""})
    assert "manual score was entered" not in notes_of(tmp_path, score_at_first)
    write(tmp_path / "class", after)
    note = notes_of(tmp_path, score(40))
    assert "has changed since its manual score" in note
    assert notes_of(tmp_path, score(40)) == note
    confirmed = score(40) + "\n" + re.search(r'work = "\w+"', note)[0]
    assert notes_of(tmp_path, confirmed) == ""
    write(tmp_path, {"class/1.docx": "more"})
    assert "has changed" in notes_of(tmp_path, confirmed)
    assert notes_of(tmp_path, score(41)) == ""


def test_a_score_for_one_task_is_tied_to_the_work_too(tmp_path):
    course = "[students.1]\ntasks.pintaTablero = 4"
    write(tmp_path, {"class/1.py": NOT_DRAWING})
    assert notes_of(tmp_path, course) == ""
    write(tmp_path, {"class/1.py": ONLY_DRAWING})
    assert "has changed since its manual score" in notes_of(tmp_path, course)


def test_a_file_that_was_only_renamed_is_the_same_work(tmp_path):
    write(tmp_path, {"class/1/reinas.py": ONLY_DRAWING})
    notes_of(tmp_path, score(40))
    (tmp_path / "class/1/reinas.py").rename(tmp_path / "class/1/reinas-1.py")
    assert notes_of(tmp_path, score(40)) == ""


def test_the_first_releases_pages_show_whether_the_work_has_changed(tmp_path):
    shutil.copytree(STORED / "folder", tmp_path / "out")
    shutil.copytree(STORED / "class", tmp_path / "class")
    course = "".join(
        f"[students.{id_}]\nscore = 5\n"
        for id_ in ("ana-ejemplo", "beto-muestra", "carla-ficticia")
    )
    write(tmp_path, {"class/ana-ejemplo.py": NOT_DRAWING})
    for _ in range(2):
        _rows, notes = upload(tmp_path, (STORED / "list.csv").read_bytes(), course)
        assert list(notes) == ["ana-ejemplo"] and "may have changed" in notes["ana-ejemplo"]


def test_a_run_without_the_last_runs_course_file_needs_the_flag(moodle):
    root, _ours = moodle
    before = (root / "out/results.json").read_bytes()
    with pytest.raises(InputError, match="drop the course file course.toml .* --allow-drop"):
        run_grade(root / "class", root / "out")
    assert (root / "out/results.json").read_bytes() == before
    assert run_grade(root / "class", root / "out", allow_drop=True)["1"]["adjustment"] is None
    assert run_grade(root / "class", root / "out")["1"]["score"] == 10


def test_the_first_releases_results_show_that_there_was_a_course_file(tmp_path):
    write(tmp_path, {"out/results.json": (STORED / "results.json").read_bytes()})
    write(tmp_path / "class", {"carla-ficticia.py": "", "lola-ejemplar.py": ""})
    with pytest.raises(InputError, match="would drop the course file"):
        run_grade(tmp_path / "class", tmp_path / "out")


def test_a_manual_score_does_not_hide_that_it_is_in_no_upload(tmp_path):
    write(tmp_path, {"class/1.pdf": "%PDF-", "class/9.pdf": "%PDF-", "list.csv": "id\n1\n"})
    course = write(tmp_path, {"course.toml": "[students.9]\nscore = 40"}) / "course.toml"
    found = run_grade(tmp_path / "class", tmp_path / "out", tmp_path / "list.csv", course)["9"]
    [note] = found["attention"]
    assert found["score"] == 40 and "no row" in note


LATE_FILES = {"class/ana_LATE_1_9_reinas.py": ONLY_DRAWING}
FLAT = "[late]\ndeduction = 2"


@pytest.mark.parametrize("overwrite", [False, True])
def test_lateness_is_not_sent_again_where_canvas_shows_that_it_deducted_too(tmp_path, overwrite):
    write(tmp_path, LATE_FILES)
    assert upload(tmp_path, gradebook(), FLAT)[0][0][3] == "1.60"
    rows, notes = upload(tmp_path, gradebook("0.60"), FLAT, overwrite=overwrite)
    assert rows == [] and "deducted twice" in notes["1"]
    rows, notes = upload(tmp_path, gradebook("0.60"), overwrite=True)
    assert (rows[0][3], notes) == ("2.00", {})


@pytest.mark.parametrize(("course", "asks"), [(FLAT, True), ("", False)])
def test_the_upload_steps_ask_about_the_platforms_own_penalty(tmp_path, capsys, course, asks):
    upload(write(tmp_path / "canvas", LATE_FILES), gradebook(), course)
    assert ("Canvas's own late policy" in capsys.readouterr().out) == asks
    sheet = moodle_sheet((1, "Ana", "", "Submitted for grading - 2 hours late"))
    upload(write(tmp_path / "moodle", {ANAS_FILE: ONLY_DRAWING}), sheet, course)
    assert ("deduct a second time from Ana (1)" in capsys.readouterr().out) == asks


def test_a_manual_score_is_listed_once_its_scale_has_changed(tmp_path):
    write(tmp_path, {"class/1.py": ONLY_DRAWING})
    assert notes_of(tmp_path, f"scale = 10\n{score(9)}") == ""
    for _run in range(2):
        assert "when grades were out of 10" in notes_of(tmp_path, f"scale = 20\n{score(9)}")
    assert notes_of(tmp_path, f"scale = 20\n{score(18)}") == ""
