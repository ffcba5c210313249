"""Every labelled program, at home. tests/exercise holds the grader to the same labels."""

import pytest

from grader.i18n import ENGLISH
from grader.judge.as_text import wrapped
from tests.handout.support import results
from tests.kit import MISTAKES
from tests.labelled import LABELLED, touched

pytestmark = pytest.mark.slow
BY_ID = {mistake.id: mistake for mistake in MISTAKES}


@pytest.fixture(scope="module")
def at_home(tmp_path_factory):
    """For each task of each program: its name, its label if it loses, its state and its text."""
    texts = {name: label["text"] for name, label in LABELLED.items()}
    tasks = {name: touched(label) for name, label in LABELLED.items()}
    found = results(tmp_path_factory.mktemp("labelled"), texts, tasks=tasks)
    return [
        (name, LABELLED[name].get("loses", {}).get(task), state, said)
        for name in found
        for task, (state, said) in found[name].items()
    ]


def named_in(said):
    return [
        id_ for id_, mistake in BY_ID.items() if f"{wrapped(ENGLISH(mistake.title))}.\n" in said
    ]


def test_a_right_program_passes_whatever_its_style(at_home):
    right = [(name, state) for name, _, state, _ in at_home if not LABELLED[name].get("loses")]
    assert len(right) > 50 and [one for one in right if one[1] != "passed"] == []


def test_no_wrong_task_passes(at_home):
    assert [name for name, label, state, _said in at_home if label and state == "passed"] == []


def test_no_right_task_is_blamed(at_home):
    assert [name for name, label, state, _said in at_home if state == "failed" and not label] == []


def test_nine_in_ten_mistakes_get_the_graders_title_and_hint(at_home):
    named = [(label, said) for _name, label, _state, said in at_home if label in BY_ID]
    same = [
        label
        for label, said in named
        # For a syntax error, both give the advice on its line in place of the general hint.
        if named_in(said) == [label]
        and (label == "syntax-error" or f"\n{wrapped(ENGLISH(BY_ID[label].hint))}\n" in f"{said}\n")
    ]
    assert len(named) > 140 and len(same) >= 0.9 * len(named)
    assert {"not-returned", "waits-for-input", "counter-not-global"} <= set(same)


def test_no_other_mistake_is_named(at_home):
    wrong = [name for name, label, _state, said in at_home if named_in(said) not in ([], [label])]
    assert wrong == []
