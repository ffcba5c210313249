"""Two students never become one, and nobody is left out or made up."""

import pytest

from grader import commands
from grader.errors import InputError
from grader.gradebook.matching import match
from grader.gradebook.roster import read_roster
from grader.intake.classes import open_class
from tests.intake.downloads import (
    NOT_DRAWING,
    files_of,
    from_moodle,
    moodle_sheet,
    read_class,
    run_grade,
    under,
    zipped,
)
from tests.kit import EXERCISE, ONLY_DRAWING, ROOT, SKELETON, WANTED, notebook, notes, write

TWO = {"ana.py": ONLY_DRAWING, "reinas_beto.py": NOT_DRAWING}
HANDOUT = {
    path.relative_to(ROOT / "assignment").as_posix(): path.read_bytes()
    for path in (ROOT / "assignment").rglob("*")
    if path.is_file()
}
FORMS = {
    "folder": lambda files: under("class", files),
    "zipped folder": lambda files: {"class.zip": zipped(under("class", files))},
    "zip in a folder": lambda files: {"downloads/class.zip": zipped(files)},
    "zip in a zip": lambda files: {"all.zip": zipped({"a/class.zip": zipped(files)})},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("beside", [{"reinas.py": SKELETON}, HANDOUT], ids=["script", "whole"])
def test_the_handout_beside_the_students_merges_nobody_and_is_reported(tmp_path, form, beside):
    [path] = write(tmp_path, FORMS[form](TWO | beside)).iterdir()
    found = read_class(path)
    assert "the handout's name" in notes(found.pop("reinas"))[0]
    assert {id_: files_of(s) for id_, s in found.items()} == {n[:-3]: [n] for n in TWO}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (TWO | {".git/HEAD": ""}, {"ana", "reinas_beto"}),
        (from_moodle("Ana_1", "Beto_2"), {"1", "2"}),
    ],
    ids=["the teacher's repository", "a download"],
)
def test_a_class_is_found_however_it_is_wrapped(tmp_path, form, files, ids):
    [path] = write(tmp_path, FORMS[form](files)).iterdir()
    assert read_class(path).keys() == ids


def test_one_students_drafts_are_not_a_class(tmp_path):
    names = ["reinas.py", "reinas (1).py", "reinas_v2.py", "Copia de reinas.py"]
    assert list(read_class(write(tmp_path, under("ana", dict.fromkeys(names, ONLY_DRAWING))))) == [
        "ana"
    ]


def same(*names):
    return dict.fromkeys(names, ONLY_DRAWING)


@pytest.mark.parametrize(
    "files",
    [
        same("A/ana.py", "A/beto.py", "B/carla.py", "B/davi.py"),
        same("A/ana.py", "A/beto.py", "B/carla.py"),
        same("A/ana/reinas.py", "A/beto/reinas.py", "B/carla/reinas.py"),
        same("A/1.py", "A/2.py", "B/3.py", "B/4.py"),
        same("A/reinas_1001.py", "A/reinas_1002.py", "carla.py"),
        under("A", from_moodle("Ana_1", "Beto_2")) | under("B", from_moodle("Carla_3")),
        {"A.zip": zipped(same("ana.py", "beto.py")), "B.zip": zipped(same("carla.py"))},
    ],
)
def test_sections_are_refused_and_never_graded_as_one_student_each(tmp_path, files):
    with pytest.raises(InputError, match="^A in .* several students .* each section apart"):
        read_class(write(tmp_path, files))


@pytest.mark.parametrize(
    "files",
    [
        same("ana/reinas.py", "ana/reinas_v2.py", "ana/reinas_ana.py", "beto/reinas.py"),
        same("ana/queens.py", "ana/queens_v2.py", "beto/src/main.py", "beto/prueba.py"),
        same("ana/first.py", "ana/second.py", "beto/first.py", "beto/second.py"),
        same("ana/draw.py", "beto.py") | {"ana/stack.py": "def hayConflicto(pila): pass"},
        same("ana/one.py", "ana/other.py", "beto.py", "carla.py"),
    ],
    ids=["drafts", "a project", "names that all use", "parts", "one among more"],
)
def test_a_student_with_several_files_is_not_a_section(tmp_path, files):
    assert {"ana", "beto"} <= read_class(write(tmp_path, files)).keys()


def test_a_short_surname_after_a_dot_is_not_an_extension(tmp_path):
    names = ["ana.soto", "ana.diaz", "ana.paz", "ana.m", "ana.ruiz.py"]
    found = read_class(write(tmp_path, dict.fromkeys(names, notebook(ONLY_DRAWING))))
    assert {id_: files_of(s) for id_, s in found.items()} == {
        n.removesuffix(".py"): [n] for n in names
    }


