"""Call a student's function on their own machine, loaded as the grader loads it.

Each call has a thread. One that takes too many steps is put to sleep for good, which works on
Windows too, and which no `except:` can prevent.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from grader.sandbox.guest.calls import Batch, Manner
from grader.sandbox.guest.loader import Loader
from grader.sandbox.guest.outline import Outline
from grader.sandbox.guest.variants import Variant, has_the_same_functions
from grader.sandbox.guest.watch import Watch

_SET_UP_STEPS = 2_000_000
_LIVE_STEPS = 400_000  # Where the demo runs too, which a wrong function can make very long.
_STACK_BYTES = 64 << 20
_DEEPEST = 10_000
_MEMORY = 200 << 20
_PATIENCE = 10  # Seconds, for a call whose few steps are each very slow.
_streams: list[Any] = []  # As the last call left them, for one that goes on in its module.


def loaders(outline: Outline, endless: set[int]) -> Iterator[Loader]:
    """One for each variant that loads with the functions that the whole file has.

    The steps that never end are added to `endless`.
    """
    whole = _loaded(outline, outline.variants.whole, endless) if outline.rivals else None
    identities = whole.identities(outline.rivals) if whole else {}
    suspects = {step for steps in outline.suspects.values() for step in steps}
    for variant in outline.variants.without(sorted(suspects)):
        if loader := _loaded(outline, variant, endless):
            found = loader.identities(outline.rivals)
            if variant.as_main or has_the_same_functions(found, identities, outline.rivals):
                yield loader


def _loaded(outline: Outline, variant: Variant, endless: set[int]) -> Loader | None:
    while True:
        steps = tuple(step for step in variant.steps if step not in endless)
        loader = Loader(outline.steps, variant._replace(steps=steps), outline.names, {})
        if (stuck := _step_that_never_ends(loader, variant.live)) is None:
            return loader
        if variant.live:
            return None
        endless.add(stuck)


def _step_that_never_ends(loader: Loader, live: bool) -> int | None:
    begun: list[int] = []

    def set_up(watch: Watch) -> None:
        sys.settrace(watch)
        Batch(loader, Manner()).load(begun.append)

    return begun[-1] if _within(_LIVE_STEPS if live else _SET_UP_STEPS, set_up) else None


class Follower(Watch):
    """It also keeps which functions were entered."""

    def __init__(self, limit: int, stop: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(limit, stop)
        self._limit = limit
        self.entered: set[CodeType] = set()

    def __call__(self, frame: FrameType, event: str, arg: object) -> Any:
        if not self.entered:  # Set-up may have raised the limit beyond what the stack holds.
            sys.setrecursionlimit(min(sys.getrecursionlimit(), _DEEPEST))
        self.entered.add(frame.f_code)
        return super().__call__(frame, event, arg)

    @property
    def lines_run(self) -> int:
        """Those of its helpers too."""
        return self._limit - self._left

    def stop_at_the_next_line(self) -> None:
        self._left = 0


def call(
    loader: Loader, task: Any, arguments: Any, steps: int, manner: Manner, fresh: bool = True
) -> dict[str, Any]:
    """A batch's report on one call, with its `watch`. If it was stopped, its crash has no kind."""
    batch = Batch(loader, manner)

    def run(watch: Watch) -> None:
        batch.watch = batch.report["watch"] = watch
        if not fresh:
            sys.stdin, sys.stdout, sys.stderr = _streams
        batch.run(task, pickle.dumps([arguments]), loads=int(fresh))
        _streams[:] = sys.stdin, sys.stdout, sys.stderr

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
            job(watch)
        finally:
            over.set()

    watch = Follower(steps, stop)
    saved = sys.stdin, sys.stdout, sys.stderr, time.sleep, os._exit
    main = sys.modules["__main__"]
    depth, stack = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    time.sleep, os._exit = (lambda _seconds: None), lambda status: sys.exit(status)
    try:
        deadline, room = time.monotonic() + _PATIENCE, _peak_memory() + _MEMORY
        threading.Thread(target=work, daemon=True).start()
        while not over.wait(0.02):
            if time.monotonic() > deadline or _peak_memory() > room:
                watch.stop_at_the_next_line()
    finally:
        if not over.is_set():  # The student pressed Ctrl+C.
            watch.stop_at_the_next_line()
        sys.stdin, sys.stdout, sys.stderr, time.sleep, os._exit = saved
        sys.modules["__main__"] = main
        sys.setrecursionlimit(depth)
        threading.stack_size(stack)
    return whereabouts


def _peak_memory() -> int:
    """In bytes. Windows does not tell."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
