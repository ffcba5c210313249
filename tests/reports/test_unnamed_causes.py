"""A failure that is no known mistake has the title that the student's page gives it."""

import shutil

from tests.intake.downloads import run_grade
from tests.kit import ROOT


def test_an_endless_loop_is_named_in_the_summary_and_on_the_class_page(tmp_path, capsys):
    (tmp_path / "class").mkdir()
    shutil.copy(ROOT / "examples/hugo-amostra.py", tmp_path / "class")
    [hugo] = run_grade(tmp_path / "class", tmp_path / "out", quick=True).values()

    assert hugo["tasks"]["hayConflicto"]["mistake"] is None
    assert "hayConflicto: This loop never ends\n" in capsys.readouterr().out
    notes = (tmp_path / "out/index.html").read_text("utf-8").partition('<td class="notes">')[2]
    assert "This loop never ends" in notes.partition("</td>")[0]
