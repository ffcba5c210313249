"""The grade is that of the program as Python runs it, less its try-outs."""

import contextlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from tests.kit import (
    ONLY_DRAWING,
    REFERENCE,
    block,
    changed,
    graded,
    losses,
    program,
    queens,
    write,
)

DRAWS = ONLY_DRAWING.replace('"*"', "REINA")

# Each may be set-up, or a try-out that does harm.
STATEMENTS = [
    "REINA = '*'",
    "REINA = 'Q'",
    "REINA = chr(34 + int(input()))",
    "REINA += ''",
    "REINA, In = '*Q'",
    "del REINA",
    "for REINA in 'Q*':\n    pass",
    block("""
        def elige():
            global REINA
            REINA = '*'"""),
    "elige()",
    "globals()['REINA'] = '*'",
    "if __name__ == '__main__':\n    REINA = '*'",
    "pintaTablero([0])",
    block("""
        try:
            pintaTablero([0])
        except NameError:
            REINA = '*'"""),
    "len = lambda _: 1",
    "del len",
    "viejo = pintaTablero\npintaTablero = lambda r: viejo(r[::-1])",
]
SET_UPS = [
    "REINA = '*'",
    "REINA, In = '*', 0",
    "for REINA in 'Q*':\n    pass",
    block("""
        PIEZAS = {}
        for i in range(3):
            PIEZAS[i] = '*'
        REINA = PIEZAS[2]"""),
    block("""
        def elige():
            global REINA
            REINA = '*'
        elige()"""),
    "TABLA = [i * i for i in range(30_000)]\nREINA = '*' * TABLA[1]",
]
TRY_OUTS = [
    "pintaTablero([1, 0])",
    "print(pintaTablero([0]))",
    "pintaTablero = pintaTablero([0])",
    "pintaTablero = [0, 1]",
    "len = 4",
    "range = [3, 5]",
    "1 / 0",
    "raise SystemExit",
    "n = int(input())",
    "if __name__ == '__main__':\n    pintaTablero([0])",
]
RIGHT_BODY = "[print('.' * c + REINA + '.' * (len(r) - c - 1)) for c in r] and None"
WRONG_BODY = RIGHT_BODY.replace("in r]", "in r[::-1]]")
DEFINITIONS = [
    "def pintaTablero(r):\n    {}",
    "pintaTablero = lambda r: {}",
    block("""
        BONITO = True
        if BONITO:
            def pintaTablero(r):
                {}"""),
    block("""
        NUNCA = False
        if NUNCA:
            def pintaTablero(r):
                {}"""),
    block("""
        def otra{n}(r):
            {}
        pintaTablero = otra{n}"""),
    block("""
        def cambia{n}():
            global pintaTablero
            pintaTablero = lambda r: {}
        cambia{n}()"""),
    block("""
        if __name__ == '__main__':
            def pintaTablero(r):
                {}"""),
]


def is_right_under_plain_python(pieces):
    """The pieces are the test's own, so they may run here."""
    namespace = {"__name__": "__main__", "input": lambda: "8"}
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec("\n".join(pieces), namespace)
        start = printed.tell()
        namespace["pintaTablero"]([1, 3, 0, 2])
        return printed.getvalue()[start:].split() == [".*..", "...*", "*...", "..*."]
    return False


def has_full_marks(pieces):
    result = graded("\n".join(pieces), tasks=["pintaTablero"])
    return not losses(result)


@st.composite
def any_file(draw):
    statements = draw(st.lists(st.sampled_from(STATEMENTS), min_size=2, max_size=7))
    return draw(st.permutations([*statements, DRAWS]))


@settings(max_examples=60)
@given(any_file().filter(is_right_under_plain_python))
def test_a_file_never_scores_below_what_it_earns_when_python_runs_it(pieces):
    assert has_full_marks(pieces)


@st.composite
def programs_and_try_outs(draw):
    """A program that gives its function up to three times, and the same with try-outs in it."""
    forms = draw(st.lists(st.sampled_from(DEFINITIONS), min_size=1, max_size=3))
    bodies = st.sampled_from([RIGHT_BODY, WRONG_BODY])
    clean = [form.format(draw(bodies), n=n) for n, form in enumerate(forms)]
    clean.insert(draw(st.integers(0, len(clean))), draw(st.sampled_from(SET_UPS)))
    mixed = list(clean)
    for try_out in draw(st.lists(st.sampled_from(TRY_OUTS), max_size=4)):
        mixed.insert(draw(st.integers(0, len(mixed))), try_out)
    return clean, mixed


@pytest.mark.slow
@settings(max_examples=80)
@given(programs_and_try_outs())
def test_try_outs_make_no_right_program_wrong_and_no_wrong_one_right(files):
    clean, mixed = files
    assert has_full_marks(mixed) == is_right_under_plain_python(clean)


