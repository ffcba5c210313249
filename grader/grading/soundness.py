"""Refuse an exercise that could not grade rightly, before it meets a student."""

import re
from contextlib import ExitStack, suppress
from functools import cache

from grader.errors import InputError
from grader.grading import inputs
from grader.grading.checks import BrokenCheck
from grader.grading.exercise import ONE_AT_A_TIME, Exercise
from grader.grading.method_rules import LEAST_NESTING
from grader.grading.package import part_of
from grader.grading.remembered import Remembered, remember
from grader.grading.solution import LEFT_OUT
from grader.i18n import ENGLISH
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Attempt, Judge
from grader.judge.guest.outline import FUNCTION
from grader.judge.reuse import Reusable
from grader.judge.rubric import Skipped
from grader.judge.tasks import Check

_NOT_IN_THE_SANDBOX = re.compile(r"No module named '(\w+)|(start new thread)")


@cache
def sound(exercise: Exercise) -> Exercise:
    """The exercise, without the checks that are skipped."""
    with ONE_AT_A_TIME:
        if earlier := exercise.remembered:
            checks = exercise.checks_with_tasks()
            exercise.settle_tasks([check for check in checks if check.item in earlier.counted])
        else:
            _try_out(exercise)
            _remember(exercise)
        exercise.reference.note_the_usual_cases()
        exercise.is_sound = True
        exercise.passes, exercise.lines = Reusable(), Reusable()
    return exercise


def _remember(exercise: Exercise) -> None:
    """Not if a check was skipped: the cause, such as a missing package, may soon be gone."""
    rehearsals = exercise.rehearsals
    if not (exercise.checks.skips_a_file or any(one.is_skipped for one in rehearsals.values())):
        counted = {check.item for checks in exercise.by_task.values() for check in checks}
        known = Remembered(counted, exercise.reference.answers(), rehearsals, exercise.data_files)
        remember(exercise.code_fingerprint, known)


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
        cause = exercise.checks.likely_cause(error.check)
        raise InputError(f"{error}.{cause}" if cause else str(error)) from error
    exercise.data_files |= inputs.digests(exercise.folder, read)


def _passed_by_the_reference(exercise: Exercise, sessions: ExitStack) -> list[Check]:
    judge = Judge(exercise, exercise.reference.source([exercise.solution.source]), sessions)
    passed = []
    for task in exercise.tasks.values():
        for check in exercise.by_task[task.name]:
            _require_a_rule_that_can_fail(exercise, check)
        attempt = judge.unaided(task)
        for check in exercise.by_task[task.name]:
            _require_the_same_again(exercise, check, attempt)
        for name, failure in attempt.failures.items():
            _require_only_what_the_sandbox_has(exercise, attempt)
            why = " ".join(map(ENGLISH, filter(None, [failure.what, failure.hint])))
            why = why.replace("`", "")
            if task.prints and failure.reply and not failure.reply.output:
                why += (
                    f" Since it is annotated -> None, student.{task.name}() gives what it printed."
                )
            why += exercise.checks.likely_cause(next(c for c in attempt.checks if c.name == name))
            raise InputError(f"the reference fails the check {task.name}.{name}: {why}")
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


def _require_a_rule_that_can_fail(exercise: Exercise, check: Check) -> None:
    rules, rehearsal = exercise.checks.rules_of(check), exercise.rehearsals[check.item]
    where = f"{exercise.checks.place_of(check)}: the check {check.task}.{check.name}"
    if rehearsal.is_passed and rules.forbidden and not rehearsal.answers:
        raise InputError(f"{where} has must_not_call, but calls nothing of the student's itself")
    if rules.must_recurse and 1 < rehearsal.nesting < LEAST_NESTING:
        raise InputError(
            f"{where} has must_recurse, but the reference goes only {rehearsal.nesting} calls deep "
            f"in it. Give it a larger call, which goes {LEAST_NESTING} deep"
        )


def _require_the_same_again(exercise: Exercise, check: Check, attempt: Attempt) -> None:
    """A check runs once for each student, so it must not use anything up."""
    first, checks = exercise.rehearsals[check.item], exercise.checks
    if not (first.is_passed and first.calls) or attempt.run.obstacle():
        return
    is_passed = check in attempt.checks and check.name not in attempt.failures
    if not is_passed or checks.calls_made[check.item] < first.calls:
        raise InputError(
            f"{checks.place_of(check)}: the check {check.task}.{check.name} does less, or fails, "
            "when it is run again. It must not use up or change anything outside itself"
        )


def _require_nothing_for_the_skeleton(exercise: Exercise, sessions: ExitStack) -> None:
    """A task that is not written earns nothing anyway, but an author's own check should show it."""
    solution = exercise.solution
    lines = [
        f"def {name}(*args, **keywords): raise NotImplementedError"
        for name in exercise.tasks
        if name in solution.definitions
    ]
    if solution.regions:
        lines = solution.without_the_regions()
    skeleton = "\n".join(line for line in lines if line != LEFT_OUT)
    # As it stands it would count as not written, but the least edit would earn those points.
    skeleton = skeleton.replace("raise NotImplementedError ", "raise NotImplementedError() ")
    judge = Judge(exercise, exercise.reference.source([skeleton]), sessions)
    for task in exercise.tasks.values():
        run = judge.run_of(task, judge.own)
        for check in exercise.by_task[task.name]:
            if run.obstacle() and not (check.is_marked and task.kind == FUNCTION):
                continue
            with suppress(Skipped):
                if check.points and not exercise.run_check(check, run):
                    name = f"{task.name}.{check.name}"
                    raise InputError(f"the empty skeleton earns the points of {name}")
