"""Run an outline's steps in a new module, as often as a fresh one is wanted."""

import builtins
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

from .crashes import BrokenDefinition, describe
from .outline import Step

Function = Callable[..., Any]
_MODULE = "submission"
_RECURSION_LIMIT = 1000


class _DemoReached(BaseException):
    pass


class Loader:
    def __init__(self, steps: list[Step], names: dict[str, str]) -> None:
        """`names` maps each task to the name that the student gave it."""
        self.steps = steps
        self.names = names
        self.namespace: dict[str, Any] = {}
        self.failures: dict[int, dict[str, Any]] = {}  # By the line where the statement begins.
        self._substitutes: dict[str, Function] = {}
        self._wrappers: dict[str, Callable[[Function], Function]] = {}
        self._placed: dict[str, Any] = {}

    def begin(
        self,
        substitutes: dict[str, Function],
        wrappers: dict[str, Callable[[Function], Function]],
    ) -> None:
        module = sys.modules[_MODULE] = ModuleType(_MODULE)  # dataclasses look the module up.
        module.__file__ = _MODULE + ".py"
        self.namespace = vars(module)
        self._substitutes, self._wrappers, self._placed = substitutes, wrappers, {}
        sys.setrecursionlimit(_RECURSION_LIMIT)
        random.seed(0)
        self._place()

    def finish(self) -> None:
        for step in self.steps:
            self.run(step)

    def run(self, step: Step) -> None:
        before = dict(self.namespace)
        if step.stops_at_demo:
            self.namespace.update(dict.fromkeys(self.names.values(), _stop_demo))
        try:
            if step.code is None:
                raise BrokenDefinition(*step.error or ())
            exec(step.code, self.namespace)
        except _DemoReached:
            pass
        except BaseException as error:
            self.failures[step.line] = describe(error)
            if step.defines:  # Only those who call it pay for it.
                self.namespace[step.defines] = _raiser(error)
        if step.stops_at_demo:
            for name in self.names.values():
                self._restore(name, before)
        if not step.defines:
            self._undo_side_effects(step, before)
        self._place()

    def _undo_side_effects(self, step: Step, before: dict[str, Any]) -> None:
        for name in step.stay_callable:
            if not callable(self.namespace.get(name, getattr(builtins, name, None))):
                self._restore(name, before)
        for name, value in before.items():
            unkept = step.keeps is not None and name not in step.keeps
            if unkept or (step.fills_in and value is not None and name not in step.stay_callable):
                self.namespace[name] = value

    def _restore(self, name: str, before: dict[str, Any]) -> None:
        self.namespace.pop(name, None)
        if name in before:
            self.namespace[name] = before[name]

    def _place(self) -> None:
        """Put stand-ins in place after every step, since a default may capture the name."""
        for task, name in self.names.items():
            function = self.namespace.get(name)
            if task in self._placed and function is self._placed[task]:
                self.namespace[task] = function
                continue
            function = self._substitutes.get(task, function)
            if function is not None:
                if task in self._wrappers:
                    function = self._wrappers[task](function)
                self.namespace[name] = self.namespace[task] = self._placed[task] = function


def _stop_demo(*_args: object, **_kwargs: object) -> NoReturn:
    raise _DemoReached


def _raiser(error: BaseException) -> Function:
    traceback = error.__traceback__

    def raise_it(*_args: object, **_kwargs: object) -> NoReturn:
        raise error.with_traceback(traceback)

    return raise_it
