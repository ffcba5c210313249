"""Reading a sheet, and pairing its rows with submissions."""

import pytest

from grader.errors import InputError
from grader.gradebook.matching import match
from grader.gradebook.roster import read_roster
from grader.intake import limits
from grader.intake.classes import open_class
from tests.intake.downloads import CANVAS_SHEET, from_moodle, moodle_sheet
from tests.kit import WANTED, notes, write


@pytest.fixture
def roster(tmp_path):
    return lambda text, column=None: read_roster(
        write(tmp_path, {"sheet.csv": text}) / "sheet.csv", column
    )


@pytest.fixture
def pair(tmp_path, roster):
    """Gives each row's id with the file that fills it, the missing, and the notes by student."""

    def paired(names, sheet):
        with open_class(write(tmp_path / "class", dict.fromkeys(names, "")), WANTED) as found:
            whose = {id(hand_in.files): hand_in.student.id for hand_in in found.hand_ins}
            matched = match(found, roster(sheet))
        ids = [h.student.id for h in matched.hand_ins] + [h.student.id for h in matched.missing]
        assert len(ids) == len(set(ids))
        placed = [h for h in matched.hand_ins if h.student.id in matched.rows]
        return (
            {matched.rows[h.student.id].id: whose[id(h.files)] for h in placed},
            [h.student.id for h in matched.missing],
            {h.student.id: " ".join(notes(h)) for h in matched.hand_ins if h.flags},
        )

    return paired


WITH_IDS = [("7", "Ana Ejemplo"), ("8", "João Fictício")]
SURNAME_FIRST = ["Ejemplo, Ana", "Fictício, João"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name\n7,Ana Ejemplo\n8,João Fictício\n", WITH_IDS),
        ("Nome;Matrícula\r\nAna Ejemplo;7\r\n;\r\nJoão Fictício;8".encode("cp1252"), WITH_IDS),
        ("ID\tName\r\n7\tAna Ejemplo\r\n8\tJoão Fictício\r\n".encode("utf-16"), WITH_IDS),
        ("Student\n\n id , name \n 7 , Ana Ejemplo\n8,João Fictício\n", WITH_IDS),
        ("sep=;\nid;name\n7;Ana Ejemplo\nid;name\n8;João Fictício\n", WITH_IDS),
        ("Last name,First name,Login\nEjemplo,Ana,7\nFictício,João,8\n", WITH_IDS),
        ("Student,ID,Section\nAna Ejemplo,7,A\nJoão Fictício,8,A\n", WITH_IDS),
        ("7,Ana Ejemplo\n8,João Fictício\n", WITH_IDS),
        ("7;Ana Ejemplo\r8;João Fictício\r", WITH_IDS),
        ("ana\nbeto\n", [("ana", ""), ("beto", "")]),
        ("\n".join(SURNAME_FIRST), [(name, "") for name in SURNAME_FIRST]),
        ("\n".join(["Nombre", *SURNAME_FIRST]), [(name, name) for name in SURNAME_FIRST]),
        ("id;Apellidos, Nombre\n7;Ejemplo, Ana\n", [("7", "Ejemplo, Ana")]),
        ("identifier,github_username,name\n7,ana-e,\n8,,\n", [("ana-e", ""), ("8", "")]),
    ],
)
def test_a_plain_list_is_read_in_its_many_forms(roster, text, expected):
    assert [(row.id, row.name) for row in roster(text).rows] == expected


@pytest.mark.parametrize(
    ("cell", "maximum"),
    [("10", 10), ('"7,50"', 7.5), ('"1,000.00"', 1000), ('"1.000,00"', 1000), ("10.00000", 10)],
)
def test_the_maximum_is_read_in_any_locale(roster, cell, maximum):
    assert roster(moodle_sheet((1, "Ana")).replace("20.00", cell)).rows[0].maximum == maximum


