"""Refuse an exercise that could not grade rightly, before it meets a student."""

from contextlib import ExitStack
from functools import cache

from grader.errors import InputError
from grader.grading import inputs
from grader.grading.exercise import ONE_AT_A_TIME, Exercise
from grader.grading.package import part_of
from grader.grading.remembered import recall, remember
from grader.i18n import ENGLISH
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Judge
from grader.judge.rubric import Skipped
from grader.judge.tasks import Check


@cache
def sound(exercise: Exercise) -> Exercise:
    """The exercise, without the checks that are skipped."""
    with ONE_AT_A_TIME, ExitStack() as sessions:
        if earlier := recall(exercise):
            exercise.settle_tasks(
                [check for check in exercise.checks.all if check.item in earlier.counted]
            )
            exercise.reference.learn(earlier.answers)
            exercise.data_files |= earlier.data_files
            exercise.reference.note_the_usual_cases()
            return exercise
        try:
            with inputs.recorded(exercise.folder) as read:
                for optional in ("mistakes", "pictures"):
                    part_of(exercise.folder, optional)
                exercise.settle_tasks(_passed_by_the_reference(exercise, sessions))
                _require_nothing_for_the_skeleton(exercise, sessions)
            exercise.data_files |= inputs.digests(exercise.folder, read)
        except OverLimit as limit:
            raise InputError(f"the reference is past a limit. {ENGLISH(limit.reason)}") from limit
        remember(exercise)
        exercise.reference.note_the_usual_cases()
    return exercise


def _passed_by_the_reference(exercise: Exercise, sessions: ExitStack) -> list[Check]:
    judge = Judge(exercise, exercise.reference.source([exercise.solution.source]), sessions)
    passed = []
    for task in exercise.tasks.values():
        attempt = judge.unaided(task)
        for name, failure in attempt.failures.items():
            why = " ".join(map(ENGLISH, filter(None, [failure.what, failure.hint]))).replace(
                "`", ""
            )
            raise InputError(f"the reference fails the check {task.name}.{name}: {why}")
        passed += attempt.checks
    return passed


def _require_nothing_for_the_skeleton(exercise: Exercise, sessions: ExitStack) -> None:
    skeleton = "".join(
        f"def {name}(*args, **keywords):\n    raise NotImplementedError\n"
        for name in exercise.tasks
    )
    judge = Judge(exercise, exercise.reference.source([skeleton]), sessions)
    for task in exercise.tasks.values():
        run = judge.run_of(task, judge.own)
        for check in exercise.by_task[task.name]:
            try:
                earns = check.points and not exercise.checks.run(check, run)
            except Skipped:
                continue
            if earns:
                raise InputError(f"the empty skeleton earns the points of {task.name}.{check.name}")
