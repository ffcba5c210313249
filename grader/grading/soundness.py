"""Refuse an exercise that could not grade rightly, before it meets a student."""

import re
from contextlib import ExitStack, suppress
from functools import cache

from grader.errors import InputError
from grader.grading import inputs
from grader.grading.checks import BrokenCheck
from grader.grading.exercise import ONE_AT_A_TIME, Exercise
from grader.grading.package import part_of
from grader.grading.remembered import recall, remember
from grader.i18n import ENGLISH
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.rubric import Skipped
from grader.judge.task_run import TaskRun
from grader.judge.tasks import Check

_NOT_IN_THE_SANDBOX = re.compile(r"No module named '(\w+)|(start new thread)")


@cache
def sound(exercise: Exercise) -> Exercise:
    """The exercise, without the checks that are skipped."""
    with ONE_AT_A_TIME:
        if earlier := recall(exercise):
            exercise.settle_tasks(
                [check for check in exercise.checks.all if check.item in earlier.counted]
            )
            exercise.reference.learn(earlier.answers)
            exercise.data_files |= earlier.data_files
        else:
            _try_out(exercise)
            counted = sum(map(len, exercise.by_task.values()))
            # What made a check skip, such as a missing package, may have changed by the next run.
            if counted == len(exercise.checks.all) and not exercise.checks.skips_a_file:
                remember(exercise)
        exercise.reference.note_the_usual_cases()
        exercise.is_sound = True
    return exercise


def _try_out(exercise: Exercise) -> None:
    try:
        with ExitStack() as sessions, inputs.recorded(exercise.folder) as read:
            for optional in ("mistakes", "pictures"):
                part_of(exercise.folder, optional)
            exercise.settle_tasks(_passed_by_the_reference(exercise, sessions))
            _require_nothing_for_the_skeleton(exercise, sessions)
    except OverLimit as limit:
        raise InputError(f"the reference is past a limit. {ENGLISH(limit.reason)}") from limit
    except BrokenCheck as error:
        raise InputError(str(error)) from error
    exercise.data_files |= inputs.digests(exercise.folder, read)


def _passed_by_the_reference(exercise: Exercise, sessions: ExitStack) -> list[Check]:
    judge = Judge(exercise, exercise.reference.source([exercise.solution.source]), sessions)
    passed = []
    for task in exercise.tasks.values():
        attempt = judge.unaided(task)
        for name, failure in attempt.failures.items():
            _require_only_what_the_sandbox_has(exercise, attempt)
            why = " ".join(map(ENGLISH, filter(None, [failure.what, failure.hint])))
            why = why.replace("`", "")
            raise InputError(f"the reference fails the check {task.name}.{name}: {why}")
        for check in attempt.checks:
            _require_the_same_again(exercise, check, attempt.run)
        passed += attempt.checks
    return passed


def _require_only_what_the_sandbox_has(exercise: Exercise, attempt: Attempt) -> None:
    """A module that failed to import shows only later, as a name with no value."""
    crashes = [*attempt.run.session.set_up.failures.values()]
    crashes += [f.reply.crash for f in attempt.failures.values() if f.reply and f.reply.crash]
    for crash in crashes:
        if found := _NOT_IN_THE_SANDBOX.search(crash.message):
            need = f"the module {found[1]}" if found[1] else "threads"
            line = "".join(f", line {number}" for number in crash.lines[:1])
            raise InputError(
                f"{exercise.solution.path}{line}: the reference needs {need}. Students' code runs "
                "in a sandbox, which has no threads, and only the standard library"
            )


def _require_the_same_again(exercise: Exercise, check: Check, run: TaskRun) -> None:
    """A check runs once for each student, so it must not use anything up."""
    checks = exercise.checks
    if first := checks.calls_made[check.item]:
        with suppress(Skipped):
            if not checks.run(check, run) and checks.calls_made[check.item] >= first:
                return
        raise InputError(
            f"{checks.place_of(check)}: the check {check.task}.{check.name} does less, or fails, "
            "when it is run again. It must not use up or change anything outside itself"
        )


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
