"""From a platform's download and sheet to the files that it takes back."""

import csv
import io
import zipfile

import pytest

from grader.gradebook.filled_sheet import filled_in, steps
from grader.gradebook.roster import read_roster
from grader.i18n import ENGLISH
from grader.results import Adjustment, Report, Status
from tests.intake.downloads import CANVAS_SHEET, from_moodle, moodle_sheet, run_grade, zipped
from tests.kit import ONLY_DRAWING, queens, write


def table(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("language", "status", "grade"),
    [
        ("en", "Submitted for grading - 2 hours late", "2.00"),
        ("es", "Enviado para calificar - 2 horas después", "2,00"),
        ("pt", "Enviado para avaliação - 2 horas atrasado", "2,00"),
    ],
)
def test_moodle_gets_its_sheet_back_and_a_feedback_zip(tmp_path, capsys, language, status, grade):
    people = [(1, "Ana Núñez", "", status), (2, "Beto Muestra"), (3, "Carla_F")]
    sheet = moodle_sheet(*people, language=language)
    download = from_moodle("Ana Núñez_1", "Davi_4") | {"Carla F_3_assignsubmission_file/a.pdf": ""}
    write(tmp_path, {"all.zip": zipped(download), "sheet.csv": sheet})
    results = run_grade(tmp_path / "all.zip", tmp_path / "out", tmp_path / "sheet.csv")

    statuses = {id_: student["status"] for id_, student in results.items()}
    assert statuses == {"1": "graded", "2": "missing", "3": "unreadable", "4": "graded"}
    assert [student["late"] for student in results.values()] == [True, False, False, False]
    filled, expected = table((tmp_path / "out/upload/sheet.csv").read_text("utf-8")), table(sheet)
    assert "pintaTablero: 10/10<br>" in filled[1][8]
    expected[1][4], expected[1][8] = grade, filled[1][8]
    assert filled == expected[:2]
    with zipfile.ZipFile(tmp_path / "out/upload/moodle-feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    assert pages == {
        f"{who}_assignsubmission_file_/feedback.html": (tmp_path / "out" / page).read_bytes()
        for who, page in [("Ana Núñez_1", "feedback/1.html"), ("Carla F_3", "feedback/3.html")]
    }
    printed = capsys.readouterr().out
    assert "to be entered by hand: Davi (4)." in printed
    assert printed.index("grading worksheet") < printed.index("feedback files in a zip")


def test_each_member_of_a_group_gets_the_grade(tmp_path):
    people = [(1, "Ana", "Red", "Draft (not submitted)"), (2, "Beto", "Red"), (3, "Carla", "Blue")]
    write(tmp_path, {"all.zip": zipped(from_moodle("Red_3")), "sheet.csv": moodle_sheet(*people)})
    results = run_grade(tmp_path / "all.zip", tmp_path / "out", tmp_path / "sheet.csv")
    assert [(s["name"], s["group"], s["score"]) for s in results.values()] == [
        ("Ana", "Red", 10),
        ("Beto", "Red", 10),
        ("Carla", None, None),
    ]
    assert "draft" in results["1"]["attention"][0]
    filled = table((tmp_path / "out/upload/sheet.csv").read_text("utf-8"))
    assert [row[4] for row in filled[1:]] == ["2.00", "2.00"]


def test_canvas_gets_back_only_the_rows_and_the_column_that_were_graded(tmp_path):
    names = ["ejemploana_4021_1_reinas.py", "ficticiacarla_4023_2_reinas.py"]
    write(tmp_path, {"a.zip": zipped(dict.fromkeys(names, ONLY_DRAWING)), "b.csv": CANVAS_SHEET})
    call = ["grade", "a.zip", "--out", "out", "--roster", "b.csv", "--jobs", "1"]
    unsure = queens(*call, cwd=tmp_path)
    assert (unsure.returncode, len(unsure.stderr.splitlines())) == (2, 1)
    done = queens(*call, "--column", "Queens", cwd=tmp_path)
    assert done.returncode == 0
    filled = (tmp_path / "out/upload/b.csv").read_bytes().decode()
    assert filled.splitlines() == [
        "Student,ID,SIS Login ID,Section,Queens (71)",
        "    Points Possible,,,,20.00",
        '"Ejemplo, Ana",4021,aejemplo,One,2.00',
    ]
    assert "Excused in the sheet, and left so: Ficticia, Carla." in done.stdout
    assert 'the column "Queens (71)"' in done.stdout


