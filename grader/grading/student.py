"""The `student` that a check receives."""

import builtins
import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from grader.grading.arguments import Arguments, forgiving
from grader.grading.cases import Cases, Failure, Reply, blocked, unfinished
from grader.grading.oracle import Oracle
from grader.grading.trial import Trial
from grader.sandbox.guest.values import rebuilt

Rule = Callable[[Reply], None]  # It raises Failure, or accepts the reply.


class Call(NamedTuple):
    reply: Reply
    result: Any  # What the check was given: a value, or an exception.
    line: int  # Where the check made it.


class Student:
    """Each task is a method. Its other attributes are those of the trial."""

    def __init__(self, trial: Trial, arguments: Arguments) -> None:
        self._trial = trial
        self._arguments = arguments
        self._calls: list[Call] = []
        vars(self).update({name: partial(self._call, name) for name in trial.reference.tasks})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._trial, name)

    def _call(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        """As in Python, but a task that is annotated `-> None` gives what it printed."""
        trial, line = self._trial, sys._getframe(1).f_lineno
        reference = trial.reference
        case = reference.case(name, *args, **keywords)
        earlier = [] if reference.forgiving else [call.reply.case for call in self._calls]
        reply = trial.ask_after(earlier, case) if earlier else trial.ask(case)
        given = [*args, *keywords.values()]
        if reply.changed:
            self._arguments.change(given, reply.changed)
        result: Any = (
            reply.output
            if reference.tasks[name].prints
            else rebuilt(reply.sent, reference.forgiving)
        )
        if not reply.finished:
            result = _as_raised(reply)
        elif reply.is_argument in range(len(given)) and not reference.tasks[name].prints:
            is_it = given[reply.is_argument or 0] == result  # The guest's word is not enough.
            result = given[reply.is_argument or 0] if is_it else result
        elif reference.forgiving:
            result = forgiving(result)
        self._calls.append(Call(reply, result, line))
        if not reply.finished:
            raise result
        return result

    def must(self, cases: Cases, rule: Rule) -> None:
        """Every call ends, and keeps the rule. A reply just like the reference's keeps any."""
        for reply in self._trial.surprises(cases):
            if not reply.finished:
                raise unfinished(reply)
            rule(reply)

    def should(self, cases: Cases, rule: Rule) -> None:
        """The calls that end keep the rule. The others are another check's to charge."""
        for reply in self._trial.surprises(cases):
            if reply.finished:
                rule(reply)

    def passes(self, check: Callable[..., None]) -> bool:
        """`check` takes `student`, and perhaps `reference`."""
        other = Student(self._trial, self._arguments)
        oracle = Oracle(self._trial.reference, self._arguments)
        try:
            check(*[other, oracle][: len(inspect.signature(check).parameters)])
        except Failure:
            return False
        except Exception:
            if all(call.reply.exact for call in other._calls):
                raise
            return False
        return True

    def needs(self, check: Callable[..., None]) -> None:
        """Block this check unless that one passes: no points for what a constant also does."""
        Student.needs_one_of(self, check)

    def needs_one_of(self, *checks: Callable[..., None]) -> None:
        if not any(Student.passes(self, check) for check in checks):
            failure = blocked()
            failure.needed = tuple(getattr(check, "__name__", "") for check in checks)
            raise failure


def cast_for(trial: Trial) -> tuple[Student, Oracle, Arguments]:
    """The two fixtures of one check, and what they have done to its values."""
    arguments = Arguments()
    return Student(trial, arguments), Oracle(trial.reference, arguments), arguments


def calls_of(student: Student) -> list[Call]:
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
