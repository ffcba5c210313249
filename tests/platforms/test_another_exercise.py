"""The platforms grade an exercise made by `queens new`, and pass on a doubt to their staff."""

import json
import shutil
import sys
import zipfile

import pytest

import grader
from grader import api
from grader.authoring.new import STARTER
from tests.kit import queens, run, write
from tests.platforms.jail import Jail

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="both platforms run on Linux")

RIGHT = (STARTER / "solution" / "subsets.py").read_text("utf-8")
WITH_A_DRAFT_BELOW = RIGHT + "\ndef fits(chosen, number, target):\n    return None\n"
DOUBT = "fits is also written in line"


@pytest.fixture(scope="module")
def ana(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("class"), {"ana.py": WITH_A_DRAFT_BELOW})
    (ana,) = grader.grade(path, exercise=STARTER, quick=True).students
    assert 0 < ana.score < ana.max_score
    return ana


def test_gradescope(tmp_path, ana):
    queens("gradescope", "--exercise", STARTER, "--out", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert not [name for name in archive.namelist() if "reinas" in name]
        archive.extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    (tmp_path / "source" / "venv").symlink_to(sys.prefix)  # In place of setup.sh's.
    (tmp_path / "source" / "cache").symlink_to(api.sandbox().parent)
    write(tmp_path, {"submission/subsets.py": WITH_A_DRAFT_BELOW})
    done = run("bash", tmp_path / "run_autograder")
    assert done.returncode == 0 and DOUBT in done.stdout
    results = json.loads((tmp_path / "results" / "results.json").read_bytes())
    assert results["score"] == ana.score
    assert "second look" in results["output"]
    assert DOUBT in results["extra_data"]["attention"][0]


@pytest.mark.slow
def test_vpl(tmp_path, ana):
    activity = tmp_path / "activity"
    queens("vpl", "--exercise", STARTER, "--out", activity)
    jail = Jail.with_this_environment(tmp_path, activity)
    files = {"subsets.py": WITH_A_DRAFT_BELOW}
    result = jail.evaluate(activity, files, VPL_GRADEMAX=str(ana.max_score))
    assert [float(grade) for grade in result.grades] == [ana.score]
    assert DOUBT in result.execution and DOUBT not in result.comment
    assert "2 passed" in jail.run(activity, {"subsets.py": RIGHT}).execution
