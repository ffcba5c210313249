"""What an exercise may add to the public tests, beyond a comparison with recorded answers."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from grader.judge.cases import Cases
from grader.judge.student import Student
from grader.judge.tasks import About


class PublicCalls(NamedTuple):
    """One task's public calls, the smallest first."""

    shown: Cases  # Those whose answers the handout holds.
    all: Cases


CheckFunction = Callable[[Student, PublicCalls], None]


class PublicCheck(NamedTuple):
    name: str
    tasks: tuple[str, ...]
    about: About
    function: CheckFunction


def public_check(
    tasks: Iterable[str], about: About = About.ANSWERS
) -> Callable[[CheckFunction], PublicCheck]:
    """A check that runs at home. Give it the name of the hidden check whose rule it applies.

    Feedback takes its first failure, as it would a hidden check's.

        @public_check(["mean"], About.FORM)
        def argument_unchanged(student, calls):
            student.should(calls.all, leaves_its_argument)
    """
    return lambda function: PublicCheck(function.__name__, tuple(tasks), about, function)


class Act(NamedTuple):
    """What a wrong version of a task does with one call."""

    answer: Any  # Its value, or its lines if the task prints.
    changed: list[Any] | None = None  # The arguments afterwards, if it changes one.
    tries: list[Any] = []  # What it asks the spied helper.
    finished: bool = True
