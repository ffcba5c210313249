import pytest

from grader.i18n import ENGLISH
from grader.reports.plain_text import feedback_text
from tests.kit import MISTAKES, graded
from tests.labelled import LABELLED, touched


@pytest.mark.sweep(quick_one_in=7)
@pytest.mark.parametrize("name", LABELLED)
def test_it_is_graded_and_named_as_labelled(name):
    label = LABELLED[name]
    result = graded(label["text"], tasks=touched(label))
    tasks = result.report.tasks
    lost = {task: t.mistake or "unnamed" for task, t in tasks.items() if t.score < t.max_score}
    assert (result.report.status, lost) == ("graded", label.get("loses", {}))
    for task in label.get("more_than_half", []):
        assert tasks[task].score > tasks[task].max_score / 2
    for task in label.get("under_half", []):
        assert tasks[task].score < tasks[task].max_score / 2
    for task in label.get("zero", []):
        assert tasks[task].score == 0
    assert sum(check.score for check in result.report.checks) == pytest.approx(
        sum(task.score for task in tasks.values())
    )
    told = feedback_text(result, ENGLISH)
    assert ("Fix this first" in told) == bool(lost)


def test_every_mistake_has_a_labelled_program():
    labelled = {why for label in LABELLED.values() for why in label.get("loses", {}).values()}
    assert {mistake.id for mistake in MISTAKES} == labelled - {"unnamed"}
