"""The reference in the sandbox. It gives each call its right answer, and its price in fuel."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.errors import InputError
from grader.grading.helpers import Helpers
from grader.grading.oracle import Oracle
from grader.grading.package import state_of
from grader.grading.relay import Relay
from grader.grading.settings import Settings, read_settings
from grader.grading.solution import Solution
from grader.grading.student_module import StudentModule
from grader.grading.usual_calls import usual_effects
from grader.judge.allowance import Allowance
from grader.judge.arguments import Arguments
from grader.judge.budget import REFERENCE_FUEL
from grader.judge.caller import Caller, each_alone
from grader.judge.cases import Case, Cases, Reply
from grader.judge.expected import Borrower, Expected
from grader.judge.function_texts import all_functions
from grader.judge.guest.digests import digest
from grader.judge.guest.operations import CALL
from grader.judge.guest.outline import CLASS, SCRIPT_TASK
from grader.judge.guest.variants import NOTHING
from grader.judge.leniency import leniency
from grader.judge.responses import Crash
from grader.judge.runner import Trap
from grader.judge.session import NeverLoads, Session
from grader.judge.tasks import Task
from grader.runners.sandbox.instance import Sandbox

_CHEAP = 100_000  # Calls that cost less are measured together, and each counts as this much.
_TOGETHER = 50


class Answer(Struct, array_like=True):
    kind: str
    task: str
    arguments: bytes
    work: int
    sent: Any
    output: str
    changed: list[Any] | None
    spied: list[Any] | None
    crash: Crash | None


class Reference(Expected):
    """The instructor's solution, which runs in the sandbox to answer any case once.

    Its `tasks` are known only once the checks have been read, and those may already make cases.
    """

    def __init__(self, folder: Path, solution: Solution, settings: Settings) -> None:
        super().__init__(
            solution.path.stem, Sandbox(), leniency(settings.forgiving), settings.same_text
        )
        self.folder = folder
        self.names = tuple(solution.definitions)
        self.right_functions = all_functions(solution.source)
        self.student_module = StudentModule(solution)
        self.settings = settings
        self.solution = solution
        self.helpers = Helpers(self.open_session, self._usual_effects)
        self._answered: set[Cases] = set()

    def fixture(self, arguments: Arguments) -> Oracle:
        return Oracle(self.solution, self, arguments)

    def settle(self, tasks: dict[str, Task], also_used: tuple[str, ...] = ()) -> None:
        self.tasks, self.also_used = tasks, also_used
        vars(self).pop("_caller", None)  # Its session was opened for other tasks.

    def borrowed(self, link: Borrower, links: ExitStack) -> dict[str, Any]:
        """A borrowed class brings the classes that go with it, such as its exceptions."""
        names = [name for name in link.session.stand_ins if self.tasks[name].is_borrowed]
        if not names:
            return {}
        solution = self.solution
        reached = set[str]().union(*map(solution.reached_by, names)) - self.tasks.keys()
        known = [name for name in reached if name in self.also_used or solution.is_given(name)]
        names += sorted(name for name in known if solution.kind_of(name) == CLASS)
        return links.enter_context(closing(Relay(self._lender, link))).values_of(names)

    def answer(self, cases: Cases) -> None:
        if cases in self._answered:
            return
        new = [case for case in dict.fromkeys(cases) if case.right is None]
        for start in range(0, len(new), _TOGETHER):
            self._caller.session.source.allowance = Allowance()
            together = tuple(new[start : start + _TOGETHER])
            replies: Sequence[Reply] | Trap = Trap.FUEL
            if len(together) > 10:
                replies = self._caller.run(each_alone(together), _CHEAP * _TOGETHER)
            if isinstance(replies, Trap):
                replies = list(map(self._measured, together))
            for reply in replies:
                _settle(reply)
        self._answered.add(cases)
        if like := tuple({case.budget_like: None for case in new if case.budget_like}):
            self.answer(like)

    def _measured(self, case: Case) -> Reply:
        """Twice, since the guest may happen to collect earlier calls' garbage during this one."""
        first = self._caller.run_alone(case, REFERENCE_FUEL)
        if not first.trap and first.fuel > _CHEAP:
            again = self._caller.run_alone(case, REFERENCE_FUEL)
            first.fuel = min(first.fuel, again.fuel or first.fuel)
        return first

    def answers(self) -> list[Answer]:
        known = ((key, case, case.right) for key, case in self._cases.items())
        return [
            Answer(*key, case.work, r.sent, r.output, r.changed, r.spied, r.crash)
            for key, case, r in known
            if r and not r.trap
        ]

    def learn(self, answers: list[Answer]) -> None:
        for a in answers:
            case, value = self._interned(a.kind, a.task, a.arguments), self.leniency.value(a.sent)
            reply = Reply(case, a.sent, value, output=a.output, changed=a.changed, fuel=a.work)
            reply.spied, reply.crash = a.spied, a.crash
            _settle(reply)

    def note_the_usual_cases(self) -> None:
        """Call it once the checks have run on the reference, and before any student is judged."""
        answered = (case for case in self._cases.values() if case.right and case.right.finished)
        self.usual_cases = tuple(answered)

    def _usual_effects(self, helper: str) -> str:
        callers = {task.name for task in self.tasks.values() if helper in task.helpers}
        calls = (c for c in self.usual_cases if c.task in callers and c.kind == CALL)
        return usual_effects(self.solution, helper, tuple(sorted(calls, key=str)))

    def open_session(self) -> Session:
        """The reference as Python imports it, or not loaded at all if it is only a script."""
        source = self.source([self.solution.source])
        if any(task.kind != SCRIPT_TASK for task in self.tasks.values()):
            with suppress(NeverLoads):
                return Session(source, source.outline.as_imported)
        return Session(source, NOTHING)

    @cached_property
    def _caller(self) -> Caller:
        return Caller(self.open_session(), self, self.leniency.options)

    @cached_property
    def _lender(self) -> Session:
        return self.open_session()


def _settle(reply: Reply) -> None:
    case = reply.case
    case.right = reply
    case.spied_digests = tuple(map(digest, reply.spied or ()))
    case.work = max(reply.fuel, _CHEAP)


def reference_of(folder: Path) -> Reference:
    """The reference of the exercise in that folder. It is the same object until a file changes."""
    holder = folder / "solution"
    if not holder.is_dir():
        holder = (folder / read_settings(folder / "exercise.toml").solution_folder).resolve()
    found = [path for path in holder.glob("*.py") if path.name[0] not in "._"]
    if len(found) != 1:
        raise InputError(f"{folder / 'solution'} must hold one .py file: the reference")
    return _reference(folder, found[0], state_of(folder), found[0].read_bytes())


@cache
def _reference(folder: Path, path: Path, _state: int, _source: bytes) -> Reference:
    return Reference(folder, Solution(path), read_settings(folder / "exercise.toml"))
