"""Call a student's function on their own machine, loaded as the grader loads it.

Each call has a thread. One that takes too many steps is put to sleep for good, which works on
Windows too, and which no `except:` can prevent.
"""

import pickle
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from support.calls import Batch
from support.loader import Loader
from support.outline import Outline, Step
from support.watch import Watch

_SET_UP_STEPS = 2_000_000
_STACK_BYTES = 64 << 20


def load(outline: Outline) -> tuple[Loader, list[int]]:
    """The loader, without the top-level statements that never end, and the lines of those."""
    steps = list(outline.steps)
    endless: list[int] = []
    while True:
        loader = Loader(steps, outline.names)
        stuck = _step_that_never_ends(loader)
        if stuck is None:
            return loader, endless
        steps.remove(stuck)
        endless.append(stuck.line)


def _step_that_never_ends(loader: Loader) -> Step | None:
    begun = []

    def set_up(watch: Watch) -> None:
        Batch(loader, {}).load([], [], None)
        sys.settrace(watch)
        for step in loader.steps:
            begun.append(step)
            loader.run(step)

    return begun[-1] if _within(_SET_UP_STEPS, set_up) else None


def call(
    loader: Loader, task: str, args: Any, steps: int, muted: list[str], spied: str | None = None
) -> dict[str, Any]:
    """A batch's report on one call. A call that was stopped has a crash with no `kind`."""
    batch = Batch(loader, {})

    def run(watch: Watch) -> None:
        batch.watch = watch
        batch.run(task, pickle.dumps([args]), lambda: batch.load([], muted, spied), True)

    whereabouts = _within(steps, run)
    return batch.stopped(whereabouts) if whereabouts else batch.report


def _within(steps: int, job: Callable[[Watch], None]) -> dict[str, Any]:
    """Where the job stood when it was stopped, or nothing if it came to an end."""
    whereabouts: dict[str, Any] = {}
    over = threading.Event()

    def stop(where: dict[str, Any]) -> None:
        whereabouts.update(where)
        over.set()
        threading.Event().wait()

    def work() -> None:
        try:
            job(Watch(steps, stop))
        finally:
            over.set()

    saved = sys.stdin, sys.stdout, sys.stderr, time.sleep
    depth, stack = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    time.sleep = lambda _seconds: None
    try:
        threading.Thread(target=work, daemon=True).start()
        over.wait()
    finally:
        sys.stdin, sys.stdout, sys.stderr, time.sleep = saved
        sys.setrecursionlimit(depth)
        threading.stack_size(stack)
    return whereabouts
