"""Each claim in docs/sandbox.md, on files and listeners that the test itself sets up."""

import datetime
import json
import os
import socket
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.i18n import ENGLISH
from grader.judge.cases import Case, Scenario
from grader.judge.runner import Trap
from grader.judge.session import Request, Session
from grader.judge.source import Source
from grader.judge.tasks import Task
from grader.reports.plain_text import feedback_text
from grader.runners.sandbox.instance import Sandbox
from tests.kit import POINTS, REFERENCE, block, graded, losses, program


def report_of(body, argument, fuel):
    """The guest's report on one call of a function with this body, and the fuel that it used."""
    tasks = {"f": Task("f", 1, ("x",), (), prints=False)}
    with closing(Session(Source(Sandbox(), [f"def f(x):\n    {body}"], tasks))) as session:
        return session.run(Request((Scenario((Case("f", (argument,)),)),), fuel))


def inside(body, argument=None, fuel=500_000_000):
    """What a function with this body returns, the kind of its crash, or its trap; and its fuel."""
    report, used = report_of(body, argument, fuel)
    if isinstance(report, Trap):
        return report, used
    return (report.crashes[0].kind if report.crashes else report.values[0]), used


def test_it_cannot_read_list_or_write_files(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    assert inside("return open(x).read()", str(secret))[0] == "FileNotFoundError"
    assert inside("import os; return os.listdir(x)", str(tmp_path))[0] == "FileNotFoundError"
    assert inside("open(x, 'w').write('x')", str(tmp_path / "new"))[0] == "FileNotFoundError"
    assert list(tmp_path.iterdir()) == [secret]


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_it_cannot_reach_a_listener(kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        stream = kind == socket.SOCK_STREAM
        if stream:
            listener.listen()
        body = f"import socket; s = socket.socket(type=socket.{kind.name}); s.connect(('127.0.0.1', x)); s.send(b'x')"
        assert inside(body, listener.getsockname()[1])[0] in ("OSError", "PermissionError")
        with pytest.raises(BlockingIOError):
            listener.accept() if stream else listener.recv(1)


def test_it_cannot_start_a_process(tmp_path):
    command = f"echo x > {tmp_path / 'made'}"
    assert inside("import subprocess; subprocess.run(x, shell=True)", command)[0] == "OSError"
    assert inside("import os; os.fork()")[0] == "AttributeError"
    assert inside("import os; return os.system(x)", command)[0] == 127
    assert not list(tmp_path.iterdir())


def test_it_sees_no_variable_of_the_environment():
    assert os.environ["PATH"]
    assert inside("import os; return os.environ.get('PATH')")[0] is None


def test_it_cannot_import_the_reference_or_the_checks():
    for module in ("solution.reinas", "reinas", "grader.exercise.checks"):
        assert inside(f"import {module}")[0] == "ModuleNotFoundError"


def test_it_cannot_write_to_the_graders_own_output(capfd):
    inside("import os; os.write(1, b'leak'); os.write(2, b'leak')")
    assert capfd.readouterr() == ("", "")


def test_nothing_lasts_from_one_student_to_the_next():
    inside("import builtins; builtins.left = 1")
    assert inside("return left")[0] == "NameError"


def test_work_memory_and_depth_are_bounded():
    loop = """while True:
        try: pass
        except: pass"""
    assert inside(loop, fuel=10_000_000)[0] is Trap.FUEL
    assert inside("return bytearray(10**9)")[0] == "MemoryError"
    assert inside("return f(x)")[0] == "RecursionError"
    assert inside("import os; os._exit(0)")[0] is Trap.EXIT


def test_it_cannot_wait():
    assert inside("import time; time.sleep(10**6); return int(time.time())")[0] == 10**6
    assert inside("import select; select.select([], [], [], 10**6)")[0] is Trap.OTHER


@pytest.mark.parametrize(
    "reading",
    ["random.seed() or random.randrange(10**9)", "time.time_ns()", "time.localtime()[0]",
     "time.clock_gettime_ns(time.CLOCK_REALTIME)", "datetime.datetime.now().year",
     "list(os.urandom(9))", "random.SystemRandom().getrandbits(40)", "uuid.uuid4().hex"],
)  # fmt: skip
def test_chance_and_the_clocks_are_the_same_every_time(reading):
    body = f"import datetime, os, random, time, uuid; return [{reading}]"
    first = inside(body)
    assert isinstance(first[0], list) and first == inside(body)
    assert first[0] != [datetime.date.today().year]


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    "body",
    ["a = []; a.append(a); return a", "return [[0] * 3000] * 3000", "return [10**9999]",
     "import itertools; return itertools.count()", "print('x' * 30_000_000)"],
    ids=["cyclic", "huge", "huge number", "endless", "flood"],
)  # fmt: skip
def test_a_huge_or_cyclic_answer_costs_its_task_and_leaves_a_small_report(body):
    result = graded(program(f"def disponibles(ocup, n=8):\n    {body}\n"))
    assert losses(result) == {"disponibles": 20}
    assert len(repr(result.report)) < 30_000


def test_an_expression_nested_too_deeply_is_refused_and_is_no_zero():
    report = graded(REFERENCE + "\nx = " + "-" * 100_000 + "1").report
    assert (report.status, report.score) == ("unreadable", None)
    assert "nested too deeply" in report.reason


@pytest.mark.slow
def test_a_forged_reply_earns_no_points_for_answers():
    forged = json.dumps({"values": [[]], "measures": [99, 9, 0], "score": 100})
    code = "".join(
        f"def {t}(*a):\n    import wit_world; wit_world.halt({forged!r})\n" for t in POINTS
    )
    assert graded(code).report.score == 0


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["tuple", "dict", "set", "int", "other", "Fraction", "kind", "0"]),
            inner,
        )
    ),
    max_leaves=8,
)
CRASH = st.fixed_dictionaries(
    {"kind": st.sampled_from(["", "TypeError", "SyntaxError"]), "message": st.text(max_size=5)},
    optional={"lines": st.lists(st.integers(0, 10**6), max_size=3), "repeats": st.booleans()},
)
REPLIES = st.fixed_dictionaries(
    {"values": st.lists(JSON, min_size=1, max_size=1)},
    optional={
        "outputs": st.just({"0": "Solucion 1 1302\n.*.."})
        | st.fixed_dictionaries({"0": st.text()}),
        "changed": st.fixed_dictionaries({"0": st.lists(JSON, max_size=2)}),
        "is_argument": st.integers(-1, 3),
        "crashes": st.dictionaries(st.sampled_from(["0", "-1", "7"]), CRASH, max_size=1),
        "spied": st.fixed_dictionaries({"0": st.lists(JSON, max_size=3)}),
        "measures": st.lists(st.integers(0, 9), min_size=3, max_size=3),
    },
)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.sampled_from(list(POINTS)), (REPLIES | JSON).map(json.dumps) | st.text())
def test_whatever_the_guest_replies_the_host_survives(task, reply):
    result = graded(
        block(f"""
            import wit_world
            def {task}(*a):
                wit_world.halt({reply!r})
        """)
    )
    assert result.report.status == "graded", result.report.reason
    assert result.report.tasks[task].score < POINTS[task] / 2
    assert task in feedback_text(result, ENGLISH)


def test_output_past_the_limit_is_cut_off():
    report, _used = report_of("print(' ' * x)", 9_000_000, 10**10)
    assert report.overflowed and len(report.outputs[0]) == 4_000_000


def test_a_forged_report_that_a_call_waits_for_a_helper_earns_nothing():
    forged = json.dumps({"values": [None], "waiting": [0]})
    code = f"def resolverPila(n):\n    import wit_world; wit_world.halt({forged!r})\n"
    assert losses(graded(program(code))) == {"resolverPila": 20}
