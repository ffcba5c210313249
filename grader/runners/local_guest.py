"""What runs in a local instance's process: the guest, and a meter that counts lines as fuel."""

import contextlib
import json
import os
import sys
import threading
import tracemalloc
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from grader.judge.guest.repeatable import make_repeatable
from grader.judge.guest.server import OUT_OF_MEMORY, Server
from grader.judge.guest.statements import FILENAME
from grader.judge.runner import HOST_CALL_FUEL, Trap

FUEL_PER_LINE = 600  # About what a line of Python costs in the sandbox.
_RUN_NO_STUDENT_CODE = ("outline", "start")
_SECONDS_BETWEEN_LOOKS = 0.005
_set_trace = sys.settrace
Tracer = Callable[[FrameType, str, Any], Any]


class LocalHost:
    """Keeps the contract of `guest.server.Host`. Each line that it writes is one piece of news.

    Python allows one trace function, and the guest has some of its own. So this one takes the
    place of `sys.settrace`, and calls the guest's from inside the meter.
    """

    def __init__(self) -> None:
        self._news = os.fdopen(os.dup(1), "w")
        self._fuel = self._left = 0
        self._guests_tracer: Tracer | None = None

    def serve(self, server: Server, name: str, fuel: int, arguments: Any) -> None:
        self._fuel = self._left = fuel
        if name not in _RUN_NO_STUDENT_CODE:
            self.set_trace(None)
        response = server.answer(name, arguments)
        _set_trace(None)
        if response == OUT_OF_MEMORY:
            self._end("trap", Trap.MEMORY.name)
        self._tell("done", response)

    def halt(self, response: str) -> NoReturn:
        self._end("halted", response)

    def reach(self, step: int) -> None:
        self._left -= HOST_CALL_FUEL
        self._tell("reached", step)

    def ask(self, _call: str) -> str:
        self._end("trap", Trap.OTHER.name)

    def watch_memory(self, most: int) -> None:
        """End the process once it holds that many bytes. An edit can make a loop double a list.

        Counting them slows Python down, so this is only for where the system sets no limit.
        """

        def watch() -> None:
            pause = threading.Event()
            while tracemalloc.get_traced_memory()[0] < most:
                pause.wait(_SECONDS_BETWEEN_LOOKS)
            self._end("trap", Trap.MEMORY.name)

        tracemalloc.start()
        threading.Thread(target=watch, daemon=True).start()

    def set_trace(self, tracer: Tracer | None) -> None:
        self._guests_tracer = tracer
        _set_trace(self._enter)

    def _enter(self, frame: FrameType, event: str, arg: Any) -> Tracer | None:
        """Outside the student's own code, a whole call counts as one line."""
        self._left -= FUEL_PER_LINE  # Not through `_count`: a deep copy makes millions of calls.
        if self._left < 0:
            self._end("trap", Trap.FUEL.name)
        tracer: Tracer | None = self._guests_tracer and self._guests_tracer(frame, event, arg)
        if frame.f_code.co_filename != FILENAME:
            return tracer
        if tracer is None:
            return self._count

        def both(frame: FrameType, event: str, arg: Any) -> Tracer:
            self._count(frame, event, arg)
            tracer(frame, event, arg)
            return both

        return both

    def _count(self, _frame: FrameType, _event: str, _arg: Any) -> Tracer:
        self._left -= FUEL_PER_LINE
        if self._left < 0:
            self._end("trap", Trap.FUEL.name)
        return self._count

    def _tell(self, news: str, content: object) -> None:
        self._news.write(json.dumps([news, content, self._fuel - self._left]) + "\n")
        self._news.flush()

    def _end(self, news: str, content: str) -> NoReturn:
        """An exception could be caught by a bare `except:`. The end of the process cannot."""
        _set_trace(None)
        sys.setrecursionlimit(sys.getrecursionlimit() + 50)
        self._tell(news, content)
        os._exit(0)


def main(memory: int) -> None:
    host, requests = LocalHost(), os.fdopen(os.dup(0))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):  # The student's code must not read a request, or write news.
        os.dup2(nowhere, stream)
    is_guarded = _limit_memory(memory)
    make_repeatable()
    sys.settrace = host.set_trace  # type: ignore[assignment]
    server = Server(host)
    for request in requests:
        name, fuel, arguments = json.loads(request)
        if name == "plan_edits" and not is_guarded:
            host.watch_memory(memory)
            is_guarded = True
        host.serve(server, name, fuel, arguments)


def _limit_memory(memory: int) -> bool:
    """Windows has no such limit, and other systems may refuse one."""
    if sys.platform != "win32":
        with contextlib.suppress(ImportError, ValueError, OSError):
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            return True
    return False
