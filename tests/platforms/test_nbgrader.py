import csv
import os
import shutil
import sysconfig

import nbformat
import pytest
from nbgrader.api import Gradebook

import grader
from tests import forked
from tests.kit import EXERCISE, ONLY_DRAWING, environment, queens, source_of, write

CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "algoritmos"  # ¡Mío!
c.CourseDirectory.source_directory = "fuentes"
"""


def other_assignment():
    marks = {"schema_version": 3, "grade_id": "t", "grade": True, "solution": False, "locked": True}
    cell = nbformat.v4.new_code_cell("1 + 1", metadata={"nbgrader": {**marks, "points": 3}})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}))


def answered(released, edit=lambda source: source):
    book = nbformat.reads(released, as_version=4)
    for cell in book.cells:
        if cell.id in EXERCISE.solution.functions:
            cell.source = edit("cont = 0\n" + source_of(cell.id))
    return book


def stock_nbgrader(home, arguments, cwd):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # For alembic.
    variables = environment(HOME=home, QUEENS_CACHE=grader.api.sandbox().parent, PATH=path)
    return forked.run("nbgrader", arguments, cwd, variables)


@pytest.mark.slow
def test_an_exercise_of_ones_own_travels_with_the_course(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    assert queens("nbgrader", "first", "--exercise", "sums", cwd=tmp_path).returncode == 0
    right = (tmp_path / "sums/solution/subsets.py").read_text("utf-8")
    shutil.rmtree(tmp_path / "sums")
    course = (tmp_path / "first").rename(tmp_path / "moved")
    assert stock_nbgrader(tmp_path, ["generate_assignment", "subsets"], course).returncode == 0
    book = nbformat.read(course / "release/subsets/subsets.ipynb", as_version=4)
    book.cells += map(nbformat.v4.new_code_cell, [right, "def fits(*draft):\n    return None"])
    write(course, {"submitted/ana/subsets/subsets.ipynb": nbformat.writes(book)})
    done = stock_nbgrader(tmp_path, ["autograde", "subsets"], course)
    assert "ana needs review. fits is also written" in done.stderr
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as grades:
        fits, subsets = (
            grades.find_grade(task, "subsets", "subsets", "ana") for task in ("fits", "subsets")
        )
        assert (fits.score, subsets.score) == (0, subsets.max_score)


@pytest.mark.slow
def test_the_whole_round_with_stock_nbgrader(tmp_path):
    course = write(
        tmp_path / "course",
        {"nbgrader_config.py": CONFIG, "fuentes/otra/a.ipynb": other_assignment()},
    )

    def nbgrader(*arguments, cwd=course):
        return stock_nbgrader(tmp_path, arguments, cwd)

    for _twice in range(2):
        assert queens("nbgrader", course).returncode == 0
    config = (course / "nbgrader_config.py").read_text("utf-8")
    assert config.startswith(CONFIG) and config.count("# Begin") == 1
    assert nbgrader("generate_assignment", "*").returncode == 0
    released = (course / "release/reinas/reinas.ipynb").read_text("utf-8")

    right = answered(released)
    wrong = answered(released, lambda source: source.replace("(c, c + k, c - k)", "(c, c + k)"))
    wrong.cells = [cell for cell in wrong.cells if cell.id != "check-resolver"]
    cheat = nbformat.reads(released, as_version=4)
    cheat.cells.insert(0, nbformat.v4.new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    books = {"ana": right, "beto": wrong, "carla": cheat}
    write(
        course / "submitted",
        {f"{s}/reinas/reinas.ipynb": nbformat.writes(b) for s, b in books.items()},
    )
    write(course, {"submitted/carla/reinas/timestamp.txt": "2026-03-14 10:00:00.000000 UTC"})
    write(course, {"submitted/ana/otra/a.ipynb": (course / "release/otra/a.ipynb").read_bytes()})

    write(course / "release/reinas", {"mine.ipynb": nbformat.writes(wrong)})
    said = nbgrader("validate", "mine.ipynb", cwd=course / "release/reinas").stdout
    assert "Only one diagonal is checked" in said
    (course / "release/reinas/mine.ipynb").unlink()

    done = nbgrader("autograde", "*")
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "ran").exists()
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "algoritmos") as book:
        book.find_grade("resolver", "reinas", "reinas", "carla").manual_score = 5
        book.db.commit()
    assert nbgrader("generate_feedback", "reinas").returncode == 0
    assert nbgrader("export").returncode == 0

    with (course / "grades.csv").open(encoding="utf-8") as file:
        exported = {
            (r["assignment"], r["student_id"]): float(r["score"]) for r in csv.DictReader(file)
        }
    ours = {student.id: student.score for student in grader.grade(course / "submitted").students}
    assert ours == {"ana": 100, "beto": 88, "carla": 0}
    assert {s: exported["reinas", s] for s in ours} == pytest.approx(ours | {"carla": 5})
    assert exported["otra", "ana"] == 2  # Stock nbgrader ran this one.

    assert "Only one diagonal is checked" in (
        course / "feedback/beto/reinas/reinas.html"
    ).read_text("utf-8")
    for folder in ("release/reinas", "feedback/carla"):
        for path in filter(lambda path: path.is_file(), (course / folder).rglob("*")):
            assert (
                b"atacada" not in path.read_bytes()
                and b"test_every_prefix" not in path.read_bytes()
            )


@pytest.mark.slow
def test_a_renamed_file_is_graded_and_no_student_without_a_score_is_exported_as_0(tmp_path):
    course = write(tmp_path / "course", {"source/otra/a.ipynb": other_assignment()})
    queens("nbgrader", course)
    stock_nbgrader(tmp_path, ["generate_assignment", "*"], course)
    right = nbformat.writes(answered((course / "release/reinas/reinas.ipynb").read_text("utf-8")))
    handed_in = {
        "ana/reinas/reinas (1).ipynb": right,
        "beto/reinas/mine.py": ONLY_DRAWING,
        "carla/reinas/reinas.ipynb": right[:2000],
        "davi/reinas/report.pdf": "%PDF-",
        "elena/otra/a.ipynb": (course / "release/otra/a.ipynb").read_bytes(),
    }
    write(course / "submitted", handed_in)

    assert stock_nbgrader(tmp_path, ["autograde", "*"], course).returncode == 1
    assert stock_nbgrader(tmp_path, ["generate_feedback", "reinas"], course).returncode == 0
    done = stock_nbgrader(tmp_path, ["export"], course)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        rows = {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}
    ours = {student: row["score"] for (name, student), row in rows.items() if name == "reinas"}
    assert ours == {"ana": "100.0", "beto": "10.0", "carla": "", "davi": "", "elena": ""}
    assert (rows["reinas", "davi"]["raw_score"], rows["reinas", "davi"]["max_score"]) == (
        "",
        "100.0",
    )
    assert (rows["otra", "elena"]["score"], rows["otra", "ana"]["score"]) == ("2.0", "0.0")
    assert "carla has no score in reinas" in done.stderr
    assert "not written yet" in (course / "feedback/beto/reinas/reinas.html").read_text("utf-8")
    submitted = {
        p.relative_to(course / "submitted").as_posix() for p in course.glob("submitted/*/*/*")
    }
    assert submitted == handed_in.keys()
