"""Right work that the shape of its file must not spoil, and the doubts that are put to a person."""

import textwrap

import pytest

import grader
from grader.course import submission
from grader.i18n import ENGLISH
from grader.judge import allowance
from grader.reports.plain_text import feedback_text
from tests.kit import (
    EXERCISE,
    ONLY_DRAWING,
    REFERENCE,
    block,
    changed,
    graded,
    losses,
    notebook,
    program,
    write,
)
from tests.labelled import LABELLED

COUNTING = changed("cont = 0\n", "")
WITH_CONSTANT = changed('fila[c] = "*"', "fila[c] = REINA")
WRONG_DRAWING = ONLY_DRAWING.replace('"." * c + ', "")
BY_CLASS = """
class Marcador:
    @classmethod
    def a_cero(cls):
        cls.van = 0
Marcador.a_cero()
""" + COUNTING.replace("    global cont\n", "").replace("cont ", "Marcador.van ").replace(
    "cont,", "Marcador.van,"
)
AT_THE_MARGIN = '''\
T = """
uno
def x
"""
L = [
"*",
(1),
]
hola mundo
'''


def before(function, text):
    return changed(f"def {function}(", f"{text}\n\n\ndef {function}(")


SHAPES = {
    "set up by a class method": BY_CLASS,
    "set up by a call, and then spoilt": BY_CLASS + "Marcador.van = 40\nlist = 3\n",
    "set up by a helper of the task's": block("""
        def cero():
            global cont
            cont = 0
        cero()
    """)
    + COUNTING.replace("    if len(ocup) < n:", "    ocup or cero()\n    if len(ocup) < n:"),
    "set up above a menu": COUNTING
    + block("""
        def menu():
            global cont
            cont = 0
            while input() != 'q':
                resolver([])
        menu()"""),
    "a default that is typed in": "N = int(input())\n" + REFERENCE.replace("int = 8", "int = N"),
    "a try-out between functions": before("pintaTablero", "resolver([], 4)\ncont = 17"),
    "a constant changed afterwards": f"REINA = '*'\n{WITH_CONSTANT}REINA = 'R'\n",
    "a constant changed beforehand": f"REINA = 'R'\nREINA = '*'\n{WITH_CONSTANT}",
    "a list that a try-out empties": f"LADOS = []\nLADOS.append('*')\n{WITH_CONSTANT}LADOS.pop()\n".replace("= REINA", "= LADOS[0]"),
    "a later def list": REFERENCE + "def list(x):\n    print(x)\nlist([1])\n",
    "a def list for the demo": REFERENCE + "def list(x):\n    print(x)\ndef demo():\n    list([1])\ndemo()\n",
    "a try-out of one task above another": f"REINA = '*'\n{WITH_CONSTANT}".replace("def hayConflicto", "REINA = 'Q'\ndef hayConflicto"),
    "a right def abs that is tried out": REFERENCE + "def abs(x):\n    return max(x, -x)\nprint(abs(-1))\n",
    "an own def abs": changed("abs(columna - c)", "abs(columna, c)") + "def abs(a, b):\n    return max(a - b, b - a)\n",
    "a function that exec makes": program(f"exec({ONLY_DRAWING!r})", ["pintaTablero"]),
    "a stray brace": changed("    return False\n", "    return False\n}\n"),
    "a try-out indented by two": before("resolverPila", "  print(hayConflicto([(1, 1)]))"),
    "a comment as in Java": changed("    return False\n", "    return False\n// pila: return\n"),
    "hard spaces": REFERENCE.replace("    ", "\xa0" * 4),
    "all indented": "# Ana Ejemplo\n" + textwrap.indent(REFERENCE, "  "),
    "under %%python3": f"%%python3\n{REFERENCE}",
    "a string and a list in column 0, beside a slip": AT_THE_MARGIN + WITH_CONSTANT.replace("= REINA", "= L[len(T) - 11]"),
}  # fmt: skip


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_shape_of_the_file_costs_nothing(shape):
    result = graded(SHAPES[shape])
    assert (losses(result), result.report.attention) == ({}, ())


def test_a_helper_with_a_built_ins_name_counts_below_its_caller_too():
    assert list(losses(graded(REFERENCE + "def abs(x):\n    return x\n"))) == ["hayConflicto"]


