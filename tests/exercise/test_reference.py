import ast
import json
import sys

import pytest

from grader.exercise import calls, reference
from grader.exercise.common.reading import tidy_lines
from grader.exercise.pictures import slides_frames
from grader.handout.doctests import plain_call, true_doctests
from grader.handout.recorder import Recorder
from grader.i18n import ENGLISH
from grader.judge.guest.values import rebuilt
from tests.kit import EXERCISE, ROOT, run

GOLDEN = ROOT / "tests" / "golden"
COUNTS = json.loads((GOLDEN / "counts.json").read_bytes())


def answer(task, *args):
    call = EXERCISE.reference.case(task, *args)
    EXERCISE.reference.answer((call,))
    return call


def as_json(value):
    return json.loads(json.dumps(value))


def test_disponibles_agrees_with_the_java_program_on_every_prefix():
    lines = (GOLDEN / "disponibles.txt").read_text("utf-8").splitlines()
    java = [tuple(map(ast.literal_eval, line.split(" -> "))) for line in lines]
    assert sorted((p, reference.disponibles(p, 8)) for p in calls.prefixes(8)) == sorted(java)
    assert len(java) == 2057


def test_resolver_prints_what_the_java_program_prints():
    java = tidy_lines((GOLDEN / "resolver_with_boards.txt").read_text("utf-8"))
    assert answer("resolver", [], 8, True).output.splitlines() == java
    assert answer("resolver", []).output.splitlines() == java[::9]


@pytest.mark.parametrize("n", range(1, 10))
def test_the_count_of_solutions_is_the_published_one(n):
    assert answer("resolver", [], n).output.count("\n") == COUNTS["solutions"][str(n)]


@pytest.mark.parametrize("n", range(1, 14))
def test_both_searches_find_the_published_first_solution(n):
    first = COUNTS["first_solution_from_1"][str(n)]
    assert answer("primeraSolucion", [], n).value == (first and [c - 1 for c in first])
    assert answer("resolverPila", n).value == (first and as_json(list(enumerate(first, 1))))


@pytest.mark.parametrize("n", range(1, 7))
def test_the_stack_goes_through_the_slides_states(n):
    tried, frames = (
        json.loads((GOLDEN / f"stack_{x}.json").read_bytes()) for x in ("tried", "frames")
    )
    assert as_json(reference.slides_tries(n)) == tried[str(n)]
    assert as_json(list(slides_frames(n))) == frames[str(n)]


def test_the_docstrings_examples_are_true():
    done = run(sys.executable, "-m", "doctest", "-v", EXERCISE.solution.path)
    assert done.returncode == 0 and "14 passed" in done.stdout


def test_every_docstring_example_is_a_public_test_and_a_hidden_check_makes_each():
    recording = Recorder(EXERCISE, list(EXERCISE.tasks), ENGLISH).recording()
    examples = [
        recording["cases"][at] for task in recording["tasks"].values() for at in task["examples"]
    ]
    shown = {(case["task"], repr(rebuilt(case["arguments"]))) for case in examples}
    written = [
        plain_call(EXERCISE, task, example.source)
        for task in EXERCISE.tasks
        for examples in true_doctests(EXERCISE, task)
        for example in examples
    ]
    assert len(written) == 14 and set(written) <= set(calls.every_call())
    assert {(case.task, repr((case.args, case.keywords))) for case in written} <= shown


def test_run_as_a_program_it_shows_what_the_handouts_program_shows():
    lines = run(sys.executable, EXERCISE.solution.path).stdout.splitlines()
    assert lines[:2] == ["[0, 2, 7]", "*......."]
    assert lines[9] == "Solucion 1 04752613"
    assert lines[100:102] == ["Solucion 92 73025164", "[0, 4, 7, 5, 2, 6, 1, 3]"]
    assert lines[102].startswith("[(1, 1), (2, 5)")
