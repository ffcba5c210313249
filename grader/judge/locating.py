"""Find the line: search for one small edit of the student's code that makes a task right.

The guest proposes edits that give the reference's replies to a few calls, and the checks confirm
them. If there is none, and a check may accept other answers, it proposes edits that give new ones.
It runs after the grade is settled, with fuel and instances of its own.
"""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any, NamedTuple

from grader.errors import GraderFault
from grader.judge.allowance import Allowance, OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.cases import Case, Cases, Hidden, Reply, Scenario
from grader.judge.decoder import decode
from grader.judge.failures import Failure
from grader.judge.guest.advice import TO_QUESTION
from grader.judge.guest.operations import SCRIPT
from grader.judge.guest.outline import SCRIPT_TASK
from grader.judge.packing import pack_scenarios
from grader.judge.responses import EditsTried, Step
from grader.judge.rubric import Rubric
from grader.judge.runner import Trap
from grader.judge.session import NeverLoads, Session

SEARCH_FUEL = 6_000_000_000
MAX_LINES = 3
_AT_ONCE = 30
_REQUEST_FUEL = 600_000_000
_MOST_PROBE_FUEL = 30_000_000


class Place(NamedTuple):
    """A line where one edit is enough, how intrusive that edit is, and its kind."""

    rank: int
    line: int
    kind: str


def locate(attempt: Attempt, rubric: Rubric, deadline: float = math.inf) -> list[Place]:
    """Up to three lines, the least intrusive edit's first. `deadline` is by `time.monotonic`."""
    found: dict[int, Place] = {}
    with suppress(OverLimit, NeverLoads, Hidden), ExitStack() as sessions:
        search = _Search(attempt, rubric, sessions)
        search.search(found, deadline)
        if not found and any(f.allows_other_answers for f in attempt.failures.values()):
            search.accept_any_new_answer()
            search.search(found, deadline)
    places = sorted(found.values())
    if len(places) > MAX_LINES:
        places = [place for place in places if place.rank == places[0].rank]
    return places if len(places) <= MAX_LINES else []


