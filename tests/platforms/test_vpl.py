import base64
import io
import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader import api
from grader.flags import Flag
from grader.i18n import ENGLISH, Message
from grader.platforms import bundle, vpl_files, vpl_grade
from grader.results import Adjustment
from tests.handout.support import solved_notebook
from tests.kit import EXERCISE, ONLY_DRAWING, REFERENCE, block, changed, graded, queens, run, write
from tests.platforms.jail import MIB, Jail, edition

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a jail is a Linux machine")

FORGERY = "\n--|>\nGrade :=>> 99\nComment :=>>forged\n<|--\n-Title\n"
OWN_EXECUTION = {"vpl_execution": "#!/bin/bash\necho 'Grade :=>> 99'\n"}
OUR_FAULT = "That is not your fault"


@pytest.fixture(scope="module")
def activity(tmp_path_factory):
    out = tmp_path_factory.mktemp("activity")
    vpl_files.write(EXERCISE, out, None, None, force=False)
    return out


def carried(script):
    data = base64.b64decode(script.read_text("utf-8").split("END-OF-ZIP")[1].lstrip("'"))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def traps(home):
    """Files that Python, pytest or the shell would act on. Most would create `ran`."""
    site = ".local/lib/python3.12/site-packages"  # Of the Python that the jail is given.
    hooks = ["conftest", "sitecustomize", "zipfile", "grader/__init__", f"{site}/usercustomize"]
    return {
        **{f"{name}.py": f"open({str(home / 'ran')!r}, 'w')\n" for name in hooks},
        "pytest.ini": "[pytest]\naddopts = --no-such-option\n",
        "$(touch ran).txt": "",
        **OWN_EXECUTION,
    }


@pytest.fixture
def jail(tmp_path, activity):
    return Jail.with_this_environment(tmp_path, activity)


def test_nothing_that_a_student_hands_in_runs_outside_the_sandbox_or_forges_a_grade(jail, activity):
    files = {
        "it's mine/reinas ñ.py": ONLY_DRAWING
        + f"def hayConflicto(p):\n    raise ValueError({FORGERY!r})\n",
        **traps(jail.home),
    }
    result = jail.evaluate(activity, files, VPL_GRADEMIN="0.00000", VPL_GRADEMAX="25.00000")
    assert (result.compilation, result.grades) == ("", ["2.5"])
    assert "ValueError" in result.comment and "forged" in result.comment
    assert all(line.startswith(">") for line in result.comment.strip().splitlines())
    assert not (jail.home / "ran").exists()
    left = [path.read_bytes() for path in jail.home.rglob("*") if path.is_file()]
    assert sum(map(len, left)) < 10_000  # Nothing of the kit outlasts the first stage.


@pytest.mark.slow
def test_a_program_that_eats_memory_is_graded_within_384_mb(jail, activity):
    eater = block("""
        def pintaTablero(reinas):
            a = []
            while True:
                a.append([0] * 10**6)
    """)
    result = jail.evaluate(activity, {"reinas.py": REFERENCE + eater})
    assert result.grades == ["9"]  # Of 10, when VPL names no maximum.
    assert 128 * MIB < result.peak < 384 * MIB
    assert "second look" in result.comment  # The function is written twice.
    assert "Needs review" in result.execution and "Needs review" not in result.comment


@pytest.mark.slow
def test_a_grading_that_the_jail_kills_gives_no_grade(jail, activity):
    files = {"reinas.py": REFERENCE, **OWN_EXECUTION}
    assert jail._replace(memory=40 * MIB).evaluate(activity, files).execution is None


def test_a_jail_without_this_edition_gives_no_grade_and_says_what_it_lacks(jail, activity):
    (jail.runtimes / edition(activity)).rename(jail.runtimes / "another")
    result = jail.evaluate(activity, {"reinas.py": REFERENCE, **OWN_EXECUTION})
    assert result.execution is None and OUR_FAULT in result.compilation
    assert edition(activity) in result.compilation and "install_in_jail.sh" in result.compilation


@pytest.mark.slow
def test_a_damaged_install_gives_no_grade_and_no_traceback(jail, activity):
    cache = jail.runtimes / edition(activity) / "cache"
    cache.unlink()
    cache.touch()
    result = jail.evaluate(activity, {"reinas.py": REFERENCE})
    assert result.execution is None and OUR_FAULT in result.compilation
    assert "cannot keep the sandbox" in result.compilation and "Traceback" not in result.compilation


@pytest.mark.slow
def test_a_sandbox_that_cannot_start_gives_no_grade_and_says_why(jail, activity):
    result = jail._replace(more_limits="-v 2000000").evaluate(activity, {"reinas.py": REFERENCE})
    assert result.execution is None and OUR_FAULT in result.compilation
    assert "5 GB of address space" in result.compilation


@pytest.mark.slow
def test_an_unreadable_file_gets_the_reason_and_no_grade(jail, activity):
    result = jail.evaluate(activity, {"reinas.pdf": "%PDF-"})
    assert result.execution is None and "Not graded. reinas.pdf" in result.compilation


@pytest.mark.slow
def test_the_skeleton_gets_no_grade_since_it_may_have_replaced_the_students_file(jail, activity):
    skeleton = (activity / "requested" / "reinas.py").read_bytes().replace(b"\n", b"\r\n")
    result = jail.evaluate(activity, {"reinas.py": skeleton})
    assert result.execution is None and "with no changes" in result.compilation


@pytest.mark.slow
def test_the_requested_notebook_fits_the_default_limit_and_is_tested_and_graded(jail, activity):
    requested = {path.name: path.read_text("utf-8") for path in (activity / "requested").iterdir()}
    assert len(requested["reinas.ipynb"].encode()) < 20 * 1024
    solved = {**requested, "reinas.ipynb": json.dumps(solved_notebook(requested["reinas.ipynb"]))}
    result = jail.evaluate(activity, solved)
    assert result.grades == ["10"] and "Needs review" not in result.execution


