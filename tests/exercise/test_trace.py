import json
import re

import pytest

from grader import commands
from grader.judge.decoder import decode
from grader.judge.responses import Question
from grader.judge.runner import Trap
from tests.kit import EXERCISE, ROOT, SKELETON, changed, graded, queens, write

FRAMES, TRIED = (
    json.loads((ROOT / "tests" / "golden" / f"stack_{name}.json").read_bytes())["4"]
    for name in ("frames", "tried")
)
WRONG_HELPER = (" or abs(columna - c) == fila - f", "")


def steps(text):
    return re.findall(r"(?ms)^\d+/\d+.*?\n\n", text)


def stacks(text):
    """The stack at each step of the text viewer."""
    records = (re.findall(r"\((\d+), (\d+)\)", step) for step in steps(text))
    return [[[int(row), int(column)] for row, column in stack] for stack in records]


@pytest.fixture
def traced(tmp_path, capsys):
    def said(text):
        commands.trace(EXERCISE, 4, write(tmp_path, {"a.py": text}) / "a.py", None, None)
        return capsys.readouterr().out

    return said


def test_it_plays_the_slides_states_and_says_what_was_found():
    said = queens("trace", 4).stdout
    filled = map(int, re.findall(r"Filled = (\d+)", said))
    assert [list(state) for state in zip(stacks(said), filled, strict=True)] == [
        frame[1:] for frame in FRAMES
    ]
    assert "   1 2 3 4\n 1 * . . .   (1, 1)\n 2 | . * .   (2, 3)\n 3 x . . .   (3, 1)\n" in said
    assert said.endswith("Solution found: [(1, 2), (2, 4), (3, 1), (4, 3)].\n")


def test_a_students_variables_are_their_own_even_when_wrong(traced):
    text = changed("                filled -= 1\n", "").replace("filled", "hechas")
    said = traced(text)
    after_the_pop = steps(said)[8]
    assert stacks(after_the_pop) == [[[1, 1], [2, 4]]] and "hechas = 2" in after_the_pop
    assert "hayConflicto answers False" in after_the_pop and "Filled" not in said


def test_a_search_that_never_pops_is_not_shown_popping(traced):
    said = traced(changed("(fila, columna + 1)", "(fila, min(columna + 1, 3))"))
    assert stacks(said) == TRIED[:7] and "pop" not in said
    assert "times in a row" in steps(said)[-1]
    assert said.endswith(
        "resolverPila(4) was still running after far more steps than it needs, so it was stopped.\n"
    )


def test_a_search_that_counts_from_0_is_shown_in_its_own_numbers(traced):
    text = changed("pila = [(1, 1)]", "pila = [(0, 0)]").replace("(filled + 1, 1)", "(filled, 0)")
    said = traced(text.replace("[1] == n:", "[1] == n - 1:"))
    assert "   0 1 2 3\n 0 * . . .   (0, 0)\n" in said and "off the board" not in said


def test_a_search_with_a_stand_in_says_so_and_shows_the_students_variables(traced):
    counted = "    global hechas\n    hechas = 123456\n    filled = 0\n"
    said = traced(changed(*WRONG_HELPER).replace("    filled = 0\n", counted))
    assert stacks(said) == TRIED and "a correct hayConflicto, not from yours" in said
    assert "n = 4" in said and "hechas = 123456" in said


def test_a_first_calls_tries_are_not_shown_with_a_later_calls_answer():
    text = "pila = [(1, 1)]\n" + changed("    pila = [(1, 1)]\n", "")
    [finding, *_others] = graded(text).feedback.findings["resolverPila"]
    assert finding.earlier_calls and not finding.pictures


@pytest.mark.parametrize(
    "forged",
    [
        {"answer": "def f"},
        {"variables": {"a": "1\n"}},
        {"variables": {"a" * 99: "1"}},
        {"times": -1},
    ],
)
def test_a_forged_question_is_refused(forged):
    honest = {"argument": [], "variables": {"a": "-1"}, "answer": "True"}
    assert isinstance(decode(json.dumps(honest), Question), Question)
    assert decode(json.dumps(honest | forged), Question) is Trap.OTHER


def test_a_queen_off_the_board_is_drawn_and_the_wrong_answer_is_told():
    said = queens("trace", 4, ROOT / "examples" / "davi-exemplo.py").stdout
    assert " 2 . . . .   *   (2, 6)" in said and "outside the board" in said


def test_nothing_to_play_is_one_clear_line(tmp_path):
    write(tmp_path, {"empty.py": SKELETON})
    for arguments, said in [((4, tmp_path / "empty.py"), "not written"), ((9,), "from 1 to 8")]:
        done = queens("trace", *arguments)
        assert done.returncode == 2 and said in done.stderr and done.stderr.count("\n") == 1
