"""Make a batch of calls and note what each returned, printed, changed or raised."""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from typing import Any

from .crashes import describe
from .loader import Function, Loader, Wrappers
from .values import plain
from .watch import Watch

MAX_OUTPUT = 4_000_000  # Bytes kept for a whole batch.
MAX_SPIED = 1000


class _Sink(io.BytesIO):
    def close(self) -> None:
        """Stay open: students wrap sys.stdout.buffer anew, and the old wrapper closes it."""


_SINK = _Sink()  # One for good, since a module that is put back may hold on to it.


class Batch:
    """`report` has one value per call. Its other parts hold only the calls that they concern."""

    def __init__(self, loader: Loader, restore: Callable[[], None] | None = None) -> None:
        self.report: dict[str, Any] = {
            "values": [], "outputs": {}, "changed": {}, "crashes": {}, "spied": {},
        }  # fmt: skip
        self.watch: Watch | None = None
        self._loader = loader
        self._restore = restore
        self._sink = _SINK
        self._room = MAX_OUTPUT
        self._in_helper = False

    def load(
        self,
        wrapped: list[str],
        muted: list[str],
        spied: str | None,
        on_step: Callable[[int], None] | None = None,
    ) -> None:
        """Start a fresh module. A muted helper's prints vanish; a spied one's calls are kept."""
        sys.stderr = io.StringIO()
        sys.stdout = io.TextIOWrapper(self._sink, "utf-8", "replace", "\n", write_through=True)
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
        self._take_output()

    def run(self, task: str, pickled: bytes, reload: Callable[[], None], each_fresh: bool) -> None:
        """The loop turns thousands of times for each student, so its usual path is kept short."""
        values, printed, watch = self.report["values"], self._sink.tell, self.watch
        for args in pickle.loads(pickled):
            if each_fresh or not values:
                function, flush = self._fresh(task, reload)
            given = args[0]
            before = given[:] if type(given) is list else given  # Its items are immutable.
            value = None
            try:
                if watch:
                    sys.settrace(watch)
                try:
                    value = function(*args)
                finally:
                    if flush:
                        flush()
                    if printed():
                        self._keep_output()
                if type(value) is list and len(value) < 99:
                    value = value[:]
                    for item in value:
                        if type(item) is not int:
                            value = plain(value)
                            break
                elif type(value) is not bool:
                    value = plain(value)
                    self._take_output()  # A generator may print, but only after its call ended.
                if given != before and plain(given) != plain(before):
                    self.report["changed"][len(values)] = plain(given)
            except BaseException as error:
                value = None
                self.report["crashes"][len(values)] = describe(error)
            if watch:
                sys.settrace(None)
            values.append(value)

    def _fresh(self, task: str, reload: Callable[[], None]) -> tuple[Any, Any]:
        """The task in a new module, and how to flush its output if it set up a buffer."""
        reload()
        self.report["spied"].pop(len(self.report["values"]), None)
        buffered = not getattr(sys.stdout, "write_through", False)
        return self._loader.namespace.get(task), buffered and getattr(sys.stdout, "flush", None)

    def stopped(self, whereabouts: dict[str, Any]) -> dict[str, Any]:
        """Close the report in the middle of a call."""
        self._keep_output()
        self.report["crashes"][len(self.report["values"])] = whereabouts
        self.report["values"].append(None)
        return self.report

    def _keep_output(self) -> None:
        output = self._take_output()
        if len(output) > self._room:
            self.report["overflowed"] = True
        output = output[: self._room]
        self._room -= len(output)
        self.report["outputs"][len(self.report["values"])] = output.decode("utf-8", "replace")

    def _take_output(self) -> bytes:
        if not self._sink.tell():
            return b""
        self._sink.seek(0)
        output = self._sink.read(MAX_OUTPUT + 1)
        self._sink.seek(0)
        self._sink.truncate()
        return output

    def _wrap(self, function: Function, mute: bool, spy: bool) -> Function:
        @functools.wraps(function)
        def helper(*args: Any, **kwargs: Any) -> Any:
            if self._in_helper:
                return function(*args, **kwargs)
            if spy:
                self._note([*args, *kwargs.values(), None][0])
            mark = self._sink.tell()
            self._enter(True)
            try:
                return function(*args, **kwargs)
            finally:
                self._enter(False)
                if mute:
                    sys.stdout.flush()
                    self._sink.seek(mark)
                    self._sink.truncate()

        for name in ("cache_clear", "cache_info"):
            if hasattr(function, name):
                setattr(helper, name, getattr(function, name))
        return helper

    def _enter(self, in_helper: bool) -> None:
        self._in_helper = in_helper
        if self.watch:
            self.watch.in_helper = in_helper

    def _note(self, argument: Any) -> None:
        """Keep a list of records as it stands now. Twice in a row counts once."""
        seen = self.report["spied"].setdefault(len(self.report["values"]), [])
        if len(seen) < MAX_SPIED:
            try:
                records = [(+a, +b) for a, b in argument] if len(argument) < 40 else None
            except Exception:
                records = None
            if not seen or seen[-1] != records:
                seen.append(records)
