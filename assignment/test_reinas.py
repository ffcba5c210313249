"""The public tests. Run this file, or type in this folder: python -m pytest

They try the examples in each function's docstring, and more. The grader tries many more.
"""

import sys
from pathlib import Path

from support.public import check_folder

if __name__ == "__main__":
    sys.exit(0 if check_folder(Path(__file__).parent) else 1)

import pytest  # Only now, so that Run works without it.

from support import under_pytest

pytest_plugins = [under_pytest.__name__]


@pytest.mark.parametrize("task", under_pytest.TASKS)
def test_examples(task: str) -> None:
    under_pytest.report(task, Path(__file__).parent)
