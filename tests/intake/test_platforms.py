"""Each platform's download, in each form that it reaches the kit in."""

import unicodedata

import pytest

import grader
from grader.errors import InputError
from grader.intake.classes import open_class
from tests.intake.downloads import (
    NOT_DRAWING,
    files_of,
    from_moodle,
    read_class,
    run_grade,
    tarred,
    under,
    zipped,
)
from tests.kit import ONLY_DRAWING, WANTED, notebook, notes, write

RIGHT, WRONG = ONLY_DRAWING, NOT_DRAWING
EARLY, LATE = "2026-03-01-09-00-00", "2026-03-14-09-26-53"

# The layout, its files, and the ids of a student who is right and of one who is wrong.
DOWNLOADS = {
    "moodle": (
        "a Moodle download",
        {
            "Ana Ejemplo_101_assignsubmission_file/reinas.py": RIGHT,
            "Ana Ejemplo_102_assignsubmission_file_/mine/reinas.py": WRONG,
        },
        ("101", "102"),
    ),
    "moodle-flat": (
        "a Moodle download",
        {
            "João Fictício_101_assignsubmission_file_my_reinas.ipynb": notebook(RIGHT),
            "João Fictício_101_assignsubmission_onlinetext_onlinetext.html": "<p>Here it is</p>",
            "Beto Muestra_102_assignsubmission_file_work.zip": zipped({"reinas.py": WRONG}),
        },
        ("101", "102"),
    ),
    "vpl": (
        "a Moodle VPL download",
        {
            f"Ejemplo Ana 31 aej/{EARLY}/reinas.py": WRONG,
            f"Ejemplo Ana 31 aej/{LATE}/reinas.py": RIGHT,
            f"Ejemplo Ana 31 aej/{LATE}.ceg/execution.txt": "Done",
            f"Muestra Beto 32 2026001/{EARLY}/reinas.py": RIGHT,
            f"Muestra Beto 32 2026001/{LATE}/reinas.py": WRONG,
            "Report.txt": "Two students",
        },
        ("31", "32"),
    ),
    "canvas": (
        "a Canvas download",
        {"ejemploana_LATE_4021_9901_reinas-1.py": RIGHT, "muñozbeto_4022_9902_1_2_a.py": WRONG},
        ("4021", "4022"),
    ),
    "blackboard": (
        "a Blackboard download",
        {
            f"Task_2_a_ej_attempt_{EARLY}_reinas.py": WRONG,
            f"Task_2_a_ej_attempt_{LATE}_reinas.py": RIGHT,
            f"Task_2_a_ej_attempt_{LATE}.txt": "Name: Ana Ejemplo (a_ej)\r\nAssignment: Task_2\r\n",
            f"Task_2_bmu_intento_{LATE}_reinas.py": WRONG,
        },
        ("a_ej", "bmu"),
    ),
    "nbgrader": (
        "nbgrader's submitted folder",
        {
            "ana/reinas/reinas.ipynb": notebook(RIGHT),
            "ana/reinas/timestamp.txt": "2026-03-14 09:26:53.589793 UTC\n",
            "beto/reinas/reinas.ipynb": notebook(WRONG),
            "beto/sorting/reinas.ipynb": notebook(RIGHT),
        },
        ("ana", "beto"),
    ),
    "clones": (
        "cloned repositories",
        under(
            "reinas-submissions",
            {
                "reinas-ana-e/.git/HEAD": "ref",
                "reinas-ana-e/reinas.py": RIGHT,
                "reinas-beto/.git/HEAD": "ref",
                "reinas-beto/reinas.py": WRONG,
            },
        ),
        ("ana-e", "beto"),
    ),
    "plain": (
        "a plain folder",
        {"reinas_ana.py": RIGHT, "beto.m/src/reinas.py": WRONG, "README.md": "The class"},
        ("reinas_ana", "beto.m"),
    ),
}
FORMS = {
    "unpacked": lambda files: under("class", files),
    "zipped": lambda files: {"class.zip": zipped(files)},
    "zipped again on a Mac": lambda files: {
        "class.zip": zipped(
            {unicodedata.normalize("NFD", f"a/b/{name}"): data for name, data in files.items()}
            | {"__MACOSX/a/._b": b"\0\5", "a/.DS_Store": b"\0"}
        )
    },
    "tar.gz": lambda files: {"class.tar.gz": tarred(under("./class", files))},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_student_gets_their_own_latest_work(tmp_path, platform, form):
    layout, files, (right, wrong) = DOWNLOADS[platform]
    [path] = write(tmp_path, FORMS[form](files)).iterdir()
    with open_class(path, WANTED) as found:
        assert found.layout == layout
    found = read_class(path)
    code = {id_: [p.cells[0].text for p in s.programs] for id_, s in found.items()}
    assert code == {right: [RIGHT], wrong: [WRONG]}
    assert not any(submission.flags for submission in found.values())


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_download_becomes_results(tmp_path, capsys, platform):
    layout, files, (right, wrong) = DOWNLOADS[platform]
    write(tmp_path, {"class.zip": zipped(files)})
    results = run_grade(tmp_path / "class.zip", tmp_path / "out")
    assert {id_: s["score"] for id_, s in results.items()} == {right: 10, wrong: 0}
    assert f"Recognised {layout}. Submissions found: 2." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("platform", "id_", "name", "late", "time"),
    [
        ("moodle-flat", "101", "João Fictício", False, None),
        ("canvas", "4021", "ejemploana", True, None),
        ("vpl", "31", "Ejemplo Ana", False, "2026-03-14 09:26:53"),
        ("blackboard", "a_ej", "Ana Ejemplo", False, "2026-03-14 09:26:53"),
        ("nbgrader", "ana", "ana", False, "2026-03-14 09:26:53.589793 UTC"),
    ],
)
def test_the_platforms_name_and_time_are_kept(tmp_path, platform, id_, name, late, time):
    student = read_class(write(tmp_path, DOWNLOADS[platform][1]))[id_].student
    assert (student.name, student.late, student.submitted_at) == (name, late, time)


