"""How much fuel a call may use: enough for any slow but sound program, and no more."""

from collections.abc import Mapping
from functools import lru_cache

from grader.judge.cases import Case, Cases, Reply

BASE = 25_000_000
FACTOR = 250  # A search that copies all its data at every try needs about half of this.
HEADROOM = 12  # How much worse, beside the reference, a larger call may be than its warm-up.
REFERENCE_FUEL = 20_000_000_000  # For one call of the reference.
_LARGEST_BATCH = 20_000_000  # In work. It bounds what one endless loop in a batch can burn.


def fuel(cases: Cases, seen: Mapping[Case, Reply]) -> int:
    """`seen` holds the replies to their warm-up."""
    if not cases[0].budget_like and not warm_up(cases):
        return 2 * BASE + FACTOR * sum(case.work for case in cases)
    return 2 * BASE + max(_after(case, [seen[small] for small in case.warm_up]) for case in cases)


def _after(case: Case, smaller: list[Reply]) -> int:
    """A program that was quick on small calls needs no slow one's budget to be found out."""
    slowness = max((r.fuel / r.case.work for r in smaller if r.finished), default=0)
    if any(reply.ran_away for reply in smaller):
        return int(min(max(2 * slowness, 4), FACTOR) * case.work)
    factor = min(HEADROOM * max(slowness, 1), FACTOR) if slowness else FACTOR
    return int(factor * max(case.work, (case.budget_like or case).work))


@lru_cache(maxsize=1024)
def warm_up(cases: Cases) -> Cases:
    return tuple(dict.fromkeys(small for case in cases for small in case.warm_up))


@lru_cache(maxsize=256)
def batches(cases: Cases) -> list[Cases]:
    """Cut a list of calls into growing batches, so that a wrong function is found out early."""
    found: list[list[Case]] = []
    limit = room = 0
    for case in cases:
        if case.work > room:
            found.append([])
            room, limit = limit, min(max(4 * limit, 5_000_000), _LARGEST_BATCH)
        found[-1].append(case)
        room -= case.work
    return [tuple(batch) for batch in found]
