"""Each task's verdict: in the file's best reading, and never for the fault of a task it calls."""

from typing import NamedTuple

from grader.handout.home import faults, judging, running
from grader.handout.home.asking import Asker
from grader.handout.home.faults import Fault
from grader.handout.home.source import Source
from grader.handout.home.words import _


class Verdict(NamedTuple):
    fault: Fault | None = None
    waits_for: tuple[str, ...] = ()  # Failing tasks, on which some calls that went wrong rest.
    partly: bool = False  # The calls that do not rest on them are right.
    reading: int = 0

    @property
    def rank(self) -> int:
        return 0 if self.fault else 1 + self.partly if self.waits_for else 3


class Judge:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.endless: set[int] = set()
        self._untried = running.loaders(source.outline, self.endless)
        self.loaders = [next(self._untried)]
        self.left_out = dict(self.loaders[0].failures)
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

    def asker(self, task: str, reading: int) -> Asker:
        return Asker(task, self.loaders[reading], self._reaches(task))

    def doubted(self, task: str) -> set[str]:
        """Of two tasks that call each other, neither can wait for the other."""
        called = (other for other in self._reaches(task) if task not in self._reaches(other))
        return {other for other in called if self.verdict(other).rank < 3}

    def _reaches(self, task: str) -> list[str]:
        return list(self.source.outline.functions.get(task, {}).get("reaches", ()))

    def _best(self, task: str) -> Verdict:
        if obstacle := self.obstacle(task):
            return Verdict(obstacle)
        best, first_fault = self._in_reading(task, 0)
        if first_fault:
            self.loaders += self._untried
            for reading in range(1, len(self.loaders)):
                if best.rank < 3 and self._may_differ(first_fault, self.asker(task, reading)):
                    best = max(best, self._in_reading(task, reading)[0], key=lambda v: v.rank)
        return best

    def _may_differ(self, fault: Fault, asker: Asker) -> bool:
        """One call is far cheaper than judging again."""
        if not fault.reply or fault.earlier or "examples" in fault.reply.call:
            return True
        old, new = fault.reply, asker.alone(fault.reply.call)
        same = (old.sent, old.changed, old.crash) == (new.sent, new.changed, new.crash)
        return not (same or old.ran_away and new.ran_away)

    def _in_reading(self, task: str, reading: int) -> tuple[Verdict, Fault | None]:
        """With the first thing that went wrong, whoever's fault it was."""
        doubted, waits_for, first = self.doubted(task), set[str](), None
        partly = True
        for fault in filter(None, judging.tried(self.asker(task, reading), self.source)):
            first = first or fault
            if not (fault.reply and fault.reply.ran & doubted):
                return Verdict(fault, reading=reading), first
            waits_for |= fault.reply.ran & doubted
            # If even the smallest call needs the helper, the others will.
            if fault.reply.ran_away or [fault.reply.call] == self.asker(task, 0).about["calls"][:1]:
                partly = False
                break
        return Verdict(None, tuple(sorted(waits_for)), partly, reading), first
