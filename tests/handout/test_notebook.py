"""The notebook, in a real kernel with no other file beside it."""

import re
import shutil
import sys

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

import grader
from grader import api
from grader.authoring.new import STARTER
from grader.course.course_file import read_course
from grader.handout.files import handout
from grader.platforms import vpl_files
from tests.exercise.test_trace import TRIED, stacks
from tests.handout.support import PACKED, files, solved_notebook
from tests.kit import EXERCISE, REFERENCE, ROOT, queens, run, write

SOLVED = solved_notebook(files()["reinas.ipynb"])
CODE = {cell.id: cell.source for cell in SOLVED.cells if cell.cell_type == "code"}
CHECK, WATCH = list(CODE)[-2:]
NO_COUNTER = CODE["resolver"].replace("cont = 0", "")


@pytest.fixture
def kernel(tmp_path):
    """It runs a cell as JupyterLab does or, on request, as Colab or one that gives no id does."""
    manager, client = start_new_kernel(cwd=str(tmp_path))

    def execute(cell, text=None, named=True, deleted=(), colab=False):
        content = {"code": text or CODE[cell], "silent": False, "stop_on_error": False}
        said = {"cellId": cell, "deletedCells": list(deleted)} if named else {}
        said = {"colab": {"cell_id": cell}} if colab else said
        request = client.session.msg("execute_request", content, metadata=said)
        client.shell_channel.send(request)
        shown = {"text/plain": ""}
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                shown["text/plain"] += message["content"].get("text", "")
                shown["text/plain"] += message["content"].get("evalue", "")
                data = message["content"].get("data", {})
                shown |= data | {"text/plain": shown["text/plain"] + data.get("text/plain", "")}
                if message["content"].get("execution_state") == "idle":
                    return shown if cell == WATCH else shown["text/plain"]

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.slow
def test_alone_it_plays_the_search_and_checks_the_cells_as_they_now_stand(kernel):
    shown = {cell: kernel(cell) for cell in CODE}
    assert shown[CHECK].count("✓") == 6 and "cannot tell" not in shown[CHECK]
    assert stacks(shown[WATCH]["text/plain"]) == TRIED and "<script" in shown[WATCH]["text/html"]
    assert "Hand in this notebook" in shown[CHECK]
    assert "right so far" in shown["check-resolver"]  # pintaTablero's cell comes after it.
    for task in EXERCISE.tasks:
        assert kernel(f"check-{task}") == f"✓ {task} passes the public tests.\n"

    kernel("pintaTablero", CODE["pintaTablero"].replace("in reinas:", "in reinas"))
    assert "for c in reinas\n" in kernel(CHECK)
    kernel("pintaTablero", "%%time\n" + CODE["pintaTablero"])
    assert kernel(CHECK).count("✓") == 6
    kernel("resolver", NO_COUNTER)
    kernel("counter", "cont = 0")
    assert kernel(CHECK).count("✓") == 6
    assert "name 'cont' is not defined" in kernel(CHECK, deleted=["counter"])


@pytest.mark.slow
def test_where_cells_have_no_ids_it_takes_the_last_and_says_to_restart(kernel):
    for cell in list(CODE)[:-2]:
        kernel(cell, named=False)
    kernel("resolver", NO_COUNTER, named=False)
    said = kernel(CHECK, named=False)
    assert "✗ resolver" in said and "cannot tell" in said and "Restart the kernel" in said


def code_of(text):
    cells = nbformat.reads(text, as_version=4).cells
    return {cell.id: cell.source for cell in cells if cell.cell_type == "code"}


@pytest.mark.slow
def test_in_colab_a_cell_that_is_run_again_replaces_itself(kernel):
    for cell in ("tests", "disponibles", "resolver"):
        kernel(cell, colab=True)
    kernel("resolver", NO_COUNTER, colab=True)
    said = kernel("check-resolver", colab=True)
    assert "name 'cont' is not defined" in said and "cannot tell" not in said


