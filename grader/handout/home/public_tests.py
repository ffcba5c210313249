"""The public tests. In this folder, run: python -m pytest

They try the examples in each function's docstring. The grader tries these and many more.
"""

from pathlib import Path

import pytest

from grader.handout.home.public import Program

PROGRAM = Program.in_folder(Path(__file__).parent)


@pytest.mark.parametrize("task", list(PROGRAM.tasks))
def test_examples(task: str) -> None:
    if reason := PROGRAM.waits_for(task):
        pytest.skip(reason)
    if task in PROGRAM.faults:
        pytest.fail(PROGRAM.faults[task], pytrace=False)
