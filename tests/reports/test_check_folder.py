"""A student may be given all that `queens check --out` writes."""

import pytest

from grader import commands
from tests.kit import EXERCISE, ONLY_DRAWING, students, write


@pytest.mark.parametrize("level", ["full", "hints", "score"])
def test_no_file_has_a_failing_call_that_the_course_withholds(tmp_path, level):
    wrong = ONLY_DRAWING.replace('"*"', '"Q"')
    write(tmp_path, {"ana.py": wrong, "course.toml": f'feedback = "{level}"'})
    out = tmp_path / "out"
    commands.check(EXERCISE, tmp_path / "ana.py", out, None, tmp_path / "course.toml", None)

    written = {path.name: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    telling = {name for name, data in written.items() if b"pintaTablero([" in data}
    assert telling == ({"results.json", "junit.xml", "feedback.html"} if level == "full" else set())
    ana = students(out)["ana"]
    assert "pintaTablero" in ana["tasks"] and bool(ana["checks"]) == (level != "score")
