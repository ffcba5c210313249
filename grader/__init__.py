"""The N-queens grading kit. The names in `__all__` are its whole Python interface."""

from typing import TYPE_CHECKING

from grader.errors import GraderFault, InputError

if TYPE_CHECKING:
    from grader.api import grade
    from grader.results import Results, results_schema

__version__ = "0.1.0"
__all__ = ["GraderFault", "InputError", "Results", "grade", "results_schema"]


def __getattr__(name: str) -> object:
    """Import on first use, so that `queens --help` answers at once."""
    if name == "grade":
        from grader import api

        return api.grade
    if name in __all__:
        from grader import results

        return getattr(results, name)
    raise AttributeError(name)
