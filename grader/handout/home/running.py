"""Call a student's function on their own machine, loaded as the grader loads it.

Each call has a thread. One that takes too many steps is put to sleep for good, which works on
Windows too, and which no `except:` can prevent.
"""

import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from grader.sandbox.guest.calls import Batch, Manner
from grader.sandbox.guest.loader import Loader
from grader.sandbox.guest.outline import Outline
from grader.sandbox.guest.watch import Watch

_SET_UP_STEPS = 2_000_000
_STACK_BYTES = 64 << 20


def loaders(outline: Outline, endless: set[int]) -> Iterator[Loader]:
    """One for each reading that loads. The steps that never end are added to `endless`."""
    for reading in outline.readings:
        while True:
            steps = [step for step in reading.steps if step not in endless]
            loader = Loader(outline.steps, reading._replace(steps=steps), outline.names, {})
            if (stuck := _step_that_never_ends(loader)) is None:
                yield loader
            elif not reading.live:
                endless.add(stuck)
                continue
            break


def _step_that_never_ends(loader: Loader) -> int | None:
    begun: list[int] = []

    def set_up(watch: Watch) -> None:
        sys.settrace(watch)
        Batch(loader, Manner()).load(begun.append)

    return begun[-1] if _within(_SET_UP_STEPS, set_up) else None


def call(loader: Loader, task: Any, arguments: Any, steps: int, manner: Manner) -> dict[str, Any]:
    """A batch's report on one call. A call that was stopped has a crash with no `kind`."""
    batch = Batch(loader, manner)

    def run(watch: Watch) -> None:
        batch.watch = watch
        batch.run(task, pickle.dumps([arguments]), loads=1)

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
    main = sys.modules["__main__"]
    depth, stack = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    time.sleep = lambda _seconds: None
    try:
        threading.Thread(target=work, daemon=True).start()
        over.wait()
    finally:
        sys.stdin, sys.stdout, sys.stderr, time.sleep = saved
        sys.modules["__main__"] = main
        sys.setrecursionlimit(depth)
        threading.stack_size(stack)
    return whereabouts
