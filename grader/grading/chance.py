"""An exercise's own code draws the same numbers for every student."""

import random
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def seeded(seed: int | str = 0) -> Iterator[None]:
    state = random.getstate()
    random.setstate(random.Random(seed).getstate())  # A check's own `random.seed` means more.
    try:
        yield
    finally:
        random.setstate(state)
