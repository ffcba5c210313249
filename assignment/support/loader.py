"""Run a reading's steps in a new module, as often as a fresh one is wanted."""

import io
import random
import sys
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from .crashes import BrokenDefinition, describe
from .outline import Step
from .readings import Reading
from .stand_ins import StandIn

Function = Callable[..., Any]
Wrappers = dict[str, Callable[[Function], Function]]
_RECURSION_LIMIT = 1000
_TYPED = "8\n" * 100  # What top-level `input()` reads. It runs out, so that a menu ends.
_DOES_NOTHING = (lambda *_args, **_kwargs: None).__code__


class Loader:
    def __init__(
        self,
        steps: list[Step],
        reading: Reading,
        names: dict[str, str],
        stand_ins: dict[str, StandIn],
    ) -> None:
        """`names` maps each task to the name that the student gave it."""
        self.names = names
        self.namespace: dict[str, Any] = {}
        self.failures: dict[int, dict[str, Any]] = {}  # By the line where the statement begins.
        self._steps = [(index, steps[index]) for index in reading.steps]
        self._reading = reading
        self._stand_ins = stand_ins
        self._is_renamed = any(task != name for task, name in names.items())
        self._stubs: list[object] = []
        self._placed: dict[str, Any] = {}
        self._silenced: dict[FunctionType, CodeType] = {}

    def load(self, wrappers: Wrappers, on_step: Callable[[int], None] | None = None) -> None:
        name = "__main__" if self._reading.as_main else "submission"
        module = sys.modules[name] = ModuleType(name)  # dataclasses look the module up.
        module.__file__ = "submission.py"
        self.namespace, self._placed, self._stubs = vars(module), {}, []
        sys.setrecursionlimit(_RECURSION_LIMIT)
        random.seed(0)
        sys.stdin = io.StringIO(_TYPED)
        has_stand_ins = bool(wrappers or self._stand_ins or self._is_renamed)
        for stand_in in self._stand_ins.values():
            stand_in.is_silent = not self._reading.live
        for index, step in self._steps:
            if step.gives and index > self._reading.cut and self.namespace.keys() & step.gives:
                continue
            if on_step:
                on_step(index)
            # First, since the statement may call a task, or capture one as a default.
            if _may_use_a_task(step) and (has_stand_ins or not step.defines):
                self._place(wrappers)
            self._run(step)
        if has_stand_ins:
            self._place(wrappers)
        for function in list(self._silenced):
            self._restore(function)
        for stand_in in self._stand_ins.values():
            stand_in.is_silent = False
        sys.stdin = io.StringIO()

    def wrap_again(self, wrappers: Wrappers) -> None:
        """For a module that was put back as it stood after a load with no wrappers."""
        random.seed(0)
        for task in wrappers.keys() & self.namespace.keys():
            wrapped = wrappers[task](self.namespace[task])
            self.namespace[task] = self.namespace[self.names[task]] = wrapped

    def is_written(self, task: str) -> bool:
        function = self.namespace.get(task)
        return callable(function) and not any(function is stub for stub in self._stubs)

    def _run(self, step: Step) -> None:
        try:
            if step.code is None:
                raise BrokenDefinition(*step.error or ())
            exec(step.code, self.namespace)
        except BaseException as error:
            self.failures[step.line] = describe(error)
            if step.defines:  # Only those who call it pay for it.
                self.namespace[step.defines] = _raiser(error)
        if step.is_stub:
            self._stubs.append(self.namespace[step.defines or ""])

    def _place(self, wrappers: Wrappers) -> None:
        """Put each task's function, or its stand-in, under both its names."""
        for task, name in self.names.items():
            function = self.namespace.get(name)
            if task in self._placed and function is self._placed[task]:
                self.namespace[task] = function
                continue
            if task in self._stand_ins:
                function = self._stand_ins[task].in_place_of(function)
            if function is not None:
                self._silence(function)
                if task in wrappers:
                    function = wrappers[task](function)
                self.namespace[name] = self.namespace[task] = self._placed[task] = function

    def _silence(self, function: object) -> None:
        """Its code is swapped, and not the function, which set-up may alias or give attributes."""
        if not self._reading.live and type(function) is FunctionType and not function.__closure__:
            self._silenced.setdefault(function, function.__code__)
            function.__code__ = _DOES_NOTHING

    def _restore(self, function: Any) -> None:
        function.__code__ = self._silenced.pop(function, function.__code__)


def _may_use_a_task(step: Step) -> bool:
    """A plain `def` or `x = 0` mentions no name but its own."""
    own = len(step.gives) + bool(step.defines)
    return step.code is not None and len(step.code.co_names) > own


def _raiser(error: BaseException) -> Function:
    traceback = error.__traceback__

    def raise_it(*_args: object, **_kwargs: object) -> NoReturn:
        raise error.with_traceback(traceback)

    return raise_it
