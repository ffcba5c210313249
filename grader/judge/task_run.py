"""One task of one program, asked as little as possible."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from grader.i18n import _
from grader.judge import budget
from grader.judge.caller import WATCHED_STEPS, Caller, each_alone
from grader.judge.cases import Case, Cases, Hidden, Reply, Scenario
from grader.judge.expected import Expected
from grader.judge.failures import Failure, Verdict
from grader.judge.guest.outline import FUNCTION
from grader.judge.guest.stepping import Aim
from grader.judge.guest.values import CUT
from grader.judge.responses import Function, Measures, Question, Stepped
from grader.judge.runner import Trap
from grader.judge.tasks import Task

_T = TypeVar("_T")
_MEASURING_COSTS = 4  # Following a call line by line makes it this many times as expensive.


class TaskRun:
    """All that has been asked of one task, in one session. It gives each call its budget.

    Replies are kept, so any number of checks can look at one run, in any order, and the student's
    code runs once for each case.

        run = judge.run_of(task, judge.own)
        assert run.ask(case) is run.ask(case)
    """

    def __init__(self, task: Task, caller: Caller, expected: Expected) -> None:
        self.task = task
        self.caller = caller
        self.expected = expected
        self.session = session = caller.session
        # A function that no statement names, but that the top-level code made, is written too.
        is_made = task.kind == FUNCTION and task.name in session.set_up.parameters
        made = Function(line=1) if is_made else None
        self.function = session.outline.functions.get(task.name, made)
        self.spelling = session.outline.names.get(task.name, task.name)
        self.requires, self.takes = session.set_up.parameters.get(task.name, (0, 0))
        self.seen: dict[Case, Reply] = {}  # Each as it is in a fresh module.
        self.cases: dict[Case, None] = {}  # All that were run in any way, in order.
        self.first_calls: dict[Case, None] = {}  # Those with which conversations began.
        self.exact_calls: dict[Case, None] = {}  # Those of conversations that went as expected.
        # Those of the module's names that conversations used. None stands for any of them.
        self.names_used: set[str | None] = set()
        self._kept: dict[tuple[str, object], Any] = {}  # All other results, by what was asked.
        self._in_module: tuple[int, list[Case]] = 0, []  # After which request, and with what calls.

    @property
    def is_misnamed(self) -> bool:
        return self.spelling not in (self.task.name, *self.task.aliases)

    def obstacle(self) -> Failure | None:
        """Why the function cannot be called at all."""
        name = self.task.name
        if self.function is None:
            return Failure(_("`{task}` is not written yet.", task=name))
        if self.function.error:
            return Failure(_("`{task}` has a syntax error.", task=name), verdict=Verdict.CRASHED)
        if self.is_misnamed and not self.expected.leniency.accepts_a_misspelt_name:
            failure = self.misnamed()
            failure.doubt = _(
                "{task} was not tried, since the file calls it {name}.",
                task=name,
                name=self.spelling[:60],
            )
            return failure
        return None

    def misnamed(self) -> Failure:
        name = self.spelling[:60]
        return Failure(_("`{name}` should be called `{task}`.", name=name, task=self.task.name))

    def ask(self, case: Case, fuel: int | None = None, with_its_fuel: bool = False) -> Reply:
        """The reply to a call that is the first in its module. `fuel` replaces its budget.

        A call that was made among others is made again if its own fuel is wanted.
        """
        known = self.seen.get(case)
        if known is None or (with_its_fuel and not (known.fuel or known.trap)):
            usual = self._fuel((case,))
            known = self.caller.run_alone(case, fuel or usual)
            self.seen[case] = known
            self._in_module = self.session.requests_made, [case]
        return _unless_it_waits(known)

    def note(self, reply: Reply) -> Reply:
        """Keep a reply that a conversation got, so that its case need not be run."""
        self.expected.answer((reply.case,))
        return self.seen.setdefault(reply.case, reply)

    def can_ask_alone(self, case: Case) -> bool:
        """A reply holds all of an iterator's items, so it cannot hold those of an endless one."""
        self.expected.answer((case,))
        return case.right is None or case.right.sent != CUT

    def budget_for(self, case: Case) -> int:
        return self._fuel((case,))

    def ask_after(self, earlier: list[Case], case: Case) -> Reply:
        """The reply in a module that has had those calls."""
        fuel = self._fuel((case,))
        if self._in_module != (self.session.requests_made, earlier):
            for index, call in enumerate(earlier):
                self.caller.run_alone(call, self._fuel((call,)), continues=index > 0)
        reply = self.caller.run_alone(case, fuel, continues=True)
        self._in_module = self.session.requests_made, [*earlier, case]
        return _unless_it_waits(reply)

    def replies(self, cases: Cases) -> Iterator[Reply]:
        """In order, as far as the first call that traps, and without those that wait."""
        self.expected.answer(cases)
        return self._replies(budget.batches(cases))

    def mismatches(self, cases: Cases) -> Iterator[Reply]:
        """Those of the replies that are not just like the reference's."""
        self.expected.answer(cases)
        batches = [batch for batch in budget.batches(cases) if ("same", batch) not in self._kept]
        return (reply for reply in self._replies(batches) if not reply.is_identical)

    def _replies(self, batches: Sequence[Cases]) -> Iterator[Reply]:
        for batch in batches:
            self._once("at once", batch, self._ask_at_once)
            identical = True
            for case in batch:  # After a trap, asking one by one finds the culprit.
                try:
                    reply = self.seen.get(case) or self.ask(case)
                except Hidden:
                    continue
                identical &= reply.is_identical
                if not reply.waits:
                    yield reply
                if reply.trap:
                    return
            if identical:
                self._kept["same", batch] = True

    def _ask_at_once(self, batch: Cases) -> None:
        """Fill `seen` for many cases, with one request.

        Each gets a fresh module. A helper has so many that they first share one: if its first
        wrong reply is the same in a fresh module, sharing is taken to have changed none of them.
        """
        self._warm_up(batch)
        if len(new := tuple(case for case in batch if case not in self.seen)) < 2:
            return
        replies: list[Reply] | Trap | None = None
        if self.task.is_helper and self.expected.leniency.isolates_calls:
            replies = self._as_one_scenario(batch)
            if not isinstance(replies, Trap) and self._shows_state(replies):
                replies = None
        replies = replies or self.caller.run(each_alone(new), self._fuel(new))
        if not isinstance(replies, Trap):
            self.seen.update({r.case: r for r in replies if r.case not in self.seen})

    def _as_one_scenario(self, cases: Cases) -> list[Reply] | Trap:
        def run(cases: Cases) -> list[Reply] | Trap:
            return self.caller.run((Scenario(cases),), self._fuel(cases))

        return self._once("in one module", cases, run)

    def order_dependent(self, cases: Cases) -> Iterator[tuple[Cases, Reply]]:
        """Replies that are otherwise in a shared module than alone, with the calls before them."""
        self.expected.answer(cases)
        for batch in (batch for batch in budget.batches(cases) if len(batch) > 1):
            if isinstance(replies := self._as_one_scenario(batch), Trap):
                return
            if self._shows_state(replies):
                yield from ((batch[:at], r) for at, r in enumerate(replies) if not r.exact)

    def _shows_state(self, replies: list[Reply]) -> bool:
        odd = next((reply for reply in replies if not (reply.exact or reply.waits)), None)
        return odd is not None and odd.behaviour() != self.ask(odd.case).behaviour()

    def in_one_module(self, cases: Cases) -> list[Reply]:
        """The replies to calls made one after another, as far as the first that traps."""
        if not isinstance(replies := self._as_one_scenario(cases), Trap):
            return list(map(_unless_it_waits, replies))
        return self._once("one by one", cases, self._one_by_one)

    def _one_by_one(self, cases: Cases) -> list[Reply]:
        found = [self.ask(cases[0])]
        for index, case in enumerate(cases[1:], 1):
            if not found[-1].trap:
                found.append(self.ask_after(list(cases[:index]), case))
        return found

    def measure(self, case: Case) -> Measures | None:
        """How a call ran, line by line. None if it does not end."""

        def measure(case: Case) -> Measures | None:
            fuel = _MEASURING_COSTS * self._fuel((case,))
            is_stuck = case in self.seen and self.seen[case].trap
            return None if is_stuck else self.caller.measure(case, fuel)

        return self._once("measures", case, measure)

    def watched(self, reply: Reply, steps: int = WATCHED_STEPS) -> Reply:
        """The reply or, if a trap lost it, how the call began: output, spied calls and lines."""
        if reply.trap not in (Trap.FUEL, Trap.MEMORY, Trap.STACK):
            return reply
        watch = partial(self.caller.watch, steps=steps)
        return self._once(f"first {steps} steps", reply.case, watch) or reply

    def questions(self, reply: Reply) -> list[Question]:
        """What that call asked its spied helper, in detail. It costs another run."""
        return self.caller.questions(reply, self._fuel((reply.case,)))

    def step_through(self, cases: Cases, aim: Aim, first: int) -> Stepped | None:
        return self.caller.step_through(
            cases, aim, first, self._fuel(cases[:-1]) if cases[1:] else 0
        )

    def _once(self, question: str, about: Any, find_out: Callable[[Any], _T]) -> _T:
        if (question, about) not in self._kept:
            self._kept[question, about] = find_out(about)
        result: _T = self._kept[question, about]
        return result

    def _fuel(self, cases: Cases) -> int:
        self.expected.answer(cases)
        self.cases.update(dict.fromkeys(cases))
        self._warm_up(cases)
        return budget.fuel(cases, self.seen)

    def _warm_up(self, cases: Cases) -> None:
        for smaller in budget.warm_up(cases):
            with suppress(Hidden):
                self.ask(smaller, with_its_fuel=True)


def _unless_it_waits(reply: Reply) -> Reply:
    if reply.waits:
        raise Hidden
    return reply
