"""The `reference` that a check receives: a fresh module of the instructor's own solution."""

import contextlib
import io
from typing import Any

from grader.grading.solution import Solution
from grader.judge.arguments import Arguments
from grader.judge.cases import script_run
from grader.judge.expected import Expected
from grader.judge.guest.operations import SCRIPT
from grader.judge.responses import ScriptRun


class Oracle:
    """Its functions are called as `student`'s are, so that a check can compare the two.

    assert student.mean([1, 2]) == reference.mean([1, 2])
    """

    def __init__(self, solution: Solution, expected: Expected, arguments: Arguments) -> None:
        self._solution = solution
        self._expected = expected
        self._arguments = arguments
        self._module: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        with contextlib.redirect_stdout(io.StringIO()):
            self._module = self._module or self._solution.module()
        if name not in self._module:
            raise AttributeError(f"the reference has no {name}")
        if name not in self._solution.functions:
            return self._module[name]
        task = self._expected.tasks.get(name)

        def call(*args: Any, **keywords: Any) -> Any:
            self._arguments.keep([args, keywords])
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                value = self._module[name](*args, **keywords)
            return printed.getvalue() if task and task.prints else value

        return call


def run_on_the_reference(oracle: Oracle, args: tuple[str, ...], given: dict[str, Any]) -> ScriptRun:
    """A script runs in the sandbox, as a student's does, since it needs files of its own."""
    expected = oracle._expected
    case = expected.operation(SCRIPT, expected.name, *args, **given)
    expected.answer((case,))
    if not (case.right and (run := script_run(case.right))):
        raise RuntimeError(f"the reference does not come to an end on {case}")
    return run