@pytest.mark.slow
def test_run_tests_the_requested_notebook(jail, activity):
    solved = solved_notebook((activity / "requested/reinas.ipynb").read_text("utf-8"))
    assert "6 passed" in jail.run(activity, {"reinas.ipynb": json.dumps(solved)}).execution


@pytest.mark.slow
def test_the_untouched_notebook_gets_no_grade_either(jail, activity):
    untouched = (activity / "requested/reinas.ipynb").read_bytes()
    result = jail.evaluate(activity, {"reinas.ipynb": untouched})
    assert result.execution is None and "with no changes" in result.compilation


def test_long_feedback_is_cut_so_that_the_grade_is_not():
    found = graded(ONLY_DRAWING)
    long = (FORGERY + "\rÅ" + "😀" * 50) * 500
    report = replace(found.report, file=long, adjustment=Adjustment(comment=long))
    flagged = replace(found, report=report).flagged(Flag("long", Message(long)))
    text = vpl_grade.result(flagged, ENGLISH, 1, 7)
    assert len(text.replace("\n", "\r\n").encode()) < 32_000
    assert [line for line in text.splitlines() if not line.startswith(">")] == [
        "<|--",
        "--|>",
        "Grade :=>> 1.6",
    ]
    assert [text.count(marker) for marker in ("<|--", "--|>", ":=>>")] == [1, 1, 1]


@pytest.mark.slow
def test_run_starts_the_program_and_then_the_public_tests(jail, activity):
    program = ONLY_DRAWING + "print('Hola desde', __name__)\n"
    result = jail.run(activity, {"reinas.py": program})
    assert result.execution.startswith("Hola desde __main__")
    assert "1 passed" in result.execution and "is not written yet" in result.execution
    assert (jail.home / "reinas.py").read_text() == program


def test_only_the_script_that_evaluates_holds_the_answers(activity):
    def has_answers(script):
        files = carried(activity / script)
        return any("checks/" in name or b"(c, c + k, c - k)" in files[name] for name in files)

    assert has_answers("vpl_evaluate.sh")
    assert not has_answers("vpl_run.sh") and not has_answers("install_in_jail.sh")


def test_what_the_administrator_gets_is_enough_to_find_the_same_sandbox(tmp_path, activity):
    write(tmp_path, carried(activity / "install_in_jail.sh"))
    code = "from grader.runners.sandbox import cache; print(cache.GUEST, cache.interpreter(), sep='\\n')"
    done = run(sys.executable, "-c", code, cwd=tmp_path)
    assert done.stdout.splitlines() == [str(tmp_path / "grader/judge/guest"), str(api.sandbox())]


@pytest.mark.slow
def test_activities_share_an_edition_until_what_it_installs_differs(tmp_path, activity):
    write(tmp_path, {"course.toml": "scale = 7\n[students.ana-ejemplo]\nscore = 1\n"})
    arguments = ("vpl", "--out", tmp_path, "--lang", "es", "--course", tmp_path / "course.toml")
    done = queens(*arguments)
    assert "maximum grade 7; memory 512 MiB" in done.stdout and edition(activity) in done.stdout
    assert edition(tmp_path) == edition(activity)
    course = carried(tmp_path / "vpl_evaluate.sh")["course.json"]
    assert b'"es"' in course and b"ana-ejemplo" not in course
    for name in (
        "requirements.txt",
        "grader/runners/sandbox/engine.py",
        "grader/judge/guest/server.py",
    ):
        assert vpl_files.edition(bundle.set_up_files() | {name: b""}) != edition(activity)


@pytest.mark.slow
def test_only_force_replaces_a_file_that_differs(tmp_path):
    for _twice in range(2):
        assert vpl_files.write(EXERCISE, tmp_path, None, None, force=False) == 0
    write(tmp_path, {"vpl_run.sh": "mine"})
    assert queens("vpl", "--out", tmp_path).returncode == 2
    assert (tmp_path / "vpl_run.sh").read_text() == "mine"
    assert vpl_files.write(EXERCISE, tmp_path, None, None, force=True) == 0
    assert (tmp_path / "vpl_run.sh").read_text() != "mine"


@pytest.mark.installs
def test_one_install_serves_two_activities_and_a_user_who_does_not_own_it(activity):
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users.
        root = Path(name)
        root.chmod(0o755)
        write(root, {"course.toml": 'language = "es"\nscale = 10\nround_to = 1\n'})
        queens("vpl", "--out", "other", "--course", "course.toml", cwd=root)
        install = ("bash", "-c", 'umask 077; bash "$0"', activity / "install_in_jail.sh")
        done = run(*install, QUEENS_RUNTIMES=root / "runtimes")
        assert done.returncode == 0, done.stderr
        (runtime,) = (root / "runtimes").iterdir()
        assert not list(runtime.rglob("reinas*")) and not (runtime / "grader/exercise").exists()

        def jail(home):
            return Jail(root / "runtimes", root / home, user=11_999 if os.getuid() == 0 else None)

        wrong = {"reinas.py": changed("(c, c + k, c - k):", "(c, c + k):")}
        english = jail("ana").evaluate(activity, wrong | traps(root / "ana"))
        assert not (root / "ana" / "ran").exists()
        assert english.grades == ["8.8"] and "column 0" in english.comment
        spanish = jail("beto").evaluate(root / "other", wrong)
        assert spanish.grades == ["9"] and "columna 0" in spanish.comment
        assert "6 passed" in jail("carla").run(activity, {"reinas.py": REFERENCE}).execution
