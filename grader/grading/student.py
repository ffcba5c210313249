"""The `student` that a check receives: one task of one program, asked as little as possible.

Replies are kept, so any number of checks can look at one run.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from grader.grading.budget import batches
from grader.grading.caller import Caller
from grader.grading.cases import Case, Failure, Reply, blocked, unfinished
from grader.grading.exercise import Exercise
from grader.i18n import _
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Function, Measures

Rule = Callable[[Reply], None]  # It raises Failure, or accepts the reply.
Cases = tuple[Case, ...]


class Student:
    def __init__(self, exercise: Exercise, caller: Caller) -> None:
        self.exercise = exercise
        self.caller = caller
        self.task = caller.task
        # A function that no statement names, but that the top-level code made, is written too.
        made = Function(line=1) if self.task.name in caller.session.set_up.parameters else None
        self.function = caller.session.outline.functions.get(self.task.name, made)
        self.name = caller.session.outline.names[self.task.name]
        self.seen: dict[Case, Reply] = {}
        self.last: Reply | None = None  # The reply that a plain `assert` is about.
        self.has_earned = False
        self.spoiled: Failure | None = None  # A call that was wrong only after other calls.
        self._all_exact: set[Cases] = set()
        self._measured: dict[Case, Measures | None] = {}
        self._watched: dict[Case, Reply] = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """`student.someTask(...)` gives what that call returns or, if the task prints, prints."""
        if name != self.task.name:
            raise AttributeError(f"a check of {self.task.name} cannot call {name}")
        return partial(self._answer, name)

    def _answer(self, name: str, *args: Any) -> Any:
        self.last = reply = self.ask(self.exercise.case(name, *args))
        if not reply.finished:
            raise unfinished(reply)
        return reply.output if self.task.prints else reply.value

    def must(self, cases: Cases, rule: Rule) -> None:
        """Every call ends, and keeps the rule. A reply just like the reference's keeps any."""
        self._hold(cases, partial(_ends_and_keeps, rule))

    def should(self, cases: Cases, rule: Rule) -> None:
        """The calls that end keep the rule. The others are another check's to charge."""
        self._hold(cases, lambda reply: rule(reply) if reply.finished else None)

    def passes(self, check: Callable[["Student"], None]) -> bool:
        try:
            check(self)
        except Failure:
            return False
        return True

    def needs(self, *any_of: Callable[["Student"], None]) -> None:
        """Block this check unless one of those passes: no points for what a constant also does."""
        if not any(map(self.passes, any_of)):
            raise blocked()

    def ask(self, case: Case, fuel: int | None = None) -> Reply:
        """The reply to a call that is the first in its module. `fuel` replaces its budget."""
        if case not in self.seen or not self.seen[case].alone:
            self.seen[case] = self.caller.call_one(case, fuel)
        return self.seen[case]

    def replies(self, cases: Cases, exact_too: bool = True) -> Iterator[Reply]:
        """In order, as far as the first call that traps."""
        for batch in batches(cases):
            if not exact_too and batch in self._all_exact:
                continue
            new = tuple(case for case in batch if case not in self.seen)
            if len(new) > 1:
                fresh = not self.task.shares_module or self.spoiled is not None
                replies = self.caller.call(new, each_fresh=fresh)
                if not isinstance(replies, Trap):  # Otherwise, asking one by one finds the culprit.
                    self.seen.update(zip(new, replies, strict=True))
            exact = True
            for case in batch:
                reply = self.seen.get(case) or self.ask(case)
                exact &= reply.exact
                if exact_too or not reply.exact:
                    yield reply
                if reply.trap:
                    return
            if exact:
                self._all_exact.add(batch)

    def in_one_module(self, cases: Cases) -> list[Reply]:
        replies = self.caller.call(cases, each_fresh=False)
        if not isinstance(replies, Trap):
            return replies
        before = self.in_one_module(cases[:-1]) if len(cases) > 1 else []
        stuck = before and before[-1].trap
        return before if stuck else [*before, self.caller.trapped(cases[-1], replies)]

    def cost(self, case: Case) -> int:
        if not (case in self.seen and (self.seen[case].fuel or self.seen[case].trap)):
            self.seen[case] = self.caller.call_one(case)
        return self.seen[case].fuel

    def measure(self, case: Case) -> Measures | None:
        """How a call ran, line by line. None if it does not end."""
        if case not in self._measured:
            stuck = case in self.seen and self.seen[case].trap
            self._measured[case] = None if stuck else self.caller.measure(case)
        return self._measured[case]

    def watched(self, reply: Reply) -> Reply:
        """The reply or, if a trap lost it, how the call began: output, spied calls and lines."""
        if reply.trap not in (Trap.FUEL, Trap.MEMORY, Trap.STACK):
            return reply
        if reply.case not in self._watched:
            self._watched[reply.case] = self.caller.watch(reply.case) or reply
        return self._watched[reply.case]

    def _hold(self, cases: Cases, rule: Rule) -> None:
        for reply in self.replies(cases, exact_too=False):
            if (failure := _failure(rule, reply)) is None:
                continue
            if reply.alone or _failure(rule, self.ask(reply.case)):
                raise failure
            # Earlier calls spoiled this one. That is one mistake, for the second-call check.
            self.spoiled = spoiled(failure, cases[: cases.index(reply.case)])
            self.seen = {case: kept for case, kept in self.seen.items() if kept.alone}
            self._hold(cases, rule)
            return


def spoiled(failure: Failure, earlier: Sequence[Case]) -> Failure:
    failure.what = _("It is right as a first call, but not after others. {what}", what=failure.what)
    failure.earlier = tuple(earlier[-5:])
    return failure


def _ends_and_keeps(rule: Rule, reply: Reply) -> None:
    if not reply.finished:
        raise unfinished(reply)
    rule(reply)


def _failure(rule: Rule, reply: Reply) -> Failure | None:
    try:
        rule(reply)
    except Failure as failure:
        return failure
    return None
