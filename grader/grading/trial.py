"""One task of one program, asked as little as possible.

Replies are kept, so any number of checks can look at one run, in any order.
"""

from collections.abc import Iterator, Sequence

from grader.grading import budget
from grader.grading.caller import Caller
from grader.grading.cases import Case, Cases, Failure, Reply
from grader.grading.reference import Reference
from grader.grading.tasks import Task
from grader.i18n import _
from grader.results import Verdict
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Function, Measures, Question

_MEASURING_COSTS = 4  # Following a call line by line makes it this many times dearer.


class Trial:
    def __init__(self, task: Task, caller: Caller, reference: Reference) -> None:
        self.task = task
        self.caller = caller
        self.reference = reference
        self.session = session = caller.session
        # A function that no statement names, but that the top-level code made, is written too.
        made = Function(line=1) if task.name in session.set_up.parameters else None
        self.function = session.outline.functions.get(task.name, made)
        self.spelling = session.outline.names[task.name]
        self.requires, self.takes = session.set_up.parameters.get(task.name, (0, 0))
        self.seen: dict[Case, Reply] = {}  # Each as the first call in its module.
        self._together: dict[Cases, list[Reply] | Trap] = {}
        self._asked: set[Cases] = set()
        self._all_exact: set[Cases] = set()
        self._measured: dict[Case, Measures | None] = {}
        self._watched: dict[Case, Reply] = {}
        self._in_module: tuple[int, list[Case]] = 0, []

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
        if self.is_misnamed and not self.reference.forgiving:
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

    def ask(self, case: Case, fuel: int | None = None) -> Reply:
        """The reply to a call that is the first in its module. `fuel` replaces its budget."""
        if case not in self.seen:
            self.cost(case, fuel)
        return self.seen[case]

    def cost(self, case: Case, fuel: int | None = None) -> int:
        if not (case in self.seen and (self.seen[case].fuel or self.seen[case].trap)):
            usual = self._fuel((case,))
            self.seen[case] = self.caller.call_one(case, fuel or usual)
            self._in_module = self.session.calls_made, [case]
        return self.seen[case].fuel

    def ask_after(self, earlier: list[Case], case: Case) -> Reply:
        """The reply in a module that has had those calls."""
        fuel = self._fuel((case,))
        if self._in_module != (self.session.calls_made, earlier):
            for index, call in enumerate(earlier):
                self.caller.call_one(call, self._fuel((call,)), loads=int(index == 0))
        reply = self.caller.call_one(case, fuel, loads=0)
        self._in_module = self.session.calls_made, [*earlier, case]
        return reply

    def replies(self, cases: Cases) -> Iterator[Reply]:
        """In order, as far as the first call that traps."""
        self.reference.answer(cases)
        return self._replies(budget.batches(cases))

    def surprises(self, cases: Cases) -> Iterator[Reply]:
        """Those of the replies that are not just like the reference's."""
        self.reference.answer(cases)
        new = [batch for batch in budget.batches(cases) if batch not in self._all_exact]
        return (reply for reply in self._replies(new) if not reply.exact)

    def _replies(self, batches: Sequence[Cases]) -> Iterator[Reply]:
        for batch in batches:
            if batch not in self._asked:
                self._asked.add(batch)
                self._ask_at_once(batch)
            exact = True
            for case in batch:  # After a trap, asking one by one finds the culprit.
                reply = self.seen.get(case) or self.ask(case)
                exact &= reply.exact
                yield reply
                if reply.trap:
                    return
            if exact:
                self._all_exact.add(batch)

    def _ask_at_once(self, batch: Cases) -> None:
        """A helper's calls are so many that they share a module, unless that shows in a reply."""
        self._warm_up(batch)
        if len(new := tuple(case for case in batch if case not in self.seen)) < 2:
            return
        replies: list[Reply] | Trap | None = None
        if self.task.is_helper and self.reference.forgiving:
            replies = self._in_one_request(batch)
            if not isinstance(replies, Trap) and self._shows_state(replies):
                replies = None
        replies = replies or self.caller.call(new, self._fuel(new), loads=len(new))
        if not isinstance(replies, Trap):
            self.seen.update({r.case: r for r in replies if r.case not in self.seen})

    def _in_one_request(self, cases: Cases) -> list[Reply] | Trap:
        if cases not in self._together:
            self._together[cases] = self.caller.call(cases, self._fuel(cases), loads=1)
        return self._together[cases]

    def spoiled(self, cases: Cases) -> Iterator[tuple[Cases, Reply]]:
        """Replies that are otherwise in a shared module than alone, with the calls before them."""
        self.reference.answer(cases)
        for batch in (batch for batch in budget.batches(cases) if batch[1:]):
            if isinstance(replies := self._in_one_request(batch), Trap):
                return
            if self._shows_state(replies):
                yield from ((batch[:at], r) for at, r in enumerate(replies) if not r.exact)

    def _shows_state(self, replies: list[Reply]) -> bool:
        odd = next((reply for reply in replies if not reply.exact), None)
        return odd is not None and odd.behaviour() != self.ask(odd.case).behaviour()

    def in_one_module(self, cases: Cases) -> list[Reply]:
        """As far as the first call that traps."""
        if not isinstance(replies := self._in_one_request(cases), Trap):
            return replies
        found = [self.ask(cases[0])]
        for index, case in enumerate(cases[1:], 1):
            if not found[-1].trap:
                found.append(self.ask_after(list(cases[:index]), case))
        return found

    def measure(self, case: Case) -> Measures | None:
        """How a call ran, line by line. None if it does not end."""
        if case not in self._measured:
            stuck = case in self.seen and self.seen[case].trap
            fuel = _MEASURING_COSTS * self._fuel((case,))
            self._measured[case] = None if stuck else self.caller.measure(case, fuel)
        return self._measured[case]

    def watched(self, reply: Reply) -> Reply:
        """The reply or, if a trap lost it, how the call began: output, spied calls and lines."""
        if reply.trap not in (Trap.FUEL, Trap.MEMORY, Trap.STACK):
            return reply
        if reply.case not in self._watched:
            self._watched[reply.case] = self.caller.watch(reply.case) or reply
        return self._watched[reply.case]

    def questions(self, reply: Reply) -> list[Question]:
        """What that call asked its spied helper, in detail. It costs another run."""
        return self.caller.questions(reply, self._fuel((reply.case,)))

    def _fuel(self, cases: Cases) -> int:
        self.reference.answer(cases)
        self._warm_up(cases)
        return budget.fuel(cases, self.seen)

    def _warm_up(self, cases: Cases) -> None:
        for smaller in budget.warm_up(cases):
            self.cost(smaller)
