"""One variant of a program, loaded in a runner. A trap ends an instance, and another is started."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.errors import GraderFault
from grader.i18n import _
from grader.judge.allowance import OverLimit
from grader.judge.cases import Cases, Scenario
from grader.judge.decoder import decode
from grader.judge.guest.calls import Options
from grader.judge.guest.variants import Variant
from grader.judge.packing import NO_DEFAULTS, Defaults, pack_scenarios
from grader.judge.responses import RunReport, SetUp
from grader.judge.runner import HOST_CALL_FUEL, HelperAnswer, Instance, Trap
from grader.judge.source import OUTLINE_FUEL, Source

LOAD_FUEL = 2_000_000_000  # About three million lines of Python.
_EXPENSIVE_LOAD = 5_000_000  # Above this, a fresh module is made from a snapshot.
_SECOND_OPINION_FUEL = 2_000_000_000
HELPER_CALL_FUEL = 500_000  # What the time that it takes to ask the reference is worth.
_FUEL_PER_CHARACTER = 100


class NeverLoads(Exception):
    """Run as Python would run it, the file does not come to an end."""


class Request(NamedTuple):
    """Scenarios to run together. The fuel is for all their cases, and loading comes on top."""

    scenarios: tuple[Scenario, ...]
    fuel: int
    options: Options = Options()
    steps: int = 0  # If it is given, the run is measured, and stopped after that many lines.
    defaults: Defaults = NO_DEFAULTS

    @property
    def cases(self) -> Cases:
        if len(self.scenarios) == 1:
            return self.scenarios[0].cases
        return tuple(case for scenario in self.scenarios for case in scenario.cases)

    @property
    def continues(self) -> bool:
        return self.scenarios[0].continues


class Session:
    """One variant of a program, ready to run scenarios, with stand-ins for the helpers named.

    Scenarios share one instance, in which the module is made again for each. That is quick, but a
    logger or a library's cache outlives a module: where `may_remember` is true, a wrong reply
    counts only after `repeat_in_a_new_instance`.

        with closing(Session(source)) as session:
            report, fuel_used = session.run(Request((Scenario((case,)),), fuel=10**8))
    """

    def __init__(
        self, source: Source, variant: Variant | None = None, stand_ins: Sequence[str] = ()
    ) -> None:
        self.source = source
        self.outline = source.outline
        self.variant = source.outline.variants.essential if variant is None else variant
        self.stand_ins = tuple(stand_ins)
        self.requests_made = 0
        self.uses_a_snapshot = False
        self._shared: Instance | None = None  # The program is loaded in it, while it is alive.
        self._new: Instance | None = None  # It holds the latest module, if `_shared` does not.
        self._idle: Instance | None = None  # A conversation has ended in it.
        self._was_loaded = False
        self._since_load: list[Request] = []
        self._first_load_fuel = self._fuel_per_load = 0
        try:
            self.set_up = self._load()
        except BaseException:
            self.close()
            raise

    @property
    def may_remember(self) -> bool:
        """Whether the last reply may owe something to the modules that came before its own."""
        return self._new is None and (self.uses_a_snapshot or self.source.has_imports)

    def run(
        self, request: Request, in_a_new_instance: bool = False
    ) -> tuple[RunReport | Trap, int]:
        """The guest's report, and the fuel that the cases used."""
        self.requests_made += 1
        if not request.continues or (self._new and not self._new.alive):
            self._since_load = []
            is_new = in_a_new_instance and not request.continues
            self._replace_new(self._start(self.source.instance()) if is_new else None)
        self._since_load.append(request)
        instance, allowance = self._new or self._loaded(), self.source.allowance
        loads = 0 if request.continues else len(request.scenarios)
        loading = loads * (self._first_load_fuel if self._new else self._fuel_per_load)
        body, used = instance.request(
            "run",
            allowance.grant(request.fuel + 2 * loading),
            scenarios=pack_scenarios(request.scenarios, request.defaults),
            continues=request.continues,
            steps=request.steps,
            options=request.options,
        )
        allowance.charge(used)
        report = decode(body, RunReport)
        if isinstance(report, Trap) or report.ran_out_of_memory:
            instance.close()  # At once, since it may hold all the memory that it can.
        return report, max(used - loading, 0)

    def repeat_in_a_new_instance(self, ran_away: bool) -> tuple[RunReport | Trap, int]:
        """Make the last request again, after those that went before it in its one module.

        A slow search would burn its whole budget again, so one that `ran_away` gets only enough
        fuel to show that something left behind was the cause.
        """
        requests = list(self._since_load)
        requests[0] = requests[0]._replace(scenarios=(Scenario(requests[0].cases),))
        if ran_away:
            requests[-1] = requests[-1]._replace(fuel=min(requests[-1].fuel, _SECOND_OPINION_FUEL))
        result = self.run(requests[0], in_a_new_instance=True)
        for request in requests[1:]:
            if self._new and self._new.alive:
                result = self.run(request)
        return result

    def ask_guest(self, name: str, fuel: int, **arguments: Any) -> str | Trap:
        """Any other request of guest/server.py, with the file loaded."""
        return self.source.request(self._loaded(), name, fuel, **arguments).body

    def _loaded(self) -> Instance:
        if not (self._shared and self._shared.alive):
            self._load()
        assert self._shared is not None
        return self._shared

    @property
    def borrows(self) -> bool:
        """Whether a stand-in is the reference's own object, which only a conversation can reach."""
        return any(self.source.tasks[name].is_borrowed for name in self.stand_ins)

    def instance_for_a_conversation(self) -> Instance:
        """It has the program, and nothing that an earlier module could have left."""
        idle, self._idle = self._idle, None
        is_clean = not (self.requests_made or self.uses_a_snapshot or self.source.has_imports)
        if idle is None and is_clean and self._shared and self._shared.alive:
            idle, self._shared = self._shared, None  # Many exercises need no other instance.
        return idle or self._start(self.source.instance())

    def take_back(self, instance: Instance) -> None:
        """A program that imports nothing can leave nothing behind, so its instance serves again."""
        if instance.alive and self._idle is None and not self.source.has_imports:
            self._idle = instance
        else:
            instance.close()

    @property
    def reached(self) -> int:
        return self._shared.reached if self._shared else -1

    def close(self) -> None:
        for instance in filter(None, (self._shared, self._idle)):
            instance.close()
        self._replace_new(None)

    def _replace_new(self, instance: Instance | None) -> None:
        if self._new:
            self._new.close()
        self._new = instance

    def _ask_helper(self, call: str, fuel: int) -> HelperAnswer:
        if self.source.helpers is None:
            return HelperAnswer(Trap.OTHER, 0)
        allowed = tuple(name for name in self.stand_ins if not self.source.tasks[name].is_borrowed)
        answer = self.source.helpers.answer(call, allowed, fuel)
        characters = len(call) + (len(answer.effect) if isinstance(answer.effect, str) else 0)
        work = max(answer.fuel, HELPER_CALL_FUEL)
        self.source.allowance.charge(work + _FUEL_PER_CHARACTER * characters)
        return answer

    @property
    def _steps(self) -> tuple[int, ...]:
        return tuple(step for step in self.variant.steps if step not in self.source.endless)

    def _start(self, instance: Instance) -> Instance:
        """Hand the program to an instance, without running any of it."""
        instance.ask_helper = self._ask_helper
        helpers = self.source.helpers
        replaced = [self.source.tasks[name] for name in self.stand_ins]
        started, _fuel = self.source.request(
            instance,
            "start",
            OUTLINE_FUEL,
            compiled=self.outline.compiled,
            variant=self.variant._replace(steps=self._steps),
            names=self.outline.names,
            stand_ins={task.name: [*task.parameters, *task.keyword_only] for task in replaced},
            known={
                t.name: helpers.known(t.name) for t in replaced if helpers and not t.is_borrowed
            },
        )
        if isinstance(started, Trap):
            raise GraderFault("the runner failed while starting")
        return instance

    def _load(self) -> SetUp:
        while isinstance(set_up := self._try_to_load(shared := self._new_shared()), int):
            shared.close()
            if self.variant.live:
                raise NeverLoads
            if set_up not in self._steps:  # It lied.
                raise OverLimit(_("The code outside its functions makes Python itself stop."))
            self.source.endless.add(set_up)
        if self._first_load_fuel - HOST_CALL_FUEL * len(self.variant.steps) > _EXPENSIVE_LOAD:
            self.uses_a_snapshot = True
            self._count_as_set_up(self.source.request(shared, "keep", LOAD_FUEL).fuel)
        if shared.alive:
            self._fuel_per_load = self.source.request(shared, "restore", LOAD_FUEL).fuel
        if not shared.alive:
            raise OverLimit(_("The code outside its functions builds too much data."))
        self._was_loaded = True
        return set_up

    def _new_shared(self) -> Instance:
        if self._shared:
            self._shared.close()
        self._shared, self._idle = self._idle or self.source.instance(), None
        return self._shared

    def _count_as_set_up(self, fuel: int) -> None:
        """Loading it again is our doing, and counts only towards the total."""
        if not self._was_loaded:
            self.source.allowance.reserve_for_set_up(fuel)

    def _try_to_load(self, instance: Instance) -> SetUp | int:
        """What the top-level code left or, if it did not come to an end, the step that did not."""
        body, self._first_load_fuel = self.source.request(
            self._start(instance), "set_up", LOAD_FUEL, rivals=self.outline.rivals
        )
        self._count_as_set_up(self._first_load_fuel)
        set_up = decode(body, SetUp)
        if isinstance(set_up, Trap):
            return instance.reached
        lines = {line for line, crash in set_up.failures.items() if crash.kind == "MemoryError"}
        return next((at for at in self._steps if self.outline.steps[at].line in lines), set_up)
