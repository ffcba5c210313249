"""What is in the handout, and what is not."""

import ast
import json
import re
import shutil

import nbformat
import pytest

import grader
from grader import api
from grader.authoring import new
from grader.course.course_file import read_course
from grader.exercise.calls import Available, Conflict, prefixes
from grader.handout.files import handout
from grader.judge.guest.values import rebuilt
from tests.handout.support import PACKED, files, packed_in, solved_notebook
from tests.kit import EXERCISE, REFERENCE, ROOT, queens, run_pytest, source_of, write

ASSIGNMENT = ROOT / "assignment"


def unpacked(found):
    """With its archives opened: two builds of zlib may pack the same files otherwise."""
    opened = dict(found)
    for carrier in ("reinas.ipynb", "support.py"):
        opened |= {f"{carrier}/{name}": text for name, text in packed_in(found[carrier]).items()}
        opened[carrier] = PACKED.sub("", found[carrier])
    return opened


def code_of(source):
    """Its syntax tree as text, less its docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.dump(tree)


def test_the_committed_handout_is_current():
    committed = {
        path.relative_to(ASSIGNMENT).as_posix(): path.read_text("utf-8")
        for path in ASSIGNMENT.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    budgets = re.compile(r'"work": \d+')  # They follow the build of the sandbox.
    old, new = (
        {name: budgets.sub("", text) for name, text in unpacked(found).items()}
        for found in (committed, files())
    )
    assert old == new, "run `make handout`"


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize("language", ["en", "es", "pt"])
def test_it_holds_no_code_of_an_answer_and_needs_nothing_of_the_kit(language):
    found = unpacked(files(language))
    everything = "\n".join(found.values())
    secret = [*(EXERCISE.folder / "mistakes").glob("*.py"), EXERCISE.folder / "attacks.py"]
    about_queens = re.compile(r"ocup|reinas|pila|libres|fila|queen|column|targets")
    texts = [path.read_text("utf-8") for path in secret]
    texts += map(source_of, EXERCISE.solution.functions)
    statements = {
        ast.unparse(node).split("\n")[0]
        for text in texts
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Assign | ast.Return | ast.For | ast.If)
    }
    telling = [line for line in statements if len(line) > 22 and about_queens.search(line)]
    assert len(telling) > 30 and [line for line in telling if line in everything] == []
    assert "from grader" not in everything
    assert not re.search(r"abs\(.*\) (==|in)|(==|in) \(?(0, )?abs\(", everything), (
        "a test of a diagonal"
    )
    for name, text in found.items():
        if name.endswith(".py"):
            ast.parse(text, feature_version=(3, 10))
    nbformat.validate(nbformat.reads(found["reinas.ipynb"], as_version=4))


def test_it_is_eight_files():
    assert len(files()) == 8


def test_it_carries_the_graders_own_judge_and_none_of_its_checks():
    package = packed_in(files()["support.py"])
    for path in (ROOT / "grader" / "judge").rglob("*.py"):
        shipped = package[f"support/{path.relative_to(ROOT / 'grader').as_posix()}"]
        assert code_of(shipped) == code_of(
            path.read_text("utf-8").replace("from grader", "from support")
        )
    of_the_exercise = {name: text for name, text in package.items() if "/exercise/" in name}
    for name, text in of_the_exercise.items():
        assert "/common/" in name or len(text) < 100, name


def test_it_holds_no_table_of_answers():
    data = packed_in(files()["support.py"])["support/recording.json"]
    recording = json.loads(data)
    cases = recording["cases"]
    examples = {at for task in recording["tasks"].values() for at in task["examples"]}
    assert all(len(task["examples"]) <= 12 for task in recording["tasks"].values())
    for at, case in enumerate(cases):
        assert case.get("output", "").count("\n") <= 10
        if at not in examples:
            assert "digest" in case and not {"sent", "output"} & case.keys()
            assert not case.get("some_lines")
    solutions = [board for board in prefixes(8) if len(board) == 8]
    assert sum(str(b)[:-4] in data or "".join(map(str, b)) in data for b in solutions) <= 4
    # A digest of one small answer can be guessed, so the grader must ask far more.
    public = {(case["task"], repr(rebuilt(case["arguments"])[0])) for case in cases}
    for graded in (Available.ALL_8, Conflict.STACKS):
        hidden = [case for case in graded if (case.task, repr(case.args)) not in public]
        assert 0.4 * len(graded) < len(hidden) < len(graded)


def test_a_public_package_that_imports_a_whole_module_of_the_exercise_is_refused(tmp_path):
    new.copy(api.open_exercise(new.STARTER), tmp_path / "sums", {})
    settings = 'public_package = "common"\n' + (tmp_path / "sums/exercise.toml").read_text("utf-8")
    code = {"common/__init__.py": "", "common/rules.py": "from .. import mistakes\n"}
    write(tmp_path / "sums", {"exercise.toml": settings, **code})
    done = queens("handout", "--exercise", "sums", "--out", "h", cwd=tmp_path)
    assert done.returncode == 2 and "rules.py, line 1" in done.stderr


@pytest.mark.slow
def test_a_handout_written_over_an_earlier_releases_runs_the_new_tests(tmp_path):
    shutil.unpack_archive(ROOT / "tests/stored/format-2/handout.zip", tmp_path)
    assert queens("handout", "--out", "handout", "--force", cwd=tmp_path).returncode == 0
    write(tmp_path, {"handout/reinas.py": REFERENCE})
    done = run_pytest(cwd=tmp_path / "handout")
    assert "6 passed" in done.stdout and not (tmp_path / "handout" / "support").exists()


@pytest.mark.slow
def test_the_skeleton_earns_nothing_and_the_solved_notebook_everything(tmp_path):
    solved = nbformat.writes(solved_notebook(files("es")["reinas.ipynb"]))
    write(tmp_path, {"b.ipynb": files("pt")["reinas.ipynb"], "c.ipynb": solved})
    write(tmp_path / "a", files("es"))
    write(tmp_path / "d", {**files(), "reinas.ipynb": solved})
    found = [(s.score, s.attention) for s in grader.grade(tmp_path).students]
    assert found == [(0, ()), (0, ()), (100, ()), (100, ())]


@pytest.mark.slow
def test_the_readme_has_the_courses_scale_its_decimal_mark_and_its_note(tmp_path):
    write(tmp_path, {"course.toml": 'scale = 5\nnote = "# Entrega: <b>el *lunes*</b> {{ 1 }}"\n'})
    readme = files("es", tmp_path / "course.toml")["README.md"]
    assert "| `resolver` | 1,5 |" in readme and "| **5** |" in readme and "(0,3):**" in readme
    assert r"\# Entrega: \<b\>el \*lunes\*\</b\> {{ 1 }}" in readme


def test_the_two_parts_are_marked():
    for name in ("README.md", "reinas.py", "reinas.ipynb"):
        assert re.search(r"(?s)(\||#|-) Part 1\b.*disponibles.*(\||#|-) Part 2\b", files()[name])


@pytest.mark.slow
def test_a_task_worth_nothing_is_left_out(tmp_path):
    write(tmp_path, {"course.toml": "[points]\nhayConflicto = 0\nresolverPila = 0\n"})
    found = unpacked(files(course=tmp_path / "course.toml"))
    assert [name for name in found if "watch_search" in name] == []
    assert [name for name in files() if "resolverPila" in found.get(name, "")] == []
    assert "resolverPila" not in json.loads(found["support.py/support/recording.json"])["tasks"]
    assert "Part 2" not in found["reinas.py"]


def test_an_exercises_own_files_are_shipped_and_its_templates_filled_in(tmp_path):
    new.copy(api.open_exercise(new.STARTER), tmp_path / "sums", {})
    write(tmp_path / "sums/handout", {"a.csv": "{{ 1 }}", "b.html.jinja": '{{ _("Points") }}'})
    exercise = api.open_exercise(tmp_path / "sums")
    found = handout(exercise, read_course(None, exercise.tasks, "es"))
    assert (found["a.csv"], found["b.html"]) == ("{{ 1 }}", "Puntos")


@pytest.mark.slow
def test_it_replaces_no_ones_work_unasked(tmp_path):
    write(tmp_path, {"reinas.py": "mine"})
    assert queens("handout", "--out", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["reinas.py"]
    assert queens("handout", "--out", tmp_path, "--force").returncode == 0
    assert (tmp_path / "reinas.py").read_text("utf-8") == files()["reinas.py"]


@pytest.mark.slow
def test_a_course_without_resolver_keeps_the_player(tmp_path):
    course = write(tmp_path, {"c.toml": "[points]\nresolver = 0"}) / "c.toml"
    assert "watch_search.py" in files("en", course)
