"""A line that Python cannot read: its column is marked, and what is said of it is true."""

import pytest

from grader.i18n import ENGLISH, Translator
from grader.judge.as_text import finding_text
from tests.kit import graded

# The line, what stands at the mark, and some of what is said.
SLIPS = [
    ("print(len(reinas)))", ")", "closes one that was never opened"),
    ("print([1, 2)", ")", "not of the same kind"),
    ("print(len(reinas)", "(", "never closed"),
    ("print(n reinas)", "n", "A comma or an operator is missing"),
    ("if n => 3: pass", "=>", "the equals sign comes second"),
    ("if n = 3: pass", "=", "To compare, Python uses `==`"),
    ("if n > = 3: pass", "> =", "no such sign"),
    ("if n: pass\n    else n == 3: pass", "n == 3", "`else` takes no condition"),
    ("if n: pass\n    else if n: pass", "else if", "one word: `elif`"),
    ("n += 1\n    else:\n        pass", "else", "belongs to no `if`"),
    ('print "a"', '"a"', "`print` needs brackets"),
    ("break", "break", "only work inside a loop"),
    ("n = n – 1", "–", "This dash was pasted"),
    ("n = n × 2", "×", "does not know this character"),
    ("n = 2n", "2n", "to multiply Python needs a `*`"),
    ("n = n +", "+", "A value is missing"),
    ("n + 1 = 3", "n + 1", "left of `=` must be a variable"),
    ("for c range(n): pass", "for", "needs the word `in`"),
    ("If n: pass", "If", "small letters"),
    ("if n > 1 and < 5: pass", "< 5", "must be a whole condition"),
    ("in = 3", "in", "cannot have it for a name"),
    ("if n\n        pass", "", "must end with `:`"),
    ("if n:\n    pass", "pass", "must be indented further"),
    ("  n = 3", "n = 3", "indented further than the one above"),
    ("n = $3", "$", "only as far as the mark"),
]


def finding_for(line):
    code = f"def pintaTablero(reinas):\n    n = len(reinas)\n    {line}\n    return\n"
    [finding] = graded(code, tasks=["pintaTablero"]).feedback.findings["pintaTablero"]
    return finding


@pytest.mark.parametrize(("line", "marked", "said"), SLIPS, ids=[slip[0] for slip in SLIPS])
def test_the_place_is_marked_and_the_slip_is_said(line, marked, said):
    finding = finding_for(line)
    [shown] = finding.lines
    assert said in ENGLISH(finding.hint)
    assert shown.text[shown.column :].startswith(marked)
    assert marked or shown.column == len(shown.text)


def test_the_terminal_puts_a_caret_under_it_and_pythons_english_on_a_line_of_its_own():
    lines = finding_text(finding_for("if n => 3: pass"), Translator("es"), "\n").split("\n")
    at = next(index for index, line in enumerate(lines) if "if n => 3" in line)
    assert lines[at + 1].index("^") == lines[at].index("=>")
    assert lines[at + 2] == "    SyntaxError: invalid syntax"
