"""How much fuel a call may use: enough for any slow but sound program, and no more."""

from collections.abc import Sequence
from functools import lru_cache

from grader.grading.cases import Case

BASE = 25_000_000
FACTOR = 250  # Copying a two-dimensional board at every try needs about half of this.
HEADROOM = 12  # How much worse, beside the reference, a larger call may be than the earlier ones.
PER_TASK = 100_000_000_000
_LARGEST_BATCH = 12_000_000  # In work. It bounds what one endless loop in a batch can burn.


class Budget:
    """One task's account. It turns strict once the function has shown that it does not end."""

    def __init__(self) -> None:
        self.spent = 0
        self.most_finished = 0  # The work of the dearest call that came to an end.
        self.runaways: list[int] = []  # The work of each call that did not.
        self._slowness = 0.0  # The most fuel that it has used for each unit of the reference's.

    def fuel(self, cases: Sequence[Case]) -> int:
        work = sum(case.work for case in cases)
        allowance = work + max(case.allowance - case.work for case in cases)
        if self.spent > PER_TASK:
            return BASE
        if any(self.most_finished < runaway <= allowance for runaway in self.runaways):
            return BASE + int(min(2 * self._slowness, FACTOR) * work)
        # A program that has been quick so far does not need a slow one's budget to be found out.
        factor = min(HEADROOM * max(self._slowness, 1), FACTOR) if self._slowness else FACTOR
        return 2 * BASE + int(factor * allowance)

    def note_finished(self, cases: Sequence[Case], fuel: int) -> None:
        if works := [case.work for case in cases]:
            self.most_finished = max(self.most_finished, *works)
            self._slowness = max(self._slowness, fuel / sum(works))

    @property
    def hopeless(self) -> bool:
        enough = len(self.runaways) >= 3 and not self.most_finished
        return enough or (bool(self.runaways) and self.spent > PER_TASK)


@lru_cache(maxsize=256)
def batches(cases: tuple[Case, ...]) -> list[tuple[Case, ...]]:
    """Cut a list of calls into growing batches, so that a wrong function is found out early."""
    found: list[list[Case]] = []
    limit = room = 0
    for case in cases:
        if case.work > room:
            found.append([])
            room, limit = limit, min(max(4 * limit, 3_000_000), _LARGEST_BATCH)
        found[-1].append(case)
        room -= case.work
    return [tuple(batch) for batch in found]
