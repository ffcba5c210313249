import json
import os
import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

import grader
from grader import commands
from grader.cli import queens as command_group
from tests.kit import (
    EXERCISE,
    ONLY_DRAWING,
    REFERENCE,
    ROOT,
    SKELETON,
    block,
    notebook,
    posix_only,
    program,
    queens,
    run,
    students,
    write,
)

NOISE = "<script>x</script>]]>\\0\\x1b[31m\\n::error::forged\\n##[error]forged\\ud800"
NOISY = program(f'''
def disponibles(ocup, n=8):
    return "{NOISE}"
def pintaTablero(reinas):
    print("::error::forged")
def hayConflicto(pila):
    raise ValueError("{NOISE}")  # ##[error]forged
''')


@pytest.mark.slow
def test_the_readme_opens_on_the_real_output_and_the_results_fit_the_schema(tmp_path):
    done = queens("grade", ROOT / "examples", "--out", "grades-sample", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.replace("\\", "/") in (ROOT / "README.md").read_text("utf-8")
    results = json.loads((tmp_path / "grades-sample" / "results.json").read_bytes())
    jsonschema.validate(results, grader.results_schema())
    results["students"][0]["score"] = "100"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(results, grader.results_schema())


@pytest.mark.slow
def test_the_readme_shows_what_a_student_and_ci_really_get(tmp_path):
    readme = (ROOT / "README.md").read_text("utf-8")
    _grade, at_home, in_ci = re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", readme)
    home = shutil.copytree(ROOT / "assignment", tmp_path / "home")
    shutil.copy(ROOT / "examples" / "carla-ficticia.py", home / "reinas.py")
    assert run(sys.executable, at_home[0].split()[1], cwd=home).stdout.startswith(at_home[1])
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = queens(*in_ci[0].split()[1:], cwd=tmp_path)
    assert done.returncode == 1 and done.stdout.startswith(in_ci[1])


def test_the_committed_schema_is_current():
    assert (
        json.loads((ROOT / "docs" / "results.schema.json").read_bytes()) == grader.results_schema()
    )


@pytest.mark.parametrize(
    ("files", "flags", "status"),
    [
        ({"reinas.py": REFERENCE}, [], 0),
        ({"reinas.py": ONLY_DRAWING}, [], 1),
        ({"reinas.py": ONLY_DRAWING, "reinas.ipynb": SKELETON}, ["--min-score", "10"], 0),
        ({"reinas.pdf": "%PDF-1.4"}, ["--min-score", "0"], 1),
    ],
)
def test_check_tells_whether_the_score_was_reached(tmp_path, files, flags, status):
    assert queens("check", write(tmp_path, files), *flags).returncode == status


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "nowhere.py"],
        ["check", ".", "--min-score", "101"],
        ["grade", "nowhere", "--out", "out"],
        ["grade", ".", "--out", "out", "--jobs", "0"],
        ["grade", ".", "--out", "out", "--lang", "fr"],
        ["grade", "."],
        ["grde"],
    ],
)
def test_a_wrong_call_is_one_line_and_status_2(tmp_path, arguments):
    done = queens(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert not list(tmp_path.iterdir())


def test_help_has_an_example_for_each_command_and_loads_nothing_heavy():
    for name, command in command_group.commands.items():
        assert f"Example: queens {name}" in command.help
    done = run(sys.executable, "-X", "importtime", "-m", "grader", "grade", "--help")
    assert "--roster" in done.stdout
    assert "wasmtime" not in done.stderr and "pytest" not in done.stderr
    assert queens("--version").stdout == f"queens {grader.__version__}\n"


def test_check_reports_to_ci_and_no_student_text_can_forge_or_break_a_report(tmp_path):
    write(tmp_path, {"src/reinas ##[error],1.py": NOISY})
    summary = tmp_path / "summary.md"
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_STEP_SUMMARY": summary,
        "GITHUB_WORKSPACE": tmp_path,
    }
    done = queens("check", ".", "--out", "report", cwd=tmp_path, **github)
    assert done.returncode == 1
    obeyed = [line for line in done.stdout.splitlines() if line.lstrip().startswith("::")]
    raising = next(n for n, line in enumerate(NOISY.split("\n"), 1) if "raise Value" in line)
    assert len(obeyed) == 3
    assert obeyed[2].startswith(
        f"::error file=src/reinas ## [error]%2C1.py,line={raising},title=hayC"
    )
    assert "##[" not in done.stdout and "\x1b" not in done.stdout and "\0" not in done.stdout
    assert "60 / 100" in summary.read_text("utf-8") and "<script" not in summary.read_text("utf-8")

    junit = ElementTree.parse(tmp_path / "report" / "junit.xml").getroot()
    names = [case.get("name") for case in junit.iter("testcase")]
    assert len(set(names)) == len(names) == int(junit.get("tests"))
    failures = list(junit.iter("failure"))
    assert (
        len(failures) == int(junit.get("failures")) and "<script>x</script>]]>" in failures[0].text
    )
    assert [s["score"] for s in students(tmp_path / "report").values()] == [60]
    assert "<script>x" not in (tmp_path / "report" / "feedback.html").read_text("utf-8")