@pytest.mark.slow
def test_it_says_what_to_do_and_what_each_task_is_worth_with_no_image(tmp_path):
    write(tmp_path, {"course.toml": "scale = 5\n"})
    book = nbformat.reads(files("es", tmp_path / "course.toml")["reinas.ipynb"], as_version=4)
    ids = [cell.id for cell in book.cells]
    text = {cell.id: cell.source for cell in book.cells if cell.cell_type == "markdown"}
    assert ids[1:3] == ["what-to-do", "tests"] and "celda plegada" in text["what-to-do"]
    assert "Puntos: 1,5 de 5." in text["about-resolver"]
    assert all(ids[ids.index(task) + 1] == f"check-{task}" for task in EXERCISE.tasks)
    assert " 0 . . . * . . . .\n" in text["about-disponibles"]
    assert not any("<img" in source or "svg" in source for source in text.values())


@pytest.mark.slow
def test_another_exercises_untouched_notebook_guides_the_student_and_defines_nothing(kernel):
    exercise = api.open_exercise(STARTER)
    code = code_of(handout(exercise, read_course(None, exercise.tasks, "en"))["subsets.ipynb"])
    names = "print(sorted(n for n in globals() if not n.startswith('_i')), dir(__builtins__))"
    before = kernel("names", names)
    assert kernel("tests", code["tests"]) == "The tests are ready.\n"
    assert kernel("check-fits", code["check-fits"]).startswith("○ fits is not written yet.\nWrite")
    said = kernel("end-1", code["end-1"])
    assert "0 failed, 2 not written yet.\nWrite fits first." in said
    assert kernel("names", names) == before


@pytest.mark.slow
def test_a_skipped_first_cell_is_asked_for_in_the_students_language(kernel):
    code = code_of(files("pt")["reinas.ipynb"])
    for cell in ("check-disponibles", CHECK, WATCH):
        assert kernel("any", code[cell]).startswith("Execute a primeira célula de código")
    kernel("disponibles")
    kernel("tests", code["tests"])
    assert kernel("any", code["check-disponibles"]).startswith("✓ disponibles")
    kernel(WATCH, code[WATCH])
    assert "name 'sys' is not defined" in kernel("any", "sys")
    assert "name 'watch' is not defined" in kernel("any", "watch")


@pytest.mark.slow
def test_vpls_notebook_says_where_the_tests_are_and_uses_them_once_they_are_there(kernel, tmp_path):
    activity = vpl_files.activity(EXERCISE, read_course(None, EXERCISE.tasks, "en"))
    small = activity["requested/reinas.ipynb"]
    check = code_of(small)["check-disponibles"]
    kernel("disponibles")
    assert "The tests are not here" in kernel("check", check) and "press Run" in small
    write(tmp_path, {"support.py": files()["support.py"]})
    assert kernel("check", check).startswith("✓ disponibles")


def test_the_notebooks_check_and_the_graders_page_name_the_same_place(kernel, tmp_path):
    crashing = "\n\ndef pintaTablero(reinas):\n    print(reinas[99])"
    place = "cell “def pintaTablero”, line 4:"
    kernel("tests")
    kernel("pintaTablero", crashing)
    assert place in kernel("check-pintaTablero")
    book = solved_notebook(files()["reinas.ipynb"])
    next(cell for cell in book.cells if cell.id == "pintaTablero").source = crashing
    write(tmp_path / "class", {"ana.ipynb": nbformat.writes(book)})
    queens("grade", "class", "--out", "out", "--jobs", "1", cwd=tmp_path)
    page = (tmp_path / "out/feedback/ana.html").read_text("utf-8")
    assert place in re.sub("</?a[^<>]*>", "", page)


