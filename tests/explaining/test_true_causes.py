"""What a student is told is what was observed, and names the real cause."""

import pytest

from grader.i18n import ENGLISH, Translator
from grader.judge.as_text import finding_text
from grader.reports.lessons import Lessons
from grader.reports.plain_text import feedback_text
from tests.kit import SKELETON, block, graded, notebook, program, queens, write

TWO_SLIPS = """\
def hayConflicto(pila):
    fila, col = pila[-1]
    for f, c in pila[:-1]:
        if c == fila:
            return True
        if abs(c - col) == fila + f:
            return True
    return False
"""
BODY_IN_COMMENTS = """\
def pintaTablero(reinas):
    # for c in reinas:
    #     print("." * c + "*")
    raise NotImplementedError
"""
BODY_IN_THE_DOCSTRING = '''\
def pintaTablero(reinas):
    """Draw the board.

    for c in reinas:
        fila = "." * c + "*"
        print(fila)
    """
'''


def told(code, task, quick=True):
    return feedback_text(graded(code, tasks=[task], quick=quick), ENGLISH).replace("\n", " ")


def texts_of_the_lines(code, task):
    result = graded(code, tasks=[task], quick=False)
    return [code.split("\n")[line - 1].strip() for line in result.report.tasks[task].lines]


def test_a_crash_keeps_its_line_and_meaning_beside_the_line_of_the_edit():
    code = """\
def pintaTablero(reinas):
    n = len(reinas) + 1
    for fila in range(n):
        col = reinas[fila]
        print("." * col + "*" + "." * (n - col - 1))
"""
    [finding] = graded(code, tasks=["pintaTablero"], quick=False).feedback.findings["pintaTablero"]
    assert [line.number for line in finding.lines] == [4]
    assert "a position that it does not have" in ENGLISH(finding.hint)
    assert [line.number for line in finding.lines_to_change] == [2]


def test_a_right_condition_is_not_blamed_because_changing_it_bypasses_the_slip():
    """With `c < 0`, the slip is never reached, and the last branch does the work."""
    code = """\
def resolverPila(n):
    pila = [(1, 1)]
    while pila:
        f, c = pila[-1]
        if not hayConflicto(pila):
            if f == n:
                return pila
            pila.append((f + 1, 1))
        elif c < n:
            pila.pop()
            pila.append((f, c))
        else:
            while pila and pila[-1][1] == n:
                pila.pop()
            if pila:
                f, c = pila.pop()
                pila.append((f, c + 1))
"""
    lines = texts_of_the_lines(program(code), "resolverPila")
    assert lines and "elif c < n:" not in lines


def test_both_of_two_faulty_lines_are_found():
    assert texts_of_the_lines(TWO_SLIPS, "hayConflicto") == [
        "if c == fila:",
        "if abs(c - col) == fila + f:",
    ]


def test_two_mistakes_are_named_and_the_student_counts_under_both():
    code = """\
def disponibles(ocup, n=8):
    ocup.reverse()
    return [x for x in range(n) if all(x not in (c, c + k) for k, c in enumerate(ocup, 1))]
"""
    result = graded(code, tasks=["disponibles"])
    assert result.report.tasks["disponibles"].mistakes == ["one-diagonal", "changes-argument"]
    titles = [ENGLISH(finding.title) for finding in result.feedback.findings["disponibles"]]
    assert titles == ["Only one diagonal is checked", "The caller's list is changed"]
    lessons = Lessons(ENGLISH)
    lessons.add(result)
    assert {lesson.mistake for lesson in lessons.commonest_first()} == {
        "one-diagonal",
        "changes-argument",
    }


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("", "reinas.py is empty"),
        ("# def pintaTablero(reinas):\n#     print(reinas)\n", "is in a comment"),
        (BODY_IN_COMMENTS, "is in a comment"),
        ('"""\ndef pintaTablero(reinas):\n    print(reinas)\n"""\n', "between triple quotes"),
        ("def pintaTablero(reinas):\n    # One row for each queen.\n    pass\n", "not written yet"),
        (
            block('''
                def pintaTablero(reinas):
                    """Draw."""
                for c in reinas:
                    print(c)
            '''),
            "are not indented",
        ),
        (
            block("""
                def otra():
                    def pintaTablero(reinas):
                        print(1)
            """),
            "is inside otra",
        ),
        ("def pintaTablero(reinas):\n    pass\n# print(1)\n# resolver([])\n", "not written yet"),
        ("def pintaTablero(reinas):\n    # row = dots and a star\n    pass\n", "not written yet"),
        (BODY_IN_THE_DOCSTRING, "is inside its docstring"),
        (
            "def pintaTablero(reinas):\n    pass\na = 1\nb = 2\nc = 3\nd = 4\nreturn\n",
            "not indented",
        ),
        (SKELETON, "pintaTablero is not written yet"),
        (SKELETON + "\nreinas = [0]\nprint(reinas)\n", "pintaTablero is not written yet"),
    ],
)
def test_a_function_that_is_not_there_is_told_by_its_cause(code, said):
    assert said in told(code, "pintaTablero")


