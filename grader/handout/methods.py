"""What an exercise's public.py may ask of the public tests, beyond answers."""

from typing import Any, Literal, NamedTuple

from grader.grading.cases import Cases


class Method(NamedTuple):
    """How a task must go about these calls.

    recursive: in one of them, a recursion holds much of the work. loop: in none of them.
    stops early: the second, a larger problem with a nearer answer, takes little more work.
    order: each asks its spied helper what the reference asks.
    """

    kind: Literal["recursive", "loop", "stops early", "order"]
    calls: Cases


class Act(NamedTuple):
    """What a wrong version of a task does with one call."""

    answer: Any  # Its value, or its lines if the task prints.
    changed: list[Any] | None = None  # The arguments afterwards, if it changes one.
    tries: list[Any] = []  # What it asks the spied helper.
    finished: bool = True
