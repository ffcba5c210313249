"""The public tests. Run this file, or type in this folder: python -m pytest

They try the examples in each function's docstring, and more. The grader tries many more.
"""

import sys
from pathlib import Path

from grader.handout.support.public import Program, check_folder

if __name__ == "__main__":
    sys.exit(0 if check_folder(Path(__file__).parent) else 1)

import pytest  # Only now, so that Run works without it.

PROGRAM = Program.in_folder(Path(__file__).parent)


@pytest.mark.parametrize("task", list(PROGRAM.tasks))
def test_examples(task: str) -> None:
    state, said = PROGRAM.result(task)
    if state == "failed":
        pytest.fail(said, pytrace=False)
    if state != "passed":
        pytest.skip(said)
