"""Name the mistake behind a task's failures or, where no one will do, two that share them."""

from contextlib import suppress
from typing import NamedTuple

from grader.judge.attempts import Attempt
from grader.judge.cases import Case, Hidden
from grader.judge.failures import Failure, Verdict
from grader.judge.mistakes import UNCALLABLE, UNIVERSAL, Mistake
from grader.judge.rubric import Rubric
from grader.judge.tasks import About


class Named(NamedTuple):
    mistake: Mistake
    failures: dict[str, Failure]  # Those that it explains, by the check's name.
    cases: set[Case]  # The wrong calls that it was held against.


def named_mistakes(attempt: Attempt, rubric: Rubric) -> list[Named]:
    """None, one or two. Together they explain every failure."""
    failures = attempt.failures
    if whole := mistake_in(attempt, failures, rubric):
        return [whole]
    told = [
        c
        for c in attempt.checks
        if c.name in failures and failures[c.name].verdict is not Verdict.BLOCKED
    ]
    for check in (check for check in told if check.about is not About.ANSWERS and told[1:]):
        apart = {check.name: failures[check.name]}
        rest = {name: failure for name, failure in failures.items() if name != check.name}
        first = mistake_in(attempt, rest, rubric)
        second = first and mistake_in(attempt, apart, rubric, other_than=first.mistake)
        if first and second and _needs(second.mistake, attempt, rest, rubric):
            return [first, second]
    return []


def mistake_in(
    attempt: Attempt,
    failures: dict[str, Failure],
    rubric: Rubric,
    other_than: Mistake | None = None,
) -> Named | None:
    """The first that explains these failures, as if there were no others."""
    seen = rubric.evidence(attempt.run, failures)
    for mistake in UNCALLABLE if attempt.run.obstacle() else [*UNIVERSAL, *rubric.own_mistakes]:
        with suppress(Hidden):
            is_possible = mistake is not other_than and (
                not mistake.tasks or seen.task in mistake.tasks
            )
            if is_possible and mistake.explains(seen):
                cases = set() if attempt.run.obstacle() else {reply.case for reply in seen.wrong}
                return Named(mistake, failures, cases)
    return None


def _needs(mistake: Mistake, attempt: Attempt, rest: dict[str, Failure], rubric: Rubric) -> bool:
    """A second mistake must be about its own check, and not another name for the first."""
    with suppress(Hidden):
        return not mistake.explains(rubric.evidence(attempt.run, rest))
    return False