def test_grade_writes_a_class_summary_for_github(tmp_path):
    write(tmp_path, {"class/ana.py": ONLY_DRAWING, "class/b&[x](y).pdf": "%PDF-"})
    queens("grade", "class", "--out", "out", cwd=tmp_path, GITHUB_STEP_SUMMARY=tmp_path / "s.md")
    summary = (tmp_path / "s.md").read_text("utf-8")
    assert summary.index("<td>b&amp;[x](y)</td><td>unreadable") < summary.index(
        "<td>ana</td><td>10<"
    )


@pytest.mark.slow
def test_nothing_in_the_current_folder_is_run_outside_the_sandbox(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    names = ["conftest", "sitecustomize", "signal", "pickle", "multiprocessing", "pytest", "grader"]
    checkout = write(tmp_path / "checkout", {f"{name}.py": trap for name in names})
    write(checkout, {"reinas.py": ONLY_DRAWING, "pytest.ini": "[pytest]\naddopts = -p signal\n"})
    installed = shutil.which("queens", path=Path(sys.executable).parent)
    assert run(installed, "check", ".", "--min-score", "10", cwd=checkout).returncode == 0
    assert run(installed, "grade", ".", "--out", tmp_path / "out", cwd=checkout).returncode == 0
    spawning = block("""
        import grader, threading
        if __name__ == '__main__':
            threading.Thread(target=threading.Event().wait, daemon=True).start()
            print(grader.grade('reinas.py', jobs=2).students[0].score)""")
    script = write(tmp_path, {"spawning.py": spawning}) / "spawning.py"
    assert float(run(sys.executable, script, cwd=checkout).stdout) == 10
    assert not (tmp_path / "ran").exists()


@posix_only
@pytest.mark.parametrize("link", ["report", "report/.queens"])
def test_reports_are_never_written_through_a_students_link(tmp_path, link):
    checkout = write(tmp_path / "checkout", {"reinas.py": ONLY_DRAWING})
    (tmp_path / "elsewhere").mkdir()
    (checkout / link).parent.mkdir(exist_ok=True)
    (checkout / link).symlink_to(tmp_path / "elsewhere")
    assert queens("check", ".", "--out", "report", cwd=checkout).returncode == 2
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_notebook_with_nan_and_half_an_emoji_in_its_outputs_is_graded(tmp_path):
    untidy = notebook(ONLY_DRAWING + "# \ud83d").replace(
        '"outputs": []', '"outputs": [NaN, "\\ud83d"]'
    )
    assert grader.grade(write(tmp_path, {"ana.ipynb": untidy})).students[0].score == 10


def test_no_command_replaces_a_class_or_a_file_that_is_not_its_own(tmp_path):
    write(tmp_path, {"class/ana.py": ONLY_DRAWING, "download.zip": "theirs"})
    queens("grade", "class", "--out", "class/first", cwd=tmp_path)
    for arguments in [
        ("check", "class/ana.py", "--out", "class/first"),
        ("trace", 4, "--out", "class/ana.py"),
        ("gradescope", "--out", "download.zip"),
    ]:
        assert queens(*arguments, cwd=tmp_path).returncode == 2
    assert (tmp_path / "class/first/grades.csv").exists()
    assert [(s.id, s.score) for s in grader.grade(tmp_path / "class").students] == [("ana", 10)]
    for _twice in range(2):
        assert commands.trace(EXERCISE, 4, None, tmp_path / "page.html", None) == 0
        assert (
            commands.gradescope(EXERCISE, tmp_path / "a.zip", commands.policy(EXERCISE, None, None))
            == 0
        )


def test_one_students_copy_of_the_handout_is_not_taken_for_a_class():
    with pytest.raises(grader.InputError, match="queens check"):
        grader.grade(ROOT / "assignment")


def test_a_file_that_cannot_be_replaced_stops_the_run_before_anything_changes(tmp_path):
    write(tmp_path, {"class/ana.py": ONLY_DRAWING})
    queens("grade", "class", "--out", "out", cwd=tmp_path)
    write(tmp_path, {"class/ana.py": REFERENCE})
    (tmp_path / "out/grades.csv").chmod(0o400)
    if os.access(tmp_path / "out/grades.csv", os.W_OK):  # Root can, but not through a dead link.
        (tmp_path / "out/grades.csv").unlink()
        (tmp_path / "out/grades.csv").symlink_to("nowhere")
    done = queens("grade", "class", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2 and "close it" in done.stderr
    assert students(tmp_path / "out")["ana"]["score"] == 10


def test_the_python_entry_point_grades_a_file(tmp_path):
    write(tmp_path, {"ana.py": ONLY_DRAWING, "course.toml": "scale = 10"})
    (ana,) = grader.grade(tmp_path / "ana.py", course=tmp_path / "course.toml").students
    assert (ana.id, ana.score, ana.max_score, ana.tasks["resolver"].mistake) == (
        "ana",
        1,
        10,
        "not-written",
    )
    with pytest.raises(grader.InputError, match="nowhere"):
        grader.grade(tmp_path / "nowhere")
