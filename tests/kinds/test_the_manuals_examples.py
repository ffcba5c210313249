"""Each example in docs/exercises.md is a whole exercise, with a handout."""

import re

import pytest

from tests.kit import ROOT
from tests.lessons import Lesson

MANUAL = (ROOT / "docs" / "exercises.md").read_text("utf-8")
EXAMPLES = re.findall(
    r"(?s)# solution/(\w+)\.py\n(.*?)```\s+```python\n# checks/\S+\n(.*?)```", MANUAL
)


def test_there_is_one_for_each_kind():
    assert [name for name, _reference, _checks in EXAMPLES] == [
        "stats",
        "tally",
        "greet",
        "tools",
        "digits",
    ]


@pytest.mark.sweep(quick_one_in=5)
@pytest.mark.parametrize(("name", "reference", "checks"), EXAMPLES, ids=[e[0] for e in EXAMPLES])
def test_its_reference_earns_everything_and_its_skeleton_nothing(tmp_path, name, reference, checks):
    lesson = Lesson(tmp_path, reference, checks, name)
    assert lesson.failed(reference) == set()
    assert lesson.handout().returncode == 0
    assert lesson.grade((tmp_path / "home" / f"{name}.py").read_text("utf-8")).report.score == 0
