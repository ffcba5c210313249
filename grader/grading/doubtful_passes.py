"""Full marks that may be owed to leaving out code which was no try-out after all."""

import builtins
from collections.abc import Iterator

from grader.flags import Flag
from grader.i18n import _
from grader.judge.attempts import Attempt, Judge
from grader.judge.program import Program


def doubts_of_a_pass(attempt: Attempt, judge: Judge, program: Program) -> Iterator[Flag]:
    """The flags for a task that lost no points."""
    run, outline = attempt.run, attempt.run.session.outline
    ran, tasks = set(run.session.variant.steps), (run.task.name,)
    for step in (outline.steps[at] for at in outline.doubtful if at not in ran):
        is_used = run.function is not None and step.defines in run.function.uses
        if is_used and (line := program.line(step.line)):
            note = _(
                "{name} is written in {place}, but the grade is for Python's own {name}.",
                name=step.defines,
                place=line.place,
            )
            yield Flag("built-in-redefined", note, str(step.defines), tasks, step.line)

    early = [at for at in _early_suspects(attempt) if at not in ran]
    if early and judge.fails_with(attempt, early):
        first = outline.steps[early[0]].line
        if line := program.line(first):
            note = _(
                "The grade leaves out {place}, as a try-out. If it is set-up, the work is wrong.",
                place=line.place,
            )
            yield Flag("set-up-left-out", note, tasks=tasks, line=first)


def _early_suspects(attempt: Attempt) -> list[int]:
    """The task's suspects that stand above every task which they may change.

    There is nothing for them to try out yet. One that only takes a built-in's name, as
    `list = [3, 5]` does, sets nothing up.
    """
    outline, early = attempt.run.session.outline, []
    for at in outline.suspects.get(attempt.run.task.name, ()):
        step = outline.steps[at]
        changed = [
            f for task, f in outline.functions.items() if at in outline.suspects.get(task, ())
        ]
        is_above = all(step.line < function.line for function in changed)
        if is_above and not (step.defines or vars(builtins).keys() & step.gives):
            early.append(at)
    return early
