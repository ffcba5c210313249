"""Find the line: search for one small edit of the student's code that makes a task right.

The guest proposes edits that give the reference's replies to a few calls, and the checks confirm
them. If there is none, and a check may accept other answers, it proposes edits that give new ones.
If there is still none, it goes on from the few edits that came nearest, for a second.
It runs after the grade is settled, with fuel and instances of its own.
"""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.errors import GraderFault
from grader.judge.allowance import Allowance, OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.cases import Case, Cases, Hidden, Reply, Scenario
from grader.judge.decoder import decode
from grader.judge.failures import Failure
from grader.judge.function_texts import function_around
from grader.judge.guest.advice import TO_QUESTION
from grader.judge.guest.operations import SCRIPT
from grader.judge.guest.outline import SCRIPT_TASK
from grader.judge.mistakes import Mistake
from grader.judge.naming import mistake_in
from grader.judge.packing import pack_scenarios
from grader.judge.responses import EditFound, EditsTried, Step
from grader.judge.rubric import Rubric
from grader.judge.runner import Trap
from grader.judge.session import NeverLoads, Session
from grader.judge.task_run import TaskRun
from grader.judge.typos import typos_in

SEARCH_FUEL = 6_000_000_000
MAX_LINES = 3
_AT_ONCE = 30
_BRIEF_RANK = 1
_FIRST_EDITS = 2  # That a second one is looked for after.
_MOST_SCORED = 60
_MOST_SAMPLES = 15  # Right ones, and as many wrong ones.
_SAMPLES_FUEL = 4_000_000
_REQUEST_FUEL = 600_000_000
_MOST_PROBE_FUEL = 30_000_000


class Place(NamedTuple):
    """A line where one edit is enough, how intrusive that edit is, and its kind."""

    rank: int
    line: int
    kind: str


class Located(NamedTuple):
    """Each of the places is enough by itself, unless they are a pair, of which both are needed."""

    places: Sequence[Place] = ()
    is_a_pair: bool = False
    mistakes: Sequence[Mistake] = ()  # Of a pair: what is left once the other edit is made.

    def moved(self, down: int) -> "Located":
        return self._replace(places=[p._replace(line=p.line + down) for p in self.places])


def locate(
    attempt: Attempt, rubric: Rubric, deadline: float = math.inf, is_brief: bool = False
) -> Located:
    """Up to three lines, the least intrusive edit's first. `deadline` is by `time.monotonic`.

    A brief search tries only the least intrusive edits, and no pairs.
    """
    run, known = attempt.run, rubric.lines
    if known is None or run.function is None or deadline < math.inf:
        return _searched(attempt, rubric, deadline, is_brief)
    # A classmate's function may stand elsewhere in the file, but an edit is of its very text.
    top, source = run.function.line, run.session.source
    steps = (run.session.outline.steps[at] for at in _editable(run))
    text = tuple((step.line - top, *source.lines_of(step)) for step in steps)
    if (located := known.find(run, (text, is_brief))) is None:
        located = _searched(attempt, rubric, deadline, is_brief).moved(-top)
        known.keep(run, located, (text, is_brief))
    return located.moved(top)


def _searched(attempt: Attempt, rubric: Rubric, deadline: float, is_brief: bool) -> Located:
    found: dict[int, Place] = {}
    with suppress(OverLimit, NeverLoads, Hidden), ExitStack() as sessions:
        search = _Search(attempt, rubric, sessions, Allowance(SEARCH_FUEL))
        search.search(found, deadline, _BRIEF_RANK if is_brief else math.inf)
        if is_brief:
            return _fewest(found)
        if not found and any(f.allows_other_answers for f in attempt.failures.values()):
            search.accept_any_new_answer()
            search.search(found, deadline)
        if not found:
            return _pair(search, rubric, deadline)
    return _fewest(found)


def _fewest(found: dict[int, Place]) -> Located:
    places = sorted(found.values())
    if len(places) > MAX_LINES:
        places = [place for place in places if place.rank == places[0].rank]
    return Located(places if len(places) <= MAX_LINES else [])


def _pair(search: "_Search", rubric: Rubric, deadline: float) -> Located:
    for first in search.nearest_edits()[:_FIRST_EDITS]:
        with suppress(OverLimit, GraderFault), ExitStack() as sessions:
            half_fixed = search.attempt_with(first, sessions, until_failure=False)
            found: dict[int, Place] = {}
            rest = _Search(half_fixed, rubric, sessions, search.allowance)
            rest.search(found, deadline, is_a_second_edit=True)
            if second := rest.last_found:
                line = search.line_before(first, second.line)
                if line == first.line:
                    return Located()
                places = [
                    Place(first.rank, first.line, first.kind),
                    Place(second.rank, line, second.kind),
                ]
                halves = [half_fixed, *search.with_only_the_second(first, second, sessions)]
                named = (mistake_in(half, half.failures, rubric) for half in reversed(halves))
                # Only a wrong program says what the code does, whatever else is wrong with it.
                mistakes = {n.mistake.id: n.mistake for n in named if n and n.mistake.is_a_program}
                return Located(places, True, list(mistakes.values()))
    return Located()


