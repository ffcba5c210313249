"""The rules of fairness, each with the exact points."""

import ast
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kit import (
    ONLY_DRAWING,
    POINTS,
    REFERENCE,
    SKELETON,
    block,
    changed,
    graded,
    losses,
    program,
)
from tests.labelled import LABELLED

WRONG_COLUMNS = "def disponibles(ocup, n=8):\n    return [x for x in range(n) if x not in ocup]\n"
LINE = 'print("Solucion", cont, "".join(str(c) for c in ocup))'
SLOW_BOARD = """
from copy import deepcopy

def llenar(tablero, fila):
    n = len(tablero)
    if fila == n:
        return [casillas.index(1) for casillas in tablero]
    for col in range(n):
        copia = deepcopy(tablero)
        copia[fila][col] = 1
        atacan = [(f, c) for f in range(fila) for c in range(n) if copia[f][c]]
        if all(abs(c - col) not in (0, fila - f) for f, c in atacan):
            if hallada := llenar(copia, fila + 1):
                return hallada

def primeraSolucion(ocup, n=8):
    tablero = [[int(ocup[f : f + 1] == [c]) for c in range(n)] for f in range(n)]
    return llenar(tablero, len(ocup))
"""
LIST_THEN_FILTER = """
def todas(ocup, n):
    if len(ocup) == n:
        return [ocup]
    return [s for c in disponibles(ocup, n) for s in todas(ocup + [c], n)]

def primeraSolucion(ocup, n=8):
    return next((s for s in todas([], n) if s[: len(ocup)] == ocup), None)
"""


def test_the_reference_earns_everything_and_the_skeleton_nothing():
    assert graded(REFERENCE).report.score == 100
    assert [graded(text).report.score for text in (SKELETON, "")] == [0, 0]
    assert graded(SKELETON).report.attention == ()


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    "after",
    [
        block("""
            list = [3, 5]
            str = 'hola'
            for range in (1, 2):
                print(range)"""),
        "disponibles = disponibles([3, 5])",
        block("""
            for n in (4, 5):
                cont = 0
                resolver([], n)"""),
        block("""
            def main():
                global cont
                cont = 50
                resolver([])
            main()"""),
        "if __name__ == '__main__':\n    cont = 7",
        "while cont == 0:\n    pass",
        "import doctest, numpy\ndoctest.testmod()",
        "print 'hola'\nresolver([]",
        "def disponibles(ocup, n=8):\n    raise NotImplementedError",
        "import os\nos._exit(0)",
        block("""
            cont = 0
            while cont < 3:
                cont += 1"""),
        "resolver([])\ncont = 92",
    ],
)
def test_top_level_try_outs_cost_nothing(after):
    assert losses(graded(f"{REFERENCE}\n{after}\n")) == {}


@pytest.mark.parametrize(
    "demo",
    [
        block("""
            for n in (4, 5):
                print(disponibles([], n))
                cont = 0
                resolver([], n)"""),
        block("""
            def main():
                global cont
                n = int(input())
                cont = 0
                resolver([], n)
            main()"""),
    ],
)
def test_a_counter_that_is_set_only_inside_a_demo_is_set(demo):
    assert losses(graded(changed("cont = 0\n", "") + demo)) == {}


def test_a_try_out_neither_rebinds_a_module_nor_advances_a_counter():
    text = changed("        cont += 1", "        time.sleep(1)\n        cont = next(numero)")
    before = "import time, itertools\nnumero = itertools.count(1)\n"
    assert losses(graded(before + text + "time = time.time()\nprint(next(numero))\n")) == {}


def test_a_def_beside_its_demo_in_one_block_and_a_demo_off_the_margin_cost_nothing():
    block = "if True:\n" + textwrap.indent(ONLY_DRAWING + "pintaTablero([0])\n", "  ")
    assert losses(graded(program(block))) == {}
    assert losses(graded(program(ONLY_DRAWING + "\n pintaTablero([0])\n"))) == {}


