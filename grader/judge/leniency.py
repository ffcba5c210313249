"""How far an exercise overlooks slips of form when it runs a program."""

from typing import Any

from grader.judge.guest.calls import Options
from grader.judge.guest.values import rebuilt
from grader.judge.tasks import Task


class Leniency:
    """The strict way, which is Python's own: a program gets just what a check gives it.

    >>> Leniency().value({"tuple": [1, 2]}), Forgiving().value({"tuple": [1, 2]})
    ((1, 2), [1, 2])
    """

    options = Options()
    accepts_a_misspelt_name = False
    isolates_calls = False  # Each call that a check makes is the first in its module.

    def value(self, sent: Any) -> Any:
        """What a value that the guest sent counts as."""
        return rebuilt(sent, self.options.as_lists)

    def comparable(self, sent: Any) -> Any:
        """The same, for a check to compare with its own values."""
        return self.value(sent)

    def defaults_to_pass(self, task: Task, required: int) -> tuple[Any, ...]:
        """For a student's function that requires so many arguments."""
        return ()

    def muted(self, task: Task, printing_helpers: list[str]) -> tuple[str, ...]:
        """The helpers whose output does not count as the task's."""
        return ()


class Forgiving(Leniency):
    """A slip of form spoils no answer, so that the exercise's checks can charge it just once."""

    options = Options(as_lists=True, answers_input=True)
    accepts_a_misspelt_name = True
    isolates_calls = True

    def comparable(self, sent: Any) -> Any:
        return _equal_to_tuples(self.value(sent))

    def defaults_to_pass(self, task: Task, required: int) -> tuple[Any, ...]:
        return task.defaults[: max(required - task.required, 0)]

    def muted(self, task: Task, printing_helpers: list[str]) -> tuple[str, ...]:
        return tuple(printing_helpers) if task.prints else ()


def leniency(forgiving: bool) -> Leniency:
    return Forgiving() if forgiving else Leniency()


class AnySequence(list[Any]):
    """A list that equals a tuple with the same items."""

    def __eq__(self, other: object) -> bool:
        return list(self) == (list(other) if isinstance(other, list | tuple) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # A check may pass it back, and the guest has no such class.

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


def _equal_to_tuples(value: Any) -> Any:
    return AnySequence(map(_equal_to_tuples, value)) if isinstance(value, list) else value
