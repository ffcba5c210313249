"""What was found for one student's task holds for a classmate whose code for it is the same."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from grader.judge.guest.operations import CALL
from grader.judge.task_run import TaskRun

_T = TypeVar("_T")
MOST_KEPT = 5000


class Reusable(Generic[_T]):
    """Results of one kind, by the code that led to them. The least lately used are forgotten.

    `also` is anything else that a result depends on.

        if (passed := passes.find(run)) is None:
            passes.keep(run, run_the_checks(run))
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, _T] = {}

    def find(self, run: TaskRun, also: Hashable = None) -> _T | None:
        for code in (_own_code(run), _all_the_code(run)):
            if (key := (_conditions(run), code, also)) in self._kept:
                self._kept[key] = self._kept.pop(key)
                return self._kept[key]
        return None

    def keep(self, run: TaskRun, result: _T, also: Hashable = None) -> None:
        """Call it after the checks, which show whether more than the task's own code took part."""
        code = (_kept_to_its_own_code(run) and _own_code(run)) or _all_the_code(run)
        self._kept[_conditions(run), code, also] = result
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]


def _conditions(run: TaskRun) -> Hashable:
    session = run.session
    return run.task.name, session.stand_ins, tuple(run.caller.options.muted)


def _all_the_code(run: TaskRun) -> Hashable:
    session = run.session
    outline, endless = session.outline, frozenset(session.source.endless)
    return outline.fingerprint, tuple(outline.names.items()), session.variant, endless


def _tasks_used(run: TaskRun) -> tuple[str, ...]:
    return run.task.name, *run.task.other_tasks_used


def _own_code(run: TaskRun) -> Hashable:
    """None where the rest of the file may matter too."""
    session, outline = run.session, run.session.outline
    is_usual = session.variant == outline.variants.essential and not session.source.endless
    if not is_usual or any(task != name for task, name in outline.names.items()):
        return None
    functions = [outline.functions.get(task) for task in _tasks_used(run)]
    fingerprints = tuple(function.fingerprint if function else "" for function in functions)
    return fingerprints if all(fingerprints) else None


def _kept_to_its_own_code(run: TaskRun) -> bool:
    asked = {case.task if case.kind == CALL else None for case in run.cases} | run.names_used
    return asked <= set(_tasks_used(run))
