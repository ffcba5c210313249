from grader import api
from tests.kit import write

REFERENCE = """\
import sys

def double(x):
    if not hasattr(sys, "paid"):  # As when the guest collects garbage in one call.
        sys.paid = sum(range(100_000))
    return 2 * x
"""
CHECK = """\
from grader import task

@task("double")
def test_doubles(student):
    assert student.double(2) == 4
"""


def test_a_cost_that_falls_on_one_call_by_chance_is_not_its_work(tmp_path):
    write(tmp_path, {"solution/double.py": REFERENCE, "checks/test_double.py": CHECK})
    assert 0 < api.open_exercise(tmp_path).reference.case("double", 2).work < 1_000_000
