import json
import os
import re
import shutil
import sys
import zipfile

import pytest

from tests.kit import REFERENCE, ROOT, block, changed, posix_only, queens, run, write

PEAK = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
)


def path_with_only_python_3_10(folder):
    """As on Ubuntu 22.04, which is Gradescope's default image."""
    folder.mkdir()
    done = run("bash", ROOT / "grader/platforms/get_python.sh", folder / "python", "3.10")
    assert done.returncode == 0, done.stderr
    (folder / "python3").symlink_to(folder / "python/bin/python3")
    for program in ("bash", "dirname", "mktemp", "rm"):
        (folder / program).symlink_to(shutil.which(program))
    return folder


@posix_only
@pytest.mark.installs
@pytest.mark.parametrize("image", ["with a Python that suits", "with Python 3.10"])
def test_the_zip_sets_itself_up_and_always_leaves_results(tmp_path, image):
    write(tmp_path, {"course.toml": 'language = "es"\nscale = 10\n[students.ana]\nscore = 1\n'})
    queens("gradescope", "--out", "a.zip", "--course", "course.toml", cwd=tmp_path)
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert b"ana" not in archive.read("course.json")
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    is_old = "3.10" in image
    path = path_with_only_python_3_10(tmp_path / "bin") if is_old else os.environ["PATH"]
    done = run("bash", root / "source" / "setup.sh", PATH=path)
    assert done.returncode == 0, done.stderr
    assert (root / "source" / "venv" / "conda-meta").exists() == is_old
    version = run(root / "source" / "venv" / "bin" / "python", "--version").stdout
    assert re.fullmatch(r"Python 3\.1[1-9]\.\d+\n", version)  # No "rc1" at its end.

    def results(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root / "submission", files)
        done = run(sys.executable, "-c", PEAK, "bash", root / "run_autograder")
        assert "Building" not in done.stdout + done.stderr
        assert (
            sys.platform != "linux" or int(done.stdout.split()[-1]) < 400_000
        )  # In KiB, of 768 MB.
        return json.loads((root / "results" / "results.json").read_bytes())

    wrong = results({"reinas.py": changed("(c, c + k, c - k):", "(c, c + k):")})
    assert wrong["score"] == 8.8
    assert [test["score"] for test in wrong["tests"]] == [0.8, 3, 1, 1, 1, 2]
    assert "diagonal" in wrong["tests"][0]["output"] and "columna 0" in wrong["tests"][0]["output"]
    flood = block("""
        def pintaTablero(reinas):
            a = []
            while True:
                a.append([0] * 10**6)
    """)
    assert results({"reinas.py": REFERENCE + flood})["score"] == 9
    assert results({"reinas.pdf": "%PDF-"})["extra_data"]["status"] == "unreadable"

    shutil.rmtree(root / "source" / "venv")
    failed = results({"reinas.py": REFERENCE})
    assert (
        failed["extra_data"]["status"] == "grader-fault" and not {"score", "tests"} & failed.keys()
    )


def test_the_kits_own_failure_has_nothing_that_gradescope_could_add_up_to_0(tmp_path):
    queens("gradescope", "--out", "a.zip", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        failed = json.loads(archive.read("failed.json"))
        assert b"tzdata==" in archive.read("requirements.txt")
    assert "not your fault" in failed["output"] and not {"score", "tests"} & failed.keys()
