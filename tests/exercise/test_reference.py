import ast
import doctest
import json
import runpy
import sys

import pytest

from grader.exercise import calls, material, reference
from grader.exercise.home.fair import tidy_lines
from grader.exercise.player import slides_frames
from tests.kit import ROOT, run

GOLDEN = ROOT / "tests" / "golden"
COUNTS = json.loads((GOLDEN / "counts.json").read_bytes())


def as_json(value):
    return json.loads(json.dumps(value))


def test_disponibles_agrees_with_the_java_program_on_every_prefix():
    lines = (GOLDEN / "disponibles.txt").read_text("utf-8").splitlines()
    java = [tuple(map(ast.literal_eval, line.split(" -> "))) for line in lines]
    assert sorted((call.args[0], call.value) for call in calls.Available.ALL_8) == sorted(java)
    assert len(java) == 2057


def test_resolver_prints_what_the_java_program_prints():
    java = tidy_lines((GOLDEN / "resolver_with_boards.txt").read_text("utf-8"))
    assert reference.run("resolver", [], 8, True).output.splitlines() == java
    assert reference.run("resolver", []).output.splitlines() == java[::9]


@pytest.mark.parametrize("n", range(1, 10))
def test_the_count_of_solutions_is_the_published_one(n):
    assert reference.run("resolver", [], n).output.count("\n") == COUNTS["solutions"][str(n)]


@pytest.mark.parametrize("n", range(1, 14))
def test_both_searches_find_the_published_first_solution(n):
    first = COUNTS["first_solution_from_1"][str(n)]
    assert reference.run("primeraSolucion", [], n).value == (first and [c - 1 for c in first])
    assert reference.run("resolverPila", n).value == (first and list(enumerate(first, 1)))


@pytest.mark.parametrize("n", range(1, 7))
def test_the_stack_goes_through_the_slides_states(n):
    tried, frames = (
        json.loads((GOLDEN / f"stack_{x}.json").read_bytes()) for x in ("tried", "frames")
    )
    assert as_json(calls.slides_tries(n)) == tried[str(n)]
    assert as_json(slides_frames(n)) == frames[str(n)]


def test_the_docstrings_examples_are_true():
    done = run(sys.executable, "-m", "doctest", "-v", reference.PATH)
    assert done.returncode == 0 and "13 passed" in done.stdout


def test_every_docstring_example_is_a_public_test():
    functions = runpy.run_path(str(reference.PATH))
    sources = {
        example.source.split("#")[0].strip()
        for task in reference.FUNCTIONS
        for example in doctest.DocTestParser().get_examples(functions[task].__doc__)
    }
    public = {form for call in material.PUBLIC for form in (str(call), f"print({call})")}
    assert len(sources) == 13 and sources <= public


def test_every_public_call_is_made_by_a_hidden_check():
    hidden = set(calls.every_call())
    assert set(material.PUBLIC) <= hidden


def test_run_as_a_program_it_shows_what_the_handouts_program_shows():
    lines = run(sys.executable, reference.PATH).stdout.splitlines()
    assert lines[:2] == ["[0, 2, 7]", "*......."]
    assert lines[9] == "Solucion 1 04752613"
    assert lines[100:102] == ["Solucion 92 73025164", "[0, 4, 7, 5, 2, 6, 1, 3]"]
    assert lines[102].startswith("[(1, 1), (2, 5)")
