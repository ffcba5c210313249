"""Run scenarios, and note what each operation returned, printed, changed or raised."""

import contextlib
import functools
import io
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import length_hint
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .crashes import describe
from .loader import Loader, Wrappers
from .operations import OPERATIONS
from .output import MAX_OUTPUT, SINK, print_to_the_sink, take_output
from .scripts import CrashedScript
from .stand_ins import Function
from .statements import FILENAME
from .values import plain
from .watch import Watch

MAX_SPIED = 1000
MAX_VARIABLES = 8
MAX_NAME = 30
_PERFORM = {kind: operation.perform for kind, operation in OPERATIONS.items()}


class Options(NamedTuple):
    """How a batch is called, and how the other tasks are treated meanwhile."""

    as_lists: bool = False  # Every kind of sequence counts as a list.
    answers_input: bool = False  # `input()` gets an empty line.
    wrapped: Sequence[str] = ()  # Their work is not counted as the caller's.
    muted: Sequence[str] = ()  # What they print vanishes.
    spied: str | None = None  # Its first argument is kept, call by call.
    detailed: bool = False  # So are its answer and its caller's variables, which is expensive.


class Batch:
    """The scenarios of one request. `report` has the fields of `responses.RunReport`."""

    def __init__(
        self, loader: Loader, options: Options, restore: Callable[[], None] | None = None
    ) -> None:
        self.report: dict[str, Any] = {
            "values": [], "outputs": {}, "changed": {}, "crashes": {}, "spied": {}, "asked": [],
            "waiting": [], "questions": [],
        }  # fmt: skip
        self.watch: Watch | None = None
        self._loader = loader
        self._options = options
        self._restore = restore
        self._room = MAX_OUTPUT
        self._in_helper = False

    def load(self, on_step: Callable[[int], None] | None = None) -> None:
        """Start a fresh module."""
        sys.stderr = io.StringIO()
        print_to_the_sink()
        wrapped, muted, spied = self._options.wrapped, self._options.muted, self._options.spied
        wrappers: Wrappers = {
            task: functools.partial(self._wrap, mute=task in muted, spy=task == spied)
            for task in {*wrapped, *muted, spied}
            if task
        }
        if self._restore:
            self._restore()
            self._loader.wrap_again(wrappers)
        else:
            self._loader.load(wrappers, on_step)
        if self._options.answers_input:
            self._loader.namespace.setdefault("input", self._press_enter)
        take_output()
        self.report["spied"].pop(len(self.report["values"]), None)
        self.report["questions"].clear()

    def run(self, pickled: bytes, continues: bool = False) -> None:
        """Each scenario gets a fresh module. With `continues`, the one scenario gets the last."""
        scenarios = pickle.loads(pickled)
        for operations in scenarios:
            if not continues:
                self.load()
            self._run_scenario(operations)
        if _differs(scenarios, before := pickle.loads(pickled)):
            self._note_changes(chain(*scenarios), chain(*before))

    def _run_scenario(self, operations: list[Any]) -> None:
        values, watch, printed = self.report["values"], self.watch, SINK.tell
        loader, as_lists = self._loader, self._options.as_lists
        buffered = not getattr(sys.stdout, "write_through", False)
        unanswered = [found for found in self._loader.stand_ins.values() if not found.has_answers]
        for kind, task, args, keywords in operations:
            sent = None
            if unanswered:
                calls_before = sum(stand_in.calls_unanswered for stand_in in unanswered)
            try:
                if watch:
                    sys.settrace(watch)
                try:
                    value = _PERFORM[kind](loader, task, args, keywords)
                finally:
                    if buffered and hasattr(sys.stdout, "flush"):
                        sys.stdout.flush()
                    if printed():
                        self._keep_output()
                sent = plain(value)
                if printed():  # A generator may print, but only after its call ended.
                    take_output()
                if not as_lists:  # A list that stands for another sequence is never the argument.
                    given = enumerate([*args, *keywords.values()])
                    self.report["is_argument"] = next((i for i, a in given if a is value), None)
            except CrashedScript as ending:
                self.report["crashes"][len(values)] = describe(ending.args[0])
                sent = plain(ending.args[1])
            except BaseException as error:
                self.report["crashes"][len(values)] = describe(error)
            if watch:
                sys.settrace(None)
            if unanswered and sum(found.calls_unanswered for found in unanswered) > calls_before:
                self.report["waiting"].append(len(values))
            values.append(sent)

    def _note_changes(self, operations: Iterable[Any], before: Iterable[Any]) -> None:
        for index, pair in enumerate(zip(operations, before, strict=True)):
            with contextlib.suppress(Exception):  # What it put there may fail when it is read.
                now, was = ([*args, *named.values()] for _kind, _task, args, named in pair)
                if plain(now, self._options.as_lists) != plain(was, self._options.as_lists):
                    self.report["changed"][index] = list(map(plain, now))

    def _press_enter(self, _prompt: object = "") -> str:
        self.report["asked"][-1:] = sorted({*self.report["asked"][-1:], len(self.report["values"])})
        return ""

    def stopped(self, whereabouts: dict[str, Any]) -> dict[str, Any]:
        """Close the report in the middle of a call."""
        self._keep_output()
        self.report["crashes"][len(self.report["values"])] = whereabouts
        self.report["values"].append(None)
        return self.report

    def _keep_output(self) -> None:
        output = take_output()
        if len(output) > self._room:
            self.report["overflowed"] = True
        output = output[: self._room]
        self._room -= len(output)
        self.report["outputs"][len(self.report["values"])] = output.decode("utf-8", "replace")

    def _wrap(self, function: Function, mute: bool, spy: bool) -> Function:
        @functools.wraps(function)
        def helper(*args: Any, **kwargs: Any) -> Any:
            if self._in_helper:
                return function(*args, **kwargs)
            question = self._note([*args, *kwargs.values(), None][0]) if spy else None
            mark = SINK.tell()
            self._enter(True)
            try:
                answer = function(*args, **kwargs)
                if question:
                    question["answer"] = _simple(answer) or "..."
                return answer
            finally:
                self._enter(False)
                if mute:
                    sys.stdout.flush()
                    SINK.seek(mark)
                    SINK.truncate()

        for name in ("cache_clear", "cache_info"):
            if hasattr(function, name):
                setattr(helper, name, getattr(function, name))
        return helper

    def _enter(self, in_helper: bool) -> None:
        self._in_helper = in_helper
        if self.watch:
            self.watch.in_helper = in_helper

    def _note(self, argument: Any) -> dict[str, Any] | None:
        """Keep the argument as it stands now. Twice in a row counts once.

        In detail, it returns the new question, for the answer to be added.
        """
        seen = self.report["spied"].setdefault(len(self.report["values"]), [])
        if len(seen) < MAX_SPIED:
            is_small = not hasattr(argument, "__next__") and length_hint(argument) < 40
            now = plain(argument, as_lists=True) if is_small else None
            if not seen or seen[-1] != now:
                seen.append(now)
                if self._options.detailed:
                    question = {"argument": now, "variables": _variables(sys._getframe(2))}
                    self.report["questions"].append(question)
                    return question
            elif self._options.detailed:
                last = self.report["questions"][-1]
                last["times"] = last.get("times", 1) + 1
        return None


def _simple(value: object) -> str:
    """A flag or a number as text, or else nothing. No code of the student's runs for it."""
    is_simple = value is None or type(value) is bool or (type(value) is int and abs(value) < 10**6)
    return repr(value) if is_simple else ""


def _variables(frame: FrameType | None) -> dict[str, str]:
    """The flags and numbers of the nearest few functions, and the globals that they mention."""
    found: dict[str, object] = {}
    functions: set[CodeType] = set()
    while frame and frame.f_code.co_filename == FILENAME and len(functions) < 3:
        if frame.f_code in functions:  # Further out in a recursion, its names mean other things.
            break
        functions.add(frame.f_code)
        module = frame.f_globals
        mentioned = {name: module[name] for name in frame.f_code.co_names if name in module}
        found = {**mentioned, **frame.f_locals, **found}
        frame = frame.f_back
    texts = [(name, _simple(value)) for name, value in found.items() if len(name) <= MAX_NAME]
    return dict([(name, text) for name, text in texts if text][:MAX_VARIABLES])


def _differs(one: object, other: object) -> bool:
    try:
        return one != other
    except Exception:
        return True
