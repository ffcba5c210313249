"""All that one run of one check has, which its conversations share."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.i18n import Message
from grader.judge.arguments import Arguments
from grader.judge.failures import Failure
from grader.judge.live.turns import Rehearsal, Turn
from grader.judge.surroundings import Surroundings


class MethodRules(NamedTuple):
    """What a check demands of how the program works."""

    must_recurse: bool = False
    forbidden: tuple[str, ...] = ()


@dataclass
class CheckContext:
    """The defaults are for a check that was never rehearsed, as at home. `close` ends it."""

    arguments: Arguments = field(default_factory=Arguments)
    rehearsal: Rehearsal = field(default_factory=Rehearsal)
    surroundings: Surroundings = field(default_factory=Surroundings)
    rules: MethodRules = MethodRules()
    position: int = 0  # The place of the next turn among the rehearsal's answers.
    length: int = 0
    turns: list[Turn] = field(default_factory=list)
    special_methods: set[str] = field(default_factory=set)  # That any of the student's classes has.
    failure: Failure | None = None  # It counts even if the check has caught it.
    doubt: Message | None = None  # Why a person should look, if the check fails.
    links: ExitStack = field(default_factory=ExitStack)

    @property
    def is_observed(self) -> bool:
        return self.rules != MethodRules()

    def close(self) -> None:
        self.links.close()
        self.arguments.undo()
