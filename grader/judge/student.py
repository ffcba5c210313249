"""The `student` that a check receives."""

import builtins
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from grader.judge.arguments import Arguments
from grader.judge.blame import CallMade, wrong_answer
from grader.judge.cases import Case, Cases, Hidden, Reply
from grader.judge.failures import Failure, blocked, unfinished
from grader.judge.guest.operations import CALL
from grader.judge.responses import Measures, Question
from grader.judge.task_run import TaskRun

Rule = Callable[[Reply], None]  # It raises Failure, or accepts the reply.


class Student:
    """One student's program, as one check sees it. Each task is a method.

    A call behaves as in Python, though it runs somewhere else. docs/exercises.md lists the rest,
    which is for checks that make many calls, or that look at how a call runs.

        def test_mean(student):
            assert student.mean([1, 2]) == 1.5
    """

    def __init__(self, run: TaskRun, arguments: Arguments | None = None) -> None:
        self._run = run
        self._arguments = arguments or Arguments()
        self._calls: list[CallMade] = []
        self.task = run.task
        self.is_misnamed = run.is_misnamed
        self.requires, self.takes = run.requires, run.takes
        self.stand_ins = run.session.stand_ins
        # A task may have the name of a method below, so those never reach one another by `self`.
        for name in run.expected.tasks.keys() & {*vars(self), *vars(Student)}:
            vars(self)[name] = partial(Student.perform, self, CALL, name)

    def __getattr__(self, name: str) -> Any:
        if name not in self._run.expected.tasks:
            raise AttributeError(f"`student` has no task or method called {name}")
        return partial(Student.perform, self, CALL, name)

    def perform(self, kind: str, task: str, /, *args: Any, **keywords: Any) -> Any:
        """One operation of any kind. A task that is annotated `-> None` gives what it printed."""
        run, line = self._run, sys._getframe(1).f_lineno
        leniency = run.expected.leniency
        case = run.expected.operation(kind, task, *args, **keywords)
        earlier = [] if leniency.isolates_calls else [call.reply.case for call in self._calls]
        reply = run.ask_after(earlier, case) if earlier else run.ask(case)
        given = [*args, *keywords.values()]
        if reply.changed:
            self._arguments.change(given, reply.changed)
        result: Any
        if not reply.finished:
            result = _as_raised(reply)
        elif run.expected.prints(case):
            result = reply.output
        else:
            result = leniency.comparable(reply.sent)
            at = reply.is_argument
            # The guest's word that it returned its argument is not enough.
            if at is not None and at in range(len(given)) and given[at] == result:
                result = given[at]
        self._calls.append(CallMade(reply, result, line))
        if not reply.finished:
            raise result
        return result

    def must(self, cases: Cases, rule: Rule) -> None:
        """Every call ends, and keeps the rule. A reply just like the reference's is not tried."""
        for reply in self._run.mismatches(cases):
            if not reply.finished:
                raise unfinished(reply)
            try:
                rule(reply)
            except Hidden:  # At home, the rule may lack what it needs to say why this is wrong.
                raise wrong_answer(reply, self._run.expected) from None

    def should(self, cases: Cases, rule: Rule) -> None:
        """The calls that end keep the rule. The others are another check's to charge."""
        for reply in self._run.mismatches(cases):
            if reply.finished:
                with suppress(Hidden):
                    rule(reply)

    def passes(self, check: Callable[..., object]) -> bool:
        """`check` takes `student`, and perhaps `reference`. To raise, or return False, fails."""
        other = Student(self._run, self._arguments)
        try:
            if _takes_the_reference(check):
                result = check(other, self._run.expected.fixture(self._arguments))
            else:
                result = check(other)
        except (Failure, AssertionError):
            return False
        except Exception:
            if all(call.reply.exact for call in other._calls):
                raise
            return False
        return result is not False

    def needs(self, check: Callable[..., object]) -> None:
        """Block this check unless that one passes: no points for what a constant also does."""
        Student.needs_one_of(self, check)

    def needs_one_of(self, *checks: Callable[..., object]) -> None:
        if not any(Student.passes(self, check) for check in checks):
            failure = blocked()
            failure.needed = tuple(getattr(check, "__name__", "") for check in checks)
            raise failure

    def ask(self, case: Case, fuel: int | None = None) -> Reply:
        """The reply to a case that is the first in its module. `fuel` replaces its budget."""
        return self._run.ask(case, fuel)

    def replies(self, cases: Cases) -> Iterator[Reply]:
        """The same for many, as far as the first that has to be stopped."""
        return self._run.replies(cases)

    def in_one_module(self, cases: Cases) -> list[Reply]:
        """The replies to a scenario: each case runs after those before it."""
        return self._run.in_one_module(cases)

    def order_dependent(self, cases: Cases) -> Iterator[tuple[Cases, Reply]]:
        """The replies that earlier calls may have changed, each with those calls."""
        return self._run.order_dependent(cases)

    def fuel_used(self, case: Case) -> int:
        return self._run.ask(case, with_its_fuel=True).fuel

    def measure(self, case: Case) -> Measures | None:
        """How many lines a call runs, and how it recurses. None if it does not end."""
        return self._run.measure(case)

    def watched(self, reply: Reply) -> Reply:
        """The reply or, if the call had to be stopped, what it did at its beginning."""
        return self._run.watched(reply)

    def questions(self, reply: Reply) -> list[Question]:
        """Each call that it made of its case's spied helper, with the variables at that moment."""
        return self._run.questions(reply)

    def obstacle(self) -> Failure | None:
        """Why the function cannot be called at all, if it cannot."""
        return self._run.obstacle()

    def misnamed(self) -> Failure:
        """The failure to raise if `is_misnamed`."""
        return self._run.misnamed()


@lru_cache(maxsize=256)
def _takes_the_reference(check: Callable[..., object]) -> bool:
    return len(inspect.signature(check).parameters) > 1


def calls_of(student: Student) -> list[CallMade]:
    """What a check has called so far, for `blame`."""
    return student._calls


def _as_raised(reply: Reply) -> BaseException:
    """The built-in exception, so that `pytest.raises` sees it. Anything else fails the check."""
    kind = getattr(builtins, reply.crash.base, None) if reply.crash else None
    if not (reply.crash and isinstance(kind, type) and issubclass(kind, Exception)):
        return unfinished(reply)
    try:
        error = kind.__new__(kind)
    except TypeError:  # A group of exceptions.
        return unfinished(reply)
    error.args = (reply.crash.message,)
    return error