@pytest.fixture
def fill(tmp_path):
    """Gives the sheet's first student two thirds of the marks."""

    def filled(sheet, comment=""):
        roster = read_roster(write(tmp_path, {"sheet.csv": sheet}) / "sheet.csv")
        change = Adjustment(comment=comment)
        report = Report(
            id="1", name="", status=Status.GRADED, score=20, max_score=30, adjustment=change
        )
        return filled_in(roster, {"1": roster.rows[0]}, [report], ENGLISH)

    return filled


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_sheet_keeps_the_form_that_a_spreadsheet_saved_it_in(fill, encoding):
    sheet = "Identificador;Nota;Nota máxima;Nome completo\r\nParticipante1;{};10,00;João\r\n"
    assert fill(sheet.format("").encode(encoding)) == sheet.format("6,67").encode(encoding)


def test_an_english_moodle_never_gets_a_decimal_comma(fill):
    assert b";6.67;" in fill("Identifier;Grade;Maximum grade\nParticipant 1;;10,00\n")


def test_a_comment_for_moodle_is_inert_html(fill):
    filled = fill(moodle_sheet((1, "Ana")), '<b>"a\\"</b>\nBye').decode()
    assert table(filled)[1][8] == "&lt;b&gt;&quot;a&#92;&quot;&lt;/b&gt;<br>Bye"


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("id,name\n1,Ana\n2\n", "id,name,grade,comment\n1,Ana,20.00,'=1+1\n2,,,\n"),
        ("id;nota;comentario\n1;3;\n2;4;ok\n", "id;nota;comentario\n1;20,00;'=1+1\n2;4;ok\n"),
        ("1\n2\n", "1,20.00,'=1+1\n2,,\n"),
    ],
)
def test_a_plain_list_gets_a_grade_and_a_comment_that_is_no_formula(fill, sheet, expected):
    assert fill(sheet, "=1+1").decode() == expected


def test_a_title_above_a_platforms_header_is_not_sent_back(fill):
    sheet = "Notas\nIdentificador;Nota;Nota máxima\nParticipante1;;10\n"
    assert fill(sheet).decode() == "Identificador;Nota;Nota máxima\nParticipante1;6.67;10\n"


def test_the_steps_tell_what_moodle_must_know_and_keep_its_guard_on(tmp_path):
    sheet = "Identificador;Nota;Nota máxima\nParticipante1;;10\n".encode("cp1252")
    roster = read_roster(write(tmp_path, {"a.csv": sheet}) / "a.csv")
    zero = Report(id="1", name="Ana", status=Status.GRADED, score=0, max_score=30)
    told = " ".join(steps(roster, tmp_path, [zero], [], has_pages=True))
    assert "encoding WINDOWS-1252, separator semicolon" in told
    assert 'more recently" unticked' in told and "the zeros: Ana (1)" in told
    assert steps(roster, tmp_path, [], [], has_pages=False) == ["There is nothing to upload."]


def test_canvas_gets_its_columns_in_its_own_order(tmp_path):
    sheet = "Queens (881),Section,ID,Student\n10,,,    Points Possible\n,A,4021,Ana Ejemplo\n"
    write(
        tmp_path,
        {"b.csv": sheet, "a.zip": zipped({"ejemploana_4021_77001_reinas.py": ONLY_DRAWING})},
    )
    run_grade(tmp_path / "a.zip", tmp_path / "out", tmp_path / "b.csv")
    assert table((tmp_path / "out/upload/b.csv").read_text("utf-8")) == [
        ["Student", "ID", "Section", "Queens (881)"],
        ["    Points Possible", "", "", "10"],
        ["Ana Ejemplo", "4021", "A", "1.00"],
    ]


def test_moodle_never_gets_its_comments_in_the_first_column(tmp_path):
    moved = io.StringIO()
    csv.writer(moved).writerows([row[8], *row[:8]] for row in table(moodle_sheet((1, "Ana"))))
    write(tmp_path, {"all.zip": zipped(from_moodle("Ana_1")), "sheet.csv": moved.getvalue()})
    run_grade(tmp_path / "all.zip", tmp_path / "out", tmp_path / "sheet.csv")
    _header, row = table((tmp_path / "out/upload/sheet.csv").read_text("utf-8"))
    assert "pintaTablero: 10/10" in row[-1]


def test_a_group_whose_name_fits_two_is_told_which(tmp_path):
    write(tmp_path, {"list.csv": "id,group\n1,A/B\n2,A:B\n3,C\n"})
    folders = [f"{group}/2026-03-14-10-00-00/reinas.py" for group in ("A_B Group 7", "C Group 8")]
    write(tmp_path, {"all.zip": zipped(dict.fromkeys(folders, ONLY_DRAWING))})
    found = run_grade(tmp_path / "all.zip", tmp_path / "out", tmp_path / "list.csv")
    notes = [note for student in found.values() for note in student["attention"]]
    assert "Its name fits several groups: A/B, A:B." in notes
