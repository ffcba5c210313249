"""What `import NAME` gives a check: the module of whichever student is being graded.

A file of checks is imported once for the whole class, when there is no student yet. So a name that
it takes from the module is `Deferred`, and `bindings.py` puts the real thing there for each check.
"""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from types import ModuleType
from typing import Any, NoReturn

from grader.grading.solution import Solution, in_sys_modules
from grader.judge.guest.specials import DELETE, SET
from grader.judge.libraries import is_a_library
from grader.judge.live.conversation import Conversation
from grader.judge.live.host_link import MODULE
from grader.judge.student import Student, conversation_of

LookUp = Callable[[str], Any]
_DEEPEST = 10  # How far into containers a deferred value is looked for.


class StudentModule:
    """`module` is what goes into `sys.modules`. `student` is set while a check runs."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.student: Student | None = None
        self.has_deferred = False  # A file of checks took a name from it, outside any check.
        self.module = _Module(
            solution.path.stem, f"A student's {solution.path.name}, in the sandbox."
        )
        vars(self.module)["__source__"] = self

    def importable(self) -> contextlib.AbstractContextManager[None]:
        return in_sys_modules(self.module)

    @property
    def conversation(self) -> Conversation:
        if self.student is None:
            raise TooEarly("sets something in the student's module")
        return conversation_of(self.student)

    @cached_property
    def reference_names(self) -> dict[str, Any]:
        with contextlib.redirect_stdout(io.StringIO()):
            return self.solution.module()

    def value_of(self, name: str) -> Any:
        if self.student:
            return self.conversation.look_up(name)
        if name not in self.solution.definitions and name not in self.solution.imported:
            raise AttributeError(f"the reference {self.solution.path.name} has no {name}")
        self.has_deferred = True
        return Deferred(self, lambda look_up: look_up(name), has_a_call=False)


class _Module(ModuleType):
    __source__: StudentModule

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [found for found in self.__source__.solution.definitions if found[0] != "_"]
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__source__.value_of(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__source__.conversation.request(SET, (MODULE, name, value), {})

    def __delattr__(self, name: str) -> None:
        self.__source__.conversation.request(DELETE, (MODULE, name), {})


class TooEarly(TypeError):
    """A file of checks needs a student's answer while it is imported."""

    def __init__(self, deed: str) -> None:
        super().__init__(
            f"it {deed} outside any test, when there is no student yet. Move that into a test or a "
            "fixture"
        )


class Deferred:
    """A name of the student's module, or an attribute or a call of one, to be worked out later.

    While a check runs, it passes everything on to the real thing. Before that, only a constant can
    be counted or gone through. The reference's is used, so that all students get the same checks.
    """

    __slots__ = ("__has_a_call__", "__source__", "__work_out__")
    __source__: StudentModule
    __work_out__: Callable[[LookUp], Any]
    __has_a_call__: bool

    def __init__(
        self, source: StudentModule, work_out: Callable[[LookUp], Any], has_a_call: bool
    ) -> None:
        for name, value in zip(self.__slots__, (has_a_call, source, work_out), strict=True):
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if self.__source__.student:
            return getattr(_now(self), name)
        if is_a_library(sys._getframe(1).f_globals["__name__"]):  # pytest looks at every global.
            raise AttributeError(name)
        return _then(self, lambda value, _look_up: getattr(value, name), self.__has_a_call__)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if self.__source__.student:
            return _now(self)(*args, **keywords)

        def call(value: Any, look_up: LookUp) -> Any:
            return value(*worked_out(args, look_up), **worked_out(keywords, look_up))

        return _then(self, call, has_a_call=True)

    def __getitem__(self, key: Any) -> Any:
        if self.__source__.student:
            return _now(self)[key]
        return _then(self, lambda v, look_up: v[worked_out(key, look_up)], self.__has_a_call__)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_now(self), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(_now(self), name)

    def __iter__(self) -> Iterator[Any]:
        items: Iterator[Any] = iter(_constant(self))
        return items

    def __len__(self) -> int:
        return len(_constant(self))

    def __index__(self) -> int:
        return int(_constant(self))

    def __bool__(self) -> bool:
        return is_a_library(sys._getframe(1).f_globals["__name__"]) or bool(_now(self))

    def __eq__(self, other: object) -> bool:
        if self.__source__.student or not is_a_library(sys._getframe(1).f_globals["__name__"]):
            return bool(_now(self) == other)
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __mro_entries__(self, _bases: object) -> NoReturn:
        raise TooEarly("derives a class from the student's")


def _now(deferred: Deferred) -> Any:
    source = deferred.__source__
    if source.student is None:
        raise TooEarly("uses a value of the student's")
    return deferred.__work_out__(source.value_of)


def _constant(deferred: Deferred) -> Any:
    source = deferred.__source__
    if source.student or deferred.__has_a_call__:
        return _now(deferred)
    return deferred.__work_out__(source.reference_names.__getitem__)


def _then(deferred: Deferred, step: Callable[[Any, LookUp], Any], has_a_call: bool) -> Deferred:
    def work_out(look_up: LookUp) -> Any:
        return step(deferred.__work_out__(look_up), look_up)

    return Deferred(deferred.__source__, work_out, has_a_call)


def holds_deferred(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset) and depth < _DEEPEST:
        return any(holds_deferred(item, depth + 1) for item in value)
    return type(value) is Deferred


def worked_out(value: Any, look_up: LookUp) -> Any:
    """A copy of the value, with the real things in the place of those that are deferred."""
    if type(value) is Deferred:
        return value.__work_out__(look_up)
    if not holds_deferred(value):
        return value
    if isinstance(value, dict):
        return {worked_out(k, look_up): worked_out(v, look_up) for k, v in value.items()}
    make = getattr(type(value), "_make", type(value))  # A named tuple has its own way.
    return make([worked_out(item, look_up) for item in value])