def test_code_in_a_text_cell_and_a_web_page_are_told_to_the_student(tmp_path):
    in_text = notebook("def pintaTablero(reinas):\n    print(1)").replace('"code"', '"markdown"')
    write(tmp_path, {"text.ipynb": in_text, "page.ipynb": "<!DOCTYPE html>\n<html></html>"})
    assert "is in a text cell" in queens("check", "text.ipynb", cwd=tmp_path).stdout
    page = " ".join(queens("check", "page.ipynb", cwd=tmp_path).stdout.split())
    assert (
        "It is a web page" in page and "Download the file itself" in page and "not a zero" in page
    )


def test_a_helper_that_is_not_written_is_not_said_to_have_a_fault():
    result = graded(program(replaces=["hayConflicto"]))
    assert "only needs you to write hayConflicto" in feedback_text(result, ENGLISH).replace(
        "\n", " "
    )


def test_a_list_of_booleans_is_told_that_column_numbers_are_wanted():
    code = "def disponibles(ocup, n=8):\n    return [c not in ocup for c in range(n)]\n"
    assert "should hold column numbers" in told(code, "disponibles")


def test_a_wrong_board_that_is_returned_is_not_called_right():
    code = 'def pintaTablero(reinas):\n    return "\\n".join(" " * c + "*" for c in reinas)\n'
    assert "right" not in told(code, "pintaTablero")


@pytest.mark.parametrize("language", ["es", "pt"])
def test_pythons_english_has_a_line_of_its_own(language):
    code = "def pintaTablero(reinas):\n    print(reinas[99])\n"
    [finding] = graded(code, tasks=["pintaTablero"]).feedback.findings["pintaTablero"]
    lines = finding_text(finding, Translator(language), "\n").split("\n")
    assert [line for line in lines if "IndexError" in line] == [
        "    IndexError: list index out of range"
    ]


def test_a_search_that_never_ends_is_not_said_to_know_only_the_examples():
    code = """\
def primeraSolucion(ocup, n=8):
    sol = list(ocup)
    while len(sol) < n:
        libres = disponibles(sol, n)
        if libres:
            sol.append(libres[0])
        elif len(sol) == len(ocup):
            return None
        else:
            sol.pop()
    return sol
"""
    result = graded(program(code), tasks=["primeraSolucion"])
    assert result.report.tasks["primeraSolucion"].mistake is None
    assert ENGLISH(result.feedback.findings["primeraSolucion"][0].title) == "This loop never ends"


def test_a_body_in_comments_is_listed_for_review():
    [note] = graded(BODY_IN_COMMENTS).report.attention
    assert note == "The body of pintaTablero may be in comments."


def test_an_empty_helper_of_the_students_own_is_named():
    code = block("""
        def seguro(ocup, c):
            pass

        def disponibles(ocup, n=8):
            return [c for c in range(n) if seguro(ocup, c)]
    """)
    assert "disponibles uses seguro, which has no code yet." in told(code, "disponibles")


def test_a_helper_that_is_empty_on_purpose_is_not():
    code = "def log(x):\n    pass\ndef disponibles(ocup, n=8):\n    log(ocup)\n    return [n]"
    assert "no code yet" not in told(code, "disponibles")


def test_a_list_of_zeros_and_ones_is_told_that_column_numbers_are_wanted():
    code = "def disponibles(ocup, n=8):\n    return [int(c not in ocup) for c in range(n)]"
    assert "it should hold column numbers" in told(code, "disponibles")


def test_a_line_with_no_return_is_not_said_to_return():
    said = told("def disponibles(ocup, n=8):\n    libres = list(range(n))", "disponibles")
    assert "This is where the function ends." in said
