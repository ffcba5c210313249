import pytest

from grader.errors import InputError
from tests.intake.downloads import NOT_DRAWING, moodle_sheet, read_class, run_grade, under, zipped
from tests.kit import ONLY_DRAWING, notes, write

METADATA = """\
---
submission_501:
  :submitters:
  - :name: Ana Ejemplo
    :sid: 0123
    :email: ana@example.org
  - :name: !binary |-
      Sm/Do28gRmljdMOtY2lv
    :sid:
    :email: joao@example.org
  :created_at: 2026-03-15 09:26:53.589793000 Z
  :score: 7.5
  :results:
    tests: []
  :history:
  - :created_at: 2026-03-13 18:00:00.000000000 Z
submission_502:
  :submitters:
  - :name: Beto Muestra
    :sid: '456'
  :created_at: 2026-03-14 09:00:00.000000000 Z
"""
EXPORT = {
    "submission_metadata.yml": METADATA,
    "submission_501/reinas.py": ONLY_DRAWING,
    "submission_502/reinas.py": NOT_DRAWING,
}


def graded(root, course="", sheet=None):
    write(root, {"export.zip": zipped(under("assignment_9_export", EXPORT)), "c.toml": course})
    roster = write(root, {"sheet.csv": sheet}) / "sheet.csv" if sheet else None
    return run_grade(root / "export.zip", root / "out", roster, root / "c.toml")


def test_each_submitter_gets_the_grade_under_their_own_name_and_time(tmp_path, capsys):
    found = graded(tmp_path, '[late]\nper_day = 1\ndue = "2026-03-14 23:59 UTC"')
    assert {
        id_: (s["name"], s["group"], s["score"], s["attention"]) for id_, s in found.items()
    } == {
        "0123": ("Ana Ejemplo", "submission_501", 9, []),
        "joao@example.org": ("João Fictício", "submission_501", 9, []),
        "456": ("Beto Muestra", None, 0, []),
    }
    assert "Recognised a Gradescope export" in capsys.readouterr().out


def test_a_pair_fills_two_rows_of_another_platforms_sheet(tmp_path):
    sheet = moodle_sheet((1, "João Fictício"), (2, "Ana Ejemplo"), (3, "Beto Muestra"))
    assert not any(student["attention"] for student in graded(tmp_path, sheet=sheet).values())
    rows = (tmp_path / "out/upload/sheet.csv").read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[4] for row in rows] == ["2.00", "2.00", "0.00"]


def test_a_change_under_the_folders_name_is_its_submitters(tmp_path):
    found = graded(tmp_path, "[students.submission_501]\nbonus = 5")
    assert [student["score"] for student in found.values()] == [15, 0, 15]


def test_nobody_is_lost_where_the_folders_and_the_metadata_differ(tmp_path):
    files = {name.replace("502/", "503/"): text for name, text in EXPORT.items()}
    found = read_class(write(tmp_path, files))
    assert found["456"].programs == ()
    assert notes(found["submission_503"]) == ("The export does not say whose it is.",)


@pytest.mark.parametrize("text", ["a: [", "- 1", "[" * 100_000, b"\xff\x00"])
def test_damaged_metadata_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="submission_metadata.yml is damaged"):
        read_class(write(tmp_path, EXPORT | {"submission_metadata.yml": text}))


def test_no_points_after_an_attempt_that_had_some_is_listed(tmp_path):
    history = (
        "  :score: 0.0\n  :history:\n  - :created_at: 2026-03-13 18:00:00 Z\n    :score: 9.5\n"
    )
    write(tmp_path / "export", EXPORT | {"submission_metadata.yml": METADATA + history})
    found = run_grade(tmp_path / "export", tmp_path / "out")
    [note] = found["456"]["attention"]
    assert "that of 2026-03-13 18:00:00 Z" in note and found["0123"]["attention"] == []
