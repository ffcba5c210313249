"""After the tests, say which lines outside the functions were left out."""

from pathlib import Path
from typing import Any

from grader.handout.support.public import Program


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for note in Program.in_folder(Path(__file__).parent).notes():
        terminalreporter.write_line(note)
