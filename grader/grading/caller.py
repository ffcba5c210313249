"""Send one task's calls to the sandbox, within its budget, and turn the answers into replies."""

from functools import lru_cache
from typing import Any

from grader.grading.budget import Budget
from grader.grading.cases import Case, Reply, blocked
from grader.grading.exercise import Task
from grader.sandbox.instance import Trap
from grader.sandbox.replies import BatchReply, Crash, Measures
from grader.sandbox.session import Helpers, Session, pack

_TRAP_MEANS = {Trap.STACK: Crash("RecursionError"), Trap.EXIT: Crash("SystemExit")}
_UNLIMITED_STEPS = 10**9
_WATCHED_STEPS = 2000
_MEASURING_COSTS = 4  # Following a call line by line makes it this many times dearer.
_WATCHED_FUEL = 100_000_000


class Caller:
    def __init__(self, session: Session, task: Task, helpers: Helpers) -> None:
        self.session = session
        self.task = task
        self.helpers = helpers
        self.budget = Budget()
        self.needs, self.takes = session.set_up.parameters.get(task.name, (0, 0))

    def call(self, cases: tuple[Case, ...], each_fresh: bool) -> list[Reply] | Trap:
        return self._within_budget(cases, self.budget.fuel(cases), each_fresh)

    def call_one(self, case: Case, fuel: int | None = None) -> Reply:
        replies = self._within_budget((case,), fuel or self.budget.fuel([case]), each_fresh=True)
        reply = self.trapped(case, replies) if isinstance(replies, Trap) else replies[0]
        if reply.ran_away and fuel is None:
            self.budget.runaways.append(case.work)
        return reply

    def measure(self, case: Case) -> Measures | None:
        fuel = _MEASURING_COSTS * self.budget.fuel([case])
        batch, _used = self._send((case,), fuel, each_fresh=True, steps=_UNLIMITED_STEPS)
        return None if isinstance(batch, Trap) or batch.crashes else batch.measures

    def watch(self, case: Case) -> Reply | None:
        """Repeat the start of a call that trapped, to learn what it was doing."""
        batch, _used = self._send((case,), _WATCHED_FUEL, each_fresh=True, steps=_WATCHED_STEPS)
        return None if isinstance(batch, Trap) else self._replies((case,), batch, alone=True)[0]

    def trapped(self, case: Case, trap: Trap) -> Reply:
        confidential = bool(self.session.substitutes)
        return Reply(case, None, False, True, confidential, crash=_TRAP_MEANS.get(trap), trap=trap)

    def _within_budget(
        self, cases: tuple[Case, ...], fuel: int, each_fresh: bool
    ) -> list[Reply] | Trap:
        if self.budget.hopeless:
            raise blocked()
        batch, used = self._send(cases, fuel, each_fresh, steps=0)
        if isinstance(batch, Trap):
            return batch
        replies = self._replies(cases, batch, each_fresh)
        self.budget.note_finished([reply.case for reply in replies if not reply.crash], used)
        if len(replies) == 1:
            replies[0].fuel = used or 1
        return replies

    def _send(
        self, cases: tuple[Case, ...], fuel: int, each_fresh: bool, steps: int
    ) -> tuple[BatchReply | Trap, int]:
        helpers = self.helpers._replace(
            wrapped=self.helpers.wrapped if steps == _UNLIMITED_STEPS else (),
            spied=next((case.spied for case in cases if case.spied), None),
        )
        required = len(self.task.parameters) - len(self.task.defaults)
        batch, used = self.session.call(
            self.task.name,
            _packed(cases, required, self.task.defaults[: max(self.needs - required, 0)]),
            fuel,
            loads=len(cases) if each_fresh else 1,
            helpers=helpers,
            steps=steps,
        )
        self.budget.spent += used
        if isinstance(batch, Trap):
            return batch, used
        if len(batch.values) != len(cases):
            return Trap.OTHER, used
        exhausted = any(crash.kind == "MemoryError" for crash in batch.crashes.values())
        return Trap.MEMORY if exhausted or (batch.overflowed and self.task.prints) else batch, used

    def _replies(self, cases: tuple[Case, ...], batch: BatchReply, alone: bool) -> list[Reply]:
        prints, confidential = self.task.prints, bool(self.session.substitutes)
        replies = [
            Reply(case, value, not prints and value == case.value, alone, confidential)
            for case, value in zip(cases, batch.values, strict=True)
        ]
        replies[0].alone = True
        noted = {*batch.outputs, *batch.changed, *batch.crashes, *batch.spied}
        for index in range(len(cases)) if prints else noted.intersection(range(len(cases))):
            reply = replies[index]
            reply.output = batch.outputs.get(index, "")
            reply.changed_to = batch.changed.get(index)
            reply.crash = batch.crashes.get(index)
            reply.spied = batch.spied.get(index)
            same = reply.output == reply.case.output if prints else reply.exact
            reply.exact = same and reply.crash is None and reply.changed_to is None
        return replies


@lru_cache(maxsize=512)
def _packed(cases: tuple[Case, ...], required: int, forgotten: tuple[Any, ...]) -> str:
    """Defaults that the student's `def` forgot are passed, so that the slip is charged once."""
    return pack([case.args + forgotten[len(case.args) - required :] for case in cases])
