"""What is in the handout, and what is not."""

import ast
import base64
import io
import json
import re
import zipfile

import nbformat
import pytest

import grader
from grader import api
from grader.authoring import new
from grader.course.course_file import read_course
from grader.exercise.calls import Available, Conflict, prefixes
from grader.handout.files import handout
from tests.handout.support import files, solved_notebook
from tests.kit import EXERCISE, ROOT, queens, source_of, write

ASSIGNMENT = ROOT / "assignment"
PACKED = re.compile(r"UEsDB[\w+/=]+")


def unpacked(found):
    """With the notebook's archive opened: two builds of zlib may pack the same files otherwise."""
    book = found["reinas.ipynb"]
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(PACKED.search(book)[0])))
    inside = {f"packed/{name}": archive.read(name).decode() for name in archive.namelist()}
    return {**found, **inside, "reinas.ipynb": PACKED.sub("", book)}


def test_the_committed_handout_is_current():
    committed = {
        path.relative_to(ASSIGNMENT).as_posix(): path.read_text("utf-8")
        for path in ASSIGNMENT.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    budgets = re.compile(r'"(steps|budget)": \d+')  # They follow the build of the sandbox.
    old, new = (
        {name: budgets.sub("", text) for name, text in unpacked(found).items()}
        for found in (committed, files())
    )
    assert old == new, "run `make handout`"


@pytest.mark.parametrize("language", ["en", "es", "pt"])
def test_it_holds_no_code_of_an_answer_and_needs_nothing_of_the_kit(language):
    found = unpacked(files(language))
    everything = "\n".join(found.values())
    secret = [*(EXERCISE.folder / "mistakes").glob("*.py"), EXERCISE.folder / "board.py"]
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


def test_it_holds_no_table_of_answers():
    data = files()["support/examples.json"]
    tasks = json.loads(data)["tasks"]
    for about in tasks.values():
        assert len(about["calls"]) <= 12
        assert all(len(call.get("lines", ())) <= 10 for call in about["calls"])
        others = [
            *about["more"],
            *about["telling"],
            *(c for m in about["methods"] for c in m["calls"]),
        ]
        assert not any({"value", "lines", "pictures"} & call.keys() for call in others)
    solutions = [board for board in prefixes(8) if len(board) == 8]
    assert sum(str(b)[:-4] in data or "".join(map(str, b)) in data for b in solutions) == 3
    # A digest of one small answer can be guessed, so the grader must ask far more.
    for task, graded in [("disponibles", Available.ALL_8), ("hayConflicto", Conflict.STACKS)]:
        public = {call["arguments"] for call in tasks[task]["calls"] + tasks[task]["more"]}
        assert sum(repr((case.args, {})) not in public for case in graded) > 0.4 * len(graded)


def test_the_skeleton_earns_nothing_and_the_solved_notebook_everything(tmp_path):
    solved = nbformat.writes(solved_notebook(files("es")["reinas.ipynb"]))
    write(tmp_path, {"b.ipynb": files("pt")["reinas.ipynb"], "c.ipynb": solved})
    write(tmp_path / "a", files("es"))
    write(tmp_path / "d", {**files(), "reinas.ipynb": solved})
    found = [(s.score, s.attention) for s in grader.grade(tmp_path).students]
    assert found == [(0, ()), (0, ()), (100, ()), (100, ())]


def test_the_readme_has_the_courses_scale_its_decimal_mark_and_its_note(tmp_path):
    write(tmp_path, {"course.toml": 'scale = 5\nnote = "# Entrega: <b>el *lunes*</b> {{ 1 }}"\n'})
    readme = files("es", tmp_path / "course.toml")["README.md"]
    assert "| `resolver` | 1,5 |" in readme and "| **5** |" in readme and "(0,3):**" in readme
    assert r"\# Entrega: \<b\>el \*lunes\*\</b\> {{ 1 }}" in readme


def test_the_two_parts_are_marked():
    for name in ("README.md", "reinas.py", "reinas.ipynb"):
        assert re.search(r"(?s)(\||#|-) Part 1\b.*disponibles.*(\||#|-) Part 2\b", files()[name])


def test_a_task_worth_nothing_is_left_out(tmp_path):
    write(tmp_path, {"course.toml": "[points]\nhayConflicto = 0\nresolverPila = 0\n"})
    found = unpacked(files(course=tmp_path / "course.toml"))
    assert [name for name in found if "watch_search" in name] == []
    assert [name for name, text in found.items() if "resolverPila" in text] == []
    assert "Part 2" not in found["reinas.py"]


def test_an_exercises_own_files_are_shipped_and_its_templates_filled_in(tmp_path):
    new.copy(api.open_exercise(new.STARTER), tmp_path / "sums", {})
    write(tmp_path / "sums/handout", {"a.csv": "{{ 1 }}", "b.html.jinja": '{{ _("Points") }}'})
    exercise = api.open_exercise(tmp_path / "sums")
    found = handout(exercise, read_course(None, exercise.tasks, "es"))
    assert (found["a.csv"], found["b.html"]) == ("{{ 1 }}", "Puntos")


def test_it_replaces_no_ones_work_unasked(tmp_path):
    write(tmp_path, {"reinas.py": "mine"})
    assert queens("handout", "--out", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["reinas.py"]
    assert queens("handout", "--out", tmp_path, "--force").returncode == 0
    assert (tmp_path / "reinas.py").read_text("utf-8") == files()["reinas.py"]


def test_a_course_without_resolver_keeps_the_player(tmp_path):
    course = write(tmp_path, {"c.toml": "[points]\nresolver = 0"}) / "c.toml"
    assert "watch_search.py" in files("en", course)
