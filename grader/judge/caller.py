"""Run scenarios in a session, and turn the guest's reports into replies."""

from grader.judge.cases import Case, Cases, Reply, Scenario
from grader.judge.decoder import decode
from grader.judge.expected import Expected
from grader.judge.guest.calls import Options
from grader.judge.guest.stepping import LOOPS, Aim
from grader.judge.packing import NO_DEFAULTS, Defaults, pack_scenarios
from grader.judge.responses import Crash, Measures, Question, RunReport, Stepped
from grader.judge.runner import Trap
from grader.judge.session import LOAD_FUEL, Request, Session

_TRAP_MEANS = {Trap.STACK: Crash("RecursionError"), Trap.EXIT: Crash("SystemExit")}
_UNLIMITED_STEPS = 10**9
WATCHED_STEPS = 2000
WATCHED_FUEL = 200_000_000
_RECORDING_FUEL = 400_000_000


class Caller:
    """Runs one task's scenarios, and compares each reply with the one that is expected.

    Where a shared instance may remember an earlier scenario, a wrong reply is asked for again in a
    new one. If the two ever differ, every later wrong reply comes from a new instance.

        [reply] = caller.run((Scenario((case,)),), fuel=10**8)
    """

    def __init__(self, session: Session, expected: Expected, options: Options) -> None:
        self.session = session
        self.options = options
        self._expected = expected
        self._remembers = False  # A new instance has given another reply than the shared one.

    def run(self, scenarios: tuple[Scenario, ...], fuel: int) -> list[Reply] | Trap:
        """A reply for each case, in order. A trap loses them all."""
        request = self._request(scenarios, fuel)
        is_alone = len(scenarios) == 1
        replies = self._replies(request, *self.session.run(request, self._remembers and is_alone))
        if not self.session.may_remember or _are_exact(replies):
            return replies
        if not is_alone:
            return replies if isinstance(replies, Trap) else self._confirmed(request, replies)
        again = self._replies(request, *self.session.repeat_in_a_new_instance(replies is Trap.FUEL))
        if _behaviour(again) == _behaviour(replies):
            return replies
        self._remembers = True
        return again

    def run_alone(self, case: Case, fuel: int, continues: bool = False) -> Reply:
        """The reply to one case, which may tell of a trap."""
        replies = self.run((Scenario((case,), continues),), fuel)
        return trapped(case, replies) if isinstance(replies, Trap) else replies[0]

    def _confirmed(self, request: Request, replies: list[Reply]) -> list[Reply] | Trap:
        """Repeat each scenario that went wrong, unless the first shows that nothing lingers."""
        confirmed: list[Reply] = []
        for scenario in request.scenarios:
            own = replies[len(confirmed) : len(confirmed) + len(scenario.cases)]
            if not _are_exact(own):
                alone = request._replace(scenarios=(scenario,))
                again = self._replies(alone, *self.session.run(alone, in_a_new_instance=True))
                if isinstance(again, Trap):
                    return again
                self._remembers |= _behaviour(again) != _behaviour(own)
                if not self._remembers:
                    return replies
                own = again
            confirmed += own
        return confirmed

    def measure(self, case: Case, fuel: int) -> Measures | None:
        """How a call runs, line by line, or None if it does not end well."""
        request = self._request((Scenario((case,)),), fuel, _UNLIMITED_STEPS)
        options = request.options._replace(wrapped=self.options.wrapped)
        report = self._observe(request._replace(options=options))
        return None if isinstance(report, Trap) or report.crashes else report.measures

    def watch(self, case: Case, steps: int) -> Reply | None:
        """Repeat the start of a call that trapped, to learn what it was doing."""
        request = self._request((Scenario((case,)),), WATCHED_FUEL, steps)
        replies = self._replies(request, self._observe(request))
        return None if isinstance(replies, Trap) else replies[0]

    def questions(self, reply: Reply, fuel: int) -> list[Question]:
        """Repeat a call, or the start of one that trapped, to see what it asks its spied helper."""
        fuel, steps = (WATCHED_FUEL, WATCHED_STEPS) if reply.trap else (fuel, 0)
        request = self._request((Scenario((reply.case,)),), fuel + _RECORDING_FUEL, steps)
        report = self._observe(request._replace(options=request.options._replace(detailed=True)))
        return [] if isinstance(report, Trap) else report.questions

    def step_through(self, cases: Cases, aim: Aim, first: int, fuel: int) -> Stepped | None:
        """Repeat the cases in one module, and record the steps of the last from the `first` on."""
        request, source = self._request((Scenario(cases),), fuel), self.session.source
        instance = self.session.instance_for_a_conversation()
        body, _fuel = source.request(
            instance,
            "step_through",
            fuel + _RECORDING_FUEL + LOAD_FUEL,
            scenarios=[pack_scenarios((alone,), request.defaults) for alone in each_alone(cases)],
            options=self.options,
            aim=aim,
            first=first,
            lines=source.lines if aim.kind == LOOPS else [],
        )
        self.session.take_back(instance)
        found = decode(body, Stepped)
        return None if isinstance(found, Trap) else found

    def _observe(self, request: Request) -> RunReport | Trap:
        """There is no right reply to compare this with, so in doubt it gets a new instance."""
        in_a_new_instance = self._remembers or self.session.uses_a_snapshot
        return self._checked(request, self.session.run(request, in_a_new_instance)[0])

    def _request(self, scenarios: tuple[Scenario, ...], fuel: int, steps: int = 0) -> Request:
        defaults = NO_DEFAULTS
        if task := self._expected.tasks.get(scenarios[0].cases[0].task):
            required, _takes = self.session.set_up.parameters.get(task.name, (0, 0))
            forgotten = self._expected.leniency.defaults_to_pass(task, required)
            defaults = Defaults(task.name, task.required, forgotten)
        spied = (case.spied for scenario in scenarios for case in scenario.cases if case.spied)
        options = self.options._replace(wrapped=(), spied=next(spied, None))
        return Request(scenarios, fuel, options, steps, defaults)

    def _checked(self, request: Request, report: RunReport | Trap) -> RunReport | Trap:
        if isinstance(report, Trap):
            return report
        cases = request.cases
        if len(report.values) != len(cases):
            return Trap.OTHER
        overflowed = report.overflowed and self._expected.prints(cases[0])
        return Trap.MEMORY if report.ran_out_of_memory or overflowed else report

    def _replies(
        self, request: Request, received: RunReport | Trap, used: int = 0
    ) -> list[Reply] | Trap:
        if isinstance(report := self._checked(request, received), Trap):
            return report
        noted = {*report.outputs, *report.changed, *report.crashes, *report.spied}
        noted.update(report.asked, report.waiting)
        replies = []
        for index, (case, sent) in enumerate(zip(request.cases, report.values, strict=True)):
            right = case.right
            if right and index not in noted and sent == right.sent and _only_returns(right):
                # Nearly every reply of a class is such a one, so it takes the short way.
                replies.append(Reply(case, sent, right.value, exact=True, is_identical=True))
            else:
                replies.append(self._reply(case, report, index))
        replies[-1].is_argument = report.is_argument
        if len(replies) == 1:
            replies[0].fuel = used or 1
        return replies

    def _reply(self, case: Case, report: RunReport, index: int) -> Reply:
        sent = report.values[index]
        reply = Reply(
            case,
            sent,
            self._expected.leniency.value(sent),
            output=report.outputs.get(index, ""),
            changed=report.changed.get(index),
            asked=index in report.asked,
            spied=report.spied.get(index),
            crash=report.crashes.get(index),
            # Only a forged report says so where the stand-ins have their answers.
            waits=index in report.waiting and self._expected.helpers is None,
        )
        if case.right:
            reply.exact = self._is_exact(reply, case.right)
            reply.is_identical = reply.exact and reply.output == case.right.output
        return reply

    def _is_exact(self, reply: Reply, right: Reply) -> bool:
        if reply.crash or right.crash or reply.waits:
            return False
        prints = self._expected.prints(reply.case)
        if reply.case.digest:
            if self._expected.digest_of(reply) != reply.case.digest:
                return False
            # The student has found the hidden answer, so the exercise's rules can now use it.
            right.sent, right.value = reply.sent, reply.value
            right.output = reply.output if prints else ""
            reply.case.digest = None
        if prints:
            is_same = reply.output == right.output
        else:
            is_same = reply.sent == right.sent or reply.value == right.value
        return is_same and reply.changed == right.changed and not reply.asked


def trapped(case: Case, trap: Trap) -> Reply:
    return Reply(case, crash=_TRAP_MEANS.get(trap), trap=trap)


def each_alone(cases: Cases) -> tuple[Scenario, ...]:
    return tuple(Scenario((case,)) for case in cases)


def _only_returns(right: Reply) -> bool:
    return not (right.output or right.changed or right.crash or right.case.digest)


def _are_exact(replies: list[Reply] | Trap) -> bool:
    return not isinstance(replies, Trap) and all(reply.exact for reply in replies)


def _behaviour(replies: list[Reply] | Trap) -> object:
    return replies if isinstance(replies, Trap) else [reply.behaviour() for reply in replies]
