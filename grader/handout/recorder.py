"""Write down what the public tests need of the reference. `home/recording.py` reads it."""

import copy
import inspect
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from typing import Any

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.handout.doctests import doctest_case, plain_call, true_doctests
from grader.handout.mistake_digests import digests_of
from grader.handout.public_package import PublicPackage
from grader.handout.terminal_examples import script_examples
from grader.i18n import ENGLISH, Translator
from grader.judge.arguments import Arguments
from grader.judge.attempts import Judge
from grader.judge.cases import Case, Cases, Reply
from grader.judge.failures import Failure
from grader.judge.guest.digests import digest
from grader.judge.guest.operations import CALL
from grader.judge.guest.outline import SCRIPT_TASK
from grader.judge.guest.values import Other, plain, rebuilt
from grader.judge.live.context import CheckContext
from grader.judge.public_checks import PublicCalls, PublicCheck
from grader.judge.student import Student

_CHEAP = 3_000_000  # Only such calls are made a second time.
_MOST_LINES = 10  # Longer output would be a table to copy.


class Recorder:
    """A case is written down once, with its answer only if it is one of a task's examples."""

    def __init__(self, exercise: Exercise, tasks: list[str], say: Translator) -> None:
        self._exercise, self._tasks, self._say = exercise, tasks, say
        self._reference = exercise.reference
        self._package = PublicPackage(exercise)
        contents = self._package.contents()
        self._checks = [(where, v) for where, v in contents if isinstance(v, PublicCheck)]
        self._places: dict[Case, int] = {}
        self._examples: set[Case] = set()
        self._distinguishing_calls: dict[str, Cases] = {}

    def recording(self) -> dict[str, Any]:
        exercise, package = self._exercise, self._package
        return {
            "stem": exercise.stem,
            "language": self._say.language,
            "forgiving": exercise.settings.forgiving,
            "same_text": exercise.settings.same_text,
            "tools": exercise.tools,
            "names": [*self._tasks, *self._reference.also_used],
            "also_used": self._reference.also_used,
            "tasks": {name: self._task(name) for name in self._tasks},
            "checks": list({id(check): where for where, check in self._checks}.values()),
            "evidence": next(filter(None, map(package.where, exercise.evidence_class.mro())), None),
            "run_drawing": exercise.run_drawing and package.where(exercise.run_drawing),
            "mistakes": self._mistakes(),
            "left_behind": {
                module: {name: self._value(value, name) for name, value in names.items()}
                for module, names in package.imports_from_the_rest().items()
            },
            "cases": self._cases(),
        }

    def _task(self, name: str) -> dict[str, Any]:
        exercise = self._exercise
        written = true_doctests(exercise, name)
        calls = [plain_call(exercise, name, one.source) for examples in written for one in examples]
        doctests = [] if all(calls) else [doctest_case(exercise, name, one) for one in written]
        if exercise.tasks[name].kind == SCRIPT_TASK:
            calls += script_examples(exercise)
        examples = self._own(name, [*exercise.part("calls", "PUBLIC", ()), *filter(None, calls)])
        # Not by fuel, which differs a little from one build of the sandbox to the next.
        examples = tuple(sorted(examples, key=lambda case: (case.rank, len(str(case)))))
        self._examples.update(examples)
        more = [
            c for c in self._own(name, exercise.part("public", "MORE", ())) if c not in examples
        ]
        distinguishing = self._own(name, exercise.part("public", "TELLING", [*examples, *more]))
        self._distinguishing_calls[name] = distinguishing
        self._listed(self._asked_by_the_public_checks(name, examples, tuple(more)))
        cheap = [case for case in examples if case.work < _CHEAP and case.kind == CALL]
        pairs = [*zip(cheap, cheap, strict=True), *zip(cheap, cheap[1:] + cheap[:1], strict=True)]
        return {
            "task": plain(asdict(exercise.tasks[name])),
            "examples": self._listed(examples),
            "more": self._listed(more),
            "doctests": self._listed(doctests),
            "pairs": [[self._listed(pair), self._second(*pair)] for pair in dict.fromkeys(pairs)],
            "distinguishing_calls": self._listed(distinguishing),
        }

    def _asked_by_the_public_checks(self, task: str, examples: Cases, more: Cases) -> list[Case]:
        """Run them on the reference. At home, a case that was not recorded could not be run."""
        exercise = self._exercise
        checks = [check for _where, check in self._checks if task in check.tasks]
        if not checks:
            return []
        calls = PublicCalls(tuple(filter(self._is_shown, examples)), examples + more)
        with ExitStack() as sessions:
            judge = Judge(exercise, self._reference.source([exercise.solution.source]), sessions)
            run = judge.run_of(exercise.tasks[task], judge.own)
            for check in checks:
                try:
                    with closing(CheckContext()) as context:
                        check.function(Student(run, context), calls)
                except (Exception, Failure) as error:
                    why = ENGLISH(error.what) if isinstance(error, Failure) else repr(error)
                    raise InputError(
                        f"the reference fails the public check {task}.{check.name}: {why}"
                    ) from error
            return list(run.cases)

    def _is_shown(self, case: Case) -> bool:
        is_long = len(self._reference.tidy_lines(case.output)) > _MOST_LINES
        return case in self._examples and not (self._reference.prints(case) and is_long)

    def _own(self, task: str, cases: Any) -> Cases:
        own = tuple(dict.fromkeys(case for case in cases if case.task == task))
        self._reference.answer(own)
        return own

    def _listed(self, cases: Any) -> list[int]:
        return [self._places.setdefault(case, len(self._places)) for case in cases]

    def _second(self, first: Case, second: Case) -> str:
        """The digest of the reference's second answer in one module: a count may go on."""
        function, answer = getattr(self._reference.fixture(Arguments()), first.task), None
        for case in (first, second):
            with suppress(Exception):  # To raise may be the right answer.
                answer = function(*copy.deepcopy(case.args), **copy.deepcopy(case.keywords))
        if self._exercise.tasks[first.task].prints:
            return self._reference.digest_of(Reply(second, output=answer or ""))
        value = self._reference.leniency.value(plain(answer))
        return self._reference.digest_of(Reply(second, value=value))

    def _mistakes(self) -> list[dict[str, Any]]:
        """One from the public package ships as it is. A wrong program ships as digests."""
        found: list[dict[str, Any]] = []
        for mistake in self._exercise.own_mistakes:
            if where := self._package.where(mistake):
                found.append({"where": where})
                continue
            digests = {
                task: digests_of(self._exercise, mistake, calls)
                for task, calls in self._distinguishing_calls.items()
                if task in mistake.tasks
            }
            if any(digests.values()):
                words = {"title": self._say(mistake.title), "hint": self._say(mistake.hint)}
                found.append({"id": mistake.id, **words, "code": mistake.code, "digests": digests})
        return found

    def _value(self, value: Any, name: str) -> dict[str, Any]:
        """A function stays behind. Only the results of its calls in `RECORDED` go along."""
        if value is self._reference:
            return {"expected": None}
        if isinstance(value, Case):
            return {"case": self._listed([value])[0]}
        if isinstance(value, tuple | list):
            kind = "list" if isinstance(value, list) else "tuple"
            return {kind: [self._value(item, name) for item in value]}
        if inspect.isroutine(inspect.unwrap(value)):
            calls = [c for c in self._exercise.part("public", "RECORDED", ()) if c.func is value]
            return {"function": {digest(c.args, c.keywords): self._value(c(), name) for c in calls}}
        if isinstance(rebuilt(plain(value)), Other):
            raise InputError(
                f"the public package imports {name}, which is no function, call or plain data"
            )
        return {"plain": plain(value)}

    def _cases(self) -> list[dict[str, Any]]:
        """Writing one down may list others, which its budget depends on."""
        written: list[dict[str, Any]] = []
        while len(written) < len(self._places):
            written += map(self._case, list(self._places)[len(written) :])
        return written

    def _case(self, case: Case) -> dict[str, Any]:
        reference = self._reference
        reference.answer((case,))
        right = case.right
        assert right is not None
        interned = reference.operation(case.kind, case.task, *case.args, **case.keywords)
        return {
            "kind": case.kind,
            "task": case.task,
            "arguments": plain((case.args, case.keywords)),
            "is_interned": interned is case,
            "rank": case.rank,
            "work": _rounded(case.work),
            "warm_up": self._listed(case.warm_up),
            "budget_like": self._listed(filter(None, [case.budget_like])),
            "spied": case.spied,
            "spied_digests": case.spied_digests,
            "changed": right.changed,
            "raises": right.crash and right.crash.base,
            **self._answer(case, right),
        }

    def _answer(self, case: Case, right: Reply) -> dict[str, Any]:
        is_example, hidden = case in self._examples, {"digest": self._reference.digest_of(right)}
        if not self._reference.prints(case):
            return {"sent": right.sent, "pictures": self._pictures(case)} if is_example else hidden
        lines = list(enumerate(self._reference.tidy_lines(right.output), 1))
        if self._is_shown(case):
            return {"output": right.output}
        some_lines = [*lines[:2], lines[-1]] if is_example else []
        return {**hidden, "count": len(lines), "some_lines": some_lines}

    def _pictures(self, case: Case) -> list[list[Any]]:
        drawn = self._exercise.part("public", "pictures", lambda _case: {})(case)
        return [[item, p.text, self._say(p.caption)] for item, p in drawn.items() if p]


def _rounded(fuel: int) -> int:
    """Coarsely, so that the handout stays the same when the sandbox changes a little."""
    return 3 << (fuel.bit_length() - 2)
