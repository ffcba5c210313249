"""The digests by which the public tests know a wrong program, without holding it."""

import contextlib
import copy
import io
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from grader.grading.exercise import Exercise
from grader.handout.home.wrong_programs import conduct
from grader.judge.cases import Case, Cases
from grader.judge.guest.digests import digest
from grader.judge.guest.values import plain
from grader.judge.mistakes import Mistake
from grader.judge.public_checks import Act


def digests_of(exercise: Exercise, mistake: Mistake, calls: Cases) -> list[str]:
    """One for each version of the mistake that these calls tell from the reference."""
    if mistake.program:
        found = _digest(exercise, partial(_called, exercise, mistake.program), calls)
        return [found] if found else []
    return _of_each_version(exercise, mistake.versions, calls)


@cache
def _of_each_version(
    exercise: Exercise, versions: Callable[[], Iterable[Any]], calls: Cases
) -> list[str]:
    act = exercise.part("public", "act")
    found = {_digest(exercise, partial(act, one), calls) for one in (versions() if act else ())}
    return sorted(filter(None, found))


def _called(exercise: Exercise, program: Callable[..., Any], call: Case) -> Act:
    args, keywords = copy.deepcopy((call.args, call.keywords))
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            answer = program(*args, **keywords)
    except Exception:
        return Act(None, finished=False)
    if exercise.tasks[call.task].prints:
        answer = exercise.reference.tidy_lines(printed.getvalue())
    is_changed = (args, keywords) != (call.args, call.keywords)
    return Act(answer, [*args, *keywords.values()] if is_changed else None)


def _digest(exercise: Exercise, act: Callable[[Case], Act], calls: Cases) -> str | None:
    reference, conducts, is_wrong = exercise.reference, [], False
    for call in calls:
        assert call.right is not None
        done = act(call)
        answer, changed, tries = (
            reference.leniency.value(plain(part))
            for part in (done.answer, done.changed, done.tries)
        )
        conducts.append(conduct(answer, changed, tries, done.finished))
        is_wrong |= not done.finished or answer != reference.answer_in(call.right)
        if not done.finished:
            break
    return digest(*conducts) if is_wrong else None