class _Search:
    def __init__(self, attempt: Attempt, rubric: Rubric, sessions: ExitStack) -> None:
        self._run, self._rubric = attempt.run, rubric
        self._attempt = attempt
        self._is_open = False  # Answers other than the reference's are put to the checks too.
        self._allowance = Allowance(SEARCH_FUEL)
        used = attempt.run.session
        self._lines = used.source.lines
        source = rubric.expected.source(used.source.cells, self._allowance, used.source.modules)
        source.endless = set(used.source.endless)
        self._session = sessions.enter_context(
            closing(Session(source, used.variant, used.stand_ins))
        )
        failures = sorted(attempt.failures.values(), key=lambda failure: failure.size)
        failing = [probe for failure in failures if (probe := self._probe(failure))][:3]
        # A probe is followed line by line, so an expensive call is left to the checks.
        self._failing = [probe for probe in failing if probe["steps"] < 3 * failing[0]["steps"]]
        exact = [reply.case for reply in self._run.seen.values() if reply.exact]
        self._probes = self._failing + [
            self._probe_of(c)
            for c in exact[:: len(exact) // 6 + 1]
            if c.work < _MOST_PROBE_FUEL / 10
        ]
        # A failing call refutes most edits. If it is expensive, a cheap one goes first.
        self._probes.sort(key=lambda probe: probe["steps"] * (1 if probe in self._failing else 2))

    def search(self, found: dict[int, Place], deadline: float) -> None:
        number, count = 0, self._plan()
        while number < count and len(found) <= MAX_LINES and time.monotonic() < deadline:
            reply = self._session.ask_guest(
                "try_edits",
                _REQUEST_FUEL,
                first=number,
                count=_AT_ONCE,
                probes=self._probes,
                done=list(found),
            )
            tried = decode(reply, EditsTried)
            if isinstance(tried, Trap):  # That edit never ends, in a way that only fuel can stop.
                number = max(self._session.reached, number) + 1
                self._plan()
                continue
            number = max(tried.next, number + 1)
            if any(place.rank + 1 < tried.rank for place in found.values()):
                return  # What is left is far more intrusive than what was found.
            if tried.text is not None and tried.kind in TO_QUESTION and self._confirms(tried):
                found[tried.line] = Place(tried.rank, tried.line, tried.kind)

    def accept_any_new_answer(self) -> None:
        """From now on, the checks hear of every edit whose answers they have not yet refused."""
        self._is_open = True
        failures = self._attempt.failures.values()
        self._probes = list(filter(None, map(self._probe, failures)))

    def _plan(self) -> int:
        run, outline = self._run, self._session.outline
        others = {name for task, name in outline.names.items() if task != run.task.name}
        own = set(run.function.own_names if run.function else ()) - others
        editable = [
            at for at in self._session.variant.steps if own.intersection(outline.steps[at].names)
        ]
        if run.task.kind == SCRIPT_TASK:
            editable = [at for at, step in enumerate(outline.steps) if step.defines not in others]
        reply = self._session.ask_guest(
            "plan_edits",
            _REQUEST_FUEL,
            lines=self._lines,
            options=run.caller.options._replace(wrapped=()),
            same_text=self._rubric.expected.same_text,
            editable=editable,
            failing=self._failing,
        )
        count = decode(reply, int)
        return count if isinstance(count, int) and self._failing else 0

    def _confirms(self, tried: EditsTried) -> bool:
        steps = [s for s in self._session.outline.steps if s.line <= tried.line <= s.last]
        if not steps or tried.text is None:
            return False
        cells = _with_statement(self._session.source.cells, steps[0], tried.text)
        with ExitStack() as sessions:
            try:
                modules = self._session.source.modules
                source = self._rubric.expected.source(cells, self._allowance, modules)
                judge = Judge(self._rubric, source, sessions)
                session = Session(source, self._session.variant, self._session.stand_ins)
                failures = judge.attempt(
                    self._run.task, sessions.enter_context(closing(session)), True
                ).failures
            except GraderFault:
                return False
        self._probes += filter(None, map(self._probe, failures.values()))
        return not failures

    def _probe(self, failure: Failure) -> dict[str, Any] | None:
        reply = failure.reply
        if (
            not (reply and failure.is_repeatable)
            or reply.case.task != self._run.task.name
            or reply.case.work > _MOST_PROBE_FUEL
        ):
            return None
        probe = self._probe_of(reply.case, failure.earlier, failure.is_about_output)
        if self._is_open and failure.allows_other_answers:
            probe["refused"] = [self._answer(reply, probe["prints"]), reply.changed]
        return probe

    def _answer(self, reply: Reply, prints: bool) -> Any:
        """As the guest will have it."""
        if reply.case.kind == SCRIPT:
            return self._rubric.expected.answer_in(reply)
        return self._rubric.expected.tidy_lines(reply.output) if prints else reply.sent

    def _probe_of(self, case: Case, earlier: Cases = (), prints: bool = False) -> dict[str, Any]:
        right, calls = case.right, (*earlier, case)
        assert right is not None
        prints = prints or self._rubric.expected.prints(case)
        answer = self._answer(right, prints)
        asks_its_helper = right.spied and self._run.watched(self._run.ask(case)).spied
        spied = case.spied if asks_its_helper else None
        return {
            "scenario": pack_scenarios((Scenario(calls),)),
            "steps": 2000 + sum(call.work for call in calls) // 150,
            "prints": prints,
            "is_script": case.kind == SCRIPT,
            "refused": None,
            "spied": spied,
            "salt": case.digest and case.salt,
            "right": [
                case.digest or answer,
                right.crash and right.crash.base,
                right.changed,
                right.spied if spied else None,
            ],
        }


def _with_statement(cells: Sequence[str], step: Step, text: list[str]) -> list[str]:
    """The same cells, with that text in place of one statement."""
    edited, first = [], 1
    for cell in cells:
        lines = cell.split("\n")
        start, end = step.line - first, step.last - first + 1
        first += len(lines)
        if 0 <= start < len(lines):
            margin = lines[start].removesuffix(lines[start].lstrip())
            lines[start:end] = [margin + line for line in text]
        edited.append("\n".join(lines))
    return edited
