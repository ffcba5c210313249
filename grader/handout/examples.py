"""examples.json, which the public tests read: a few calls with their answers, and digests."""

import contextlib
import copy
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from grader.grading.arguments import Arguments
from grader.grading.cases import Case, Cases, Reply
from grader.grading.exercise import Exercise
from grader.grading.oracle import Oracle
from grader.handout.doctests import plain_call, true_doctests
from grader.handout.support.data import conduct, digest
from grader.i18n import Translator
from grader.sandbox.guest.values import plain, rebuilt

_FUEL_PER_STEP = 600  # About what a line of Python costs.
_CHEAP = 3_000_000  # Only such calls are made a second time.


def examples(exercise: Exercise, tasks: list[str], say: Translator) -> dict[str, Any]:
    return {
        "stem": exercise.stem,
        "forgiving": exercise.settings.forgiving,
        "same_text": exercise.settings.same_text,
        "tools": exercise.tools,
        "tasks": {name: _Task(exercise, name, say).as_data() for name in tasks},
    }


class _Task:
    def __init__(self, exercise: Exercise, name: str, say: Translator) -> None:
        self._exercise, self._say, self._task = exercise, say, exercise.tasks[name]
        self._written = true_doctests(exercise, name)
        self._plain = [plain_call(exercise, name, example.source) for example in self._written]
        shown = self._own([*exercise.part("calls", "PUBLIC", ()), *filter(None, self._plain)])
        self._methods = [m for m in exercise.part("public", "METHODS", ()) if self._own(m.calls)]
        more = [*exercise.part("public", "MORE", ()), *(c for m in self._methods for c in m.calls)]
        # Not by fuel, which differs a little from one build of the sandbox to the next.
        self._shown = tuple(sorted(shown, key=lambda case: (case.rank, len(str(case)))))
        self._more = tuple(case for case in self._own(more) if case not in shown)
        self._telling = self._own(exercise.part("public", "TELLING", ()))

    def _own(self, cases: Any) -> Cases:
        own = tuple(dict.fromkeys(case for case in cases if case.task == self._task.name))
        self._exercise.reference.answer(own)
        return own

    def as_data(self) -> dict[str, Any]:
        task, calls = self._task, list(map(self._with_its_answer, self._shown))
        cheap = [at for at, case in enumerate(self._shown) if case.work < _CHEAP]
        pairs = sorted({(a, a) for a in cheap} | {*zip(cheap, cheap[1:] + cheap[:1], strict=True)})
        for first, second in pairs:
            again = self._after(self._shown[first], self._shown[second])
            calls[second].setdefault("again", []).append(digest(calls[second]["arguments"], again))
        return {
            "names": [task.name, *task.aliases],
            "helpers": task.helpers,
            "is_helper": task.is_helper,
            "prints": task.prints,
            "calls": calls,
            "doctests": None if all(self._plain) else self._doctests(),
            "more": list(map(self._call, self._more)),
            "pairs": pairs,
            "telling": list(map(self._call, self._telling)),
            "methods": list(self._met_by_the_reference()),
            "mistakes": [
                {"title": self._say(m.title), "hint": self._say(m.hint), "code": m.code}
                | {"digests": digests}
                for m in self._exercise.own_mistakes
                if task.name in m.tasks
                and (digests := _digests(self._exercise, m.versions, self._telling))
            ],
        }

    def _after(self, first: Case, second: Case) -> Any:
        """The reference's answer to the second call in one module: a count may go on."""
        reference, answer = self._exercise.reference, None
        function = getattr(Oracle(reference, Arguments()), self._task.name)
        for case in (first, second):
            with contextlib.suppress(Exception):  # To raise may be the right answer.
                answer = function(*copy.deepcopy(case.args), **copy.deepcopy(case.keywords))
        if self._task.prints:
            return reference.tidy_lines(answer or "")
        return rebuilt(plain(answer), reference.forgiving)

    def _doctests(self) -> dict[str, Any]:
        steps = [
            [e.source, e.want, e.exc_msg, sum(f for f, on in e.options.items() if on)]
            for e in self._written
        ]
        return {"examples": steps, "arguments": "((), {})", "steps": 100_000, "budget": 200_000}

    def _met_by_the_reference(self) -> Iterator[dict[str, Any]]:
        """Under other rules, the answer that was nearer may no longer be."""
        for kind, cases in self._methods:
            calls = list(map(self._call, cases))
            for call, case in zip(calls, cases if kind == "order" else (), strict=False):
                assert case.right is not None
                call["tries"] = [digest(call["arguments"], one) for one in case.right.spied or ()]
            if kind != "stops early" or cases[1].work <= cases[0].work:
                yield {"kind": kind, "calls": calls}

    def _call(self, case: Case) -> dict[str, Any]:
        assert case.right is not None
        work = max(case.work, (case.budget_like or case).work)
        optional = {
            "changed": case.right.changed,
            "raises": case.right.crash and case.right.crash.base,
            "spied": case.spied,
        }
        return {
            "arguments": _arguments(case),
            "steps": _steps(case.work),
            "budget": _steps(work),
            "digest": digest(_arguments(case), _answer(self._exercise, case.right)),
            **{key: value for key, value in optional.items() if value},
            **({"count": len(_answer(self._exercise, case.right))} if self._task.prints else {}),
        }

    def _with_its_answer(self, case: Case) -> dict[str, Any]:
        assert case.right is not None
        if self._task.prints:
            lines = list(enumerate(_answer(self._exercise, case.right), 1))
            shown = lines if len(lines) <= 10 else [*lines[:2], lines[-1]]  # No table to copy.
            return self._call(case) | {"lines": shown}
        drawn = self._exercise.part("public", "pictures", lambda _case: {})(case)
        pictures = [
            [item, f"{textwrap.indent(picture.text, '    ')}\n{self._say(picture.caption)}"]
            for item, picture in drawn.items()
            if picture
        ]
        return self._call(case) | {"value": case.right.sent, "pictures": pictures}


def _steps(fuel: int) -> int:
    """A power of two, so that the handout stays the same when the sandbox changes a little."""
    return 1 << (fuel // _FUEL_PER_STEP).bit_length()


def _arguments(case: Case) -> str:
    return repr((case.args, case.keywords))


def _answer(exercise: Exercise, reply: Reply) -> Any:
    if exercise.tasks[reply.case.task].prints:
        return exercise.reference.tidy_lines(reply.output)
    return rebuilt(reply.sent, exercise.settings.forgiving)


@cache
def _digests(exercise: Exercise, versions: Callable[[], Iterable[Any]], cases: Cases) -> list[str]:
    """One for each version of a mistake that these calls tell from the reference."""
    act, forgiving = exercise.part("public", "act"), exercise.settings.forgiving
    found = set()
    for version in versions() if cases else ():
        seen, is_wrong = [], False
        for case in cases:
            assert case.right is not None
            done = act(version, case)
            answer, changed, tries = (rebuilt(plain(x, forgiving), forgiving) for x in done[:3])
            seen.append(conduct(answer, changed, tries, done.finished))
            is_wrong |= not done.finished or answer != _answer(exercise, case.right)
            if not done.finished:
                break
        if is_wrong:
            found.add(digest(*seen))
    return sorted(found)
