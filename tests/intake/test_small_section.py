"""A section's folder among loose files looks like one student with several files."""

import json

import pytest

from grader.flags import seen_code
from tests.intake.downloads import NOT_DRAWING, run_grade
from tests.kit import ONLY_DRAWING, write

LOOSE = ["carla", "davi", "elena", "fabio", "gabi", "hugo"]


@pytest.fixture
def root(tmp_path):
    section = {"A/ana.py": ONLY_DRAWING, "A/beto.py": NOT_DRAWING}
    write(tmp_path / "class", {f"{name}.py": ONLY_DRAWING for name in LOOSE} | section)
    return write(tmp_path, {"list.csv": "id,group\nana,A\nbeto,A\ncarla,B\n"})


def uploaded(root, course=""):
    """The grades in the list's copy, and Beto's flags."""
    write(root, {"course.toml": course})
    files = root / "class", root / "out", root / "list.csv", root / "course.toml"
    flags = run_grade(*files, quick=True)["beto"]["attention"]
    rows = (root / "out/upload/list.csv").read_text("utf-8").splitlines()[1:]
    return [row.split(",")[2] for row in rows], " ".join(flags)


def test_its_grade_is_uploaded_only_once_the_flag_was_seen(root):
    grades, flags = uploaded(root)
    assert grades == ["", "", "10.00"]
    assert "may hold several students (ana.py, beto.py)" in flags

    work = json.loads((root / "out/results.json").read_bytes())["history"]["beto"]["work"]
    code = seen_code("several-students", "", work)
    grades, flags = uploaded(root, f'[groups.A]\nseen = "{code}"')
    assert grades == ["10.00"] * 3 and "several students" not in flags
