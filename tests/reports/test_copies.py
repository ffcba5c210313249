import ast
import re
import shlex
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.reports.brackets import without_idle_brackets
from grader.reports.copies import Copies
from grader.reports.shapes import shapes
from tests.intake.downloads import from_moodle, moodle_sheet, run_grade
from tests.kit import ONLY_DRAWING, REFERENCE, ROOT, SKELETON, changed, notebook, queens, run, write

FIRST = """\
def longest(words: list[str], least=2) -> str:
    best = ""
    for word in words:
        if len(word) >= least and len(word) > len(best):
            best = word.strip()
    print(f"{best} of {len(words)}", [1, 2])
    return best
"""
SECOND = """\
def tally(words):
    counts = {}
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    return sorted(counts, key=lambda word: -counts[word])
"""
WORK = FIRST + SECOND


def matched(*programs):
    copies = Copies("", ["longest", "tally", "cuenta"])
    for id_, code in enumerate(programs):
        copies.add(str(id_), None, copies.signature(code))
    return [match.students for match in copies.matches()]


DISGUISES = {
    "names": WORK.replace("best", "max").replace("word", "palabra").replace("tally", "cuenta"),
    "comments": WORK.replace(":\n    best", ':  # It\'s mine\n    """Mine.\ndef x\n"""\n\n    best'),
    "tabs": WORK.replace("    ", "\t"),
    "one line": WORK.replace(":\n            best", ": best").replace("\n    return b", "; return b"),
    "wrapped": WORK.replace("[1, 2]", "[\n1,\n2,\n]").replace(" and ", " \\\n and "),
    "quotes and brackets": WORK.replace('"', "'").replace("return best", "return (best)"),
    "annotations": WORK.replace(": list[str]", "").replace(" -> str", ""),
    "order, try-outs and stubs": f"{SECOND}print(tally([]))\ndef later():\n    pass\n{FIRST}",
}  # fmt: skip


@pytest.mark.parametrize("disguise", DISGUISES)
def test_names_comments_and_layout_hide_nothing(disguise):
    assert DISGUISES[disguise] != WORK
    assert matched(WORK, REFERENCE, DISGUISES[disguise]) == [["0", "2"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [(">=", ">"), ("strip", "lower"), ("sorted", "max"), ("= word.", "= best."), ("    print", "        print")],
)  # fmt: skip
def test_other_code_is_no_match(old, new):
    assert matched(WORK, WORK.replace(old, new)) == []


@pytest.mark.parametrize("code", ["", SKELETON, SKELETON + ONLY_DRAWING])
def test_untouched_or_tiny_programs_are_no_match(code):
    assert matched(code, code) == []


def test_a_class_that_the_handout_gave_is_not_the_students_own(tmp_path):
    queens("new", "sums", cwd=tmp_path)
    reference = tmp_path / "sums/solution/subsets.py"
    given = "class Given:\n" + textwrap.indent(WORK, "    ")
    reference.write_text(reference.read_text("utf-8") + "\n\n" + given, "utf-8")
    own = given.replace("strip", "lower")
    write(tmp_path / "class", {"ana.py": given, "beto.py": given, "cy.py": own, "davi.py": own})
    said = queens(
        "grade", "class", "--exercise", "sums", "--out", "out", "--quick", cwd=tmp_path
    ).stdout
    assert "2 students have the same code as another." in said


def test_a_copied_syntax_error_matches_too():
    broken = WORK.replace("[1, 2])", "[1, 2]")
    assert len(shapes(broken)) == 2 and matched(broken, broken) == [["0", "1"]]


@given(st.lists(st.sampled_from([*"():;[]'\"\\#\n\t f\0-,", "def ", "if ", '"""', "\n  "])))
def test_any_text_has_a_shape_that_no_comment_changes(pieces):
    code = "".join(pieces)
    assert shapes("# Mine\n" + code, ["f"]) == shapes(code, ["f"])


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "1", "f(a)"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from("- * ** // < | in".split()), inner).map(" ".join),
        inner.map("-{}".format),
        inner.map("({})".format),
        inner.map("f({})[0]".format),
    ),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_brackets_count_exactly_when_python_reads_the_code_otherwise_without_them(expression):
    tokens = re.findall(r"\w+|\*\*|//|\S", f"return {expression}")
    kept = " ".join(without_idle_brackets(tokens))
    assert ast.dump(ast.parse(kept)) == ast.dump(ast.parse(f"return {expression}"))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("(a - b) * c", "a - b * c", False),
        ("a - (b - c)", "a - b - c", False),
        ("not (a and b)", "not a and b", False),
        ("f((a, b))", "f(a, b)", False),
        ("g(f(a), b)", "g(f(a, b))", False),
        ("(a * b) - c", "a * b - c", True),
        ("(a - b) - c", "a - b - c", True),
        ("(a == b) or (not c)", "a == b or not c", True),
        ("(a, b)", "a, b", True),
    ],
)
def test_only_brackets_that_change_nothing_are_ignored(one, other, is_same):
    first, second = (WORK.replace("return best", f"return {code}") for code in (one, other))
    assert bool(matched(first, second)) == is_same


SPARE = "def spare(x):\n    return [y * 2 for y in x if y]\n"


@pytest.mark.parametrize(
    "disguised",
    [
        f"{SPARE}{WORK}print(spare([1]))\n",
        WORK.replace('    best = ""\n', '    best = ""\n' + textwrap.indent(SPARE, "    ")),
    ],
)
def test_a_function_that_no_task_uses_hides_nothing(disguised):
    assert matched(WORK, disguised) == [["0", "1"]]


def test_a_helper_that_a_task_uses_counts():
    using = WORK.replace("return best", "return spare(best)")
    assert matched(using + SPARE, using + SPARE.replace("* 2", "+ 2")) == []


def test_the_members_of_a_group_did_not_copy_each_other(tmp_path, capsys):
    files = dict.fromkeys(from_moodle("Red-Ana_1", "Red-Beto_2"), WORK)
    sheet = moodle_sheet((1, "Ana", "Red"), (2, "Beto", "Red"))
    write(write(tmp_path, {"sheet.csv": sheet}) / "class", files)
    run_grade(tmp_path / "class", tmp_path / "out", tmp_path / "sheet.csv")
    assert "same code" not in capsys.readouterr().out


@pytest.mark.slow
def test_the_guides_command_finds_a_near_copy_in_the_code_that_was_graded(tmp_path):
    near = changed("(c, c + k, c - k):", "(c, c - k, c + k):")
    files = {
        "ana.py": REFERENCE,
        "beto.ipynb": notebook("x = 1", near),
        "carla.py": SKELETON + WORK,
    }
    run_grade(write(tmp_path / "class", files | {"davi.py": SKELETON}), tmp_path / "grades")
    assert (tmp_path / "grades/code/beto.py").read_bytes().decode() == f"x = 1\n{near}"
    assert not list(tmp_path.glob("grades/review/same-code*"))

    write(tmp_path, {"practica/reinas.py": SKELETON})
    guide = (ROOT / "docs/class-page.md").read_text("utf-8")
    command = shlex.split(re.search(r"(?m)^copydetect .*", guide)[0])
    done = run(sys.executable, "-m", *command, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    pairs = (tmp_path / "similar.html").read_text("utf-8").partition("Matched Code")[2]
    assert set(re.findall(r"code.(\w+)\.py", pairs)) == {"ana", "beto"}
