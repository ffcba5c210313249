"""Lost points that may be owed to how the file was read or run, and not to the program."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.flags import Flag
from grader.i18n import Message, _
from grader.judge.attempts import Attempt
from grader.judge.budget import HEADROOM
from grader.judge.failures import Verdict
from grader.judge.guest.operations import CALL
from grader.judge.guest.outline import SCRIPT_TASK
from grader.judge.program import Program
from grader.judge.responses import Outline
from grader.judge.runner import Trap
from grader.judge.tasks import About
from grader.judge.unwritten import body_in_comments, body_in_the_docstring
from grader.text import printable

_LONGEST_EXCERPT = 20_000
_NO_MODULE = {"ImportError", "ModuleNotFoundError"}
_NO_FILES = {"FileNotFoundError", "PermissionError", "OSError"}
_NO_SYSTEM = re.compile(
    r"start new thread|[Nn]ot supported$|module '(os|signal|time)' has no"
    r"|^fileno$|unable to open database file"
)
# These go past the files in memory, to a disk that the sandbox does not have. Their error is that
# of any missing file, and the program may catch it, so it is the code that gives them away.
_USES_THE_DISK = re.compile(
    r"\b(?:tempfile|tarfile|shelve|dbm|linecache|FileIO)\b"
    r"|\b(?:os|tokenize)\.(?:open|fdopen|link|symlink|readlink|truncate)\b"
    r"|\bfrom os import .*\b(?:open|fdopen|link|symlink|readlink|truncate)\b"
    r"|\bO_(?:RDONLY|WRONLY|RDWR)\b|\.(?:touch|symlink_to|hardlink_to)\("
)
_PASTED = re.compile(r"invalid (non-printable )?character")
_MISREAD = re.compile("[ÂÃ][\x80-\xbf]")  # UTF-8, read as a one-byte encoding.
_DEF = re.compile(r"\b(?:def|class)\s+(\w+)\s*[(:]")


def doubts(attempt: Attempt, program: Program) -> Iterator[Flag]:
    """The flags for a task that lost points."""
    task = attempt.run.task.name
    for flag_id, message in _doubts_of_the_run(attempt):
        yield Flag(flag_id, message, subject=task, tasks=(task,))
    if other_version := _other_version(attempt, attempt.run.session.outline, program):
        yield replace(other_version, tasks=(task,))


def _doubts_of_the_run(attempt: Attempt) -> Iterator[tuple[str, Message]]:
    """Each as a flag's id and its message."""
    run = attempt.run
    session, name = run.session, run.task.name
    yield from (("check-doubt", f.doubt) for f in attempt.failures.values() if f.doubt)

    crashes = [reply.crash for reply in run.seen.values() if reply.crash]
    kinds = {crash.kind for crash in crashes}
    if "NameError" in kinds:  # The name may be one that top-level code failed to give a value.
        crashes += session.set_up.failures.values()
        if session.source.endless:
            doubt = _("{task} may need top-level code that did not come to an end.", task=name)
            yield "endless-set-up", doubt
    if any(crash.kind in _NO_MODULE for crash in crashes):
        doubt = _("{task} may need a module that the sandbox does not have.", task=name)
        yield "missing-module", doubt
    is_meant_to = any(reply.case.kind != CALL for reply in run.seen.values() if reply.crash)
    if any(crash.kind in _NO_FILES for crash in crashes) and not is_meant_to:
        yield "uses-files", _("{task} reads or writes a file, and the sandbox has none.", task=name)
    elif run.function and (way := _way_to_the_disk(session.source.own_lines)):
        doubt = _(
            "{task} may need {name}, which does not work in the sandbox.", task=name, name=way
        )
        yield "uses-disk", doubt
    elif any(_NO_SYSTEM.search(crash.message) for crash in crashes):
        doubt = _("{task} uses a part of the system that the sandbox does not have.", task=name)
        yield "uses-system", doubt
    errors = [crash.message for crash in crashes if crash.kind == "SyntaxError"]
    errors += [run.function.error[1]] if run.function and run.function.error else []
    if any(map(_PASTED.match, errors)):
        doubt = _("{task} has a character that Python refuses, perhaps from pasting.", task=name)
        yield "pasted-character", doubt
    if any(_MISREAD.search(reply.output) for reply in run.seen.values()):
        doubt = _("{task} prints garbled characters: the file may mix two encodings.", task=name)
        yield "garbled-output", doubt
    if any(reply.trap is Trap.OTHER for reply in run.seen.values()):
        yield "sandbox-stopped", _("{task} made the sandbox stop in an unusual way.", task=name)
    if attempt.cut_short:
        doubt = _("{task} may depend on top-level code that takes too much work to run.", task=name)
        yield "slow-set-up", doubt

    answers = [check.name for check in attempt.checks if check.about is About.ANSWERS]
    verdicts = {attempt.failures[c].verdict for c in answers if c in attempt.failures}
    done = [reply for reply in run.seen.values() if reply.finished]
    least = min((r.case.work for r in run.seen.values() if r.ran_away), default=0)
    is_slow = any(reply.fuel > HEADROOM * reply.case.work for reply in done)
    only_larger = len(done) > 2 and all(reply.case.work < least for reply in done)
    if verdicts - {Verdict.BLOCKED} == {Verdict.OVER_BUDGET} and (is_slow or only_larger):
        doubt = _(
            "{task} is right as far as it gets, but takes too many steps on larger calls.",
            task=name,
        )
        yield "too-slow", doubt


