"""Each task's verdict: in the file's best variant, and never for the fault of a task it calls."""

from typing import NamedTuple

from support import faults, judging, running
from support.asking import Asker
from support.faults import Fault
from support.source import Source
from support.translated import _

_PASSED = 3


class Verdict(NamedTuple):
    fault: Fault | None = None
    waits_for: tuple[str, ...] = ()  # Failing tasks, on which some calls that went wrong rest.
    partly: bool = False  # The calls that do not rest on them are right.
    variant: int = 0

    @property
    def rank(self) -> int:
        """A wrong answer says more than a crash for want of set-up."""
        if not self.fault:
            return 1 + self.partly if self.waits_for else _PASSED
        crash = self.fault.reply.crash if self.fault.reply else None
        return -1 if crash and crash["kind"] in ("NameError", "AttributeError") else 0


class Judge:
    def __init__(self, source: Source, other_variants: bool = True) -> None:
        self.source, self._other_variants = source, other_variants
        self.endless: set[int] = set()
        self._untried = running.loaders(source.outline, self.endless)
        self.loaders = [next(self._untried)]
        self.left_out = dict(self.loaders[0].failures)
        self._askers: dict[tuple[str, int], Asker] = {}
        self._verdicts: dict[str, Verdict] = {}

    def verdict(self, task: str) -> Verdict:
        if task not in self._verdicts:
            self._verdicts[task] = self._best(task)
        return self._verdicts[task]

    def obstacle(self, task: str) -> Fault | None:
        function = self.source.outline.functions.get(task)
        if function is None:
            return Fault(_("{task} is not written yet.", task=task))
        error = function["error"]
        return faults.of_syntax(error[0], error[1], self.source) if error else None

    def asker(self, task: str, variant: int) -> Asker:
        if (task, variant) not in self._askers:
            self._askers[task, variant] = Asker(task, self.loaders[variant], self._reaches(task))
        return self._askers[task, variant]

    def doubted(self, task: str) -> set[str]:
        """Of two tasks that call each other, neither can wait for the other."""
        called = (other for other in self._reaches(task) if task not in self._reaches(other))
        return {other for other in called if self.verdict(other).rank < _PASSED}

    def _reaches(self, task: str) -> list[str]:
        return list(self.source.outline.functions.get(task, {}).get("reaches", ()))

    def _best(self, task: str) -> Verdict:
        if obstacle := self.obstacle(task):
            return Verdict(obstacle)
        best = self._in_variant(task, 0)
        first_fault = best.fault
        if first_fault and first_fault.reply and first_fault.reply.ran_away:
            return best  # So would it in the other variants, and dearly.
        if first_fault and self._other_variants:
            self.loaders += self._untried
            for variant in range(1, len(self.loaders)):
                if best.rank < _PASSED and self._may_differ(first_fault, self.asker(task, variant)):
                    best = max(best, self._in_variant(task, variant), key=lambda v: v.rank)
        return best

    def _may_differ(self, fault: Fault, asker: Asker) -> bool:
        """One call is far cheaper than judging again."""
        old = fault.reply
        if not old or fault.earlier or "examples" in old.call:
            return True
        new = asker.alone(old.call)
        return (old.sent, old.changed, old.crash) != (new.sent, new.changed, new.crash)

    def _in_variant(self, task: str, variant: int) -> Verdict:
        asker, doubted = self.asker(task, variant), self.doubted(task)
        # If even the smallest call needs a failing task, nothing can be told.
        for call in asker.about["calls"][: bool(doubted)]:
            if needed := asker.alone(call).ran & doubted:
                return Verdict(None, tuple(sorted(needed)), False, variant)
        waits_for: set[str] = set()
        for fault in filter(None, judging.tried(asker, self.source)):
            if not (fault.reply and fault.reply.ran & doubted):
                return Verdict(fault, variant=variant)
            waits_for |= fault.reply.ran & doubted
            if fault.reply.ran_away:
                return Verdict(None, tuple(sorted(waits_for)), False, variant)
        return Verdict(None, tuple(sorted(waits_for)), True, variant)