@pytest.mark.parametrize(
    "definition",
    [
        "def abs(x):\n    return x\nprint(abs(-1))\n",
        "def abs(x):\n    x = -x\n",
        "def abs(x):\n    x = -x\nprint(abs(-1))\n",
    ],
)
def test_one_that_may_be_a_try_out_costs_nothing_and_is_listed(definition):
    result = graded(REFERENCE + definition)
    [note] = result.report.attention
    assert losses(result) == {} and "the grade is for Python's own abs" in note


def test_a_wrong_function_is_not_mended_by_reading():
    shadowed = "def abs(x):\n    return x\n" + REFERENCE
    assert list(losses(graded(shadowed))) == ["hayConflicto"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def pintaTablero(reinas: list[int]) -> None:", "pintaTablero(reinas):"),
        ("def pintaTablero(reinas: list[int]) -> None:", "void pintaTablero(int[] reinas) {"),
        ('        print("".join(fila))', '  print("".join(fila))'),
    ],
)
def test_a_slip_at_the_edge_of_a_function_is_its_syntax_error(old, new):
    result = graded(changed(old, new))
    assert losses(result) == {"pintaTablero": 10}
    assert result.report.tasks["pintaTablero"].mistake == "syntax-error"


def test_another_tasks_helper_is_not_taken_for_a_misspelt_task():
    text = program("def resolver_fila(*a):\n    resolver(*a)\n", ["resolverPila"])
    result = graded(text.replace("   resolver(ocup + [c]", "   resolver_fila(ocup + [c]"))
    assert losses(result) == {"resolverPila": 20}
    assert result.report.tasks["resolverPila"].mistake == "not-written"


def test_a_line_is_left_out_at_no_cost_only_when_nothing_was_lost():
    free, dear = (
        feedback_text(graded(f"REINA = *\n{t}"), ENGLISH) for t in (REFERENCE, WITH_CONSTANT)
    )
    assert "at no cost" in free and "line 1: REINA = *" in free
    assert "at no cost" not in dear and "line 1: REINA = *" in dear


UNDRAWN = program("", ["pintaTablero"])


@pytest.mark.sweep(quick_one_in=2)
@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (
            [UNDRAWN, textwrap.indent(ONLY_DRAWING, "# ")],
            "cell “# def pintaTablero(reinas):”, line 1",
        ),
        ([UNDRAWN, f"'''\n{ONLY_DRAWING}'''"], "also written in cell “def pintaTablero”, line 2"),
        ([UNDRAWN, f"%%script false\n{ONLY_DRAWING}"], "in cell “def pintaTablero”, line 2"),
        ([ONLY_DRAWING, UNDRAWN, WRONG_DRAWING], "“def pintaTablero” (no. 1 of that name), line 1"),
        ([changed('["."]', "[“.”]")], "a character that Python refuses"),
        ([changed("    for c in reinas:", "    open('x', 'w')\n    for c in reinas:")], "a file"),
    ],
)
def test_a_point_that_may_be_owed_to_the_reading_is_put_before_a_person(cells, note):
    result = graded(*cells)
    assert list(losses(result)) == ["pintaTablero"]
    assert len(result.report.attention) == 1 and note in result.report.attention[0]


def test_work_outside_the_code_is_put_before_a_person(tmp_path):
    in_text = (
        notebook(UNDRAWN, ONLY_DRAWING)
        .replace('"code"', '"markdown"')
        .replace('"markdown"', '"code"', 1)
    )
    dotted = changed('["."]', '["·"]').encode()
    write(
        tmp_path,
        {"ana.ipynb": in_text, "beto/reinas.py": ONLY_DRAWING, "beto/todo.pdf": "%PDF-1.4"},
    )
    write(tmp_path, {"carla/reinas.py": REFERENCE, "carla/todo.pdf": "%PDF-1.4"})
    write(
        tmp_path,
        {"davi.py": b"# ping\x81ino\n" + REFERENCE.encode(), "eva.py": b"# a\xf1o\n" + dotted},
    )
    ana, beto, carla, davi, eva = grader.grade(tmp_path, quick=True).students
    assert ana.attention == ("pintaTablero is written in a text cell, which never runs.",)
    assert "todo.pdf was not graded" in beto.attention[0]
    assert [(s.score, s.attention) for s in (carla, davi)] == [(100, ())] * 2
    assert "two encodings" in eva.attention[0]


