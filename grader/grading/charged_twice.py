"""Lost points that may be owed to a mistake in another task, which no stand-in has cleared."""

from collections.abc import Iterator
from contextlib import suppress

from grader.flags import Flag
from grader.grading.exercise import Exercise
from grader.i18n import Message, _
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.function_texts import function_around
from grader.judge.guest.outline import CLASS
from grader.judge.rubric import Rubric
from grader.judge.source import Source

_WRONG_SHAPE = {"AttributeError", "TypeError"}


def charged_twice(attempts: dict[str, Attempt], judge: Judge, exercise: Exercise) -> Iterator[Flag]:
    """The flags for one student. The helper to blame may have failed, passed, or been given."""
    failed = [attempt for attempt in attempts.values() if attempt.failures]
    for attempt in failed:
        if doubt := _doubt_of_the_stand_ins(attempt, exercise):
            task = attempt.run.task.name
            yield Flag("charged-twice", doubt, subject=task, tasks=(task,))
    yield from _of_passed_classes(attempts, failed, judge)
    yield from _of_given_functions(failed, judge.own.source, exercise)


def _of_passed_classes(
    attempts: dict[str, Attempt], failed: list[Attempt], judge: Judge
) -> Iterator[Flag]:
    for name, attempt in attempts.items():
        is_a_passed_class = attempt.run.task.kind == CLASS and not attempt.failures
        if is_a_passed_class and (spoilt := _spoilt_by(name, failed, judge)):
            doubt = _(
                "{helper} passes its own checks, but {tasks} pass only with a right {helper}. One "
                "mistake may have cost points in each.",
                helper=name,
                tasks=", ".join(spoilt),
            )
            yield Flag("charged-twice", doubt, subject=name, tasks=spoilt)


def _of_given_functions(
    failed: list[Attempt], source: Source, exercise: Exercise
) -> Iterator[Flag]:
    for name in filter(exercise.solution.is_given, exercise.solution.functions):
        users = tuple(
            a.run.task.name for a in failed if a.run.function and name in a.run.function.uses
        )
        if len(users) > 1 and not _is_as_given(name, source, exercise):
            doubt = _(
                "{helper} is not as it was handed out, and {tasks} use it. One mistake may have "
                "cost points in each.",
                helper=name,
                tasks=", ".join(users),
            )
            yield Flag("charged-twice", doubt, subject=name, tasks=users)


def _is_as_given(name: str, source: Source, exercise: Exercise) -> bool:
    last_lines = [step.last for step in source.outline.steps if step.defines == name]
    text = function_around(source.lines, last_lines[-1] - 1) if last_lines else ()
    return text in exercise.reference.right_functions


def _doubt_of_the_stand_ins(attempt: Attempt, rubric: Rubric) -> Message | None:
    if attempt.rival is None:
        return None
    aided, unaided = (attempt, attempt.rival) if attempt.stand_ins else (attempt.rival, attempt)
    task, helpers = attempt.run.task, ", ".join(aided.stand_ins)
    # The reference's class lacks the attributes and the parameters that a student's adds.
    if aided.run.session.borrows and _misfits(aided) - _misfits(unaided):
        return _(
            "{task} relies on details of the student's own {helper}, so it could not be checked "
            "with a right one. One mistake may have cost points in both.",
            task=task.name,
            helper=helpers,
        )
    if not rubric.stand_ins_fit(task, aided.stand_ins):
        return _(
            "{task} cannot be checked with a right {helper} in place of the student's. One "
            "mistake may have cost points in both.",
            task=task.name,
            helper=helpers,
        )
    return None


def _misfits(attempt: Attempt) -> set[tuple[str, tuple[int, ...]]]:
    """The errors that an object of the wrong shape would cause, each with its line."""
    crashes = (failure.reply.crash for failure in attempt.failures.values() if failure.reply)
    return {(crash.kind, crash.lines) for crash in crashes if crash and crash.kind in _WRONG_SHAPE}


def _spoilt_by(helper: str, failed: list[Attempt], judge: Judge) -> tuple[str, ...]:
    """The tasks that a right `helper` clears, if they are several. One alone is charged once."""
    written = [attempt for attempt in failed if attempt.run.function and not attempt.run.obstacle()]
    users = [a for a in written if helper in (*a.run.task.helpers, *a.run.task.other_tasks_used)]
    with suppress(OverLimit):
        if len(users) > 1:
            cleared = [a for a in users if judge.passes_with(a.run.task, (*a.stand_ins, helper))]
            return tuple(attempt.run.task.name for attempt in cleared) if len(cleared) > 1 else ()
    return ()
