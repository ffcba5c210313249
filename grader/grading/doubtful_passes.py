"""Full marks that may be owed to leaving out code which was no try-out after all."""

import re
from collections.abc import Iterator

from grader.flags import Flag
from grader.i18n import _
from grader.judge.attempts import Attempt, Judge
from grader.judge.guest.try_outs import BUILT_IN_NAMES
from grader.judge.program import Program
from grader.text import words_in

_DOCSTRING = re.compile(r"r?[\"']")


def doubts_of_a_pass(attempt: Attempt, judge: Judge, program: Program) -> Iterator[Flag]:
    """The flags for a task that lost no points."""
    run, outline = attempt.run, attempt.run.session.outline
    ran, tasks = set(run.session.variant.steps), (run.task.name,)
    for at in outline.doubtful:
        step = outline.steps[at]
        is_missed = at not in ran and run.function and step.defines in run.function.uses
        if is_missed and judge.fails_with(attempt, [at]) and (line := program.line(step.line)):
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
    """The task's suspects that stand above its functions, and above no try-out of another task.

    One that only takes a built-in's name, as `list = [3, 5]` does, sets nothing up.
    """
    run, outline = attempt.run, attempt.run.session.outline
    suspects = set(outline.suspects.get(run.task.name, ()))
    if run.function is None or not suspects:
        return []
    used = (outline.functions[task] for task in run.function.reaches if task in outline.functions)
    top = min(function.line for function in (run.function, *used))
    early: list[int] = []
    for at, step in enumerate(outline.steps):
        if step.line >= top or step.defines:
            continue
        text = "\n".join(run.session.source.lines_of(step))
        if not (_DOCSTRING.match(text) or words_in(text).isdisjoint(outline.names.values())):
            early.clear()
        elif at in suspects and BUILT_IN_NAMES.isdisjoint(step.gives):
            early.append(at)
    return early
