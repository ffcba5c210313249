"""The kit. The names in `__all__`, and `grader.checking`, are its whole Python interface."""

import importlib
from typing import TYPE_CHECKING

from grader.errors import GraderFault, InputError

if TYPE_CHECKING:
    from grader.api import grade
    from grader.grading.plugin import must_not_call, must_recurse, task
    from grader.grading.scripts import run
    from grader.judge.mistakes import mistake
    from grader.results import Results, results_schema

__version__ = "0.3.0"
__all__ = [
    "GraderFault", "InputError", "Results", "grade", "mistake", "must_not_call", "must_recurse",
    "results_schema", "run", "task",
]  # fmt: skip
_MODULES = {
    "grade": "api",
    "mistake": "judge.mistakes",
    "run": "grading.scripts",
    **dict.fromkeys(("must_not_call", "must_recurse", "task"), "grading.plugin"),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `queens --help` answers at once."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"grader.{_MODULES.get(name, 'results')}"), name)