@pytest.mark.parametrize(
    "page",
    [
        "<p>def pintaTablero(reinas):</p>\n<p>&nbsp; &nbsp; for c in reinas:<br>"
        "&nbsp; &nbsp; &nbsp; &nbsp; print(&quot;.&quot; * c + '*' + '.' * (len(reinas) - c - 1))",
        f"<head><title>Text</title></head><h1>Ana</h1><pre>{RIGHT}</pre>",
    ],
)
def test_code_typed_online_is_graded(tmp_path, page):
    write(tmp_path, {"Ana Ejemplo_101_assignsubmission_onlinetext/onlinetext.html": page})
    assert grader.grade(tmp_path).students[0].score == 10


def test_a_folder_that_holds_only_the_download_is_that_download(tmp_path):
    name = unicodedata.normalize("NFD", "Programación.zip")
    write(tmp_path, {name: zipped(from_moodle("Ana_1", "Beto_2"))})
    assert read_class(tmp_path).keys() == {"1", "2"}


@pytest.mark.parametrize(
    "files",
    [
        {"ana/reinas.py": RIGHT, "ana/test_reinas.py": "import reinas"},
        {"ana/src/reinas.py": RIGHT, "ana/notes.txt": "Hello"},
        {"ana.zip": zipped({"reinas.py": RIGHT, "other.py": "x = 1"})},
    ],
)
def test_a_class_of_one_is_not_taken_apart(tmp_path, files):
    assert read_class(write(tmp_path, files)).keys() == {"ana"}


def test_names_that_only_look_like_canvas_are_not_merged(tmp_path):
    write(tmp_path, {"task_1_2_ana.py": RIGHT, "task_1_2_beto.py": RIGHT})
    assert read_class(tmp_path).keys() == {"task_1_2_ana", "task_1_2_beto"}


def test_one_students_file_name_does_not_change_the_layout(tmp_path):
    write(tmp_path, {"ana_1_7_reinas.py": RIGHT, f"beto_2_8_copy_{LATE}_reinas.py": WRONG})
    assert read_class(tmp_path).keys() == {"1", "2"}


