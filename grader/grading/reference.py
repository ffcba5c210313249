"""The reference in the sandbox. It gives each call its right answer, and its price in fuel."""

import pickle
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.errors import InputError
from grader.grading.caller import Caller
from grader.grading.cases import Case, Cases, Reply
from grader.grading.package import state_of
from grader.grading.settings import Settings, read_settings
from grader.grading.solution import Solution
from grader.grading.tasks import Task
from grader.sandbox.allowance import Allowance
from grader.sandbox.cache import interpreter
from grader.sandbox.guest.calls import Manner
from grader.sandbox.guest.values import rebuilt, tidy_lines
from grader.sandbox.helpers import Helpers
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Crash
from grader.sandbox.session import Session, Source

REFERENCE_FUEL = 5_000_000_000
_CHEAP = 100_000  # Calls that cost less are measured together, and each counts as this much.
_TOGETHER = 50


class Answer(Struct, array_like=True):
    task: str
    call: bytes
    work: int
    sent: Any
    output: str
    changed: list[Any] | None
    spied: list[Any] | None
    crash: Crash | None


class Reference:
    def __init__(self, solution: Solution, settings: Settings) -> None:
        self.settings = settings
        self.solution = solution
        self.tasks: dict[str, Task] = {}  # Known once the checks, which may make cases, are read.
        self.tools: tuple[str, ...] = ()  # The modules that the handout has for students to use.
        self.forgiving = settings.forgiving
        self._cases: dict[tuple[str, bytes], Case] = {}
        self._answered: set[Cases] = set()
        self._helpers = Helpers(self._open)

    def case(self, task: str, /, *args: Any, **keywords: Any) -> Case:
        """Equal calls are one object, so that every check shares the student's one reply."""
        return self._case(task, pickle.dumps((args, keywords)))

    def _case(self, task: str, call: bytes) -> Case:
        if (task, call) not in self._cases:
            self._cases[task, call] = Case(task, *pickle.loads(call))
        return self._cases[task, call]

    def answer(self, cases: Cases) -> None:
        if cases in self._answered:
            return
        new = [case for case in dict.fromkeys(cases) if case.right is None]
        for start in range(0, len(new), _TOGETHER):
            self._caller.session.source.allowance = Allowance()
            together = tuple(new[start : start + _TOGETHER])
            replies: Sequence[Reply] | Trap = Trap.FUEL
            if len(together) > 10:
                replies = self._caller.call(together, _CHEAP * _TOGETHER, len(together))
            if isinstance(replies, Trap):
                replies = list(map(self._measured, together))
            for reply in replies:
                _settle(reply)
        self._answered.add(cases)
        if like := tuple({case.budget_like: None for case in new if case.budget_like}):
            self.answer(like)

    def _measured(self, case: Case) -> Reply:
        """Twice, since the guest may happen to collect earlier calls' garbage during this one."""
        first = self._caller.call_one(case, REFERENCE_FUEL)
        if not first.trap and first.fuel > _CHEAP:
            again = self._caller.call_one(case, REFERENCE_FUEL)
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
            case, value = self._case(a.task, a.call), rebuilt(a.sent, self.forgiving)
            reply = Reply(case, a.sent, value, output=a.output, changed=a.changed, fuel=a.work)
            reply.spied, reply.crash = a.spied, a.crash
            _settle(reply)

    def tidy_lines(self, output: str) -> list[str]:
        return tidy_lines(output, self.settings.same_text)

    def source(
        self, cells: Sequence[str], allowance: Allowance | None = None, modules: Sequence[str] = ()
    ) -> Source:
        """Any program, read for this exercise's tasks."""
        tasks = {
            task.name: {
                "names": [task.name, *task.aliases],
                "helpers": task.helpers,
                "parameters": [*task.parameters, *task.keyword_only],
            }
            for task in self.tasks.values()
        }
        return Source(
            interpreter(), cells, tasks, allowance, self._helpers.answer, self.tools, modules
        )

    def _open(self) -> Session:
        source = self.source([self.solution.source])
        return Session(source, source.outline.as_imported)

    @cached_property
    def _caller(self) -> Caller:
        return Caller(self._open(), self.tasks, Manner(self.forgiving))


def _settle(reply: Reply) -> None:
    case = reply.case
    case.right, case.value, case.output = reply, reply.value, reply.output
    case.work = max(reply.fuel, _CHEAP)


def reference_of(folder: Path) -> Reference:
    """The queens' solution stands at the top of the kit's checkout, and any other in its folder."""
    places = [folder, folder.parents[1]] if folder.parent.name == "grader" else [folder]
    holder = next((place / "solution" for place in places if (place / "solution").is_dir()), None)
    found = [path for path in holder.glob("*.py") if path.name[0] not in "._"] if holder else []
    if len(found) != 1:
        raise InputError(f"{folder / 'solution'} must hold one .py file: the reference")
    return _reference(folder, found[0], state_of(folder), found[0].read_bytes())


@cache
def _reference(folder: Path, path: Path, _state: int, _source: bytes) -> Reference:
    return Reference(Solution(path), read_settings(folder / "exercise.toml"))
