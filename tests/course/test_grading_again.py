"""A second run into the same folder."""

import json
import shutil
from pathlib import Path

import pytest

from grader.errors import InputError
from grader.gradebook import folder
from grader.reports.file_names import file_names
from grader.results import Results
from tests.intake.downloads import NOT_DRAWING, from_moodle, moodle_sheet, run_grade
from tests.kit import ONLY_DRAWING, ROOT, block, queens, write


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".queens" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = tmp_path_factory.mktemp("first")
    files = {"class/ana.py": ONLY_DRAWING, "class/beto.py": NOT_DRAWING}
    write(root, files | {"list.csv": "id\nana\nbeto\ncarla\n"})
    run_grade(root / "class", root / "out", root / "list.csv")
    return root


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "copy")


def again(root, **options):
    return run_grade(root / "class", root / "out", root / "list.csv", **options)


def test_the_same_class_gives_the_same_files_even_without_the_hidden_folder(root, capsys):
    before = contents(root / "out")
    shutil.rmtree(root / "out/.queens")
    again(root)
    assert contents(root / "out") == before
    assert "Changed since the last run: nobody" in capsys.readouterr().out


def test_changes_are_told_and_other_files_are_left_alone(root, capsys):
    mine = {"notes.txt": b"mine", "feedback/letter.html": b"mine", "upload/old.csv": b"mine"}
    write(root / "out", mine)
    write(root / "class", dict.fromkeys(["beto.py", "carla.py", "davi.py"], ONLY_DRAWING))
    again(root)
    told = "last run: 3\n  beto: 0 -> 10\n  carla: missing -> 10\n  davi: new, 10\n"
    assert told in capsys.readouterr().out
    assert mine.items() <= contents(root / "out").items()


@pytest.mark.parametrize(
    "name", ["grades.csv", "results.json", "feedback/ana.html", "feedback", "code/ana.py"]
)
def test_a_file_that_the_kit_did_not_write_stops_the_run(root, name):
    write(root / "other", {name: "mine"})
    with pytest.raises(InputError, match="Move it, or use another --out"):
        run_grade(root / "class", root / "other")
    assert contents(root / "other") == {name: b"mine"}


@pytest.mark.parametrize("hidden_folder_lost", [False, True])
def test_dropping_a_student_needs_the_flag(root, capsys, hidden_folder_lost):
    if hidden_folder_lost:
        shutil.rmtree(root / "out/.queens")
    before = contents(root / "out")
    (root / "class/beto.py").unlink()
    with pytest.raises(InputError, match="would drop beto from .* --allow-drop"):
        again(root)
    assert contents(root / "out") == before

    assert run_grade(root / "class", root / "out", allow_drop=True).keys() == {"ana"}
    assert "beto: dropped" in capsys.readouterr().out
    anas = {"feedback/ana.html", "review/ana.html", "code/ana.py"}
    assert contents(root / "out").keys() == anas | {"grades.csv", "index.html", "results.json"}


def test_a_manual_score_for_a_missing_student_does_not_look_like_a_drop(root):
    write(root, {"course.toml": "[students.carla]\nscore = 50"})
    for _ in range(2):
        assert again(root, course=root / "course.toml")["carla"]["score"] == 50


def test_adding_the_sheet_turns_a_group_into_its_members_without_the_flag(tmp_path):
    write(tmp_path / "class", from_moodle("Red_9"))
    write(tmp_path, {"list.csv": moodle_sheet((1, "Ana", "Red"))})
    assert run_grade(tmp_path / "class", tmp_path / "out").keys() == {"9"}
    assert again(tmp_path).keys() == {"1"}


def test_the_sample_class_gives_way_to_a_real_one_and_never_the_reverse(root, capsys):
    samples = root / "samples"
    write(samples, {"ana-ejemplo.py": ONLY_DRAWING})
    shutil.copy(ROOT / "examples/.sample-students", samples)
    run_grade(samples, root / "shared")
    shutil.rmtree(root / "shared/.queens")
    assert run_grade(root / "class", root / "shared").keys() == {"ana", "beto"}
    assert "Changed" not in capsys.readouterr().out
    assert not (root / "shared/feedback/ana-ejemplo.html").exists()
    with pytest.raises(InputError, match="would drop ana, beto"):
        run_grade(samples, root / "shared")


def test_every_student_of_the_sample_class_is_marked_as_a_sample():
    marked = (ROOT / "examples/.sample-students").read_text("utf-8").split()
    assert sorted(marked) == sorted(path.stem for path in (ROOT / "examples").glob("[!._]*"))


def test_the_kits_own_files_inside_the_class_are_not_students(root):
    shutil.move(root / "out", root / "class")
    sheet = shutil.move(root / "list.csv", root / "class/list.csv")
    assert run_grade(root / "class", root / "class/out", sheet).keys() == {"ana", "beto", "carla"}
    with pytest.raises(InputError, match="class's own folder"):
        run_grade(root / "class", root / "class")


def test_the_code_in_an_earlier_runs_folder_is_nobodys_work(root):
    shutil.move(root / "out", root / "class")
    assert run_grade(root / "class", root / "new").keys() == {"ana", "beto"}


def test_an_edited_record_deletes_nothing_outside_the_folder(root):
    record = {"files": ["../list.csv", str(root / "class/ana.py")]}
    write(root, {"out/.queens/record.json": json.dumps(record)})
    with folder.opened(root / "out") as out:
        out.commit(Results(1, ()))
    assert (root / "list.csv").exists() and (root / "class/ana.py").exists()