def test_none_of_the_handouts_cells_is_reported_as_left_out(tmp_path):
    write(tmp_path, {"a.ipynb": nbformat.writes(SOLVED)})
    course = read_course(None, EXERCISE.tasks, "en")
    graded = api.grade_one(EXERCISE, tmp_path / "a.ipynb", course)
    assert (graded.report.score, graded.flags, graded.feedback.left_out) == (100, (), ())


def test_the_first_releases_notebook_still_checks_itself(tmp_path):
    stored = nbformat.read(ROOT / "tests/stored/format-1/class/beto-muestra.ipynb", 4)
    history = ["", *(cell.source for cell in stored.cells if cell.cell_type == "code")]
    calls = "from support.public import check_all, check\nfrom watch_search import watch\n"
    calls += "check_all(In); check('pintaTablero', In); watch(4, In)"
    done = run(sys.executable, "-c", f"In = {history!r}\n{calls}", cwd=write(tmp_path, files()))
    assert done.stderr == "" and " passed, " in done.stdout


@pytest.mark.slow
def test_a_notebook_begun_from_the_second_releases_handout_keeps_its_marks(tmp_path):
    shutil.unpack_archive(ROOT / "tests/stored/format-2/handout.zip", tmp_path)
    solved = solved_notebook((tmp_path / "handout" / "reinas.ipynb").read_text("utf-8"))
    write(tmp_path, {"handout/reinas.ipynb": nbformat.writes(solved)})
    shutil.copytree(tmp_path / "handout", tmp_path / "class" / "whole-folder")
    shutil.copy(tmp_path / "handout" / "reinas.ipynb", tmp_path / "class" / "alone.ipynb")
    reports = grader.grade(tmp_path / "class").students
    assert [(report.score, report.attention) for report in reports] == [(100, ())] * 2
    write(tmp_path / "new", {**files(), "reinas.ipynb": nbformat.writes(solved)})
    assert "6 passed" in run(sys.executable, "test_reinas.py", cwd=tmp_path / "new").stdout


def test_the_tests_that_it_carries_are_no_part_of_the_students_work(tmp_path):
    untouched = {f"{name}.ipynb": files()["reinas.ipynb"] for name in ("ana", "beto")}
    write(tmp_path / "class", {**untouched, "carla.ipynb": nbformat.writes(SOLVED)})
    said = queens("grade", "class", "--out", "out", "--jobs", "1", cwd=tmp_path).stdout
    assert "same code" not in said and "Needs review: nobody" in said
    assert len((tmp_path / "out/code/carla.py").read_bytes()) < 6000
    assert not PACKED.search((tmp_path / "out/feedback/carla.html").read_text("utf-8"))


def test_saved_as_a_script_it_keeps_its_marks(tmp_path):
    report = grader.grade(write(tmp_path, {"a.py": "\n\n".join(CODE.values())})).students[0]
    assert (report.score, report.attention) == (100, ())


@pytest.mark.slow
@pytest.mark.parametrize(("script", "passed"), [(None, 0), (REFERENCE, 6)], ids=["alone", "beside"])
def test_a_damaged_notebook_is_not_taken_for_unwritten_work(tmp_path, script, passed):
    damaged = {"reinas.ipynb": nbformat.writes(SOLVED)[:-50]}
    write(tmp_path, files() | damaged | ({"reinas.py": script} if script else {}))
    said = run(sys.executable, "test_reinas.py", cwd=tmp_path).stdout
    assert "reinas.ipynb is damaged" in said and f"{passed} passed" in said
    assert "not written" not in said


@pytest.mark.slow
def test_work_in_both_files_is_told_which_one_was_tested(tmp_path):
    write(tmp_path, {**files(), "reinas.ipynb": nbformat.writes(SOLVED)})
    said = run(sys.executable, "test_reinas.py", cwd=tmp_path).stdout
    assert "6 passed" in said and "not tested" not in said
    write(tmp_path, {"reinas.py": REFERENCE})
    said = run(sys.executable, "test_reinas.py", cwd=tmp_path).stdout
    assert "reinas.ipynb was not tested" in said