@pytest.mark.parametrize(
    ("work", "out"),
    [("ana/reinas.py", "ana"), ("ana/work.pdf", "ana"), ("ana/src/reinas.py", "ana/src")],
)
def test_out_cannot_be_a_folder_with_a_students_work(tmp_path, work, out):
    write(tmp_path, {work: ONLY_DRAWING, "beto.py": ONLY_DRAWING})
    with pytest.raises(InputError, match="may hold a student's work"):
        run_grade(tmp_path, tmp_path / out)


def test_reports_that_were_left_in_a_students_folder_do_not_hide_the_work(tmp_path):
    write(tmp_path, {"class/beto.py": ONLY_DRAWING})
    run_grade(tmp_path / "class", tmp_path / "class/ana")
    write(tmp_path, {"class/ana/src/reinas.py": ONLY_DRAWING})
    assert run_grade(tmp_path / "class", tmp_path / "out")["ana"]["score"] == 10


def test_check_reads_the_work_in_the_folder_that_takes_its_reports(tmp_path):
    write(tmp_path, {"src/reinas.py": ONLY_DRAWING})
    for _ in range(2):
        assert commands.check(EXERCISE, tmp_path, tmp_path / "src", None, None, 10) == 0


def test_vpls_own_files_are_not_students(tmp_path):
    files = {
        "Ejemplo Ana 31 aej/2026-03-01-09-00-00/reinas.py": "",
        "Errors.txt": "",
        "Report.txt": "",
    }
    assert list(read_class(write(tmp_path, files))) == ["31"]


def roster(root, text):
    return read_roster(write(root, {"sheet.csv": text}) / "sheet.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Código;1234\nNombre;Observaciones\nAna;\nBeto;\n",
        "Código;MAT-101;Grupo;2\n\nNº;Alumno\n1;Ana\n2;Beto\n",
        "Nombre;Algoritmos\nCurso;2026\nAlumno;Observaciones\nAna;\nBeto;\n",
        "Código;1234\n7;Ana\n8;Beto\n",
        "name,role\nAna,Student\nBeto,Student\n",
        "name,1,2,3\nAna,,,\nBeto,,,\n",
        "name,P1\nAna,\nBeto,\n",
    ],
)
def test_a_caption_is_not_the_header_and_a_header_is_not_a_caption(tmp_path, text):
    assert [row.name for row in roster(tmp_path, text).rows] == ["Ana", "Beto"]


@pytest.mark.parametrize(
    ("header", "word"),
    [
        ("Identifiant,Nom complet,Statut,Note,Note maximale,Modifiable,Modifié (travail),Modifié (note)", "Participant"),
        ("Identificador,Nom complet,Estat,Qualificació,Màxima,Canvi,Modificat (tramesa),Modificat (nota)", "Participant"),
        ("Identificador,Nome completo,Estado,Cualificación,Máxima,Cambio,Última modificación (entrega),Última modificación (cualificación)", "Participante"),
        ("ID,Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)", "Teilnehmer/in"),
    ],
    ids=["French", "Catalan", "Galician", "German"],
)  # fmt: skip
def test_a_worksheet_in_another_language_says_so(tmp_path, header, word):
    rows = "".join(f'{word}{n},Ana {n},x,,"10,00",x,-,-\n' for n in (1, 2))
    with pytest.raises(InputError, match="in a language that the kit does not read"):
        roster(tmp_path, f"{header}\n{rows}")


def placed(root, names, sheet):
    with open_class(write(root / "class", dict.fromkeys(names, "")), WANTED) as found:
        matched = match(found, roster(root, sheet))
    return {h.student.id: notes(h) for h in matched.hand_ins if h.student.id in matched.rows}


@pytest.mark.parametrize(
    ("in_sheet", "in_download"),
    [("Ana & Beto", "Ana amp; Beto"), ("R&amp;D", "Ramp;D"), ("A<B>", "Alt;Bgt;")],
)
def test_a_group_finds_its_rows_whatever_moodle_made_of_its_name(tmp_path, in_sheet, in_download):
    sheet = moodle_sheet((1, "Ana", in_sheet), (2, "Beto", in_sheet), (3, "Carla", "Blue"))
    assert placed(tmp_path, from_moodle(f"{in_download}_9"), sheet) == {"1": (), "2": ()}


def test_two_moodle_groups_that_differ_in_case_do_not_share_a_grade(tmp_path):
    sheet = moodle_sheet((1, "Ana", "Red"), (2, "Beto", "red"), (3, "Carla", "Blue"))
    assert "2" not in placed(tmp_path, from_moodle("Red_8", "Blue_9"), sheet)


@pytest.mark.parametrize("name", ["उदाहरण, अनीता", "Àpẹẹrẹ, Ọlọ\u0301lá", "ตัวอย่าง, มานี"])
def test_a_canvas_name_with_combining_marks_finds_its_row(tmp_path, name):
    sheet = f'Student,ID,Section,Queens (71)\nPoints Possible,,,10\n"{name}",41,One,\n'
    file = name.lower().replace(", ", "") + "_41_9_reinas.py"
    assert placed(tmp_path, [file], sheet) == {"41": ()}
