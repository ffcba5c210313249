"""Send calls to the sandbox, and turn what comes back into replies."""

import pickle
from functools import lru_cache
from typing import Any

from grader.grading.cases import Case, Cases, Reply
from grader.grading.tasks import Task
from grader.sandbox.guest.calls import Manner
from grader.sandbox.guest.values import rebuilt
from grader.sandbox.instance import Trap
from grader.sandbox.replies import BatchReply, Crash, Measures, Question
from grader.sandbox.session import Session, pack

_TRAP_MEANS = {Trap.STACK: Crash("RecursionError"), Trap.EXIT: Crash("SystemExit")}
_UNLIMITED_STEPS = 10**9
_WATCHED_STEPS = 2000
_WATCHED_FUEL = 200_000_000
_RECORDING_FUEL = 400_000_000


class Caller:
    """Makes one task's calls in a session. A reply that is not exact is that of a new instance."""

    def __init__(self, session: Session, tasks: dict[str, Task], manner: Manner) -> None:
        self.session = session
        self._tasks = tasks
        self.manner = manner
        self._remembers = False  # A new instance has given another reply than the shared one.

    def call(self, cases: Cases, fuel: int, loads: int) -> list[Reply] | Trap:
        """Calls of one task: in the last module, in one fresh module, or each in its own."""
        if loads > 1:
            return self._each_in_its_own_module(cases, fuel)
        replies = self._replies(cases, *self._send(cases, fuel, loads, self._remembers))
        if not self.session.may_remember or _are_exact(replies):
            return replies
        again = self._replies(cases, *self.session.repeat_in_a_new_instance())
        if _behaviour(again) == _behaviour(replies):
            return replies
        self._remembers = True
        return again

    def _each_in_its_own_module(self, cases: Cases, fuel: int) -> list[Reply] | Trap:
        replies = self._replies(cases, *self._send(cases, fuel, len(cases)))
        if isinstance(replies, Trap) or not self.session.may_remember:
            return replies
        for index in [index for index, reply in enumerate(replies) if not reply.exact]:
            alone = cases[index : index + 1]
            again = self._replies(alone, *self._send(alone, fuel, 1, new_instance=True))
            if isinstance(again, Trap):
                return again
            self._remembers |= again[0].behaviour() != replies[index].behaviour()
            if not self._remembers:
                break
            replies[index] = again[0]
        return replies

    def call_one(self, case: Case, fuel: int, loads: int = 1) -> Reply:
        replies = self.call((case,), fuel, loads)
        return self.trapped(case, replies) if isinstance(replies, Trap) else replies[0]

    def measure(self, case: Case, fuel: int) -> Measures | None:
        batch = self._observe(case, fuel, _UNLIMITED_STEPS)
        return None if isinstance(batch, Trap) or batch.crashes else batch.measures

    def watch(self, case: Case) -> Reply | None:
        """Repeat the start of a call that trapped, to learn what it was doing."""
        replies = self._replies((case,), self._observe(case, _WATCHED_FUEL, _WATCHED_STEPS))
        return None if isinstance(replies, Trap) else replies[0]

    def questions(self, reply: Reply, fuel: int) -> list[Question]:
        """Repeat a call, or the start of one that trapped, to see what it asks its spied helper."""
        fuel, steps = (_WATCHED_FUEL, _WATCHED_STEPS) if reply.trap else (fuel, 0)
        batch = self._observe(reply.case, fuel + _RECORDING_FUEL, steps, detailed=True)
        return [] if isinstance(batch, Trap) else batch.questions

    def trapped(self, case: Case, trap: Trap) -> Reply:
        return Reply(case, crash=_TRAP_MEANS.get(trap), trap=trap)

    def _observe(
        self, case: Case, fuel: int, steps: int, detailed: bool = False
    ) -> BatchReply | Trap:
        """There is no right reply to compare this with, so in doubt it gets a new instance."""
        new_instance = self._remembers or self.session.uses_a_snapshot
        batch, _used = self._send((case,), fuel, 1, new_instance, steps, detailed)
        return self._checked((case,), batch)

    def _send(
        self,
        cases: Cases,
        fuel: int,
        loads: int,
        new_instance: bool = False,
        steps: int = 0,
        detailed: bool = False,
    ) -> tuple[BatchReply | Trap, int]:
        task = self._tasks[cases[0].task]
        manner = self.manner._replace(
            wrapped=self.manner.wrapped if steps == _UNLIMITED_STEPS else (),
            spied=next((case.spied for case in cases if case.spied), None),
            detailed=detailed,
        )
        required = len(task.parameters) - len(task.defaults)
        needs, _takes = self.session.set_up.parameters.get(task.name, (0, 0))
        forgotten = max(needs - required, 0) if manner.forgiving else 0
        packed = _packed(cases, required, _Defaults(task.defaults[:forgotten]))
        return self.session.call(task.name, packed, fuel, loads, manner, steps, new_instance)

    def _checked(self, cases: Cases, batch: BatchReply | Trap) -> BatchReply | Trap:
        if isinstance(batch, Trap):
            return batch
        if len(batch.values) != len(cases):
            return Trap.OTHER
        exhausted = any(crash.kind == "MemoryError" for crash in batch.crashes.values())
        overflowed = batch.overflowed and self._tasks[cases[0].task].prints
        return Trap.MEMORY if exhausted or overflowed else batch

    def _replies(
        self, cases: Cases, sent_back: BatchReply | Trap, used: int = 0
    ) -> list[Reply] | Trap:
        if isinstance(batch := self._checked(cases, sent_back), Trap):
            return batch
        prints = self._tasks[cases[0].task].prints
        noted = {*batch.outputs, *batch.changed, *batch.crashes, *batch.spied, *batch.asked}
        replies = []
        for index, (case, sent) in enumerate(zip(cases, batch.values, strict=True)):
            right = case.right
            known = right is not None and sent == right.sent
            value = case.value if known else rebuilt(sent, self.manner.forgiving)
            reply = Reply(case, sent, value)
            if index in noted:
                reply.output = batch.outputs.get(index, "")
                reply.changed = batch.changed.get(index)
                reply.crash = batch.crashes.get(index)
                reply.spied = batch.spied.get(index)
                reply.asked = index in batch.asked
            if right is not None:
                reply.exact = (
                    (reply.output == case.output if prints else known or value == case.value)
                    and reply.changed == right.changed
                    and not (reply.asked or reply.crash or right.crash)
                )
            replies.append(reply)
        replies[-1].is_argument = batch.is_argument
        if len(replies) == 1:
            replies[0].fuel = used or 1
        return replies


def _are_exact(replies: list[Reply] | Trap) -> bool:
    return not isinstance(replies, Trap) and all(reply.exact for reply in replies)


def _behaviour(replies: list[Reply] | Trap) -> object:
    return replies if isinstance(replies, Trap) else [reply.behaviour() for reply in replies]


class _Defaults(tuple[Any, ...]):
    """Hashable, whatever the defaults are."""

    def __hash__(self) -> int:
        return len(self)


@lru_cache(maxsize=512)
def _packed(cases: Cases, required: int, forgotten: _Defaults) -> str:
    """Defaults that the student's `def` forgot are passed, so that the slip is charged once."""
    calls, no_keywords = [], dict[str, Any]()
    for case in cases:
        args = case.args if case.keywords else case.args + forgotten[len(case.args) - required :]
        args, keywords = pickle.loads(pickle.dumps((args, case.keywords)))  # None may share a list.
        calls.append((args, keywords or no_keywords))
    return pack(calls)
