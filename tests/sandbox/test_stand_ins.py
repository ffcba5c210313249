"""A stand-in acts like the reference's helper, and has none of its code."""

import marshal
import pickle
from contextlib import closing

import pytest

from grader.grading.helpers import Helpers
from grader.judge.cases import Case, Scenario
from grader.judge.guest.stand_ins import key_of
from grader.judge.guest.values import rebuilt
from grader.judge.runner import Trap
from grader.judge.session import Request, Session
from grader.judge.source import Source
from grader.judge.tasks import Task
from grader.runners.sandbox.instance import Sandbox
from tests.kit import EXERCISE, graded, program

REFERENCE = """
def helper(items, how="double"):
    secret_total = 0
    if how == "double":
        return [2 * item for item in items]
    if how == "print":
        print("items:", *items)
    elif how == "sort":
        items.sort()
        return items
    elif how == "mark":
        items[0][0] = "x"
    elif how == "raise":
        raise KeyError("no such item")
    elif how == "iterate":
        return reversed(items)
    elif how == "loop":
        while True:
            secret_total += 1

def task():
    return "the answer"
"""
TASKS = {
    "helper": Task("helper", 1, ("items", "how"), ("double",), prints=False, is_helper=True),
    "task": Task("task", 1, (), (), prints=False, helpers=("helper",)),
}


@pytest.fixture(scope="module")
def helpers():
    with closing(Session(Source(Sandbox(), [REFERENCE], TASKS))) as reference:
        yield Helpers(lambda: reference, known=lambda _helper: "")


@pytest.fixture
def run(helpers):
    """Run a task's body beside a wrong helper. It gives the value and the output, or a trap."""

    def run(body, stand_ins=("helper",), fuel=500_000_000):
        code = f"def helper(items, how='double'):\n    return 'wrong'\n\ndef task():\n{body}"
        source = Source(Sandbox(), [code], TASKS, helpers=helpers)
        with closing(Session(source, None, stand_ins)) as session:
            report, _used = session.run(Request((Scenario((Case("task", ()),)),), fuel))
        if isinstance(report, Trap):
            return report
        assert not report.crashes
        return rebuilt(report.values[0]), report.outputs.get(0, "")

    return run


def test_each_caller_gets_a_value_of_its_own(run):
    body = """
    helper([1, 2]).append("changed")
    return helper([1, 2]), helper(items=(3,)), helper(iter([4]))
    """
    assert run(body) == (([2, 4], [6], [8]), "")


def test_it_prints_in_its_place(run):
    body = """
    print("before")
    helper([1, 2], "print")
    print("after")
    """
    assert run(body) == (None, "before\nitems: 1 2\nafter\n")


def test_it_changes_and_returns_the_callers_own_list(run):
    body = """
    numbers, row = [2, 1], ["."]
    helper([row], "mark")
    return helper(numbers, "sort") is numbers, numbers, row
    """
    assert run(body) == ((True, [1, 2], ["x"]), "")


def test_it_raises_what_the_reference_raises(run):
    body = """
    try:
        helper([], "raise")
    except KeyError as error:
        return "no such item" in str(error)
    """
    assert run(body) == (True, "")


def test_it_returns_an_iterator(run):
    assert run("    return next(helper([1, 2], 'iterate'))") == (2, "")


def test_nothing_of_the_references_code_is_in_the_instance(run):
    body = """
    import gc, types
    helper([1])
    gc.unfreeze()
    functions = [found for found in gc.get_objects() if type(found) is types.FunctionType]
    names = {name for function in functions for name in function.__code__.co_varnames}
    return "how" in names, "secret" + "_total" in names
    """
    assert run(body, fuel=5_000_000_000) == ((True, False), "")


@pytest.mark.parametrize(
    ("call", "stand_ins"),
    [
        ('["task", [], {}]', ("helper",)),
        ('["helper", [[1]], {}]', ()),
        ("not a call", ("helper",)),
    ],
)
def test_only_a_replaced_helper_answers(run, call, stand_ins):
    body = """
    import wit_world
    return len(wit_world.ask({!r})) > 0
    """
    assert run(body.format('["helper", [[1]], {}]')) == (True, "")
    assert run(body.format(call), stand_ins) is Trap.OTHER


def test_a_call_that_the_reference_never_ends_is_stopped(run):
    assert run("    helper([], 'loop')", fuel=50_000_000) is Trap.FUEL
    assert run("    return helper([5])") == ([10], "")


def test_new_calls_without_end_are_stopped(run):
    body = """
    for number in range(10**9):
        helper([number])
    """
    assert run(body, fuel=100_000_000) is Trap.FUEL


def test_a_huge_call_is_not_passed_on(run):
    assert run("    helper(['x' * 2_000_000])") is Trap.MEMORY


def test_a_run_with_a_stand_in_shows_the_students_own_error():
    code = """
def disponibles(ocup, n=8):
    return []

def primeraSolucion(ocup, n=8):
    if disponibles(ocup, n):
        return ocup + 1
"""
    result = graded(program(code))
    assert result.report.tasks["primeraSolucion"].judged_with == ("disponibles",)
    assert "can only concatenate list" in repr(result.report)


def test_it_starts_with_the_answers_that_the_reference_needed_and_with_none_that_print():
    known = {
        helper: marshal.loads(bytes.fromhex(EXERCISE.reference.helpers.known(helper)))
        for helper in ("disponibles", "pintaTablero")
    }
    assert pickle.loads(known["disponibles"][key_of(([3, 5], 8), {})])[0] == [0, 2, 7]
    assert known["pintaTablero"] == {}
