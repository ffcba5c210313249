"""Find the line: search for one small edit of the student's code that makes a task right.

The guest proposes edits that give the reference's replies to a few calls, and the checks confirm
them. It runs after the grade is settled, with fuel and instances of its own.
"""

import copy
from contextlib import ExitStack, closing, suppress
from typing import Any, NamedTuple

from msgspec import Struct

from grader.errors import GraderFault
from grader.grading.attempts import Attempt, Judge
from grader.grading.cases import Case, Failure
from grader.grading.exercise import Exercise
from grader.sandbox.allowance import Allowance, OverLimit
from grader.sandbox.guest.advice import TO_QUESTION
from grader.sandbox.instance import Trap
from grader.sandbox.replies import parse
from grader.sandbox.session import NeverLoads, Session, pack

SEARCH_FUEL = 6_000_000_000
MAX_LINES = 3
_AT_ONCE = 30
_REQUEST_FUEL = 600_000_000
_DEAREST_PROBE = 30_000_000


class Place(NamedTuple):
    rank: int
    line: int
    kind: str


def locate(attempt: Attempt, exercise: Exercise) -> list[Place]:
    """Up to three lines, the least intrusive edit's first."""
    found: dict[int, Place] = {}
    with suppress(OverLimit, NeverLoads), ExitStack() as sessions:
        search = _Search(attempt, exercise, sessions)
        search.run(found)
    places = sorted(found.values())
    if len(places) > MAX_LINES:
        places = [place for place in places if place.rank == places[0].rank]
    return places if len(places) <= MAX_LINES else []


class _Search:
    def __init__(self, attempt: Attempt, exercise: Exercise, sessions: ExitStack) -> None:
        self._trial, self._exercise = attempt.trial, exercise
        self._allowance = Allowance(SEARCH_FUEL)
        used = attempt.trial.session
        self._lines = used.source.lines
        source = exercise.reference.source(used.source.cells, self._allowance, used.source.modules)
        source.endless = set(used.source.endless)
        self._session = sessions.enter_context(
            closing(Session(source, used.variant, used.substitutes))
        )
        failures = sorted(attempt.failures.values(), key=lambda failure: failure.size)
        failing = [probe for failure in failures if (probe := self._probe(failure))][:3]
        # A probe is followed line by line, so a dear call is better left to the checks.
        self._failing = [probe for probe in failing if probe["steps"] < 3 * failing[0]["steps"]]
        exact = [reply.case for reply in self._trial.seen.values() if reply.exact]
        self._probes = self._failing + [
            self._probe_of(c) for c in exact[:: len(exact) // 6 + 1] if c.work < _DEAREST_PROBE / 10
        ]
        # A failing call refutes most edits. If it is dear, a cheap one goes first.
        self._probes.sort(key=lambda probe: probe["steps"] * (1 if probe in self._failing else 2))

    def run(self, found: dict[int, Place]) -> None:
        number, count = 0, self._plan()
        while number < count and len(found) <= MAX_LINES:
            reply = self._session.ask_guest(
                "try_edits",
                _REQUEST_FUEL,
                first=number,
                count=_AT_ONCE,
                probes=self._probes,
                done=list(found),
            )
            tried = parse(reply, _Tried)
            if isinstance(tried, Trap):  # That edit never ends, in a way that only fuel can stop.
                number = max(self._session.reached, number) + 1
                self._plan()
                continue
            number = max(tried.next, number + 1)
            if any(place.rank + 1 < tried.rank for place in found.values()):
                return  # What is left is far more intrusive than what was found.
            if tried.text is not None and tried.kind in TO_QUESTION and self._confirms(tried):
                found[tried.line] = Place(tried.rank, tried.line, tried.kind)

    def _plan(self) -> int:
        trial, outline = self._trial, self._session.outline
        others = {name for task, name in outline.names.items() if task != trial.task.name}
        own = set(trial.function.own_names if trial.function else ()) - others
        editable = [
            at for at in self._session.variant.steps if own.intersection(outline.steps[at].names)
        ]
        reply = self._session.ask_guest(
            "plan_edits",
            _REQUEST_FUEL,
            lines=self._lines,
            task=trial.task.name,
            manner=trial.caller.manner._replace(wrapped=()),
            same_text=self._exercise.settings.same_text if trial.task.prints else None,
            editable=editable,
            failing=self._failing,
        )
        count = parse(reply, int)
        return count if isinstance(count, int) and self._failing else 0

    def _confirms(self, tried: "_Tried") -> bool:
        steps = [s for s in self._session.outline.steps if s.line <= tried.line <= s.last]
        if not steps or tried.text is None:
            return False
        step, cells, first = steps[0], [], 1
        for cell in (cell.split("\n") for cell in self._session.source.cells):
            if first <= step.line < first + len(cell):
                opening = cell[step.line - first]
                margin = opening[: len(opening) - len(opening.lstrip())]
                cell, size = (
                    [
                        *cell[: step.line - first],
                        *(margin + t for t in tried.text),
                        *cell[step.last - first + 1 :],
                    ],
                    len(cell),
                )
            else:
                size = len(cell)
            cells.append("\n".join(cell))
            first += size
        with ExitStack() as sessions:
            try:
                modules = self._session.source.modules
                source = self._exercise.reference.source(cells, self._allowance, modules)
                judge = Judge(self._exercise, source, sessions)
                session = Session(source, self._session.variant, self._session.substitutes)
                failures = judge.attempt(
                    self._trial.task, sessions.enter_context(closing(session)), True
                ).failures
            except GraderFault:
                return False
        self._probes += filter(None, map(self._probe, failures.values()))
        return not failures

    def _probe(self, failure: Failure) -> dict[str, Any] | None:
        reply = failure.reply
        if (
            not reply
            or reply.case.task != self._trial.task.name
            or reply.case.work > _DEAREST_PROBE
        ):
            return None
        return self._probe_of(reply.case, failure.earlier)

    def _probe_of(self, case: Case, earlier: tuple[Case, ...] = ()) -> dict[str, Any]:
        right, calls = case.right, (*earlier, case)
        assert right is not None
        answer = (
            self._exercise.reference.tidy_lines(case.output)
            if self._trial.task.prints
            else right.sent
        )
        asks_its_helper = case.spied and self._trial.watched(self._trial.ask(case)).spied
        spied = case.spied if asks_its_helper else None
        return {
            "calls": pack([copy.deepcopy((call.args, call.keywords)) for call in calls]),
            "steps": 2000 + sum(call.work for call in calls) // 150,
            "spied": spied,
            "right": [
                answer,
                right.crash and right.crash.base,
                right.changed,
                right.spied if spied else None,
            ],
        }


class _Tried(Struct):
    """`text` is the statement after an edit that passes the probes, if there was one."""

    next: int
    text: list[str] | None = None
    line: int = 0
    rank: int = 0
    kind: str = ""