@pytest.mark.parametrize(
    ("drawing", "lost", "mistake"),
    [
        ("print(pintaTablero(ocup))", 2, "debug-output"),
        ("pintaTablero(ocup); cont += 1", 2, "counter-misplaced"),
        ("pintaTablero(ocup); ocup.clear()", 1, "changes-argument"),
    ],
)
def test_a_slip_that_shows_only_with_pintar_is_charged(drawing, lost, mistake):
    result = graded(
        changed("            pintaTablero(ocup)", f"            {drawing}").partition(
            "if __name__"
        )[0]
    )
    assert losses(result) == {"resolver": lost}
    assert result.report.tasks["resolver"].mistakes == [mistake]


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    ("row", "mistake"),
    [
        ('"".join(f"[{x}]" for x in fila).replace(".", " ")', "wrong-symbols"),
        ('"Fila", reinas.index(c), "".join(fila)', None),
        ('"".join(fila) + "."', None),
    ],
)
def test_a_right_board_in_another_layout_loses_the_layout_points_only(row, mistake):
    result = graded(changed('print("".join(fila))', f"print({row})"))
    assert (losses(result), result.report.tasks["pintaTablero"].mistake) == (
        {"pintaTablero": 2},
        mistake,
    )


def test_a_crash_inside_the_loop_is_not_taken_for_a_table():
    assert (
        graded(changed("libres.remove(", "libre.remove(")).report.tasks["disponibles"].mistake
        is None
    )


def test_confirming_the_finished_stack_is_no_further_try():
    confirm = "assert not any(hayConflicto(pila[:i]) for i in range(1, n)); return pila"
    assert losses(graded(changed("return pila", confirm))) == {}


@pytest.mark.slow
def test_a_broken_helper_that_is_called_by_keyword_is_charged_once():
    text = changed("k -= 1", "k--").replace("disponibles(ocup, n)", "disponibles(ocup, lado=n)")
    assert losses(graded(text)) == {"disponibles": 20}


def test_data_that_is_built_with_the_solution_is_built():
    code = """
def todas(ocup, n):
    return [ocup] if len(ocup) == n else [s for c in disponibles(ocup, n) for s in todas(ocup + [c], n)]
PRIMERAS = {}
for lado in (4, 5):
    PRIMERAS[lado] = todas([], lado)[0]
buscar = primeraSolucion
def primeraSolucion(ocup, n=8):
    return list(PRIMERAS[n]) if not ocup and n in (4, 5) else buscar(ocup, n)
"""
    assert losses(graded(program(code, replaces=[]))) == {}


def test_notebook_magics_cost_nothing():
    cells = [
        "%%bash\nresolver() { :; }",
        "!ls\nprint?",
        f"%%time\n{REFERENCE}",
        "  %time resolver([])",
    ]
    assert losses(graded(*cells)) == {}


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    "text",
    [
        changed("    for c in reinas:", "    import os, time\n    os.system('cls')\n    time.sleep(9)\n    for c in reinas:"),
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
        + changed(LINE, "sys.stdout.write(f'Solución {cont} ' + ''.join(map(str, ocup)) + ' \\n\\n')"),
        program(SLOW_BOARD),
    ],
    ids=["clears and sleeps", "wraps stdout", "copies the board at every try"],
)  # fmt: skip
def test_a_right_program_earns_full_marks_in_any_style(text):
    assert losses(graded(text)) == {}


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize(
    "line",
    [
        'print("Solucion", cont, ocup)',
        'print("Solucion", cont, "".join(str(c + 1) for c in ocup))',
        'print("Solucion", cont); print("".join(map(str, ocup)))',
        'print("Solucion", cont, "".join(map(str, ocup)), end=" ")',
        'print(*ocup, sep="-")',
        f"print(ocup); {LINE}",
        'print(f"Solucion {cont:2d}", "".join(map(str, ocup)))',
    ],
)
def test_right_solutions_in_another_layout_lose_the_format_points_only(line):
    assert losses(graded(changed(LINE, line))) == {"resolver": 2}


def test_listing_everything_first_loses_the_method_points_only():
    result = graded(program(LIST_THEN_FILTER))
    assert losses(result) == {"primeraSolucion": 3}
    assert result.report.tasks["primeraSolucion"].mistake == "does-not-stop"


def test_a_formula_is_a_right_answer_but_no_search():
    code = """
def resolverPila(n):
    if n in (2, 3):
        return None
    pares, impares = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    if n % 6 == 2:
        impares = [3, 1] + impares[3:] + [5]
    if n % 6 == 3:
        pares, impares = pares[1:] + [2], impares[2:] + [1, 3]
    return list(enumerate(pares + impares, 1))
"""
    assert losses(graded(program(code))) == {"resolverPila": 12}


