"""Run checks on the reference, to learn what each uses and how much work that takes."""

from collections.abc import Sequence
from contextlib import closing, suppress

from grader.errors import InputError
from grader.grading.checks import BrokenCheck, Checks
from grader.grading.reference import Reference
from grader.i18n import ENGLISH
from grader.judge.allowance import Allowance, OverLimit
from grader.judge.caller import Caller
from grader.judge.guest.operations import LINES
from grader.judge.live.turns import Rehearsal
from grader.judge.rubric import Skipped
from grader.judge.task_run import TaskRun
from grader.judge.tasks import Check


def rehearse(checks: Checks, which: Sequence[Check], reference: Reference) -> dict[int, Rehearsal]:
    """By item. A check that fails, or is broken, is `soundness.py`'s to refuse."""
    if not which:
        return {}
    try:
        with closing(reference.open_session()) as session:
            caller = Caller(session, reference, reference.leniency.options)
            return {check.item: _rehearsal_of(check, checks, caller, reference) for check in which}
    except OverLimit as limit:
        raise InputError(f"the reference is past a limit. {ENGLISH(limit.reason)}") from limit


def _rehearsal_of(check: Check, checks: Checks, caller: Caller, reference: Reference) -> Rehearsal:
    caller.session.source.allowance = Allowance()
    task = reference.tasks.get(check.task) or next(iter(reference.tasks.values()))
    run, rehearsal = TaskRun(task, caller, reference), Rehearsal(is_running=True)
    try:
        with suppress(BrokenCheck):
            rehearsal.is_passed = checks.run(check, run, rehearsal) is None
    except Skipped:
        rehearsal.is_skipped = True
    if not check.is_marked:
        rehearsal.names |= {case.task for case in run.cases if case.kind != LINES}
    rehearsal.calls, rehearsal.is_running = checks.calls_made[check.item], False
    return rehearsal
