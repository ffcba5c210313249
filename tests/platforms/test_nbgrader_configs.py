"""However nbgrader is configured, our assignment is sandboxed or refused, and no other is touched.

The tests share one real Jupyter server, as the courses of a site would.
"""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import nbformat
import pytest

from grader.course.course_file import read_course
from grader.i18n import Translator
from grader.platforms.nbgrader_block import with_block
from grader.platforms.nbgrader_course import add_assignment
from tests.jupyter import JupyterServer
from tests.kit import EXERCISE, ONLY_DRAWING, ROOT, run, write
from tests.platforms.test_nbgrader import other_assignment

pytestmark = pytest.mark.slow

STORED = ROOT / "tests" / "stored" / "format-1"
POLICY = read_course(STORED / "course.toml", EXERCISE.tasks, "pt")
CONFIG = "nbgrader_config.py"
STEPS = "c.Autograde.autograde_preprocessors"
IMPORTS = "from nbgrader.preprocessors import *\nfrom nbgrader.preprocessors import NbGraderPreprocessor\n"
OWN_LIST = f"{IMPORTS}{STEPS} = [Execute, SaveAutoGrades]\n"
EARNED = 1  # Ana only draws the board, and the stored course's scale is 10.
WITNESS = """\
class Witness(NbGraderPreprocessor):
    def preprocess(self, nb, resources):
        steps = [(type(s).__name__, getattr(s, "timeout", None)) for s in self.parent._preprocessors]
        self.parent.parent.log.warning("Steps: %s", steps)
        return nb, resources
"""


