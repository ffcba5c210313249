"""Name a mistake from behaviour, and only when it explains all that was seen."""

import contextlib
import copy
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.i18n import Message, _
from grader.judge.cases import Reply
from grader.judge.failures import Failure, Verdict
from grader.judge.guest.operations import CALL
from grader.judge.origins import failed_line
from grader.judge.responses import Crash
from grader.judge.student import Student
from grader.judge.task_run import TaskRun


class Evidence:
    """What was seen of one task that failed. `student` can be asked for more.

    An exercise's mistakes may bring a subclass of this name.

        seen.failed == {"empty_list"} and seen.crashes("ZeroDivisionError")
    """

    def __init__(self, run: TaskRun, failures: dict[str, Failure]) -> None:
        self.student = Student(run)
        self.run = run
        self.task = run.task.name
        self.failures = [f for f in failures.values() if f.verdict is not Verdict.BLOCKED]
        self.failed = {name for name, f in failures.items() if f.verdict is not Verdict.BLOCKED}

    @cached_property
    def replies(self) -> list[Reply]:
        """To its calls, the cheapest first, so that what does not fit is dismissed cheaply."""
        known = (reply for reply in self._calls() if not (reply.finished and reply.case.digest))
        return sorted(known, key=lambda reply: reply.case.work)

    @property
    def unjudged(self) -> list[Reply]:
        """At home, the replies that differ from a hidden answer, in content or only in form."""
        return [reply for reply in self._calls() if reply.finished and reply.case.digest]

    def _calls(self) -> list[Reply]:
        own = (reply for reply in self.run.seen.values() if reply.case.task == self.task)
        return [reply for reply in own if reply.case.kind == CALL and not reply.waits]

    @cached_property
    def wrong(self) -> list[Reply]:
        return [failure.reply for failure in self.failures if failure.reply]

    def has_code(self, pattern: str) -> bool:
        """Other code may give the same replies, so a hint about the code needs to see it."""
        session, function = self.run.session, self.run.function
        own = set(function.own_names if function else ())
        steps = (step for step in session.outline.steps if own.intersection(step.names))
        text = "\n".join(line for step in steps for line in session.source.lines_of(step))
        return bool(re.search(pattern, re.sub(r'(?s:""".*?""")|#.*', "", text)[:20_000]))

    def crashes(self, kind: str, message: str = "") -> list[Crash]:
        """The crashes, if every wrong reply is one of this kind. Otherwise, none."""
        found = [reply.crash for reply in self.wrong if reply.crash]
        fit = all(re.fullmatch(kind, c.kind) and re.search(message, c.message) for c in found)
        return found if fit and len(found) == len(self.wrong) else []


@dataclass(frozen=True)
class Mistake:
    """A known way to get a task wrong, with a title and a hint that stop short of the fix.

    The first whose `explains` accepts the evidence is named. `program` and `versions` only serve
    the handout, which cannot carry a wrong program. `mistake` and `sign` make one:

        @mistake("sum-only", "mean", "It only adds up", "What is done after adding?")
        def sum_only(numbers):
            return sum(numbers)
    """

    id: str
    tasks: tuple[str, ...]  # With none, any task can have it.
    title: Message
    hint: Message
    explains: Callable[[Any], bool]
    versions: Callable[[], Iterable[Any]] = tuple  # Its wrong programs, which ship as digests.
    code: str = ""  # A pattern that the student's code must hold.
    program: Callable[..., Any] | None = None  # A wrong version that is called as the task is.

    @property
    def is_a_program(self) -> bool:
        return self.program is not None or self.versions is not tuple


def sign(
    id_: str, tasks: Iterable[str], title: Message, hint: Message
) -> Callable[[Callable[[Any], bool]], Mistake]:
    """A mistake that is recognised by a test of the evidence."""
    return lambda explains: Mistake(id_, tuple(tasks), title, hint, explains)


def mistake(id_: str, task: str, title: str, hint: str) -> Callable[[Callable[..., Any]], Mistake]:
    """A mistake that is a wrong version of the task. It must agree with every reply seen."""

    def agrees(program: Callable[..., Any], reply: Reply, prints: bool) -> bool:
        args, keywords = copy.deepcopy((reply.case.args, reply.case.keywords))
        try:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                value = program(*args, **keywords)
        except Exception as error:
            return bool(reply.crash and reply.crash.kind == type(error).__name__)
        return reply.finished and (
            printed.getvalue() == reply.output if prints else value == reply.value
        )

    def decorate(program: Callable[..., Any]) -> Mistake:
        def explains(seen: Evidence) -> bool:
            prints = seen.run.task.prints
            is_wrong = any(not reply.exact for reply in seen.replies)
            return is_wrong and all(agrees(program, reply, prints) for reply in seen.replies)

        return Mistake(id_, (task,), Message(title), Message(hint), explains, program=program)

    return decorate


def _is_unreadable(seen: Evidence) -> bool:
    """A helper of its own, or the line that should set up a name that it uses."""
    origins = [failed_line(seen.run, reply) for reply in seen.wrong]
    by_name = bool(origins) and all(found and found.kind == "SyntaxError" for found in origins)
    return by_name or bool(seen.crashes("SyntaxError"))


_UNREADABLE = (
    _("Python cannot read a line"),
    _("Look at the marked line and the one above it: colons, brackets, quotes and indentation."),
)
UNCALLABLE = [
    Mistake(
        "not-written",
        (),
        _("Not written yet"),
        _("The skeleton says what it must do. Begin with the simplest case."),
        lambda seen: seen.run.function is None,
    ),
    Mistake("syntax-error", (), *_UNREADABLE, lambda seen: bool(seen.run.function.error)),
]
UNIVERSAL = [
    Mistake("syntax-error", (), *_UNREADABLE, _is_unreadable),
    Mistake(
        "raise-left-in",
        (),
        _("`raise NotImplementedError` is still there"),
        _("That line ends the function at once, and nothing below it runs. Your code replaces it."),
        lambda seen: bool(seen.crashes("NotImplementedError")),
    ),
]
