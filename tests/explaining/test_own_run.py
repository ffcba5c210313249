"""Each failing call comes with the student's own run, which opens at the step that matters."""

import pytest

from grader.course.disclosure import shown
from grader.i18n import ENGLISH
from grader.judge.as_text import finding_text
from grader.judge.guest.stepping import MAX_STEPS
from tests.kit import block, changed, graded, program
from tests.lessons import Lesson

FREE = """\
def disponibles(ocup, n=8):
    libres = []
    for col in range(n):
        segura = col not in ocup
        for fila, c in enumerate(ocup):
            if c + len(ocup) - fila == col:
                segura = False
        if segura:
            libres.append(col)
    return libres
"""
STRIKES_TOO_MUCH = """\
def disponibles(ocup, n=8):
    libres = list(range(n))
    for fila, c in enumerate(ocup):
        for x in (c, c + len(ocup) - fila, c - len(ocup) + fila, 0):
            if x in libres:
                libres.remove(x)
    return libres
"""
NO_STEP_FORWARD = """\
def hayConflicto(pila):
    fila, col = pila[-1]
    i = 0
    while i < len(pila) - 1:
        f, c = pila[i]
        if c == col or abs(c - col) == fila - f:
            return True
    return False
"""


def finding_of(code, task, quick=True):
    return graded(program(code), tasks=[task], quick=quick).feedback.findings[task][0]


def opening(finding):
    """The line at which the run opens, the variables there, and why it opens there."""
    run = finding.run
    step = run.steps[run.start]
    return run.code[step.line].text.strip(), dict(step.variables), run.why and ENGLISH(run.why)


def test_it_opens_at_the_line_that_put_the_wrong_item_in_the_answer():
    finding = finding_of(FREE, "disponibles")
    line, variables, why = opening(finding)
    assert line == "libres.append(col)"
    assert f"column {variables['col']} is attacked" in ENGLISH(finding.what)
    assert why == f"This line puts `{variables['col']}` in the list, and it stays there."


def test_or_at_the_line_that_took_a_right_one_out():
    line, variables, why = opening(finding_of(STRIKES_TOO_MUCH, "disponibles"))
    assert (line, variables["x"], why) == (
        "libres.remove(x)",
        "0",
        "This line takes `0` out of the list.",
    )


def test_or_at_the_line_that_printed_the_first_wrong_thing_however_late_that_is():
    code = program().replace('"Solucion", hechas,', '"Solucion", min(hechas, 3),')
    finding = graded(code, tasks=["resolver"]).feedback.findings["resolver"][0]
    line, variables, _why = opening(finding)
    assert line.startswith("print(") and variables["hechas"] == "4"
    assert len(finding.run.steps) <= MAX_STEPS
    step = finding.run.steps[finding.run.start]
    assert finding.run.printed[: step.printed].count("Solucion") == 3
    assert step.calls[-1].startswith("resolver([") and len(step.calls) > 4


def test_or_at_the_crash():
    finding = finding_of(FREE.replace("if segura:", "if segura and libres[0]:"), "disponibles")
    line, variables, why = opening(finding)
    assert (line, variables["libres"]) == ("if segura and libres[0]:", "[]")
    assert why == "The error happens on this line."


def test_or_at_a_call_that_repeats_one_that_is_still_running():
    code = "def primeraSolucion(ocup, n=8):\n    return primeraSolucion(ocup, n)\n"
    assert "same arguments" in opening(finding_of(code, "primeraSolucion"))[2]


def test_a_loop_that_never_ends_is_shown_with_what_never_changes():
    finding = finding_of(NO_STEP_FORWARD, "hayConflicto")
    assert ENGLISH(finding.title) == "This loop never ends"
    assert [line.text.strip() for line in finding.lines] == ["while i < len(pila) - 1:"]
    assert "What never changes in the loop: `i`, `pila`." in ENGLISH(finding.hint)
    assert opening(finding)[::2] == (
        "while i < len(pila) - 1:",
        "Every variable is as it was on an earlier turn.",
    )