def test_a_copy_or_a_stub_beside_a_wrong_function_raises_no_doubt():
    stub = "def pintaTablero(reinas):\n    pass"
    assert graded(stub, UNDRAWN, WRONG_DRAWING, WRONG_DRAWING).report.attention == ()


@pytest.fixture
def fuel_of(monkeypatch):
    """Grade a file, and give the work that it took, which is the same on any machine."""
    opened = []
    monkeypatch.setattr(EXERCISE, "passes", None)  # Or an earlier test could spare it the work.
    monkeypatch.setattr(
        submission, "Allowance", lambda: opened.append(allowance.Allowance()) or opened[-1]
    )
    return lambda text: (graded(text), opened[-1].used)


HEAVY = "REINA = '*' * (sum(i % 7 for i in range(900_000)) > 0)\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        HEAVY + WITH_CONSTANT,
        block("""
            T = {}
            for i in range(40_000):
                T[i] = ['*']
        """)
        + WITH_CONSTANT.replace("REINA", "T[9][0]"),
        "".join(f"v{i} = {i}\n" for i in range(6000)) + REFERENCE,
        REFERENCE + "Solucion 1 04752613\n*.......\n....*...\n" * 3000,
        REFERENCE + "[0, 4, 7, 5]\nSolucion 1: (0, 4)\n" * 4500,
    ],
    ids=["heavy set-up", "a large table", "6,000 assignments", "pasted boards", "pasted lists"],
)
def test_a_heavy_file_takes_under_20_times_the_work_of_a_plain_one(text, fuel_of):
    result, used = fuel_of(text)
    assert losses(result) == {} and used < 20 * fuel_of(REFERENCE)[1]


@pytest.mark.slow
def test_heavy_set_up_with_a_generator_for_a_counter_costs_nothing():
    counter = block("""
        def cuenta():
            yield from range(1, 10**9)
        turno = cuenta()
    """)
    text = WITH_CONSTANT.replace("cont += 1", "cont = next(turno)")
    result = graded(counter + HEAVY + text)
    assert (losses(result), result.report.attention) == ({}, ())


@pytest.mark.slow
def test_a_module_that_is_put_back_forgets_what_a_call_changed():
    text = WITH_CONSTANT.replace("cont = 0", "cont = [0]").replace("cont +=", "cont[0] +=")
    text = text.replace("cont, ", "cont[0] * len(REINA), ")
    assert losses(graded(HEAVY + text)) == {}


def test_past_the_bound_on_all_its_work_a_file_gets_no_score(fuel_of, monkeypatch):
    monkeypatch.setattr(allowance, "STUDENT_FUEL", 100_000_000)
    result, used = fuel_of(LABELLED["menu-com-input"]["text"])
    assert (result.report.score, used) == (None, 100_000_000)
    assert "more work than one student is allowed" in result.report.reason


@pytest.mark.parametrize(
    "set_up",
    [
        "REINA = 'Q'",
        "if True:\n    REINA = 'Q'",
        "def configurar():\n    global REINA\n    REINA = 'Q'\nconfigurar()",
    ],
)
def test_full_marks_for_want_of_a_statement_above_the_functions_are_listed(set_up):
    result = graded(f"REINA = '*'\n{set_up}\n{WITH_CONSTANT}")
    [note] = result.report.attention
    assert losses(result) == {} and "If it is set-up, the work is wrong." in note


def test_so_are_those_for_want_of_an_item_that_is_set_there():
    text = "S = ['*']\nS[0] = 'Q'\n" + WITH_CONSTANT.replace("= REINA", "= S[0]")
    [note] = graded(text).report.attention
    assert note.startswith("The grade leaves out line 2")


def test_a_statement_above_the_functions_that_does_no_harm_is_not_listed():
    result = graded(f"REINA = '*'\nREINA = REINA.upper()\n{WITH_CONSTANT}")
    assert (losses(result), result.report.attention) == ({}, ())
