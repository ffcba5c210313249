"""Follow a call line by line: how much it does, how it nests, and where it goes round."""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .crashes import DEEP, places, signs
from .statements import FILENAME

NESTED = 3  # One function live this many times at once is recursion.


class Watch:
    """A function for sys.settrace. At `limit` lines it calls `stop`, which must not return."""

    def __init__(
        self, limit: int, stop: Callable[[dict[str, Any]], None], into_helpers: bool = True
    ) -> None:
        self._into_helpers = into_helpers
        self.in_helper = False  # What a helper task does is not its caller's method.
        self.steps = 0
        self.nesting = 0
        self.longest_recursion = 0  # The steps spent in one outermost recursive call.
        self._stop = stop
        self._left = limit
        self._half = limit // 2
        self._live: dict[CodeType, list[int]] = {}  # Live calls, most at once, first step.
        self._recent: dict[FrameType, set[int]] = {}

    def __call__(self, frame: FrameType, _event: str, _arg: object) -> Any:
        if (self.in_helper and not self._into_helpers) or frame.f_code.co_filename != FILENAME:
            return None
        if not self.in_helper:
            live = self._live.setdefault(frame.f_code, [0, 0, self.steps])
            live[0] += 1
            live[1] = max(live[:2])
            self.nesting = max(self.nesting, live[0])
        return self._follow

    def _follow(self, frame: FrameType, event: str, _arg: object) -> Any:
        if event == "line":
            self.steps += not self.in_helper
            self._left -= 1
            if self._left < self._half:
                self._recent.setdefault(frame, set()).add(frame.f_lineno)
                if self._left <= 0:
                    self._stop(self._whereabouts(frame))
        elif event == "return":
            self._recent.pop(frame, None)
            if not self.in_helper:
                self._leave(frame.f_code)
        return self._follow

    def _leave(self, code: CodeType) -> None:
        live = self._live.get(code, [0])
        live[0] -= 1
        if live[0] == 0:
            _, most, first_step = self._live.pop(code)
            if most >= NESTED:
                self.longest_recursion = max(self.longest_recursion, self.steps - first_step)

    def _whereabouts(self, innermost: FrameType) -> dict[str, Any]:
        """The loop that never ends is in the outermost function that still moves."""
        frames: list[FrameType] = []
        frame: FrameType | None = innermost
        while frame:
            if frame.f_code.co_filename == FILENAME:
                frames.append(frame)
            frame = frame.f_back
        frames.reverse()
        lines = next(self._recent[frame] for frame in frames if frame in self._recent)
        where = places([frame.f_lineno for frame in frames])
        loop = {"lines": sorted(lines)[:30]} if len(frames) <= DEEP else {}
        return {"kind": "", "message": ""} | where | loop | signs(frames)
