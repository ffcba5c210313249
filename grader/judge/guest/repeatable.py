"""Make a program do the same on every run."""

import os
import random
import site
import time
from typing import Any


def make_repeatable() -> None:
    """Clocks tick when read, sleeping takes no time, and all chance comes from one seed."""
    now = [0.0]

    def sleep(seconds: Any) -> None:
        now[0] += seconds

    def clock() -> float:
        now[0] += 0.001
        return now[0]

    for name in ("time", "monotonic", "perf_counter", "process_time"):
        setattr(time, name, clock)
        setattr(time, name + "_ns", lambda: int(clock() * 1e9))
    time.sleep = sleep
    entropy, seed = random.Random(0), random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = random._inst.seed
    os.urandom = random._urandom = entropy.randbytes  # type: ignore[attr-defined]
    os.system = lambda command: 127  # Beginners clear the screen with it. No shell runs.
    site.setquit()  # Python was started without `site`, which is where `exit()` comes from.
