"""Run a variant's steps in new modules, as often as fresh ones are wanted."""

import importlib
import io
import random
import sys
import weakref
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from .crashes import BrokenDefinition, describe
from .outline import CompiledStep
from .stand_ins import Borrowed, Function, StandIn
from .variants import Variant

Namespace = dict[str, Any]
Wrappers = dict[str, Callable[[Function], Function]]
_RECURSION_LIMIT = 1000
_TYPED = "8\n" * 100  # What top-level `input()` reads. It runs out, so that a menu ends.
_DOES_NOTHING = (lambda *_args, **_kwargs: None).__code__
_MAIN = ""


class Loader:
    """Makes the student's module. A statement that fails is noted, and the next one runs.

    After `load`, each task's function is in `namespace` under the task's own name:

        loader = Loader(steps, variants.essential, names, stand_ins={})
        loader.load({})
        loader.namespace["mean"]([1, 2])
    """

    def __init__(
        self,
        steps: list[CompiledStep],
        variant: Variant,
        names: dict[str, str],
        stand_ins: dict[str, StandIn | Borrowed],
    ) -> None:
        """`names` maps each task to the name that the student gave it."""
        self.names = names
        self.module = ModuleType("submission")
        self.namespace: Namespace = {}
        self.namespaces: list[Namespace] = []  # The main one, and those of the student's modules.
        self.failures: dict[int, dict[str, Any]] = {}  # By the line where the statement begins.
        self.variant = variant
        self.stand_ins = stand_ins
        self._all_steps = steps
        self._is_a_script = False  # The first error then ends the run.
        self._spellings = {*names, *names.values()}
        self._steps: dict[str, list[tuple[int, CompiledStep]]] = {_MAIN: []}  # By module.
        for index in variant.steps:
            self._steps.setdefault(steps[index].module, []).append((index, steps[index]))
        self._modules = [module for module in self._steps if module != _MAIN]
        self._is_renamed = any(task != name for task, name in names.items())
        self._wrappers: Wrappers = {}
        self._on_step: Callable[[int], None] | None = None
        self._stubs: list[object] = []
        self._prepared: dict[tuple[str, int], Function] = {}  # By its task and its id.
        self._defined: dict[int, weakref.ref[FunctionType]] = {}  # By the line of each def.
        self._silenced: dict[FunctionType, CodeType] = {}

    def load(self, wrappers: Wrappers, on_step: Callable[[int], None] | None = None) -> None:
        sys.stdin = io.StringIO(_TYPED)
        self._run_variant("submission.py", wrappers, on_step)
        sys.stdin = io.StringIO()

    def run_as_script(self, file: str) -> None:
        """Run the whole file in another module, as Python would. An error is raised, not noted."""
        whole = Variant(tuple(range(len(self._all_steps))), live=True, as_main=True)
        script = Loader(self._all_steps, whole, self.names, self.stand_ins)
        script._is_a_script = True
        script._run_variant(file, {}, None)

    def borrow(self, values: dict[str, Borrowed]) -> None:
        """From the next load on, these stand in under their names, which need not be tasks."""
        self.stand_ins = {**self.stand_ins, **values}
        self.names = {name: name for name in values} | self.names
        self._spellings.update(values)

    def _run_variant(
        self, file: str, wrappers: Wrappers, on_step: Callable[[int], None] | None
    ) -> None:
        name = "__main__" if self.variant.as_main else "submission"
        self.module = sys.modules[name] = ModuleType(name)  # dataclasses look the module up.
        self.module.__file__ = file
        self.namespace, self.namespaces = vars(self.module), []
        self._wrappers, self._on_step, self._stubs = wrappers, on_step, []
        sys.setrecursionlimit(_RECURSION_LIMIT)
        random.seed(0)
        for stand_in in self.stand_ins.values():
            stand_in.is_silent = not self.variant.live
        if self._modules:
            self._run_with_modules()
        else:
            self._run_module(_MAIN, self.namespace)
        for function, code in self._silenced.items():
            function.__code__ = code
        self._silenced.clear()
        self._prepared.clear()
        for stand_in in self.stand_ins.values():
            stand_in.is_silent = False

    def wrap_again(self, wrappers: Wrappers) -> None:
        """For modules that were put back as they stood after a load with no wrappers."""
        random.seed(0)
        for namespace in self.namespaces:
            for task in wrappers.keys() & namespace.keys():
                namespace[task] = namespace[self.names[task]] = wrappers[task](namespace[task])

    def is_written(self, task: str, namespace: Namespace | None = None) -> bool:
        function = (namespace or self.namespace).get(task)
        return callable(function) and not any(function is stub for stub in self._stubs)

    def identities(self, names: Iterable[str]) -> dict[str, str]:
        """For each of the names that has a function, a text that is the same in every load."""
        found = {
            name: [_identity(space[name]) for space in self.namespaces if callable(space.get(name))]
            for name in names
        }
        return {name: "; ".join(texts)[:200] for name, texts in found.items() if texts}

    def replaced(self) -> list[int]:
        """After a load with `on_step`: the line of each def whose function nothing refers to."""
        return [line for line, function in self._defined.items() if function() is None]

    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        """With the next two methods, this lets `import` find the student's other modules."""
        return ModuleSpec(name, self) if name in self._modules else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python's own way will do."""

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = f"{module.__name__}.py"
        self._run_module(module.__name__, vars(module))

    def _run_with_modules(self) -> None:
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        try:
            self._run_module(_MAIN, self.namespace)
            # One that a function imports is loaded before any call.
            for name in () if self._is_a_script else self._modules:
                importlib.import_module(name)
        finally:
            sys.meta_path.remove(self)
        for task in self.names:  # After `import helpers`, a task may be in that module alone.
            for namespace in self.namespaces:
                if not self.is_written(task) and self.is_written(task, namespace):
                    self.namespace[task] = self.namespace[self.names[task]] = namespace[task]

    def _run_module(self, module: str, namespace: Namespace) -> None:
        self.namespaces.append(namespace)
        placed: dict[str, Function] = {}
        has_changes = bool(self._wrappers or self.stand_ins or self._is_renamed)
        for index, step in self._steps[module]:
            if self._on_step:
                self._on_step(index)
            # First, since the statement may call a task, or capture one as a default.
            if (has_changes or not step.defines) and self._may_touch_a_task(step):
                self._place(namespace, placed)
            self._run(step, namespace)
        if has_changes or placed:
            self._place(namespace, placed)

    def _may_touch_a_task(self, step: CompiledStep) -> bool:
        """A plain `def` or `x = 0` mentions no name but its own."""
        own = len(step.gives) + bool(step.defines)
        mentions_others = step.code is not None and len(step.code.co_names) > own
        return mentions_others or not self._spellings.isdisjoint(step.gives)

    def _run(self, step: CompiledStep, namespace: Namespace) -> None:
        try:
            if step.code is None:
                raise BrokenDefinition(*step.error or ())
            exec(step.code, namespace)
        except BaseException as error:
            if self._is_a_script:
                raise
            self.failures[step.line] = describe(error)
            if step.defines:  # Only those who call it pay for it.
                namespace[step.defines] = _raiser(error)
        if self._on_step and type(function := namespace.get(step.defines or "")) is FunctionType:
            self._defined[step.line] = weakref.ref(function)
        if step.is_stub:
            self._stubs.append(namespace[step.defines or ""])

    def _place(self, namespace: Namespace, placed: dict[str, Function]) -> None:
        """Put each task's function, or its stand-in, under both its names."""
        for task, name in self.names.items():
            function = namespace.get(name)
            if self._is_a_script and name in namespace and not callable(function):
                continue  # A script has no try-outs.
            if not callable(function):  # A try-out that keeps a result there replaces nothing.
                function = placed.get(task)
            if function is None and task not in self.stand_ins:
                continue
            if function is None or (task, id(function)) not in self._prepared:
                function = self._prepare(task, function)
            namespace[name] = namespace[task] = placed[task] = function

    def _prepare(self, task: str, original: Any) -> Function:
        stand_in = self.stand_ins.get(task)
        function: Function = stand_in.in_place_of(original) if stand_in else original
        self._silence(function)
        if task in self._wrappers:
            function = self._wrappers[task](function)
        self._prepared[task, id(function)] = function
        return function

    def _silence(self, function: object) -> None:
        """Its code is swapped, and not the function, which set-up may alias or give attributes."""
        if not self.variant.live and type(function) is FunctionType and not function.__closure__:
            self._silenced.setdefault(function, function.__code__)
            function.__code__ = _DOES_NOTHING


def _identity(function: Any) -> str:
    """Its kind and first line, and those of the function that it wraps."""
    layers = function, getattr(function, "__wrapped__", None)
    lines = [getattr(getattr(layer, "__code__", None), "co_firstlineno", 0) for layer in layers]
    return f"{type(function).__name__} {lines}"


def _raiser(error: BaseException) -> Function:
    traceback = error.__traceback__

    def raise_it(*_args: object, **_kwargs: object) -> NoReturn:
        raise error.with_traceback(traceback)

    return raise_it
