"""An export plugin of the course's own reads 0 for work that has no score."""

import os
import sysconfig

import pytest
from nbgrader.api import Gradebook

import grader
from tests import forked
from tests.kit import ONLY_DRAWING, environment, queens, write

CONFIG = """\
from nbgrader.plugins import ExportPlugin

class Totals(ExportPlugin):
    def export(self, book):
        with open("totals.txt", "w") as file:
            for work in book.assignment_submissions("reinas"):
                print(work.student.id, work.score, file=file)

get_config().ExportApp.plugin_class = Totals
"""


@pytest.mark.slow
def test_the_export_waits_until_all_the_work_has_a_score(tmp_path):
    def nbgrader(*arguments):
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        variables = environment(HOME=tmp_path, QUEENS_CACHE=grader.api.sandbox().parent, PATH=path)
        return forked.run("nbgrader", arguments, course, variables)

    course = write(tmp_path / "course", {"nbgrader_config.py": CONFIG})
    queens("nbgrader", course)
    nbgrader("generate_assignment", "reinas")
    damaged = (course / "release/reinas/reinas.ipynb").read_bytes()[:2000]
    handed_in = {"ana/reinas/mine.py": ONLY_DRAWING, "beto/reinas/reinas.ipynb": damaged}
    write(course / "submitted", handed_in)
    nbgrader("autograde", "reinas")

    done = nbgrader("export")
    assert done.returncode == 1 and "(beto in reinas)" in done.stderr
    assert not (course / "totals.txt").exists()

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for grade in book.find_submission_notebook("reinas", "reinas", "beto").grades:
            grade.manual_score = 1
        book.db.commit()
    assert nbgrader("export").returncode == 0
    assert sorted((course / "totals.txt").read_text().splitlines()) == ["ana 10.0", "beto 6.0"]