def test_a_dot_in_a_name_without_an_extension_does_not_merge_students(tmp_path):
    write(tmp_path, {"ana.ejemplo": notebook(RIGHT), "ana.muestra": notebook(WRONG)})
    assert read_class(tmp_path).keys() == {"ana.ejemplo", "ana.muestra"}


def test_a_file_added_to_a_download_is_a_student_and_is_reported(tmp_path):
    found = read_class(write(tmp_path, from_moodle("Ana_1") | {"beto.py": RIGHT}))
    assert notes(found["beto"]) == ("Its name does not follow the pattern of a Moodle download.",)


def test_two_names_with_one_id_stay_two_students(tmp_path):
    found = read_class(write(tmp_path, from_moodle("Ana_1", "Beto_1") | {"1 (1).py": RIGHT}))
    names = {id_: submission.student.name for id_, submission in found.items()}
    assert names == {"1 (1)": "1 (1)", "1 (2)": "Ana", "1 (3)": "Beto"}
    assert notes(found["1 (2)"]) == ("Another submission has the id 1 too.",)


@pytest.mark.parametrize("form", FORMS)
def test_a_student_with_only_hidden_files_is_still_listed(tmp_path, form):
    files = from_moodle("Ana_1") | {"Beto_2_assignsubmission_file/._reinas.py": b"\0"}
    [path] = write(tmp_path, FORMS[form](files)).iterdir()
    assert {id_: files_of(s) for id_, s in read_class(path).items()} == {
        "1": ["reinas.py"],
        "2": [],
    }


def test_a_whole_nbgrader_course_tells_who_has_only_other_work(tmp_path):
    course = {
        "nbgrader_config.py": "",
        "source/reinas/reinas.ipynb": notebook(RIGHT),
        "submitted/ana/reinas/reinas.ipynb": notebook(RIGHT),
        "submitted/beto/sorting/sorting.ipynb": notebook(""),
        "submitted/carla/reinas.ipynb": notebook(RIGHT),
    }
    write(tmp_path, {"course.zip": zipped(under("course", course))})
    with open_class(tmp_path / "course.zip", WANTED) as found:
        assert [hand_in.student.id for hand_in in found.hand_ins] == ["ana", "carla"]
        assert found.ignored == ["beto"]


def test_a_plain_folder_may_be_called_submitted(tmp_path):
    write(tmp_path, {"submitted/ana.py": RIGHT, "submitted/beto/ps1/reinas.py": RIGHT})
    assert read_class(tmp_path / "submitted").keys() == {"ana", "beto"}


def test_a_tar_is_not_taken_for_the_last_zip_in_it(tmp_path):
    files = {"ana.py": RIGHT, "beto.zip": zipped({"reinas.py": WRONG})}
    write(tmp_path, {"class.tar": tarred(files, "")})
    assert read_class(tmp_path / "class.tar").keys() == {"ana", "beto"}


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_names_in_a_zip_without_the_utf8_flag_keep_their_accents(tmp_path, encoding):
    name = "João".encode(encoding)
    blank = b"Q" * len(name)
    write(tmp_path, {"class.zip": zipped({f"{blank.decode()}.py": RIGHT}).replace(blank, name)})
    assert read_class(tmp_path / "class.zip").keys() == {"João"}


TWO = {"ana.py": RIGHT, "beto.py": WRONG}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("class.zip", zipped(TWO)[:-30], "damaged"),
        ("class.zip", zipped({}), "holds no submissions"),
        ("class.tar", tarred(TWO, "").replace(b"beto.py", b"broken!"), "damaged"),
        ("class.tgz", tarred(TWO)[:-8] + bytes(8), "damaged"),
        ("class.rar", b"Rar!", "is not a folder"),
        ("class.zip", None, "cannot read"),
        ("class", None, "cannot read"),
    ],
    ids=["cut", "empty", "bad header", "bad checksum", "rar", "no file", "no folder"],
)
def test_a_class_that_cannot_be_read_whole_is_refused(tmp_path, name, content, message):
    write(tmp_path, {name: content} if content else {})
    with pytest.raises(InputError, match=message):
        read_class(tmp_path / name)
