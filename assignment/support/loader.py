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


class Loader:
    def __init__(self, steps: list[Step], names: dict[str, str]) -> None:
        """`names` maps each task to the name that the student gave it."""
        self.steps = steps
        self.names = names
        self._renamed = any(task != name for task, name in names.items())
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
        before = {} if step.defines else dict(self.namespace)
        try:
            if step.code is None:
                raise BrokenDefinition(*step.error or ())
            exec(step.code, self.namespace)
        except BaseException as error:
            self.failures[step.line] = describe(error)
            if step.defines:  # Only those who call it pay for it.
                self.namespace[step.defines] = _raiser(error)
        if not step.defines:
            self._undo_side_effects(step, before)
        if self._substitutes or self._wrappers or self._renamed:
            self._place()

    def _undo_side_effects(self, step: Step, before: dict[str, Any]) -> None:
        for name in step.stay_code:
            was = before.get(name, getattr(builtins, name, None))
            if _is_code(was) and not _is_code(self.namespace.get(name)):
                self.namespace[name] = was
        undone = step.fills_in if step.keeps is None else step.fills_in | before.keys() - step.keeps
        self.namespace.update(
            {name: before[name] for name in undone if before.get(name) is not None}
        )

    def _place(self) -> None:
        """Put stand-ins in place after every step, since a default may capture the name."""
        for task, name in self.names.items():
            function = self.namespace.get(name)
            if task in self._placed and function is self._placed[task]:
                self.namespace[task] = function
                continue
            if task in self._substitutes:
                function = _called_like(function, self._substitutes[task])
            if function is not None:
                if task in self._wrappers:
                    function = self._wrappers[task](function)
                self.namespace[name] = self.namespace[task] = self._placed[task] = function


def _called_like(original: Any, substitute: Function) -> Function:
    """The substitute, taking the original's own parameter names and ignoring its extra ones."""
    theirs, ours = (
        code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for code in (getattr(f, "__code__", substitute.__code__) for f in (original, substitute))
    )
    if theirs and theirs == ours[: len(theirs)]:
        return substitute
    renamed = dict(zip(theirs, ours, strict=False)) | {name: name for name in ours}

    def adapted(*args: Any, **kwargs: Any) -> Any:
        # A def that does not compile has no names to go by, only the order of the call.
        names = renamed if theirs else dict(zip(kwargs, ours[len(args) :], strict=False)) | renamed
        return substitute(
            *args[: len(ours)], **{names[k]: v for k, v in kwargs.items() if k in names}
        )

    return adapted


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _raiser(error: BaseException) -> Function:
    traceback = error.__traceback__

    def raise_it(*_args: object, **_kwargs: object) -> NoReturn:
        raise error.with_traceback(traceback)

    return raise_it
