"""The `student` that a check receives."""

import builtins
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from grader.judge.blame import wrong_answer
from grader.judge.cases import Case, Cases, Hidden, Reply, script_run
from grader.judge.culprits import CallMade
from grader.judge.failures import Failure, blocked, unfinished
from grader.judge.guest.mirrors import mirror_of
from grader.judge.guest.operations import CALL, SCRIPT
from grader.judge.guest.outline import FUNCTION
from grader.judge.live.context import CheckContext
from grader.judge.live.conversation import Conversation
from grader.judge.live.describing import is_data
from grader.judge.live.retelling import as_reply, unlisted_case
from grader.judge.live.turns import Turn
from grader.judge.responses import Measures, Question, ScriptRun
from grader.judge.task_run import TaskRun

Rule = Callable[[Reply], None]  # It raises Failure, or accepts the reply.


class Student:
    """One student's program, as one check sees it. Each name in it is an attribute.

    A call behaves as in Python, though it runs somewhere else. docs/exercises.md lists the rest,
    which is for checks that make many calls, or that look at how a call runs.

        def test_mean(student):
            assert student.mean([1, 2]) == 1.5
    """

    def __init__(self, run: TaskRun, context: CheckContext | None = None) -> None:
        self._run = run
        self._context = context or CheckContext()
        self._calls: list[CallMade] = []  # Those that had a module to themselves.
        self._turns: list[Turn] = []  # The rest, which share the conversation's.
        self._conversation: Conversation | None = None
        self.task = run.task
        self.is_misnamed = run.is_misnamed
        self.requires, self.takes = run.requires, run.takes
        self.stand_ins = run.session.stand_ins
        # A task may have the name of a method below, so those never reach one another by `self`.
        for name in run.expected.tasks.keys() & {*vars(self), *vars(Student)}:
            if run.expected.tasks[name].kind == FUNCTION:
                vars(self)[name] = partial(Student.perform, self, CALL, name)

    def __getattr__(self, name: str) -> Any:
        expected = self._run.expected
        if name in expected.tasks and expected.tasks[name].kind == FUNCTION:
            return partial(Student.perform, self, CALL, name)
        if name not in expected.names:
            raise AttributeError(f"`student` has no task or method called {name}")
        return conversation_of(self).look_up(name)

    def perform(self, kind: str, task: str, /, *args: Any, **keywords: Any) -> Any:
        """One operation of any kind. A task that is annotated `-> None` gives what it printed."""
        run = self._run
        is_isolated = run.expected.leniency.isolates_calls or kind == SCRIPT
        needs_a_conversation = self._context.is_observed or run.session.borrows
        if is_isolated and not needs_a_conversation and is_data((args, keywords)):
            return Student._alone(
                self,
                run.expected.operation(kind, task, *args, **keywords),
                [*args, *keywords.values()],
            )
        run.expected.require_known(kind)
        value = conversation_of(self).request(kind, (task, *args), keywords)
        prints = kind == CALL and task in run.expected.tasks and run.expected.tasks[task].prints
        if prints and self._turns and not conversation_of(self).depth:
            value = self._turns[-1].result = self._turns[-1].answer.output
        return value

    def _alone(self, case: Case, given: list[Any]) -> Any:
        """In a module of its own, so that any check can have the same reply."""
        reply, line = self._run.ask(case), sys._getframe(2).f_lineno
        if reply.changed:
            self._context.arguments.change(given, reply.changed)
        result: Any
        has_a_result = reply.finished or (case.kind == SCRIPT and reply.value)
        if not has_a_result:
            result = _as_raised(reply)
        elif self._run.expected.prints(case):
            result = reply.output
        elif case.kind == SCRIPT:
            result = reply.value
        else:
            result = self._run.expected.leniency.comparable(reply.sent)
        self._calls.append(CallMade(reply, result, line))
        if not has_a_result:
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
        other, failure_before = Student(self._run, self._context), self._context.failure
        try:
            if _takes_the_reference(check):
                result = check(other, self._run.expected.fixture(self._context.arguments))
            else:
                result = check(other)
        except (Failure, AssertionError):
            self._context.failure = failure_before  # That one is the other check's.
            return False
        except Exception:
            if all(call.reply.exact for call in calls_of(other)):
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


def conversation_of(student: Student) -> Conversation:
    if student._conversation is None:
        student._conversation = Conversation(student._run, student._context, student._turns)
    return student._conversation


def run_as_a_script(student: Student, args: tuple[str, ...], given: dict[str, Any]) -> ScriptRun:
    """`given` has `stdin` and `files`. A run that has to be stopped fails the check."""
    run = student._run
    left = Student.perform(student, SCRIPT, run.expected.name, *args, **given)
    reply = Reply(run.expected.operation(SCRIPT, run.expected.name, *args, **given), value=left)
    if (done := script_run(reply)) is None:
        raise wrong_answer(reply, run.expected)
    if student._calls and student._calls[-1].result is left:
        student._calls[-1] = student._calls[-1]._replace(
            result=done, line=sys._getframe(2).f_lineno
        )
    return done


def calls_of(student: Student) -> list[CallMade]:
    """What a check has called so far, for `blame`."""
    run = student._run
    return student._calls + [
        CallMade(as_reply(turn, unlisted_case(turn, run)), turn.result, turn.line, turn)
        for turn in student._turns
    ]


def count_of_calls(student: Student) -> int:
    return len(student._calls) + len(student._turns)


def _as_raised(reply: Reply) -> BaseException:
    """The built-in exception, so that `pytest.raises` sees it. Anything else fails the check."""
    kind = getattr(builtins, reply.crash.base, None) if reply.crash else None
    if reply.crash and isinstance(kind, type) and issubclass(kind, Exception):
        with suppress(TypeError):  # A group of exceptions cannot be made so.
            error: BaseException = mirror_of(kind, (reply.crash.message,))
            return error
    return unfinished(reply)