def _way_to_the_disk(lines: Iterable[str]) -> str | None:
    for line in lines:
        if not line.lstrip().startswith("#") and (found := _USES_THE_DISK.search(line)):
            return found[0].split()[-1].strip(".(")
    return None


def _other_version(attempt: Attempt, outline: Outline, program: Program) -> Flag | None:
    """A `def` of something that the task uses, in any place where it was not what ran."""
    task, function = attempt.run.task, attempt.run.function
    if task.kind == SCRIPT_TASK:  # All of it ran.
        return None
    stood_in = {outline.names[name] for name in attempt.stand_ins}
    uses = {task.name, *task.aliases, *(function.uses if function else ())} - stood_in
    lines = [line for cell in program.cells for line in cell.text.split("\n")]
    ran, replaced = set(attempt.run.session.variant.steps), attempt.run.session.set_up.replaced
    steps = [step for at, step in enumerate(outline.steps) if at in ran]
    newest = {
        step.defines: step for step in steps if step.defines in uses and step.line not in replaced
    }
    counted = {tuple(lines[step.line - 1 : step.last]) for step in newest.values()}
    spans = [
        (step.line, step.last)
        for at, step in enumerate(outline.steps)
        if (at in ran and not step.defines and function)
        or tuple(lines[step.line - 1 : step.last]) in counted
    ]
    harmless = {line for first, last in [*spans, *outline.stubs] for line in range(first, last + 1)}
    classes = [step for step in steps if lines[step.line - 1].lstrip().startswith("class ")]
    in_a_class = {line for step in classes for line in range(step.line + 1, step.last + 1)}
    for at, text in enumerate(lines, 1):
        # A method may have any name, but for that of a task, which was then put in the wrong place.
        wanted = {task.name} if at in in_a_class else uses
        if at not in harmless and (found := wanted.intersection(_DEF.findall(text))):
            line = program.line(at)
            assert line is not None
            note = _(
                "{name} is also written in {place}, and that version was not graded.",
                name=min(found),
                place=line.place,
            )
            return Flag("other-version", note, subject=min(found), line=at)
    if function is None and (first := body_in_comments(attempt.run)):
        note = _("The body of {name} may be in comments.", name=task.name)
        return Flag("other-version", note, subject=task.name, line=first)
    if function is None and (first := body_in_the_docstring(attempt.run)):
        note = _("The body of {name} may be inside its docstring.", name=task.name)
        return Flag("other-version", note, subject=task.name, line=first)
    for cell in program.text_cells:
        if found := uses.intersection(_DEF.findall(cell.text)):
            note = _("{name} is written in a text cell, which never runs.", name=min(found))
            excerpt = printable(cell.text, _LONGEST_EXCERPT)
            return Flag("text-cell", note, subject=min(found), excerpt=excerpt)
    return None
