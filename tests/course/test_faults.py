import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import grader
from grader.course.pool import on_processes
from grader.course.ungraded import fault, missing
from grader.results import Identity, Submission
from tests.kit import (
    ONLY_DRAWING,
    REFERENCE,
    ROOT,
    block,
    environment,
    posix_only,
    queens,
    run,
    students,
    write,
)


@pytest.fixture
def course(tmp_path):
    """No result can be reused for a classmate, so the run lasts long enough to be interrupted."""
    files = {f"s{n:02}.py": f"{REFERENCE}\nclass Alumno:\n    numero = {n}\n" for n in range(12)}
    write(tmp_path / "class", files)
    return tmp_path


def started(folder):
    """A run that has graded some students, and not yet all."""
    command = [sys.executable, "-m", "grader", "grade", "class", "--out", "out", "--jobs", "2"]
    process = psutil.Popen(
        command, cwd=folder, env=environment(), stderr=subprocess.PIPE, start_new_session=True
    )
    while not list(folder.glob("out/.queens/staging/feedback/*")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


def visible_files(out):
    return {p: p.read_bytes() for p in out.rglob("*") if p.is_file() and ".queens" not in p.parts}


@pytest.mark.slow
def test_a_killed_workers_students_are_graded_again(course):
    process = started(course)
    next(c for c in process.children() if "resource_tracker" not in str(c.cmdline())).kill()
    assert (process.communicate()[1], process.returncode) == (b"", 0)
    assert [s["score"] for s in students(course / "out").values()] == [100] * 12


def dies_on_beto(submission):
    if submission.student.id == "beto":
        os._exit(1)
    return missing(submission.student)


def test_a_student_whose_worker_always_dies_is_a_fault_and_the_rest_are_graded():
    waiting = [Submission(Identity(name, name)) for name in ("ana", "beto", "carla", "davi")]
    done = on_processes(dies_on_beto, waiting, 2, lambda s, why: fault(s.student, why))
    statuses = sorted((g.report.id, g.report.status) for g in done)
    assert "PYTHONSAFEPATH" not in os.environ
    assert statuses == [
        ("ana", "missing"),
        ("beto", "grader-fault"),
        ("carla", "missing"),
        ("davi", "missing"),
    ]


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "kill -9"])
def test_an_interrupted_run_leaves_the_earlier_results_and_no_process(course, how):
    write(course / "first", {"s00.py": ONLY_DRAWING})
    queens("grade", "first", "--out", "out", cwd=course)
    before = visible_files(course / "out")
    process = started(course)
    children = process.children(recursive=True)
    if how == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.kill()
    said = process.communicate()[1].decode()  # It returns once every child has closed the pipe.
    if how == "ctrl-c":
        assert (process.returncode, said.strip()) == (130, "queens: interrupted")
    _gone, alive = psutil.wait_procs(children, timeout=2)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    assert visible_files(course / "out") == before
    assert queens("grade", "first", "--out", "out", cwd=course).returncode == 0


@pytest.mark.slow
def test_a_killed_run_goes_on_where_it_stopped(course):
    process = started(course)
    process.kill()
    process.communicate()
    done = queens("grade", "class", "--out", "out", cwd=course)
    assert int(re.search(r"Results reused: (\d+)", done.stdout)[1]) > 0
    assert [s["score"] for s in students(course / "out").values()] == [100] * 12


@pytest.mark.slow
@posix_only
def test_a_disk_that_takes_no_more_leaves_the_earlier_results(tmp_path):
    write(tmp_path / "class", {"ana.py": ONLY_DRAWING})
    queens("grade", "class", "--out", "out", cwd=tmp_path)
    before = visible_files(tmp_path / "out")
    write(tmp_path / "class", {"ana.py": REFERENCE})
    # A limit on the size of a file makes writes fail half way, as a full disk does.
    limited = 'ulimit -f 8; exec "$0" -B -m grader grade class --out out'
    done = run("bash", "-c", limited, sys.executable, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (3, "queens: File too large\n")
    assert visible_files(tmp_path / "out") == before
    assert "10 -> 100" in queens("grade", "class", "--out", "out", cwd=tmp_path).stdout


@pytest.mark.slow
def test_a_check_that_raises_gives_exit_status_3_and_no_score(tmp_path):
    for name in ("grader", "solution"):
        shutil.copytree(ROOT / name, tmp_path / "kit" / name)
    with (tmp_path / "kit/grader/exercise/checks/test_resolver.py").open("a") as checks:
        checks.write(
            block("""

                @task("resolver", 1, _("x"))
                def test_ours(student):
                    assert student.resolver([], 4)
                    not student.is_misnamed or 1 / 0
            """)
        )
    write(tmp_path, {"class/ana.py": REFERENCE.replace("resolver(", "Resolver(")})
    for command in (("grade", "class"), ("check", "class/ana.py")):
        done = queens(*command, "--out", command[0], cwd=tmp_path, PYTHONPATH=tmp_path / "kit")
        ana = students(tmp_path / command[0])["ana"]
        assert (done.returncode, ana["status"], ana["score"]) == (3, "grader-fault", None)
    again = queens("grade", "class", "--out", "grade", cwd=tmp_path, PYTHONPATH=tmp_path / "kit")
    assert "Results reused: 0. Graded now: 1." in again.stdout
    assert 'errors="1"' in (tmp_path / "check" / "junit.xml").read_text("utf-8")


@pytest.mark.slow
@posix_only
def test_an_executor_that_forks_works_after_grading_in_this_process(tmp_path):
    write(tmp_path, {"ana.py": ONLY_DRAWING})
    script = block("""
        import concurrent.futures as f, grader, multiprocessing as m; here = grader.grade('.')
        with f.ProcessPoolExecutor(1, m.get_context('fork')) as pool:
            print(grader.grade('.', executor=pool) == here)""")
    assert run(sys.executable, "-c", script, cwd=tmp_path).stdout == "True\n"


@pytest.mark.slow
def test_results_are_the_same_with_any_jobs_on_a_busy_machine_and_on_any_executor(tmp_path):
    # A right one, an endless loop, a line to search for, and a damaged file.
    few = {
        "ana.py": REFERENCE,
        "beto.py": ONLY_DRAWING + "def hayConflicto(pila):\n    while True: pass\n",
        "carla.py": ONLY_DRAWING.replace("- 1", "- 2"),
        "davi.ipynb": "{",
    }
    folder = write(tmp_path / "class", few)
    alone = grader.grade(folder)
    assert len({student.score for student in alone.students}) == 4
    with ThreadPoolExecutor(3) as threads:
        assert grader.grade(folder, executor=threads) == alone
        # Beside a thread, workers are spawned and not forked.
        assert grader.grade(folder, jobs=2) == alone
    # In a process of its own, since Dask leaves threads behind.
    on_dask = block("""
        import distributed, grader, pickle
        with distributed.Client(n_workers=1, host='127.0.0.1', dashboard_address=None) as client:
            results = grader.grade('class', executor=client.get_executor(pure=False))
        print(pickle.dumps(results).hex())""")
    pickled = run(sys.executable, "-c", on_dask, cwd=tmp_path).stdout
    assert pickle.loads(bytes.fromhex(pickled)) == alone
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            queens("grade", folder, "--out", tmp_path / "out", "--jobs", 2)
        finally:
            busy.kill()
    stored = students(tmp_path / "out").values()
    assert [(s["id"], s["score"]) for s in stored] == [(s.id, s.score) for s in alone.students]
