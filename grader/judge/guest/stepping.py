"""Record a call line by line, with its variables, and find the step at which it goes wrong."""

import contextlib
import opcode
from collections.abc import Callable
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from . import output
from .loops import Turning, WhileLoop
from .statements import FILENAME
from .texts import MAX_SHOWN, short_text, variables_of
from .values import rebuilt

MAX_STEPS = 200  # That are recorded.
MAX_FOLLOWED = 20_000  # Lines that are followed, to find the one that matters.
MAX_CALLS = 8
MAX_PRINTED = 3000
_FOLLOWED_IF_ENDLESS = 6000
_DEEP = 25
_RETURNING = {
    code for name, code in opcode.opmap.items() if name.endswith(("RETURN_VALUE", "RETURN_CONST"))
}

# What went wrong, and so which step is looked for.
RAISES, PRINTS, ADDS, DROPS, RETURNS, LOOPS, RECURSES = (
    "raises", "prints", "adds", "drops", "returns", "loops", "recurses",
)  # fmt: skip


class Aim(NamedTuple):
    """`detail` is the place in the output for PRINTS, and the item, as sent, for ADDS and DROPS."""

    kind: str
    detail: Any = None


class Stepper:
    """A function for sys.settrace. A step is a line that is about to run, or a return.

    It records `MAX_STEPS` from the `first` on. `stop` ends the instance, and must not return.
    """

    def __init__(
        self, aim: Aim, first: int, loops: dict[int, WhileLoop], stop: Callable[[], None]
    ) -> None:
        self.in_helper = False  # Another task is running, whose lines are not this one's.
        self._aim, self._first, self._loops, self._stop = aim, first, loops, stop
        self._limit = _FOLLOWED_IF_ENDLESS if aim.kind == LOOPS else MAX_FOLLOWED
        self._count = 0
        self._steps: list[list[Any]] = []
        self._live: dict[FrameType, int] = {}  # The step of each call's line, outermost first.
        self._labels: dict[FrameType, str] = {}
        self._turnings: dict[tuple[FrameType, int], Turning] = {}
        self._focus: tuple[str, int] | None = None
        self._printed, self._mark = "", output.mark()
        self._error: object = None
        self._item = rebuilt(aim.detail) if aim.kind in (ADDS, DROPS) else None
        self._lists: dict[int, tuple[list[Any], bool, int | None]] = {}  # Has it, and since when.

    def __call__(self, frame: FrameType, _event: str, _arg: object) -> Any:
        if self.in_helper or frame.f_code.co_filename != FILENAME:
            return None
        if self._aim.kind == RECURSES:
            self._note_the_call(frame)
        return self._follow

    def _follow(self, frame: FrameType, event: str, arg: Any) -> Any:
        culprit = self._live.get(frame, self._count - 1)  # The step that has just been run.
        if (mark := output.mark()) != self._mark:
            self._note_the_output(mark, culprit)
        if self._item is not None:
            self._note_the_lists(frame, culprit)
        if event == "line":
            self._live[frame] = self._count
            if self._loops:
                self._note_the_loops(frame)
            self._step(frame, None)
        elif event == "return":
            self._leave(frame, arg)
        elif event == "exception" and self._aim.kind == RAISES and arg[1] is not self._error:
            self._error, self._focus = arg[1], (RAISES, culprit)
        return self._follow

    def _leave(self, frame: FrameType, value: Any) -> None:
        is_a_function = not frame.f_code.co_name.startswith("<")
        operation = frame.f_code.co_code[frame.f_lasti]
        if is_a_function and frame in self._live and operation in _RETURNING:
            if len(self._live) == 1 and self._aim.kind in (RETURNS, ADDS, DROPS):
                _list, has_it, since = self._lists.get(id(value), ([], False, None))
                is_known = since is not None and has_it == (self._aim.kind == ADDS)
                self._focus = (self._aim.kind, since or 0) if is_known else (RETURNS, self._count)
            self._step(frame, [value])
        self._live.pop(frame, None)
        self._labels.pop(frame, None)
        for key in [key for key in self._turnings if key[0] is frame]:
            del self._turnings[key]

    def _step(self, frame: FrameType, returned: list[Any] | None) -> None:
        if 0 <= self._count - self._first < MAX_STEPS:
            variables = islice(variables_of(frame).items(), MAX_SHOWN)
            calls = [self._label(live) for live in list(self._live)[-MAX_CALLS:]]
            texts = [[name[:30], short_text(value)] for name, value in variables]
            result = returned and short_text(returned[0])
            printed = len(self._printed)
            self._steps.append([frame.f_lineno, texts, calls, len(self._live), printed, result])
        self._count += 1
        is_settled = self._focus is not None and self._focus[0] == PRINTS
        if self._count >= self._limit or (is_settled and len(self._steps) == MAX_STEPS):
            self._stop()

    def _label(self, frame: FrameType) -> str:
        if frame not in self._labels:
            code = frame.f_code
            names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
            given = ", ".join(short_text(frame.f_locals.get(name))[:40] for name in names[:5])
            self._labels[frame] = "" if code.co_name[0] == "<" else f"{code.co_name[:60]}({given})"
        return self._labels[frame]

    def _note_the_call(self, frame: FrameType) -> None:
        if self._label(frame) in map(self._label, self._live) and not self._focus:
            self._focus = RECURSES, self._count
        if len(self._live) >= _DEEP:
            self._stop()

    def _note_the_output(self, mark: object, culprit: int) -> None:
        is_wanted = self._aim.kind == PRINTS and not self._focus
        if is_wanted or len(self._steps) < MAX_STEPS:
            self._printed, self._mark = output.so_far(), mark
            if is_wanted and len(self._printed) > self._aim.detail:
                self._focus = PRINTS, culprit

    def _note_the_lists(self, frame: FrameType, culprit: int) -> None:
        for value in list(frame.f_locals.values()):
            if type(value) is list and len(value) < 100:
                with contextlib.suppress(Exception):
                    has_it = self._item in value
                    _list, had_it, since = self._lists.get(id(value), (value, False, None))
                    is_news = has_it != had_it and frame in self._live
                    self._lists[id(value)] = value, has_it, culprit if is_news else since

    def _note_the_loops(self, frame: FrameType) -> None:
        line = frame.f_lineno
        for key, turning in list(self._turnings.items()):
            if key[0] is frame and not turning.line <= line <= turning.loop.last:
                del self._turnings[key]
        if line in self._loops:
            turning = Turning(line, self._loops[line], self._count)
            self._turnings.setdefault((frame, line), turning).turn(frame, self._count)

    def report(self, is_cut: bool) -> dict[str, Any]:
        """The fields of `responses.Stepped`."""
        lasting = (t for t in self._turnings.values() if t.first_step < self._count / 2)
        loop = next(filter(None, (turning.report() for turning in lasting)), None)
        if loop:
            self._focus = LOOPS, loop["step"]
        if is_cut and self._focus and self._focus[0] in (RAISES, RETURNS, ADDS, DROPS):
            self._focus = None  # It might not have been the last.
        shown = self._steps[-1][4] if self._steps else 0
        skipped = max(shown - MAX_PRINTED, 0)
        return {
            "steps": self._steps,
            "count": self._count,
            "is_cut": is_cut,
            "focus": self._focus,
            "printed": self._printed[skipped:shown],
            "skipped": skipped,
            "loop": loop,
        }
