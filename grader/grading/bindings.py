"""Give a check the student's own classes and constants, where its file imported them by name."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.grading.student_module import holds_deferred, worked_out
from grader.judge.live.conversation import Conversation


class Binding(NamedTuple):
    """A global, a class attribute or a parameter that holds something deferred."""

    put: Callable[[Any], None]
    deferred: Any
    is_a_use: bool  # The check itself names it, and not only one of the helpers of its file.


class Bindings:
    """Finds each check's once. A name that the check cannot reach is left as it is."""

    def __init__(self, folder: Path) -> None:
        """Make it once the checks have been collected."""
        self._folder = folder
        self._imported = list(filter(self._is_a_file_of_checks, list(sys.modules.values())))
        self._by_item: dict[Any, list[Binding]] = {}
        self._by_module: dict[Any, tuple[list[tuple[Any, str]], set[str]]] = {}

    def bind(self, item: Any, conversation: Callable[[], Conversation], undo: ExitStack) -> None:
        if item not in self._by_item:
            self._by_item[item] = list(self._of(item))
        for put, deferred, is_a_use in self._by_item[item]:
            undo.callback(put, deferred)
            # If a helper's name is missing, the check fails only when it comes to need it.
            with suppress(*([] if is_a_use else [Exception])):
                put(worked_out(deferred, partial(conversation().look_up, is_a_use=is_a_use)))

    def _of(self, item: Any) -> Iterator[Binding]:
        if item.module not in self._by_module:
            self._by_module[item.module] = self._survey(item)
        places, named_by_helpers = self._by_module[item.module]
        own = _names_in(item.function) if places else set()
        for holder, name in places:
            if name in own or name in named_by_helpers:
                yield Binding(partial(setattr, holder, name), vars(holder)[name], name in own)
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        for name, value in parameters.items():
            if holds_deferred(value):
                yield Binding(partial(parameters.__setitem__, name), value, True)

    def _survey(self, item: Any) -> tuple[list[tuple[Any, str]], set[str]]:
        """Where anything is deferred, and the names that functions other than tests mention."""
        loaded = [item.module, *self._imported, *item.config.pluginmanager.get_plugins()]
        modules = {id(m): m for m in loaded if self._is_a_file_of_checks(m)}.values()
        names = {module.__name__ for module in modules}
        values = (value for module in modules for value in vars(module).values())
        classes = {id(v): v for v in values if isinstance(v, type) and v.__module__ in names}
        holders: list[Any] = [*modules, *classes.values()]
        contents = [(h, n, v) for h in holders for n, v in vars(h).items() if n[:2] != "__"]
        places = [(holder, name) for holder, name, value in contents if holds_deferred(value)]
        if not places:
            return [], set()
        methods = [v for cls in classes.values() for n, v in vars(cls).items() if n[:2] == "__"]
        helpers = [value for _holder, name, value in contents if not name.startswith("test")]
        return places, set[str]().union(*map(_names_in, [*helpers, *methods]))

    def _is_a_file_of_checks(self, module: object) -> bool:
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        return isinstance(file, str) and file.startswith(str(self._folder))


def _names_in(function: Any) -> set[str]:
    """The globals and attributes that a function, a method or a fixture mentions."""
    if holds_deferred(function) or isinstance(function, ModuleType):
        return set()
    with suppress(Exception):
        function = inspect.unwrap(getattr(function, "fget", function))
    codes = [code for code in [getattr(function, "__code__", None)] if isinstance(code, CodeType)]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return {name for code in codes for name in code.co_names}