class _Search:
    def __init__(
        self, attempt: Attempt, rubric: Rubric, sessions: ExitStack, allowance: Allowance
    ) -> None:
        self.allowance = allowance
        self.last_found: EditFound | None = None
        self._promising: dict[int, int] = {}  # By an edit's number, how near it comes.
        self._run, self._rubric = attempt.run, rubric
        self._attempt = attempt
        self._is_open = False  # Answers other than the reference's are put to the checks too.
        used = attempt.run.session
        self._lines = used.source.lines
        source = used.source.with_another(allowance)
        self._session = sessions.enter_context(
            closing(Session(source, used.variant, used.stand_ins))
        )
        failures = sorted(attempt.failures.values(), key=lambda failure: failure.size)
        failing = [probe for failure in failures if (probe := self._probe(failure))][:3]
        # A probe is followed line by line, so an expensive call is left to the checks.
        self._failing = [probe for probe in failing if probe["steps"] < 3 * failing[0]["steps"]]
        exact = self._exact_cases
        self._probes = self._failing + [
            self._probe_of(c)
            for c in exact[:: len(exact) // 6 + 1]
            if c.work < _MOST_PROBE_FUEL / 10
        ]
        # A failing call refutes most edits. If it is expensive, a cheap one goes first.
        self._probes.sort(key=lambda probe: probe["steps"] * (1 if probe in self._failing else 2))

    @cached_property
    def _exact_cases(self) -> list[Case]:
        """Calls on which the program as written gave just the reference's replies."""
        seen = self._run.seen
        conversed = [case for case in self._conversed(self._run) if case not in seen]
        return [reply.case for reply in seen.values() if reply.exact] + conversed

    def _conversed(self, run: TaskRun) -> list[Case]:
        """The first of a run's `exact_calls`, each with the reference's reply to it alone."""
        cases = list(run.exact_calls)[:_MOST_SAMPLES]
        for case in cases:
            with suppress(Hidden):
                self._rubric.expected.answer((case,))
        return [case for case in cases if case.right and case.right.finished]

    def search(
        self,
        found: dict[int, Place],
        deadline: float,
        highest_rank: float = math.inf,
        is_a_second_edit: bool = False,
    ) -> None:
        number, count, enough = 0, self._plan(), 1 if is_a_second_edit else MAX_LINES + 1
        while number < count and len(found) < enough and time.monotonic() < deadline:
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
            if tried.rank > highest_rank and not (found or tried.passing):
                return
            if any(place.rank + 1 < tried.rank for place in found.values()):
                return  # What is left is far more intrusive than what was found.
            self._promising.update(tried.promising)
            edit = tried.passing
            if edit and self._is_sound(edit) and (fixed := self._run_if_it_passes(edit)):
                if self._is_a_bypass(tried.next - 1, fixed):
                    self._promising.pop(tried.next - 1, None)
                else:
                    found[edit.line], self.last_found = Place(edit.rank, edit.line, edit.kind), edit

    def _is_a_bypass(self, number: int, fixed: TaskRun) -> bool:
        """A check stops at its first failure, so only the `fixed` run has made its later calls."""
        samples = self._failing + self._samples + self._sampled(self._conversed(fixed))
        reply = self._session.ask_guest(
            "is_a_bypass", _REQUEST_FUEL, number=number, samples=samples
        )
        if isinstance(reply, Trap):
            self._plan()
        return decode(reply, bool) is True

    def nearest_edits(self) -> list[EditFound]:
        """Those that bring the most calls nearest to right, each on another line."""
        nearest_first = sorted(self._promising, key=lambda number: -self._promising[number])
        numbers = nearest_first[:_MOST_SCORED]
        if not numbers:
            return []
        samples = self._failing + self._samples
        reply = self._session.ask_guest(
            "nearest_edits", 2 * _REQUEST_FUEL, numbers=numbers, samples=samples
        )
        edits = decode(reply, list[EditFound])
        by_line: dict[int, EditFound] = {}
        for edit in () if isinstance(edits, Trap) else filter(self._is_sound, edits):
            by_line.setdefault(edit.line, edit)
        return list(by_line.values())

    @cached_property
    def _samples(self) -> list[dict[str, Any]]:
        """A wider choice of cheap calls, on which the program is right and on which it is wrong."""
        replies = self._run.seen.values()
        wrong = [r.case for r in replies if r.case.right and not (r.exact or r.waits)]
        return self._sampled(self._exact_cases) + self._sampled(wrong)

    def _sampled(self, cases: list[Case]) -> list[dict[str, Any]]:
        own = [c for c in cases if c.task == self._run.task.name and c.work < _MOST_PROBE_FUEL / 10]
        chosen, room = [], _SAMPLES_FUEL
        for case in own[:: len(own) // _MOST_SAMPLES + 1]:
            if (room := room - case.work) > 0:
                chosen.append(self._probe_of(case))
        return chosen

    def accept_any_new_answer(self) -> None:
        """From now on, the checks hear of every edit whose answers they have not yet refused."""
        self._is_open = True
        failures = self._attempt.failures.values()
        self._probes = list(filter(None, map(self._probe, failures)))

    def _plan(self) -> int:
        if not self._failing:
            return 0
        run = self._run
        reply = self._session.ask_guest(
            "plan_edits",
            _REQUEST_FUEL,
            lines=self._lines,
            options=run.caller.options._replace(wrapped=()),
            same_text=self._rubric.expected.same_text,
            editable=_editable(run),
            failing=self._failing,
            typos=typos_in(self._attempt.failures.values()),
        )
        count = decode(reply, int)
        return count if isinstance(count, int) else 0

    def _statement_at(self, line: int) -> Step | None:
        return next((s for s in self._session.outline.steps if s.line <= line <= s.last), None)

    def _is_sound(self, edit: EditFound) -> bool:
        """Refuse an edit that the guest may have forged, or one in a function that is right."""
        if edit.kind not in TO_QUESTION or self._statement_at(edit.line) is None:
            return False
        function = function_around(self._lines, edit.line - 1)
        return function not in self._rubric.expected.right_functions

    def _run_if_it_passes(self, edit: EditFound) -> TaskRun | None:
        with ExitStack() as sessions:
            try:
                attempt = self.attempt_with(edit, sessions, until_failure=True)
            except GraderFault:
                return None
        self._probes += filter(None, map(self._probe, attempt.failures.values()))
        return None if attempt.failures else attempt.run

    def attempt_with(self, edit: EditFound, sessions: ExitStack, until_failure: bool) -> Attempt:
        """The task's checks, on the program with that edit in it."""
        step, session = self._statement_at(edit.line), self._session
        assert step is not None
        cells = _with_statement(session.source.cells, step, edit.text)
        source = self._rubric.expected.source(cells, self.allowance, session.source.modules)
        judge = Judge(self._rubric, source, sessions)
        edited = judge.own
        if (edited.variant, edited.stand_ins) != (session.variant, session.stand_ins):
            edited = Session(source, session.variant, session.stand_ins)
            sessions.callback(edited.close)
        return judge.attempt(self._run.task, edited, until_failure)

    def line_before(self, edit: EditFound, line: int) -> int:
        """The number that a line of the edited program has in the program as it was written."""
        step = self._statement_at(edit.line)
        assert step is not None
        written = [text.strip() for text in self._session.source.lines_of(step)]
        if not step.line <= line < step.line + len(edit.text):
            return line if line < step.line else line - len(edit.text) + len(written)
        text, at = edit.text[line - step.line].strip(), line - step.line
        same = [index for index, other in enumerate(written) if other == text]
        return step.line + min(same, key=lambda index: abs(index - at)) if same else edit.line

    def with_only_the_second(
        self, first: EditFound, second: EditFound, sessions: ExitStack
    ) -> list[Attempt]:
        """It can be told apart only where each edit rewrites one line of the same statement."""
        step = self._statement_at(first.line)
        assert step is not None
        is_in_place = len(first.text) == len(second.text) == step.last - step.line + 1
        if not (is_in_place and step.line <= second.line <= step.last):
            return []
        text, at = list(second.text), first.line - step.line
        margin = self._lines[step.line - 1].removesuffix(self._lines[step.line - 1].lstrip())
        text[at] = self._lines[first.line - 1].removeprefix(margin)
        attempt = self.attempt_with(replace(second, text=text), sessions, until_failure=False)
        return [attempt] if attempt.failures else []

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


def _editable(run: TaskRun) -> list[int]:
    """The steps that hold the task's own code, and no other task's."""
    outline = run.session.outline
    others = {name for task, name in outline.names.items() if task != run.task.name}
    if run.task.kind == SCRIPT_TASK:
        return [at for at, step in enumerate(outline.steps) if step.defines not in others]
    own = set(run.function.own_names if run.function else ()) - others
    return [at for at in run.session.variant.steps if own.intersection(outline.steps[at].names)]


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
