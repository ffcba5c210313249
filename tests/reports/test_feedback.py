from grader.i18n import ENGLISH
from grader.reports.plain_text import feedback_text
from tests.kit import REFERENCE, block, changed, graded, program


def told(*cells):
    return feedback_text(graded(*cells), ENGLISH)


def test_it_draws_the_smallest_failing_call_and_says_who_kept_their_points():
    text = told(changed("(c, c + k, c - k):", "(c, c + k):"))
    assert """\
Only one diagonal is checked.

disponibles([1], 4) returned [0, 3], but column 0 is attacked.

       0 1 2 3
     0 . * . .
     1 x . . .
""" in text  # fmt: skip
    assert text.count("returned") == 1
    assert "resolver keeps all its points: it is right, and the fault lies in disponibles." in text


def test_it_marks_the_first_printed_difference():
    assert """\
    It prints:       Solucion 1 [1, 3, 0, 2]
    It should print: Solucion 1 1302
                                ^
""" in told(changed('"".join(str(c) for c in ocup))', "ocup)"))  # fmt: skip


def test_a_crash_shows_the_students_own_line_by_cell_and_what_the_error_means():
    text = told(REFERENCE, "x = 1", "def pintaTablero(reinas):\n    print(reinas[99])")
    assert "IndexError: list index out of range" in text
    assert "cell “def pintaTablero”, line 2: print(reinas[99])" in text
    assert "a position that it does not have" in text


def test_an_endless_loop_shows_what_was_running():
    text = told(
        block("""
            def hayConflicto(pila):
                i = 0
                while i < 5:
                    pila[0]
                return 0""")
    )
    assert "    line 3: while i < 5:\n\nWhat never changes in the loop: i." in text
    assert """\
        3  while i < 5:
        4      pila[0]
    >   3  while i < 5:
""" in text  # fmt: skip


def test_a_broken_helper_of_two_tasks_is_told_once():
    code = """
def ayuda(x)
    return x
def pintaTablero(reinas):
    ayuda(1)
def hayConflicto(pila):
    ayuda(2)
"""
    text = told(program(code))
    assert "Fix this first: pintaTablero, hayConflicto" in text and "Then" not in text


def test_two_mistakes_in_one_task_are_both_told_and_named():
    result = graded(changed("    return libres", "    ocup.clear()\n    return libres[::-1]"))
    assert result.report.tasks["disponibles"].mistakes == ["changes-argument", "unordered"]
    text = " ".join(feedback_text(result, ENGLISH).split())
    assert "in ascending order" in text and "had become []" in text


def test_it_lists_the_lines_that_were_left_out():
    assert "  line 1: import numpy" in told("import numpy\n" + REFERENCE)
