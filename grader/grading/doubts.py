"""Lost points that may be owed to how the file was read or run, and not to the program."""

import re
from collections.abc import Iterator

from grader.grading.attempts import Attempt
from grader.grading.budget import HEADROOM
from grader.grading.tasks import About
from grader.i18n import Message, _
from grader.results import Program, Verdict
from grader.sandbox.instance import Trap
from grader.sandbox.replies import Outline

_NO_MODULE = {"ImportError", "ModuleNotFoundError"}
_NO_FILES = {"FileNotFoundError", "PermissionError", "OSError"}
_NO_SYSTEM = re.compile(r"start new thread|[Nn]ot supported$|module '(os|signal|time)' has no")
_PASTED = re.compile(r"invalid (non-printable )?character")
_MISREAD = re.compile("[ÂÃ][\x80-\xbf]")  # UTF-8, read as a one-byte encoding.
_DEF = re.compile(r"\bdef\s+(\w+)\s*\(")


def doubts(attempt: Attempt, program: Program) -> Iterator[Message]:
    """For a task that lost points."""
    trial = attempt.trial
    session, name = trial.session, trial.task.name
    yield from filter(None, (failure.doubt for failure in attempt.failures.values()))
    yield from _other_versions(attempt, session.outline, program)

    crashes = [reply.crash for reply in trial.seen.values() if reply.crash]
    kinds = {crash.kind for crash in crashes}
    if "NameError" in kinds:  # The name may be one that top-level code failed to give a value.
        crashes += session.set_up.failures.values()
        if session.source.endless:
            yield _("{task} may need top-level code that did not come to an end.", task=name)
    if any(crash.kind in _NO_MODULE for crash in crashes):
        yield _("{task} may need a module that the sandbox does not have.", task=name)
    if any(crash.kind in _NO_FILES for crash in crashes):
        yield _("{task} reads or writes a file, and the sandbox has none.", task=name)
    elif any(_NO_SYSTEM.search(crash.message) for crash in crashes):
        yield _("{task} uses a part of the system that the sandbox does not have.", task=name)
    errors = [crash.message for crash in crashes if crash.kind == "SyntaxError"]
    errors += [trial.function.error[1]] if trial.function and trial.function.error else []
    if any(map(_PASTED.match, errors)):
        yield _("{task} has a character that Python refuses, perhaps from pasting.", task=name)
    if any(_MISREAD.search(reply.output) for reply in trial.seen.values()):
        yield _("{task} prints garbled characters: the file may mix two encodings.", task=name)
    if any(reply.trap is Trap.OTHER for reply in trial.seen.values()):
        yield _("{task} made the sandbox stop in an unusual way.", task=name)
    if attempt.cut_short:
        yield _("{task} may depend on top-level code that takes too much work to run.", task=name)

    answers = [check.name for check in attempt.checks if check.about is About.ANSWERS]
    verdicts = {attempt.failures[c].verdict for c in answers if c in attempt.failures}
    done = [reply for reply in trial.seen.values() if reply.finished]
    least = min((r.case.work for r in trial.seen.values() if r.ran_away), default=0)
    is_slow = any(reply.fuel > HEADROOM * reply.case.work for reply in done)
    only_larger = len(done) > 2 and all(reply.case.work < least for reply in done)
    if verdicts - {Verdict.BLOCKED} == {Verdict.OVER_BUDGET} and (is_slow or only_larger):
        yield _(
            "{task} is right as far as it gets, but runs out of budget on larger calls.", task=name
        )


def _other_versions(attempt: Attempt, outline: Outline, program: Program) -> Iterator[Message]:
    """A `def` of something that the task uses, in any place where it was not what ran."""
    task, function = attempt.trial.task, attempt.trial.function
    stood_in = {outline.names[name] for name in attempt.substitutes}
    uses = {task.name, *task.aliases, *(function.uses if function else ())} - stood_in
    lines = [line for cell in program.cells for line in cell.text.split("\n")]
    ran = set(attempt.trial.session.reading.steps)
    steps = [step for at, step in enumerate(outline.steps) if at in ran]
    newest = {step.defines: step for step in steps if step.defines in uses}
    counted = {tuple(lines[step.line - 1 : step.last]) for step in newest.values()}
    spans = [
        (step.line, step.last)
        for at, step in enumerate(outline.steps)
        if (at in ran and not step.defines and function)
        or tuple(lines[step.line - 1 : step.last]) in counted
    ]
    harmless = {line for first, last in [*spans, *outline.stubs] for line in range(first, last + 1)}
    for at, text in enumerate(lines, 1):
        if at not in harmless and (found := uses.intersection(_DEF.findall(text))):
            place = program.line(at)
            where = f"line {place and place.number}"
            where = f"cell {place.cell}, {where}" if place and place.cell else where
            yield _(
                "{name} is also written in {place}, and that version was not graded.",
                name=min(found),
                place=where,
            )
            return
    for text_cell in program.text_cells:
        if found := uses.intersection(_DEF.findall(text_cell.text)):
            yield _(
                "{name} is written in cell {cell}, which is a text cell.",
                name=min(found),
                cell=text_cell.number,
            )
            return