ANA = moodle_sheet((1, "Ana"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no students"),
        ("id,name\n", "lists no students"),
        ("id\n7\n8\n7\n", '"7" is on rows 2 and 4'),
        ("a,b,c\n1,2,3\n", "no header was found"),
        ('id,name\n7,"Ana\n8,Beto\n', "row 2 .* quote left open"),
        (b"PK\3\4\0\0\0\0\xff\x81", "save it as CSV"),
        ("\n" * (limits.ROSTER_ROWS + 1), "over 100000 rows"),
        (ANA.replace("Maximum grade", "Scale"), "graded in points"),
        (ANA.replace("20.00", "1.000"), 'row 2: .* "1.000" is ambiguous'),
        (ANA.replace("20.00", ""), "row 2: .* not a number"),
        (ANA.replace("Participant 1", "1"), "row 2: .* not a participant's identifier"),
        (CANVAS_SHEET, r'--column: "Sorting \(70\)", "Queens \(71\)"'),
        (CANVAS_SHEET.replace("Points Possible", ""), "Points Possible"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and value.isprintable() else "",
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_the_cause(roster, text, message):
    with pytest.raises(InputError, match=message):
        roster(text)


@pytest.mark.parametrize("column", ["Queens (71)", "queens", "71"])
def test_the_column_is_picked_by_its_header_or_a_word_of_it(roster, column):
    assert roster(CANVAS_SHEET, column).grade == 5


@pytest.mark.parametrize("text", [CANVAS_SHEET, ANA, "id,grade\n7,\n"], ids=range(3))
def test_an_unknown_column_is_refused(roster, text):
    with pytest.raises(InputError, match="which column takes the grade"):
        roster(text, "kings")


def test_namesakes_are_told_apart_by_their_ids(pair):
    sheet = moodle_sheet((1, "Ana O'Ejemplo"), (2, "Ana O'Ejemplo"))
    assert pair(from_moodle("Ana OEjemplo_2"), sheet) == ({"2": "2"}, ["1"], {})


def test_a_name_that_fits_two_rows_fills_neither(pair):
    rows, missing, notes = pair(["ana.py", "beto.py"], "id,name\n1,Ana\n2,Ana\n3,Beto\n")
    assert (rows, missing) == ({"3": "beto"}, ["1", "2"])
    assert "has no row of its own" in notes["ana"]


def test_two_submissions_for_one_row_fill_nothing(pair):
    rows, missing, notes = pair(["1.py", "ana.py"], "id,name\n1,Ana\n")
    assert (rows, missing, len(notes)) == ({}, [], 2)
    assert "shares its row" in notes["ana"]


@pytest.mark.parametrize(
    "id_", ["007", "ana_ruiz_vega", "Ruiz Vega, Ana", "AnaRuizVega", "arv", "ARV@example.org"]
)
def test_a_file_may_be_named_by_id_name_or_address(pair, id_):
    sheet = "id,name,email\n7,Ana Ruíz Vega,arv@example.org\n8,Ana Vega Ruiz,avr@example.org\n"
    assert pair([f"{id_}.py"], sheet) == ({"7": id_}, ["8"], {})


def test_an_id_that_a_spreadsheet_took_for_a_number_still_matches(pair):
    assert pair(["07.py"], "id\n7.0\n70\n") == ({"7.0": "07"}, ["70"], {})


def test_the_same_surnames_in_another_order_are_another_person(pair):
    rows, missing, _notes = pair(["Ana Vega Ruiz.py", "Beto.py"], "name\nAna Ruiz Vega\nBeto\n")
    assert (rows, missing) == ({"Beto": "Beto"}, ["Ana Ruiz Vega"])


@pytest.mark.parametrize(
    "names", [from_moodle("Ana Ejemplo_2"), ["ejemploana_2_9_reinas.py"]], ids=["Moodle", "Canvas"]
)
def test_a_platforms_number_is_not_taken_for_another_students_in_a_list(pair, names):
    assert pair(names, "id,name\n1,Ana Ejemplo\n2,Ana Muestra\n") == ({"1": "2"}, ["2"], {})


def test_a_name_that_only_partly_agrees_is_paired_by_id_and_reported(pair):
    rows, _missing, notes = pair(from_moodle("Ana Ejemplo_1"), moodle_sheet((1, "Ana Muestra")))
    assert rows == {"1": "1"}
    assert "handed in as Ana Ejemplo" in notes["1"]


def test_another_assignments_sheet_is_refused(pair):
    with pytest.raises(InputError, match="Is it this assignment's sheet"):
        pair(from_moodle("Ana_1"), moodle_sheet((5, "Ana"), (1, "Beto")))


def test_a_file_added_to_a_download_finds_its_row_by_name(pair):
    sheet = moodle_sheet((1, "Ana"), (2, "Beto"))
    assert pair([*from_moodle("Ana_1"), "beto.py"], sheet)[0] == {"1": "1", "2": "beto"}


def test_anonymous_marking_goes_by_number(pair):
    sheet = "Identifier,Grade,Maximum grade\nParticipant 1,,10.00\nParticipant 2,,10.00\n"
    assert pair(from_moodle("Participant_2"), sheet) == ({"2": "2"}, ["1"], {})


def test_a_groups_work_goes_to_its_members_and_not_to_whoever_has_its_number(pair):
    sheet = moodle_sheet((1, "Ana", "R&D_1.1"), (2, "Beto", "R&D_1.1"), (3, "Carla", "R&D_11"))
    assert pair(from_moodle("RD 1.1_3"), sheet) == ({"1": "3", "2": "3"}, ["3"], {})


@pytest.mark.parametrize("name", ["Carla", ""])
def test_a_group_that_is_not_in_the_sheet_fills_no_row(pair, name):
    sheet = moodle_sheet((1, "Ana", "Red"), (3, name, "Blue"))
    rows, missing, notes = pair(from_moodle("Red_9", "Green_3"), sheet)
    assert (rows, missing, list(notes)) == ({"1": "9"}, ["3"], ["3 (no row)"])


def test_a_students_id_is_not_taken_for_a_groups_name(pair):
    rows, missing, notes = pair(["1.py"], "id,name,group\n1,Ana,2\n2,Beto,1\n")
    assert (rows, missing) == ({"1": "1"}, ["2"])
    assert "also a group's name" in notes["1"]


def test_canvas_group_work_under_one_members_id_is_reported(pair):
    sheet = CANVAS_SHEET.replace("Sorting (70)", "Notes")
    rows, _missing, notes = pair(["teamred_4021_1_a.py", "muestrabeto_4022_2_a.py"], sheet)
    assert (rows, list(notes)) == ({"4021": "4021", "4022": "4022"}, ["4021"])
    assert "the others have no grade" in notes["4021"]


def test_a_short_text_in_utf_8_is_not_taken_for_cp1252():
    from grader.charsets import decode

    assert decode("id,name\n7,Иван Пример\n".encode()).text == "id,name\n7,Иван Пример\n"


def from_vpl(*folders):
    return [f"{folder}/2026-03-14-09-26-53/reinas.py" for folder in folders]


GROUPS = "id,name,group\n1,Ana,1.1\n7,Beto,11\n3,Carla,Red\n"


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (from_vpl("1_1 Group 7 ", "Red Group 9 "), {"1": "7", "3": "9"}),
        (from_vpl("1_1 Group 7", "11 Group 8"), {"1": "7", "7": "8"}),
        (["1_1.py", "red.py"], {"1": "1_1", "3": "red"}),
        (["11_5_1_reinas.py", "red_6_2_reinas.py"], {"3": "6"}),  # Canvas spells both groups 11.
    ],
)
def test_a_group_is_found_as_the_platform_spells_its_name(pair, names, rows):
    assert pair(names, GROUPS)[0] == rows


def test_a_folder_that_fits_two_groups_fills_neither(pair):
    rows, _missing, notes = pair(from_vpl("1_1 Group 8 ", "Red Group 9 "), GROUPS + "4,Davi,1:1\n")
    assert rows == {"3": "9"} and "no row of its own" in notes["8"]


@pytest.mark.parametrize(
    "sheet",
    [
        "id,name,username\n1,Ana Ejemplo,a.ejemplo\n2,Ana Ejemplo,aej2\n",
        "Identifier,Full name,Email address,Grade,Maximum grade\n"
        "Participant 1,Ana Ejemplo,a.ejemplo@example.org,,10\n"
        "Participant 2,Ana Ejemplo,aej2@example.org,,10\n",
    ],
)
def test_namesakes_in_vpl_are_told_apart_by_their_usernames(pair, sheet):
    folders = from_vpl("Ejemplo Ana 31 aej2", "Ejemplo Ana 32 a_ejemplo")
    assert pair(folders, sheet) == ({"2": "31", "1": "32"}, [], {})


def test_a_name_that_is_one_students_read_forwards_and_anothers_backwards_fills_neither(pair):
    folders = from_vpl("Martin Alonso 31 x", "Muestra Beto 32 y")
    assert pair(folders, "name\nMartin Alonso\nAlonso Martin\nBeto Muestra\n")[0] == {
        "Beto Muestra": "32"
    }


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n7,Ana\nTotal,1\n",
        "id;name;nota\n7;Ana;\n;;\n;Promedio;7,5\nTOTAL ALUMNOS: 1;;\n",
        "7\nTotal\n",
        "id,name\n7,Ana\nTotal,\nMédia da turma,\n1 students,\n",
        moodle_sheet((7, "Ana")) + "Total,,,,0,20.00,,,\n",
    ],
)
def test_totals_at_the_foot_of_a_sheet_are_no_students(roster, text):
    assert [row.id for row in roster(text).rows] == ["7"]


def test_a_student_with_such_a_surname_stays(roster):
    assert len(roster("name\nAna Ejemplo\nMedia Luna Beto\n").rows) == 2


@pytest.mark.parametrize(
    "text",
    ["ana,Ana,\nbeto,Beto,\n", "sep=,\nana,Ana\nbeto,Beto\n", "# Term 1\nana,Ana\nbeto,Beto\n"],
)
def test_a_list_with_no_header_is_read_past_what_a_spreadsheet_adds(tmp_path, text):
    roster = read_roster(write(tmp_path, {"list.csv": text}) / "list.csv")
    assert [(row.id, row.name) for row in roster.rows] == [("ana", "Ana"), ("beto", "Beto")]
    assert roster.grade == 2