def test_forgotten_defaults_are_charged_once():
    text = changed(
        "def resolver(ocup: list[int], n: int = 8, pintar: bool = False)",
        "def resolver(ocup, n, pintar)",
    )
    assert losses(graded(text)) == {"resolver": 1}


def test_a_def_off_the_margin_costs_only_its_own_task():
    assert losses(graded(changed("def hayConflicto", " def hayConflicto"))) == {"hayConflicto": 10}


def test_a_return_at_the_margin_is_its_functions_syntax_error():
    result = graded(changed("    return libres", "return libres"))
    assert losses(result) == {"disponibles": 20}
    assert result.report.tasks["disponibles"].mistake == "syntax-error"


def test_a_correct_helper_takes_the_students_own_parameter_names():
    text = changed("    return libres", "    return []").replace(
        "disponibles(ocup, n)", "disponibles(ocup, lado=n, ver=0)"
    )
    text = text.replace(
        "def disponibles(ocup: list[int], n: int = 8)", "def disponibles(ocup, lado=8, ver=0)"
    )
    result = graded(text.replace("list(range(n))", "list(range(lado))"))
    assert list(losses(result)) == ["disponibles"]
    assert result.report.tasks["resolver"].judged_with == ("disponibles",)


@pytest.mark.slow
def test_a_correct_helper_takes_a_deque():
    text = changed("    pila = [(1, 1)]", "    pila = deque([(1, 1)])").replace(
        "return True", "return False"
    )
    assert list(losses(graded("from collections import deque\n" + text))) == ["hayConflicto"]


@pytest.mark.slow
def test_two_helpers_that_only_call_each_other_earn_nothing():
    code = """
def disponibles(ocup, n=8):
    return [x for x in range(n) if not hayConflicto(list(enumerate([*ocup, x])))]
def hayConflicto(pila):
    return pila[-1][1] not in disponibles([c for _, c in pila[:-1]], 20)
"""
    assert losses(graded(program(code))) == {"disponibles": 20, "hayConflicto": 10}


def test_a_function_that_never_ends_in_every_task_is_graded():
    result = graded(
        "".join(
            block(f"""
                def {task}(*args):
                    while True:
                        pass
            """)
            for task in POINTS
        )
    )
    assert (result.report.score, result.report.attention) == (0, ())
    assert {check.verdict for check in result.report.checks} == {"over-budget", "blocked"}


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("import numpy", "may need a module"),
        ("import threading; threading.Thread(target=print).start()", "a part of the system"),
    ],
)
def test_points_lost_to_the_sandboxs_limits_are_put_before_a_person(body, note):
    report = graded(changed("    for c in reinas:", f"    {body}\n    for c in reinas:")).report
    assert len(report.attention) == 1 and note in report.attention[0]


def test_a_file_with_other_functions_only_is_put_before_a_person():
    report = graded(
        block("""
            class Reinas:
                def buscar(self):
                    return 92
        """)
    ).report
    assert report.score == 0 and "none of the functions" in report.attention[0]


def test_the_language_changes_no_score():
    reports = [graded(program(WRONG_COLUMNS), language=code).report for code in ("en", "es", "pt")]
    assert reports[0].tasks == reports[1].tasks == reports[2].tasks
    assert len({report.checks[0].message for report in reports}) == 3


SAMPLES = [REFERENCE] + [
    label["text"]
    for label in LABELLED.values()
    if label["file"] != "files" and {"no-undo", "one-try"} & set(label.get("loses", {}).values())
]


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.sampled_from(SAMPLES),
    st.randoms(use_true_random=False),
    st.from_regex(r"v[a-zñ_]{3,9}", fullmatch=True),
)
def test_renaming_commenting_and_reordering_change_no_score(text, chance, prefix):
    tree = ast.parse(text)
    stored = {
        n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    chance.shuffle(functions)
    tree.body = functions + [node for node in tree.body if node not in functions]
    disguised = re.sub(
        r"\w+", lambda m: prefix + m[0] if m[0] in stored else m[0], ast.unparse(tree)
    )
    lines = (line + chance.choice(["", "  # ¿def resolver(?"]) for line in disguised.split("\n"))
    assert graded("\n".join(lines)).report.tasks == graded(text).report.tasks