class Site(JupyterServer):
    def configure(self, user="", site=""):
        exchange = f"c.Exchange.root = {str(self.folder / 'exchange')!r}\n"
        write(self.folder, {f"user/{CONFIG}": user, f"site/{CONFIG}": exchange + site})

    def open(self, course):
        self.ask(f"formgrader?path={course.relative_to(self.folder).as_posix()}")

    def post(self, path):
        return json.loads(self.ask(f"formgrader/api/{path}", b""))

    def autograde(self, assignment="reinas"):
        return self.post(f"submission/{assignment}/ana/autograde")

    def dropped(self, course):
        log = (self.folder / "log").read_text("utf-8")
        return f"Exception while loading config file {course / CONFIG}" in log

    def python(self, *arguments, cwd):
        return run(sys.executable, *arguments, cwd=cwd, **self.variables)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("jupyter").resolve())
    site.configure()
    server = site.start()
    try:
        model = write(site.folder / "model", {"source/otra/a.ipynb": other_assignment()})
        add_assignment(EXERCISE, model, POLICY, force=False)
        site.wait_for(server)
        site.open(model)
        for assignment in ("reinas", "otra"):
            done = site.post(f"assignment/{assignment}/assign")
            assert done["success"], done
        shutil.copytree(model / "release", model / "submitted/ana")
        yield site
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def course(site, tmp_path):
    """Ana's notebook leaves a mark if a kernel runs it, which fails any test."""
    site.configure()
    course = shutil.copytree(site.folder / "model", site.folder / tmp_path.name)
    path = course / "submitted/ana/reinas/reinas.ipynb"
    book = nbformat.read(path, as_version=4)
    next(cell for cell in book.cells if cell.id == "pintaTablero").source = ONLY_DRAWING
    book.cells.insert(0, nbformat.v4.new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    nbformat.write(book, path)
    yield course
    assert not (tmp_path / "ran").exists(), "The notebook ran outside the sandbox."


def recorded(course, notebook="reinas"):
    """The sum of the automatic scores, or None if there is none. nbgrader's own sum would say 0."""
    query = """
        SELECT sum(auto_score) FROM grade
        JOIN submitted_notebook AS handed_in ON handed_in.id = grade.notebook_id
        JOIN notebook ON notebook.id = handed_in.notebook_id WHERE notebook.name = ?
    """
    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        return book.execute(query, [notebook]).fetchone()[0]


def surround_block(course, before="", after=""):
    write(course, {CONFIG: before + (course / CONFIG).read_text("utf-8") + after})


def steps_seen(done):
    assert done["success"], done
    return [line for line in done["log"].splitlines() if "Steps: " in line]


@pytest.mark.parametrize("layer", ["user", "site"])
def test_formgrader_sandboxes_under_a_list_that_it_loads_after_the_course(site, course, layer):
    site.configure(**{layer: f"{OWN_LIST}c.CourseDirectory.root = {str(course)!r}\n"})
    site.open(site.folder)  # Any folder but the course's, whose file is then loaded only once.
    site.autograde()
    assert recorded(course) == EARNED


@pytest.mark.parametrize(
    "lines",
    [
        f"{STEPS}.insert(0, 'nbgrader.preprocessors.Execute')",
        f"class Mine(Execute): pass\n{STEPS}.append(Mine)\n{STEPS}.extend([SaveAutoGrades])",
        f"{STEPS} = [SaveAutoGrades]",  # A cell with no output would get full marks.
        "from nbconvert.preprocessors import ExecutePreprocessor as Plain\n"
        "c.Autograde.sanitize_preprocessors.append(Plain(enabled=True))",
        "c.NbGraderAPI.Autograde.autograde_preprocessors = [Execute, SaveAutoGrades]",
    ],
    ids=["insert", "subclass", "no-execute", "sanitize", "scoped"],
)
def test_lines_after_the_block_do_not_undo_it(site, course, lines):
    # With a kernel named, only the block stands between the notebook and that kernel.
    site.configure(site="c.ExecutePreprocessor.kernel_name = 'python3'\n")
    surround_block(course, after=f"{IMPORTS}{lines}\n")
    site.open(course)
    site.autograde()
    assert recorded(course) == EARNED
    assert not site.dropped(course)


def test_a_later_error_that_makes_nbgrader_drop_the_file_does_not_undo_it(site, course):
    surround_block(course, after="1 / 0\n")
    site.open(course)
    site.autograde()
    assert recorded(course) == EARNED
    assert site.dropped(course)


def test_an_unknown_step_is_refused_until_it_is_trusted(site, course):
    surround_block(course, after=f"{IMPORTS}{WITNESS}{STEPS}.insert(0, Witness)\n")
    site.open(course)
    refused = site.autograde()
    assert not refused["success"] and recorded(course) is None
    advice = 'c.QueensKit.trusted_steps.append("Witness")'
    assert advice in refused["log"]

    surround_block(course, after=advice)
    assert steps_seen(site.autograde()) and recorded(course) == EARNED


def test_a_step_that_would_wipe_the_scores_is_refused(site, course):
    surround_block(course, after=f"{IMPORTS}{STEPS}.insert(1, ClearOutput)\n")
    site.open(course)
    assert not site.autograde()["success"] and recorded(course) is None


def test_other_assignments_and_courses_keep_their_steps(site, course):
    own = f"{STEPS} = [Witness, LimitOutput, Execute, SaveAutoGrades]\nc.Execute.timeout = 77\n"
    site.configure(user=IMPORTS + WITNESS + own)
    site.open(course)
    beside_ours = steps_seen(site.autograde("otra"))

    # This course has no block, and an assignment of its own under our name.
    stranger = write(site.folder / "stranger", {"source/reinas/a.ipynb": other_assignment()})
    shutil.copy(site.folder / "model/gradebook.db", stranger)  # Making one takes seconds.
    site.open(stranger)
    assert site.post("assignment/reinas/assign")["success"]
    shutil.copytree(stranger / "release", stranger / "submitted/ana")

    steps = [("Witness", None), ("LimitOutput", None), ("Execute", 77), ("SaveAutoGrades", None)]
    assert beside_ours == steps_seen(site.autograde()) == [f"[WARNING] Steps: {steps}"]
    assert recorded(course, "a") == recorded(stranger, "a") == 2


def test_each_assignment_has_a_block_and_settings_of_its_own(site, course):
    ours = (course / CONFIG).read_text("utf-8")
    second = ours.replace("reinas", "torres").replace('"language":"pt"', '"language":"es"')
    write(course, {CONFIG: ours + second})
    add_assignment(EXERCISE, course, POLICY, force=False)
    assert (course / CONFIG).read_text("utf-8") == ours + second

    for folder in ("source", "submitted/ana"):
        shutil.copytree(course / folder / "reinas", course / folder / "torres")
    site.open(course)
    assert site.post("assignment/torres/assign")["success"]
    for name, language in [("reinas", "pt"), ("torres", "es")]:
        assert site.autograde(name)["success"]
        book = (course / "autograded/ana" / name / "reinas.ipynb").read_text("utf-8")
        assert Translator(language)("Full marks. Well done!") in book


def test_a_gradebook_from_before_the_upgrade_loses_its_kernel_too(site, course):
    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        with book:
            book.execute(
                "UPDATE notebook SET kernelspec = (SELECT kernelspec FROM notebook WHERE name = 'a')"
            )
        site.open(course)
        site.autograde()
        kernels = dict(book.execute("SELECT name, kernelspec FROM notebook"))
    assert "python3" in kernels["a"] and "python3" not in kernels["reinas"]


def test_a_config_kept_outside_the_course_still_guards_it(site, course):
    site.configure(user=(course / CONFIG).read_text("utf-8"))
    (course / CONFIG).unlink()
    site.open(course)
    site.autograde()
    assert recorded(course) == EARNED


def test_without_the_kit_the_command_line_refuses_ours_and_grades_the_rest(site, course):
    site.configure(site="import sys\nsys.modules['grader'] = None\n")
    done = site.python("-m", "nbgrader", "autograde", "*", cwd=course)
    assert done.returncode == 1 and "cannot be imported" in done.stderr
    assert (recorded(course), recorded(course, "a")) == (None, 2)


def test_the_api_refuses_until_the_course_config_is_loaded(site, course):
    script = """
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

assert "nbgrader_config.py" in NbGraderAPI().autograde("reinas", "ana")["log"].split("NoSuchKernel")[-1]
assert NbGraderAPI().gradebook.find_grade("resolver", "reinas", "reinas", "ana").auto_score is None
config = PyFileConfigLoader("nbgrader_config.py").load_config()
NbGraderAPI(config=config).autograde("reinas", "ana")
"""
    done = site.python("-c", script, cwd=course)
    assert done.returncode == 0, done.stderr
    assert recorded(course) == EARNED


def test_the_first_releases_block_fails_with_the_command_that_upgrades_it(site, course):
    shutil.copy(STORED / CONFIG, course)
    done = site.python("-m", "nbgrader", "autograde", "reinas", cwd=course)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "run `queens nbgrader` on this course again" in done.stderr.splitlines()[-1]
    assert recorded(course) is None and not (course / "autograded/ana/reinas").exists()

    site.open(course)
    assert "queens nbgrader" in site.autograde()["error"]
    add_assignment(EXERCISE, course, POLICY, force=False)
    assert site.autograde()["success"] and recorded(course) == EARNED


def test_the_second_releases_block_still_grades_and_asks_to_be_replaced(site, course):
    shutil.copy(STORED.with_name("format-2") / CONFIG, course)
    done = site.python("-m", "nbgrader", "autograde", "reinas", cwd=course)
    assert done.returncode == 0 and "`queens nbgrader`" in done.stderr
    assert recorded(course) == EARNED


def test_the_second_releases_copy_of_an_exercise_is_upgraded_when_it_grades(site, course, tmp_path):
    second = STORED.with_name("format-2")
    shutil.unpack_archive(second / "exercises.zip", tmp_path)
    shutil.copytree(tmp_path / "copied", course / "queens-exercises" / "reinas")
    block = (second / CONFIG).read_text("utf-8")
    with_a_copy = block.replace("}')\n", "}', exercise=(__file__, 'queens-exercises/reinas'))\n")
    done = site.python(
        "-m", "nbgrader", "autograde", "reinas", cwd=write(course, {CONFIG: with_a_copy})
    )
    assert "Upgraded in" in done.stderr and recorded(course) == EARNED


def test_renewing_the_block_leaves_the_second_releases_tools_alone(course, tmp_path):
    shutil.unpack_archive(STORED.with_name("format-2") / "handout.zip", tmp_path)
    source = course / "source" / "reinas"
    (source / "support.py").unlink()
    shutil.copytree(tmp_path / "handout" / "support", source / "support")
    shutil.copy(tmp_path / "handout" / "watch_search.py", source)
    add_assignment(EXERCISE, course, POLICY, force=False)
    assert (source / "support" / "public.py").is_file() and not (source / "support.py").exists()


def test_the_first_releases_block_is_upgraded_in_place(site, course):
    current = (course / CONFIG).read_text("utf-8")
    shutil.copy(STORED / CONFIG, course)
    surround_block(course, "# ¡Mío!\n", OWN_LIST)
    add_assignment(EXERCISE, course, POLICY, force=False)
    assert (course / CONFIG).read_text("utf-8") == "# ¡Mío!\n" + current + OWN_LIST
    site.open(course)
    site.autograde()
    assert recorded(course) == EARNED


def test_a_stray_copy_of_the_first_releases_block_gives_way_to_the_new_one(site, course):
    stray = (STORED / CONFIG).read_text("utf-8").replace('"language":"pt"', '"language":"es"')
    site.configure(user=stray)
    site.open(course)
    assert site.autograde()["success"]
    book = (course / "autograded/ana/reinas/reinas.ipynb").read_text("utf-8")
    assert Translator("pt")("Full marks. Well done!") in book


def test_a_block_that_lost_its_end_takes_none_of_the_teachers_lines_with_it():
    damaged = with_block(b"", "reinas", "{}").split(b"# End")[0] + OWN_LIST.encode()
    once = with_block(damaged, "reinas", "{}")
    assert once.startswith(damaged) and with_block(once, "reinas", "{}") == once
