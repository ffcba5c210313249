"""What the handout itself puts in a student's files is never taken for their work."""

import json

import pytest

from tests.kit import ROOT, losses, notes, queens, students, write
from tests.lessons import Lesson

TOTAL = '''
    def price(amount):
        return f"{amount:.2f} EUR"

    def total(amounts):
        """
        >>> total([1, 3])
        '4.00 EUR'
        """
        result = 0
        # result = result + amount
        ### BEGIN SOLUTION
        for amount in amounts:
            result += amount
        ### END SOLUTION
        return price(result)

    def dearest(amounts):
        ### BEGIN SOLUTION
        return price(max(amounts))
        ### END SOLUTION
'''
TOTAL_CHECKS = """
    from work import dearest, total

    def test_total():
        assert total([1, 2]) == "3.00 EUR"

    def test_dearest():
        assert dearest([1, 2]) == "2.00 EUR"
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("shop"), TOTAL, TOTAL_CHECKS)


def test_a_function_with_only_its_given_lines_is_not_written(shop):
    shop.handout()
    skeleton = (shop.root / "home" / "work.py").read_text("utf-8")
    untouched = shop.grade(skeleton)
    assert (untouched.report.tasks["total"].mistake, notes(untouched)) == ("not-written", ())
    begun = skeleton.replace("result = 0", "result = sum(amounts)")
    assert shop.grade(begun).report.tasks["total"].mistake == "raise-left-in"


def test_given_code_that_was_changed_and_spoils_two_tasks_is_listed(shop):
    [note] = notes(shop.grade(shop.changed(".2f", ".1f")))
    assert note.startswith("price is not as it was handed out, and total, dearest use it.")
    both_wrong = shop.grade(
        shop.changed("+=", "-=").replace("max(", "min(").replace('EUR"\n', 'EUR"  # Ok.\n')
    )
    assert (len(losses(both_wrong)), notes(both_wrong)) == (2, ())


def test_the_notebooks_first_cell_is_no_reason_for_review(tmp_path):
    notebook = json.loads((ROOT / "assignment" / "reinas.ipynb").read_bytes())
    wrong = {"cell_type": "code", "source": "def hayConflicto(pila):\n    return False"}
    notebook["cells"].append(wrong)
    write(tmp_path, {"class/ana.ipynb": json.dumps(notebook)})
    queens("grade", "class", "--out", "out", "--quick", cwd=tmp_path)
    ana = students(tmp_path / "out")["ana"]
    assert (ana["score"], ana["attention"]) == (0, [])


def test_markers_may_stand_at_the_margin(tmp_path):
    reference = (
        "def one():\n    n = 0\n### BEGIN SOLUTION\n    n += 1\n### END SOLUTION\n    return n\n"
    )
    lesson = Lesson(tmp_path, reference, "from work import one\ndef test_one(): assert one() == 1")
    assert lesson.handout().returncode == 0
    skeleton = (tmp_path / "home" / "work.py").read_text("utf-8")
    assert lesson.grade(skeleton).report.tasks["one"].mistake == "not-written"


def test_markers_inside_a_statement_are_refused_in_a_sentence(tmp_path):
    reference = (
        "def one():\n    return [\n### BEGIN SOLUTION\n        1,\n### END SOLUTION\n    ]\n"
    )
    lesson = Lesson(
        tmp_path, reference, "from work import one\ndef test_one(): assert one() == [1]"
    )
    done = lesson.handout()
    assert done.returncode == 2 and "round whole statements" in done.stderr
