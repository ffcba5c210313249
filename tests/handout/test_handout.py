import ast
import json
import shutil
import sys

import nbclient
import nbformat
import pytest

import grader
from grader.handout.files import handout
from grader.policy.reading import read_course
from tests.exercise.test_trace import TRIED, stacks
from tests.kit import EXERCISE, REFERENCE, ROOT, changed, queens, run, write
from tests.labelled import LABELLED

ASSIGNMENT = ROOT / "assignment"


def files(language="en", course=None):
    return handout(EXERCISE, read_course(course, EXERCISE.tasks, language))


def public_tests(folder, text, language="en"):
    write(folder, {**files(language), "reinas.py": text})
    flags = ["-p", "pytest_timeout", "--timeout-method=thread", "-q"]
    return run(sys.executable, "-m", "pytest", *flags, cwd=folder, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)


def line_of(text, piece):
    return next(number for number, line in enumerate(text.split("\n"), 1) if piece in line)


def solved_notebook(text):
    book = nbformat.reads(text, as_version=4)
    for cell in book.cells:
        if cell.id in EXERCISE.solution.functions:
            cell.source = "cont = 0\n" + EXERCISE.solution.source_of(cell.id)
    return book


def test_the_committed_handout_is_current():
    committed = {
        path.relative_to(ASSIGNMENT).as_posix(): path.read_text("utf-8")
        for path in ASSIGNMENT.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert committed == files(), "run `make handout`"


@pytest.mark.parametrize("language", ["en", "es", "pt"])
def test_it_gives_nothing_away_and_needs_nothing_of_the_kit(language):
    everything = "\n".join(files(language).values())
    bodies = [
        line.strip()
        for task in EXERCISE.solution.functions
        for line in EXERCISE.solution.source_of(task).split("\n")
        if line.startswith(" ")
    ]
    assert [line for line in bodies if len(line) > 22 and line in everything] == []
    assert "from grader" not in everything and "06357142" not in everything
    for name, text in files(language).items():
        if name.endswith(".py"):
            ast.parse(text, feature_version=(3, 10))
    nbformat.validate(nbformat.reads(files(language)["reinas.ipynb"], as_version=4))


def test_the_skeleton_earns_nothing_and_the_solved_notebook_everything(tmp_path):
    solved = nbformat.writes(solved_notebook(files("es")["reinas.ipynb"]))
    write(tmp_path, {"b.ipynb": files("pt")["reinas.ipynb"], "c.ipynb": solved})
    write(tmp_path / "a", files("es"))
    write(tmp_path / "d", {**files(), "reinas.ipynb": solved})
    found = [(s.score, s.attention) for s in grader.grade(tmp_path).students]
    assert found == [(0, ()), (0, ()), (100, ()), (100, ())]


def test_the_reference_passes_the_public_tests(tmp_path):
    assert "6 passed" in public_tests(tmp_path, REFERENCE).stdout


def test_work_in_both_files_is_told_which_one_was_tested(tmp_path):
    solved = nbformat.writes(solved_notebook(files()["reinas.ipynb"]))
    write(tmp_path, {**files(), "reinas.ipynb": solved})
    script = (
        "from support.public import *; p = Program.in_folder(Path()); print(p.faults, p.notes())"
    )
    assert run(sys.executable, "-c", script, cwd=tmp_path).stdout == "{} []\n"
    write(tmp_path, {"reinas.py": REFERENCE})
    assert "reinas.ipynb was not tested" in run(sys.executable, "-c", script, cwd=tmp_path).stdout


def test_an_endless_loop_is_one_message_with_its_lines(tmp_path):
    loop = "    while True:\n        try:\n            k += 0\n        except:\n            pass\n"
    text = changed("    for c in ocup:\n", loop + "    for c in ocup:\n")
    said = public_tests(tmp_path, text).stdout
    assert "1 failed, 3 passed, 2 skipped" in said
    assert f"line {line_of(text, 'k += 0')}: k += 0" in said
    assert "disponibles([3, 5]) does not end" in said and "Traceback" not in said


def test_a_syntax_error_is_one_message_with_its_line_in_the_students_language(tmp_path):
    text = changed("    for c in reinas:", "    for c in reinas")
    said = public_tests(tmp_path, text, "pt").stdout
    assert "1 failed, 4 passed, 1 skipped" in said
    assert f"linha {line_of(text, 'for c in reinas')}: for c in reinas" in said


def test_top_level_input_and_loops_cost_nothing_and_a_stray_line_is_named(tmp_path):
    said = public_tests(
        tmp_path, "n = int(input())\n" + REFERENCE + "while cont < 1:\n    pass\n}"
    ).stdout
    assert "6 passed" in said and "could not be run" in said and ": }" in said


def test_a_right_program_passes_at_home_whatever_its_style(tmp_path):
    right = {name: label["text"] for name, label in LABELLED.items() if "loses" not in label}
    write(tmp_path, {**files(), "right.json": json.dumps(right)})
    script = (
        "import json; from support.public import Program\n"
        "for name, text in json.load(open('right.json')).items():\n"
        "    print(name, Program([text]).faults)"
    )
    assert run(sys.executable, "-c", script, cwd=tmp_path).stdout.splitlines() == [
        f"{name} {{}}" for name in right
    ]


def test_the_viewer_plays_the_students_search_as_the_slides_do(tmp_path):
    write(tmp_path, {**files(), "reinas.py": REFERENCE})
    done = run(sys.executable, "-S", "watch_search.py", "4", cwd=tmp_path)
    assert stacks(done.stdout) == TRIED


def test_the_notebook_checks_itself_and_plays_the_search(tmp_path):
    folder = shutil.copytree(ASSIGNMENT, tmp_path / "handout")
    book = solved_notebook((folder / "reinas.ipynb").read_text("utf-8"))
    nbclient.execute(book, cwd=str(folder))
    checked, [watched] = (cell.outputs for cell in book.cells if cell.get("outputs"))
    assert "".join(output.text for output in checked).count("✓") == 6
    assert stacks(watched.data["text/plain"]) == TRIED and "text/html" in watched.data
    assert sum("<img" in cell.source for cell in book.cells) == 3


def test_a_task_worth_nothing_is_left_out(tmp_path):
    write(tmp_path, {"course.toml": "[points]\nhayConflicto = 0\nresolverPila = 0\n"})
    found = files(course=tmp_path / "course.toml")
    assert "watch_search.py" not in found
    assert [name for name, text in found.items() if "resolverPila" in text] == []
    assert "Part 2" not in found["reinas.py"]


def test_it_replaces_no_ones_work_unasked(tmp_path):
    write(tmp_path, {"reinas.py": "mine"})
    assert queens("handout", "--out", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["reinas.py"]
    assert queens("handout", "--out", tmp_path, "--force").returncode == 0
    assert (tmp_path / "reinas.py").read_text("utf-8") == files()["reinas.py"]
