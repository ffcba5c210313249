"""The public tests, as a student runs them."""

import re
import sys

import pytest

from tests.exercise.test_trace import TRIED, stacks
from tests.handout.support import files, line_of, results
from tests.kit import (
    REFERENCE,
    ROOT,
    SKELETON,
    block,
    changed,
    posix_only,
    program,
    queens,
    run,
    source_of,
    write,
)


def pressing_run(folder, text, language="en", **variables):
    """With -S, Python finds nothing that was installed."""
    write(folder, {**files(language), "reinas.py": text})
    done = run(sys.executable, "-S", folder / "test_reinas.py", **variables)
    assert done.stderr == ""
    return done


def states(found):
    return {task: state for task, (state, _said) in found.items() if state != "passed"}


def test_run_needs_no_pytest_and_no_wide_console(tmp_path):
    done = pressing_run(tmp_path, REFERENCE, PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and "6 passed" in done.stdout
    assert done.stdout.endswith("All the public tests pass. Hand in reinas.py.\n")


def test_the_skeleton_is_told_what_to_write_first_and_has_failed_nothing(tmp_path):
    done = pressing_run(tmp_path, files()["reinas.py"], PYTHONIOENCODING="ascii")
    lines = done.stdout.splitlines()
    assert (done.returncode, len(lines), lines[0]) == (1, 10, "o disponibles is not written yet.")
    assert lines[-3] == "0 passed, 0 failed, 6 not written yet."
    assert lines[-2] == "Write disponibles first." and "marked in reinas.py" in lines[-1]


@pytest.mark.slow
def test_the_next_task_is_named_only_when_nothing_fails(tmp_path):
    said = pressing_run(tmp_path, source_of("disponibles")).stdout
    assert "1 passed, 0 failed, 5 not written yet.\nWrite resolver next." in said
    said = pressing_run(tmp_path, "def disponibles(ocup, n=8):\n    return []\n").stdout
    assert said.endswith("0 passed, 1 failed, 5 not written yet.\n")


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize(
    ("text", "status", "advice", "count"),
    [
        (SKELETON, 1, "Write disponibles first.", "6 not written yet"),
        ("", 1, "reinas.py is empty.", "6 failed"),
        ("def disponibles(o, n=8):\n    return []\n", 1, "FAILURES", "1 failed, 5 not written yet"),
        (REFERENCE, 0, "Hand in reinas.py.", "6 passed"),
    ],
    ids=["unwritten", "empty", "wrong", "right"],
)
def test_pytest_counts_unwritten_tasks_apart(tmp_path, text, status, advice, count):
    write(tmp_path, {**files(), "reinas.py": text})
    command = sys.executable, "-m", "pytest", "-p", "pytest_timeout", "-q"
    done = run(*command, cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    assert done.returncode == status and advice in done.stdout
    assert done.stdout.splitlines()[-1].startswith(f"{count} in ")


@pytest.mark.slow
def test_under_pytest_a_mistake_has_its_call_board_and_hint(tmp_path):
    write(tmp_path, {**files(), "reinas.py": changed("c + k, ", "")})
    flags = ["-p", "pytest_timeout", "-q"]
    done = run(
        sys.executable, "-m", "pytest", *flags, cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    )
    assert "1 failed, 3 passed, 2 skipped" in done.stdout
    for piece in [
        "Only one diagonal",
        "disponibles([0], 4) returned [1, 2, 3], but column 1 is attacked",
        "1 . x . .",
    ]:
        assert piece in done.stdout


def test_the_line_of_an_unlisted_slip_is_found_and_the_edit_is_not_given(tmp_path):
    text = changed('fila[c] = "*"', 'fila[c - 1] = "*"')
    _state, said = results(tmp_path, {"a": text}, seconds=120)["a"]["pintaTablero"]
    assert f'line {line_of(text, "fila[c - 1]")}: fila[c - 1] = "*"' in said
    assert "One small change" in said and "fila[c]" not in said


def test_a_hint_that_rests_on_the_code_needs_that_code(tmp_path):
    full = block("""
        def pintaTablero(reinas):
            for c in reinas:
                print("*" * len(reinas))
    """)
    _state, said = results(tmp_path, {"a": program(full)})["a"]["pintaTablero"]
    assert said.startswith("pintaTablero([1, 3, 0, 2]) did not draw")


@pytest.mark.slow
def test_resolver_gets_a_verdict_before_pintatablero_is_written(tmp_path):
    unwritten = "def pintaTablero(reinas):\n    raise NotImplementedError\n"
    texts = {"right": program(unwritten), "deleted": program("", ["pintaTablero"])}
    texts["wrong"] = texts["right"].replace("hechas += 1", "hechas += 2")
    found = {name: tasks["resolver"][0] for name, tasks in results(tmp_path, texts).items()}
    assert found == {"right": "partly", "deleted": "partly", "wrong": "failed"}


@pytest.mark.slow
def test_an_endless_loop_is_one_message_with_its_lines(tmp_path):
    loop = """\
    while True:
        try:
            k += 0
        except:
            pass
"""
    text = changed("    for c in ocup:\n", loop + "    for c in ocup:\n")
    found = results(tmp_path, {"a": text})["a"]
    assert list(states(found).values()) == ["failed", "waiting", "waiting"]
    said = found["disponibles"][1]
    assert said.startswith("This loop never ends.")
    assert f"line {line_of(text, 'while True')}: while True:" in said
    assert re.search(rf"{line_of(text, 'k += 0')} +k \+= 0", said)


@pytest.mark.slow
def test_a_function_that_would_end_python_fails_alone(tmp_path):
    texts = {
        "exits": block("""
            import os
            def pintaTablero(reinas):
                os._exit(0)
        """),
        "deep": block("""
            import sys
            sys.setrecursionlimit(10**8)
            def pintaTablero(r):
                sys.x = list(map(pintaTablero, [r]))
        """),
    }
    for found in results(tmp_path, {name: program(t) for name, t in texts.items()}).values():
        assert states(found) == {"resolver": "partly", "pintaTablero": "failed"}


@pytest.mark.slow
def test_a_syntax_error_is_one_message_with_its_line_in_the_students_language(tmp_path):
    text = changed("    for c in reinas:", "    for c in reinas")
    said = pressing_run(tmp_path, text, "pt").stdout
    assert said.count("✗") == 1 and "terminar com :" in said
    assert f"linha {line_of(text, 'for c in reinas')}: for c in reinas" in said


@pytest.mark.slow
def test_top_level_input_and_loops_cost_nothing_and_a_stray_line_is_named(tmp_path):
    below = block("""
        while cont < 1:
            pass
        }""")
    text = "n = int(input())\n" + REFERENCE + below
    said = pressing_run(tmp_path, text).stdout
    assert "6 passed" in said and "could not be run" in said and ": }" in said


@pytest.mark.slow
def test_a_second_module_is_loaded(tmp_path):
    write(tmp_path, {"ayuda.py": "def disponibles(ocup, n=8):\n    return ocup + 1\n"})
    main = "from ayuda import disponibles\n" + program("", ["disponibles"])
    said = pressing_run(tmp_path, main).stdout
    assert "ayuda.py, line 2: return ocup + 1" in said and "hand that file in too" in said


def test_exit_is_there_as_it_is_in_the_grader(tmp_path):
    text = program("def pintaTablero(reinas):\n    exit()\n")
    assert "the error SystemExit" in results(tmp_path, {"a": text})["a"]["pintaTablero"][1]


@posix_only
def test_ctrl_c_ends_the_tests_with_no_traceback(tmp_path):
    """The student's function sends it, so that it comes in the middle of a request."""
    code = """
import os, signal

def pintaTablero(reinas):
    os.kill(os.getppid(), signal.SIGINT)
    signal.pause()
"""
    # A job in the background ignores the signal, and so would any process that it starts.
    start = "import signal, runpy; signal.signal(signal.SIGINT, signal.default_int_handler); "
    start += "runpy.run_path('test_reinas.py', run_name='__main__')"
    done = run(sys.executable, "-c", start, cwd=write(tmp_path, {**files(), "reinas.py": code}))
    assert (done.returncode, done.stderr) == (130, "")


def test_a_script_that_python_cannot_decode_is_told_to_save_it_again(tmp_path):
    done = pressing_run(tmp_path, ("# Solución\n" + REFERENCE).encode("utf-16"))
    assert done.returncode == 1 and "Save it with the encoding UTF-8" in done.stdout


def test_a_wrong_helper_is_not_charged_to_a_caller_that_catches_everything(tmp_path):
    code = """
def disponibles(ocup, n=8):
    return []

def primeraSolucion(ocup, n=8):
    try:
        found = (primeraSolucion(ocup + [c], n) for c in disponibles(ocup, n))
        return ocup if len(ocup) == n else next(filter(None, found), None)
    except:
        return None
"""
    assert results(tmp_path, {"a": program(code)})["a"]["primeraSolucion"][0] == "waiting"


@pytest.mark.slow
def test_the_starters_own_mistake_is_named_at_home(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    queens("handout", "--exercise", "sums", "--out", "h", cwd=tmp_path)
    code = "def fits(chosen, number, target):\n    return sum(chosen) + number < target\n"
    write(tmp_path, {"h/subsets.py": code})
    said = run(sys.executable, "-S", "test_subsets.py", cwd=tmp_path / "h").stdout
    assert "A sum that equals the target is refused" in said


@pytest.mark.slow
def test_the_manuals_public_check_runs_at_home(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    manual = (ROOT / "docs" / "handout.md").read_text("utf-8")
    setting, rules = re.findall(r"(?s)```(?:toml|python)\n(.*?)```", manual)
    write(
        tmp_path / "sums",
        {"exercise.toml": setting, "common/__init__.py": "", "common/rules.py": rules},
    )
    queens("handout", "--exercise", "sums", "--out", "h", cwd=tmp_path)
    right = (tmp_path / "sums/solution/subsets.py").read_text("utf-8")
    emptying = block("""

        search = subsets
        def subsets(numbers, target):
            numbers.append(99)
            return []
    """)
    for text, expected in [(right, "2 passed"), (right + emptying, "must be left as it was")]:
        folder = write(tmp_path / "h", {"subsets.py": text})
        assert expected in run(sys.executable, "-S", "test_subsets.py", cwd=folder).stdout


def test_an_old_python_gets_one_sentence(tmp_path):
    write(tmp_path, files())
    old = "import sys; sys.version_info = (3, 8); import test_reinas"
    done = run(sys.executable, "-S", "-c", old, cwd=tmp_path)
    assert done.stderr.count("\n") == 1 and "Python 3.10 or later" in done.stderr


def test_run_on_a_half_done_script_shows_no_traceback(tmp_path):
    half = files()["reinas.py"].replace("raise NotImplementedError", "return [7]", 1)
    done = run(sys.executable, write(tmp_path, {"reinas.py": half}) / "reinas.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("[7]\n") and done.stdout.count("not written yet") == 1


def test_the_viewer_plays_the_students_search_as_the_slides_do(tmp_path):
    write(tmp_path, {**files(), "reinas.py": REFERENCE})
    assert stacks(run(sys.executable, "-S", "watch_search.py", "4", cwd=tmp_path).stdout) == TRIED
