"""Where a crash really comes from, which is often not the line that raised it."""

import re
from typing import NamedTuple

from grader.judge.cases import Reply
from grader.judge.guest.operations import SCRIPT
from grader.judge.task_run import TaskRun
from grader.text import words_in


class Origin(NamedTuple):
    line: int
    kind: str
    message: str


def failed_line(run: TaskRun, reply: Reply) -> Origin | None:
    """The top-level line that should have given a missing name its value, and could not run."""
    crash, session = reply.crash, run.session
    if reply.case.kind == SCRIPT:  # It ran as a whole.
        return None
    name = re.search(r"'(\w+)'", crash.message) if crash and crash.kind == "NameError" else None
    failed = [Origin(line, "SyntaxError", message) for line, message in session.outline.unreadable]
    failed += [Origin(line, c.kind, c.message) for line, c in session.set_up.failures.items()]
    for origin in failed if name else ():
        text = "".join(session.source.lines[origin.line - 1 : origin.line])
        assigned = text.partition("=")[0] if "=" in text else ""
        gives = text if "import " in text else assigned
        if name and name[1] in words_in(gives):
            return origin
    return None


def crash_lines(run: TaskRun, reply: Reply) -> tuple[int, ...]:
    """Its line, or the lines of an endless loop. Inside another task, the line that called that."""
    crash, outline = run.watched(reply).crash, run.session.outline
    if crash is None:
        return ()
    others = {name for task, name in outline.names.items() if task != run.task.name}
    theirs = [range(step.line, step.last + 1) for step in outline.steps if step.defines in others]
    own = [line for line in crash.callers if not any(line in span for span in theirs)]
    inside = any(line in span for line in crash.lines for span in theirs)
    return tuple(own[-1:]) if inside and own else crash.lines
