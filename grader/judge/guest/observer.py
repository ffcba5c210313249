"""See how a program goes about its work: whether it recurses, and what it calls."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from types import CodeType, FrameType
from typing import Any

from .statements import FILENAME

_TOOL = 3  # One of the numbers that `sys.monitoring` leaves free.


class Observer:
    """It needs Python 3.12, which the sandbox has. Only the student's own code is observed."""

    def __init__(self, forbidden: Sequence[str]) -> None:
        self.nesting = 0  # The most calls of one function that were live at once.
        self.used: tuple[str, int] | None = None  # The first forbidden name called, and its line.
        self._forbidden = {name.rpartition(".")[2]: name for name in forbidden}
        self._live: dict[CodeType, int] = {}

    @contextlib.contextmanager
    def observing(self) -> Iterator[None]:
        monitoring: Any = getattr(sys, "monitoring")  # noqa: B009
        monitoring.use_tool_id(_TOOL, "rules of method")
        monitoring.register_callback(_TOOL, monitoring.events.CALL, self._on_call)
        monitoring.set_events(_TOOL, monitoring.events.CALL if self._forbidden else 0)
        sys.setprofile(self._on_frame)
        try:
            yield
        finally:
            sys.setprofile(None)
            monitoring.set_events(_TOOL, 0)
            monitoring.free_tool_id(_TOOL)

    def _on_frame(self, frame: FrameType, event: str, _arg: object) -> None:
        if event in ("call", "return") and (code := frame.f_code).co_filename == FILENAME:
            self._live[code] = self._live.get(code, 0) + (1 if event == "call" else -1)
            self.nesting = max(self.nesting, self._live[code])

    def _on_call(self, code: CodeType, _offset: int, called: Any, first_argument: Any) -> None:
        """The first argument counts too, for `map(sorted, rows)`."""
        if code.co_filename != FILENAME or self.used:
            return
        is_passed_on = called is map or called is filter
        for function in (called, first_argument) if is_passed_on else (called,):
            if (name := _library_name(function)) in self._forbidden:
                self.used = self._forbidden[name], sys._getframe(1).f_lineno


def _library_name(function: Any) -> str:
    """Nothing for the student's own function, whatever it is called."""
    if type(function).__name__ == "partial":
        function = function.func
    is_standard = type(function).__module__ == "builtins" or isinstance(function, type)
    if not is_standard or getattr(function, "__module__", None) in ("submission", "__main__"):
        return ""
    is_own = getattr(getattr(function, "__code__", None), "co_filename", "") == FILENAME
    return "" if is_own else getattr(function, "__name__", "")