LOGGER = """
import logging, sys
salida = logging.getLogger("reinas")
salida.setLevel(logging.INFO)
salida.addHandler(logging.StreamHandler(sys.stdout))
"""
LONG_SET_UP = "CUADRADOS = [i * i for i in range(150_000)]\n"
RIGHT = {
    "a logger prints": LOGGER + changed('print("".join(fila))', 'salida.info("".join(fila))'),
    "an iterator counts, after long set-up": "import itertools\nturno = itertools.count(1)\n"
    + LONG_SET_UP
    + changed("cont += 1", "cont = next(turno) * CUADRADOS[1]"),
    "a class counts, after long set-up": "class Cuenta:\n    pass\n"
    + LONG_SET_UP
    + changed("cont += 1", "cont = Cuenta.n = getattr(Cuenta, 'n', 0) + CUADRADOS[1]"),
    "a closure counts, after long set-up": """
def contador():
    n = 0
    def siguiente():
        nonlocal n
        n += 1
        return n
    return siguiente
turno = contador()
"""
    + LONG_SET_UP
    + changed("cont += 1", "cont = turno() * CUADRADOS[1]"),
    "it draws until it is lucky, with a new seed each time": program("""
import random
def pintaTablero(reinas):
    for c in reinas:
        drawn = None
        while drawn != c:
            random.seed()
            drawn = random.randrange(len(reinas))
        print("." * drawn + "*" + "." * (len(reinas) - drawn - 1))
"""),
    "a lambda follows a def that does not compile": program("""
def hayConflicto(pila)
    return False
hayConflicto = lambda p: any(
    c == p[-1][1] or abs(c - p[-1][1]) == p[-1][0] - f for f, c in p[:-1]
)
"""),
}


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_has_full_marks(name):
    result = graded(RIGHT[name])
    assert (losses(result), result.report.attention) == ({}, ())


def test_a_function_that_is_wrapped_afterwards_is_graded_with_its_wrapper():
    result = graded(REFERENCE + "from functools import cache\ndisponibles = cache(disponibles)\n")
    assert (losses(result), result.report.attention) == ({"disponibles": 20}, ())


def test_a_def_that_a_lambda_replaces_is_put_before_a_person():
    result = graded(REFERENCE + "hayConflicto = lambda pila: False\n")
    assert losses(result) == {"hayConflicto": 10}
    assert "that version was not graded" in result.report.attention[0]


HELPERS = program("", ["resolver", "pintaTablero", "primeraSolucion", "resolverPila"])
REST = program("", ["disponibles", "hayConflicto"])
QUALIFIED = REST.replace("in disponibles(", "in ayuda.disponibles(").replace(
    "not hayConflicto(", "not ayuda.hayConflicto("
)
STUB = "def disponibles(ocup, n=8):\n    raise NotImplementedError\n"
MAIN_FILES = {
    "named": "from ayuda import disponibles, hayConflicto\n" + REST,
    "all": "from ayuda import *\n" + STUB + REST,
    "qualified": "import ayuda\n" + QUALIFIED,
    "inside a function": QUALIFIED.replace(
        "    if len(ocup)", "    import ayuda\n    if len(ocup)"
    ).replace("    filled = 0", "    import ayuda\n    filled = 0"),
}


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize("way", MAIN_FILES)
def test_a_second_module_is_a_part_of_the_program(tmp_path, way):
    wrong = HELPERS.replace("(c, c + k, c - k)", "(c, c + k)")
    try_outs = "\nprint(disponibles([3]))\nlist = [3]\n"
    write(tmp_path / "ana", {"reinas.py": MAIN_FILES[way], "ayuda.py": HELPERS + try_outs})
    write(tmp_path / "beto", {"reinas.py": MAIN_FILES[way], "ayuda.py": wrong})
    ana, beto = grader.grade(tmp_path, quick=True).students
    assert (ana.score, ana.attention) == (100, ())
    assert [name for name, task in beto.tasks.items() if task.score < task.max_score] == [
        "disponibles"
    ]
    assert beto.attention == ()


def test_a_crash_in_a_second_module_is_shown_with_its_file_and_line(tmp_path):
    helpers = "def disponibles(ocup, n=8):\n    return ocup + 1\n"
    main = "from ayuda import disponibles\n" + program("", ["disponibles"])
    write(tmp_path / "class" / "ana", {"reinas.py": main, "ayuda.py": helpers})
    assert queens("grade", "class", "--out", "out", "--quick", cwd=tmp_path).returncode == 0
    [page] = (tmp_path / "out" / "feedback").glob("*.html")
    text = page.read_text("utf-8")
    assert "ayuda.py, line 2" in text and "<code>ayuda.py</code>" in text


def test_a_task_from_a_module_that_was_not_handed_in_shows_the_import_and_is_listed():
    result = graded("from ayuda import disponibles\n" + program("", ["disponibles"]))
    [finding] = result.feedback.findings["disponibles"]
    assert "No module named 'ayuda'" in finding.error and finding.lines[0].number == 1
    assert "may need a module" in " ".join(result.report.attention)
