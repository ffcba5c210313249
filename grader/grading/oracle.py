"""The `reference` that a check receives: a fresh module of the instructor's own solution."""

import contextlib
import io
from typing import Any

from grader.grading.arguments import Arguments
from grader.grading.reference import Reference


class Oracle:
    def __init__(self, reference: Reference, arguments: Arguments) -> None:
        self._reference = reference
        self._arguments = arguments
        self._module: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        with contextlib.redirect_stdout(io.StringIO()):
            self._module = self._module or self._reference.solution.module()
        if name not in self._module:
            raise AttributeError(f"the reference has no {name}")
        if name not in self._reference.solution.functions:
            return self._module[name]
        task = self._reference.tasks.get(name)

        def call(*args: Any, **keywords: Any) -> Any:
            self._arguments.keep([args, keywords])
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                value = self._module[name](*args, **keywords)
            return printed.getvalue() if task and task.prints else value

        return call