def test_two_runs_cannot_write_to_one_folder_at_once(root):
    with folder.opened(root / "out"), pytest.raises(InputError, match="another run is writing"):
        again(root)


def test_every_student_has_a_page_of_their_own_on_any_file_system():
    ids = ["ana", "Ana", "../ana", "a/b", "a:b", "CON", "ana.", "ñ" * 200, "ñ" * 201]
    names = file_names(ids)
    assert file_names(["Same-Code-1"])["Same-Code-1"].lower() != "same-code-1"
    assert names["Ana"] == "Ana"
    assert len({name.casefold() for name in names.values()}) == len(ids)
    assert all("/" not in n and ":" not in n and len(n.encode()) < 200 for n in names.values())
    assert names["CON"].startswith("_")


@pytest.mark.parametrize(
    ("option", "given"),
    [("roster", "out/upload/list.csv"), ("roster", "out/grades.csv"), ("path", "out/code")],
)
def test_an_input_is_never_overwritten(root, option, given):
    sheet = root / "out/upload/list.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("0.00", "55.00"), "utf-8")
    before = contents(root / "out")
    with pytest.raises(InputError, match="is one of the kit's outputs"):
        run_grade(**{"path": root / "class", "out": root / "out", option: root / given})
    assert contents(root / "out") == before


def test_what_was_typed_in_one_of_the_kits_sheets_is_kept(root, capsys):
    write(root / "out", {"upload/list.csv": "id,grade\nbeto,55\n"})
    again(root)
    assert (root / "out/upload/list-edited-1.csv").read_text("utf-8") == "id,grade\nbeto,55\n"
    assert "list-edited-1.csv" in capsys.readouterr().out
    again(root)
    assert not (root / "out/upload/list-edited-2.csv").exists()


def test_a_grade_typed_in_a_plain_list_is_named_when_the_copy_replaces_it(root, capsys):
    write(root, {"list.csv": "id,grade\nana,10\nbeto,55\n"})
    again(root, overwrite=True)
    assert "The upload replaces: for beto, the grade 55." in capsys.readouterr().out


def test_the_skeleton_never_replaces_the_reference(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    done = queens(
        "handout", "--exercise", "sums", "--out", "sums/solution", "--force", cwd=tmp_path
    )
    assert done.returncode == 2 and "would replace the reference" in done.stderr


@pytest.mark.parametrize(
    "flags",
    [[], pytest.param(["--copy"], marks=pytest.mark.slow)],
    ids=["another exercise", "a copy of the queens"],
)
def test_a_run_that_forgets_the_exercise_is_refused(root, flags):
    queens("new", "mine", *flags, cwd=root)
    call = ["grade", "class", "--out", "other", "--quick"]
    assert queens(*call, "--exercise", "mine", cwd=root).returncode == 0
    before = contents(root / "other")
    done = queens(*call, "--allow-drop", cwd=root)
    assert done.returncode == 2 and "holds the results of the exercise mine (" in done.stderr
    assert contents(root / "other") == before


@pytest.mark.parametrize(
    ("folder", "file", "task"), [("week2", "cube", "solve"), ("later/week1", "double", "negate")]
)
def test_another_exercise_is_refused_though_it_shares_a_task_or_a_name(
    tmp_path, folder, file, task
):
    def grade_with(folder, file, task):
        check = block(f"""
            from grader import task
            @task("{task}")
            def test_a(student):
                assert student.{task}(1)
        """)
        files = {
            f"solution/{file}.py": f"def {task}(x):\n    return x\n",
            "checks/test_a.py": check,
        }
        write(tmp_path / folder, files)
        return queens("grade", "class", "--out", "out", "--exercise", folder, cwd=tmp_path)

    write(tmp_path, {"class/ana.py": "def solve(x):\n    return x\n"})
    assert grade_with("week1", "double", "solve").returncode == 0
    done = grade_with(folder, file, task)
    assert done.returncode == 2 and "holds the results of the exercise week1" in done.stderr


POLICY = "scale = 10\n[late]\nper_day = 1\n[students.ana]\nbonus = 1\n"


@pytest.mark.parametrize("text", ["", "# To do\n", 'language = "es"', 'feedback = "hints"'])
def test_a_course_file_that_has_lost_the_policy_needs_the_flag(root, text):
    course = write(root, {"course.toml": POLICY}) / "course.toml"
    again(root, course=course)
    write(root, {"course.toml": text})
    with pytest.raises(
        InputError, match="the scale and the cost of lateness and the changes by hand"
    ):
        again(root, course=course)
    assert again(root, course=course, allow_drop=True)["ana"]["score"] == 10


def test_one_policy_may_be_taken_out_and_the_run_says_so(root, capsys):
    course = write(root, {"course.toml": POLICY}) / "course.toml"
    again(root, course=course)
    write(root, {"course.toml": POLICY.partition("[students")[0]})
    assert again(root, course=course)["ana"]["score"] == 1
    assert "No longer in the course file: the changes by hand." in capsys.readouterr().out


@pytest.mark.parametrize("held", ["index.html", "results.json"])
def test_a_file_that_windows_will_not_replace_leaves_the_folder_as_it_was(root, monkeypatch, held):
    """No other system refuses this, so the refusal is made here."""
    before, real_replace = contents(root / "out"), Path.replace

    def replace(source, target):
        if target == root / "out" / held:
            raise PermissionError(13, "Access is denied")
        return real_replace(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    write(root / "class", {"beto.py": ONLY_DRAWING, "carla.py": ONLY_DRAWING})
    with pytest.raises(InputError, match=f"cannot replace .*{held}.* Nothing was changed"):
        run_grade(root / "class", root / "out")
    assert contents(root / "out") == before
