"""The queens' checks: their points, their partial credit, and their independence."""

from contextlib import ExitStack

import pytest

from grader.judge.attempts import Judge
from grader.judge.mistakes import UNCALLABLE
from grader.judge.tasks import About
from tests.kit import (
    EXERCISE,
    POINTS,
    ROOT,
    block,
    changed,
    graded,
    losses,
    program,
    run_pytest,
    students,
    write,
)
from tests.labelled import LABELLED

LINE = 'print("Solucion", cont, "".join(str(c) for c in ocup))'


def test_each_tasks_checks_add_up_to_its_points_and_its_method_points():
    by_task = EXERCISE.by_task
    assert {task: sum(c.points for c in checks) for task, checks in by_task.items()} == POINTS
    method = [(c.task, c.points) for cs in by_task.values() for c in cs if c.about is About.METHOD]
    assert sorted(method) == [
        ("primeraSolucion", 3), ("resolver", 6), ("resolverPila", 5), ("resolverPila", 7)
    ]  # fmt: skip


def test_every_id_of_the_first_release_is_still_a_check():
    stored = students(ROOT / "tests" / "stored" / "format-1" / "folder")["ana-ejemplo"]["checks"]
    assert {check["id"] for check in stored} <= {f"{c.task}.{c.name}" for c in EXERCISE.checks.all}


def resolver(body):
    return program(f"def resolver(ocup, n=8, pintar=False):\n{body}")


BY_LOOP = """    def libre(p, c, f=0):
        return f == len(p) or abs(p[f] - c) not in (0, len(p) - f) and libre(p, c, f + 1)
    nivel = [ocup]
    for _ in range(n - len(ocup)):
        nivel = [p + [c] for p in nivel for c in range(n) if libre(p, c)]
    for i, s in enumerate(nivel, 1):
        print("Solucion", i, "".join(map(str, s)))
        pintar and pintaTablero(s)
"""
NOT_IF_FULL = """\
    global cont
    if len(ocup) == n and not sys._getframe(1).f_locals.get('ocup'):
        return
"""
IDLE_RECURSION = """\
    f = lambda k: k and f(k - 1)
    f(9)
    print("Solucion 1 04752613")
"""
IGNORES_OCUP = """\
buscar = primeraSolucion
def primeraSolucion(ocup, n=8, dentro=False):
    if not dentro:
        return primeraSolucion([], n, True)
    return ocup if len(ocup) == n else next(filter(None, (primeraSolucion(ocup + [c], n, True) for c in disponibles(ocup, n))), None)
"""
CREDIT = {
    "wrong only on a full board": (changed("    global cont\n", NOT_IF_FULL).replace("cont = 0", "import sys\ncont = 0"), "resolver", 29),
    "a crash on a full board": (changed("    libres = list(range(n))", "    libres = list(range(n))\n    1 / (n - len(ocup))"), "disponibles", 19),
    "one illegal board on every line": (changed("for c in ocup))", "for c in [0] * n))"), "resolver", 13),
    "a constant": (resolver('    print("Solucion 1 0")'), "resolver", 0),
    "a constant, and idle recursion": (resolver(IDLE_RECURSION), "resolver", 0),
    "a loop with a recursive test": (resolver(BY_LOOP), "resolver", 24),
    "a crash where it prints": (changed(LINE, 'print("Solucion" + cont)'), "resolver", 6),
    "other numbers on the line": (changed(LINE, 'print("Solucion", cont, ocup, "de", n)'), "resolver", 28),
    "ocup is ignored": (program(IGNORES_OCUP, []), "primeraSolucion", 6),
}  # fmt: skip


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize("name", CREDIT)
def test_the_nearer_a_program_is_to_right_the_more_it_earns(name):
    text, task, points = CREDIT[name]
    assert losses(graded(text)) == {task: POINTS[task] - points}


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    "line",
    [
        'print("Solucion", cont, list(enumerate(ocup)))',
        'print(f"Solucion {cont}{"".join(map(str, ocup))}")',
        'print("Solucion", cont, int("".join(map(str, ocup))))',
    ],
)
def test_output_that_cannot_be_read_with_certainty_is_put_before_a_person(line):
    assert "cannot be read with certainty" in " ".join(graded(changed(LINE, line)).report.attention)


def loses_one_task_that_runs(label):
    """No check is run on a function that cannot be called."""
    mistakes = list(label.get("loses", {}).values())
    return len(mistakes) == 1 and mistakes[0] not in [mistake.id for mistake in UNCALLABLE]


WRONG = [name for name, label in LABELLED.items() if loses_one_task_that_runs(label)][::4]


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize("name", WRONG)
def test_no_check_depends_on_which_ran_before_it(name):
    label = LABELLED[name]
    (task,) = label["loses"]

    def verdicts(checks):
        with ExitStack() as sessions:
            judge = Judge(EXERCISE, EXERCISE.reference.source([label["text"]]), sessions)
            run = judge.run_of(EXERCISE.tasks[task], judge.own)
            assert not run.obstacle()
            failures = {check.name: EXERCISE.run_check(check, run) for check in checks}
        return {check: failure.verdict for check, failure in failures.items() if failure}

    forward = verdicts(EXERCISE.by_task[task])
    assert forward and forward == verdicts(EXERCISE.by_task[task][::-1])


@pytest.mark.slow
def test_plain_pytest_runs_them_on_a_student_or_on_the_reference(tmp_path):
    write(tmp_path, {"ana.py": changed("(filled + 1, 1)", "(filled + 1, 2)")})
    command = [EXERCISE.folder / "checks", "-q", "-pno:cacheprovider"]
    done = run_pytest(*command, "--submission", "ana.py", "-k", "order", "-x", cwd=tmp_path)
    assert done.returncode == 1 and "1 failed" in done.stdout
    assert "`resolverPila(4)` differs from the slides at attempt 2" in done.stdout
    assert f"{len(EXERCISE.checks.all)} passed" in run_pytest(*command, cwd=tmp_path).stdout


@pytest.mark.sweep(quick_one_in=5)
@pytest.mark.parametrize("side", [-1, 0, 1])
@pytest.mark.parametrize("distance", [8, 9, 10, 11])
def test_an_attack_that_is_missed_only_from_afar_loses_points(distance, side):
    helpers = block(f"""
        def attacks(rows, columns):
            return abs(columns) in (0, rows) and (rows, columns) != ({distance}, {side * distance})

        def disponibles(ocup, n=8):
            queens = [(len(ocup) - row, c) for row, c in enumerate(ocup)]
            return [x for x in range(n) if not any(attacks(rows, x - c) for rows, c in queens)]

        def hayConflicto(pila):
            *below, (row, column) = pila
            return any(attacks(row - r, column - c) for r, c in below)
    """)
    assert losses(graded(program(helpers))).keys() == {"disponibles", "hayConflicto"}