def test_a_loop_whose_condition_is_stuck_never_ends_though_other_variables_change():
    code = block("""
        def pintaTablero(reinas):
            i = k = 0
            while i < len(reinas):
                k += 1
    """)
    finding = finding_of(code, "pintaTablero")
    assert ENGLISH(finding.title) == "This loop never ends"


def test_a_loop_that_is_only_slow_is_not_said_never_to_end():
    code = """\
def pintaTablero(reinas):
    listo, k = False, 0
    while not listo:
        k += 1
        if k > 10**9:
            listo = True
"""
    finding = finding_of(code, "pintaTablero")
    assert finding.title is None and "never" not in ENGLISH(finding.hint)


def test_the_terminal_has_a_short_table():
    text = finding_text(finding_of(FREE, "disponibles"), ENGLISH, "\n")
    rows = text.partition("what each line changed:\n")[2].split("\n")[:-1]
    assert len(rows) == 6
    assert rows[-1].lstrip().startswith(">") and "libres.append(col)" in rows[-1]
    assert "libres = [" in rows[-1]


def test_it_has_no_line_of_a_stand_in_and_is_withheld_with_the_call():
    caller = "def primeraSolucion(ocup, n=8):\n    return ocup + disponibles(ocup, n)[:1]\n"
    result = graded(program(FREE + caller), tasks=["disponibles", "primeraSolucion"])
    assert result.report.tasks["primeraSolucion"].judged_with == ("disponibles",)
    run = result.feedback.findings["primeraSolucion"][0].run
    assert [line.text for line in run.code] == caller.splitlines()
    hints = shown(result, "hints").feedback.findings
    assert [finding.run for found in hints.values() for finding in found] == [None, None]


def test_an_object_is_shown_by_its_attributes_and_none_of_its_code_runs_for_that(tmp_path):
    reference = """\
        class Node:
            def __init__(self, value, below=None):
                self.value, self.below = value, below

            def __repr__(self):
                raise RuntimeError

            def last(self):
                return self.below.last() if self.below else self.value
        """
    checks = "from work import Node\ndef test_last(): assert Node(1, Node(2)).last() == 2"
    lesson = Lesson(tmp_path, reference, checks)
    [finding] = lesson.grade(lesson.changed("self.below.last()", "self.value")).feedback.findings[
        "Node"
    ]
    assert opening(finding)[1] == {"self": "Node(value=1, below=Node(value=2, below=None))"}


@pytest.mark.parametrize(
    "typo", ['"Totl:", total', '"Total", total', '"total:", total', 'f"Total :{total}"']
)
def test_a_scripts_run_has_what_was_typed_and_a_typo_in_its_message_is_found(tmp_path, typo):
    reference = block("""
        total = int(input("First: "))
        total += int(input("Second: "))
        print("Total:", total)
    """)
    checks = block("""
        from grader import run
        def test_sum(student):
            assert run(student, stdin="1\\n2\\n").stdout.endswith("Total: 3\\n")""")
    lesson = Lesson(tmp_path, reference, checks)
    result = lesson.grade(lesson.changed('"Total:", total', typo), quick=False)
    [finding] = result.feedback.findings["work"]
    assert result.report.tasks["work"].lines == (3,)
    step = finding.run.steps[finding.run.start]
    assert (finding.run.code[step.line].number, finding.run.printed[: step.printed]) == (
        3,
        "First: 1\nSecond: 2\n",
    )


def test_a_loop_that_moved_before_it_got_stuck_blames_no_constant():
    code = block("""
        def pintaTablero(reinas):
            n, fila = len(reinas), 0
            while True:
                fila = min(fila + 1, n)
    """)
    assert "keeps coming back to the same values" in ENGLISH(finding_of(code, "pintaTablero").hint)


def test_a_generator_deep_in_a_recursion_is_not_taken_for_a_call():
    code = changed("resolver(ocup + [c], n, pintar)", "resolver(ocup + [c])")
    text = finding_text(finding_of(code, "resolver"), ENGLISH, "\n")
    [printing, *_rest] = (line for line in text.split("\n") if 'print("Solucion"' in line)
    assert "calls" not in printing
