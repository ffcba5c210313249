"""The line to look at, and feedback that says only what was seen."""

import re
from functools import partial

import pytest

import grader
from grader.i18n import ENGLISH
from grader.judge.guest.syntax_advice import about_syntax
from grader.reports import feedback_parts
from grader.reports.plain_text import feedback_text
from tests import kit
from tests.kit import EXERCISE, ONLY_DRAWING, block, changed, losses, program, write

graded = partial(kit.graded, quick=False)


def lines_of(result, text):
    (task,) = losses(result)
    return [text.split("\n")[line - 1].strip() for line in result.report.tasks[task].lines]


@pytest.mark.sweep(quick_one_in=4)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    return libres", "    return libres.sort()"),
        ('fila[c] = "*"', 'fila[c] == "*"'),
        ("return list(ocup)", "return list(ocup[1:])"),
        ("if not hayConflicto(pila):", "if not hayConflicto(pila[-1]):"),
        ("pila.pop()", "pila.pop"),
        ("pila.append((filled + 1, 1))", "pila.append(filled + 1, 1)"),
        ("f, c = pila[i]", "c, f = pila[i]"),
        (
            "if f == fila or c == columna or abs(columna - c) == fila - f:",
            "if c == columna or fila - f == c - columna or columna - c:",
        ),
    ],
)
def test_one_small_edit_points_at_its_line_and_is_not_given_away(old, new):
    result = graded(text := changed(old, new))
    assert new.strip() in lines_of(result, text)
    (cause,) = feedback_parts.causes(result)
    assert len(cause.tasks) == 1 and "small change" in ENGLISH(cause.finding.hint)
    assert old.strip() + "\n" not in feedback_text(result, ENGLISH)


def test_a_line_in_the_wrong_block_is_found_in_a_later_cell():
    cell = block("""
        def pintaTablero(reinas):
            j = 0
            for c in reinas:
                while j < len(reinas):
                    print('.*'[j == c], end='')
                    j += 1
                print()""")
    result = graded(program("", ["pintaTablero"]), cell)
    shown = result.feedback.findings["pintaTablero"][0].lines
    assert (2, 2, "    j = 0") in [(line.cell, line.number, line.text) for line in shown]


def test_a_statement_that_lacks_its_else_is_found():
    text = program(
        block("""
            def pintaTablero(reinas):
                for c in reinas:
                    for j in range(len(reinas)):
                        if j == c:
                            print('*', end='')
                        print('.', end='')
                    print()""")
    )
    assert lines_of(graded(text), text) == ["print('.', end='')"]


def test_quick_gives_the_same_grade_and_no_search(tmp_path):
    write(tmp_path, {"ana.py": changed("    return libres", "    return libres.sort()")})
    full, quick = (grader.grade(tmp_path, quick=flag).students[0] for flag in (False, True))
    assert (full.score, full.checks) == (quick.score, quick.checks)
    assert [len(report.tasks["disponibles"].lines) for report in (full, quick)] == [1, 0]


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            program(
                block("""
                    def pintaTablero(reinas):
                        otra = reinas + [0]
                        pintaTablero(otra)
                """)
            ),
            "pintaTablero(otra)",
        ),
        (program("def resolverPila(n):\n    hayConflicto(n)\n"), "hayConflicto(n)"),
        (
            program(
                block("""
                    def pintaTablero(reinas):
                        while True:
                            print('.' * 999)
                """)
            ),
            "while True:",
        ),
        (changed("cont = 0", "int cont = 0"), "int cont = 0"),
        (
            "import numpy\n" + program(ONLY_DRAWING.replace("in reinas", "in numpy.array(reinas)")),
            "import numpy",
        ),
    ],
    ids=[
        "the recursive call",
        "the caller of a right helper",
        "a loop that prints",
        "a counter as in Java",
        "an import",
    ],
)
def test_with_no_edit_the_line_is_where_the_trouble_comes_from(text, line):
    assert lines_of(graded(text), text)[0] == line


@pytest.mark.sweep(quick_one_in=3)
@pytest.mark.parametrize(
    ("old", "new", "untrue"),
    [
        ("pila.pop()", "pila.pop", "no-shift-after-pop"),
        ("pila[-1] = (fila, columna + 1)", "columna += 1", "no-shift-after-pop"),
        ("pila[-1]\n    for i in range(len(pila) - 1):\n        f, c = pila[i]\n        if f == fila or c == columna or abs(columna - c) == fila - f:", "pila[0]\n    for f, c in pila[1:]:\n        if abs(columna - c) in (0, f - fila):", "only-first-queen"),
        ("    return libres", "    return libres.sort()", "not-returned"),
        ("disponibles(ocup, n):\n        solucion", "disponibles(ocup, n)[:-1]:\n        solucion", "result-dropped"),
        ('fila[c] = "*"', 'fila = ["*" if j in reinas else "." for j in range(len(reinas))]', "rows-aliased"),
    ],
)  # fmt: skip
def test_a_name_that_fits_the_answers_but_not_the_code_is_not_given(old, new, untrue):
    result = kit.graded(changed(old, new))
    (task,) = losses(result)
    assert result.report.tasks[task].mistake != untrue


def test_a_missing_parameter_is_named():
    text = program(ONLY_DRAWING + "def resolver(ocup):\n    print(ocup)\n")
    assert "has no parameter n" in feedback_text(graded(text), ENGLISH)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("k--", "`+=` and `-=`"),
        ("if a || b: pass", "`or` and `and`"),
        ("else if a: pass", "`elif`"),
        ("int x = 0", "no type"),
        ("print(“*”)", "curly"),
        ("for c in ocup", "end with `:`"),
        ("if a = 1: pass", "`==`"),
        ("print('a || b' 1 2)", "A comma or an operator is missing"),
    ],
)
def test_the_syntax_errors_that_beginners_make_are_explained(line, said):
    with pytest.raises(SyntaxError) as error:
        compile(line + "\n", "", "exec")
    assert said in about_syntax(line, error.value.msg, error.value.offset - 1)[0]


def test_the_explanation_reaches_the_student_in_their_language():
    told = feedback_text(graded(changed("k -= 1", "k--")), EXERCISE.translator("es"))
    assert "Python no tiene ++" in told


def test_a_crash_is_not_put_down_to_an_earlier_pause_or_to_a_removal():
    paused = ONLY_DRAWING.replace("    for", "    input()\n    reinas[99]\n    for")
    assert "waits for" not in feedback_text(kit.graded(paused), ENGLISH)
    looked_up = kit.graded("def disponibles(ocup, n=8):\n    return [ocup.index(99)]")
    assert looked_up.report.tasks["disponibles"].mistake is None


def test_the_mistakes_name_only_checks_that_exist():
    text = "".join(p.read_text("utf-8") for p in EXERCISE.folder.glob("[cm]*/**/*.py"))
    lists = re.findall(r"(?s)(?:only_failed\(|has_no_slip\(|slips = \{|_EDGES = \()(.*?)[)}]", text)
    named = set(re.findall(r'"(\w+)"', " ".join(lists)))
    assert len(named) > 12 and named <= {check.name for check in EXERCISE.checks.all}
