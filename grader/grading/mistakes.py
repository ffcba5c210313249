"""Name a mistake from behaviour, and only when it explains all that was seen."""

import contextlib
import copy
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.grading.arguments import Arguments
from grader.grading.cases import Failure, Reply
from grader.grading.origins import failed_line
from grader.grading.student import Student
from grader.grading.trial import Trial
from grader.i18n import Message, _
from grader.results import Verdict
from grader.sandbox.replies import Crash


class Evidence:
    """What was seen of one task. An exercise's mistakes may bring a subclass of this name."""

    def __init__(self, trial: Trial, failures: dict[str, Failure]) -> None:
        self.student = Student(trial, Arguments())
        self.trial = trial
        self.task = trial.task.name
        self.failures = [f for f in failures.values() if f.verdict is not Verdict.BLOCKED]
        self.failed = {name for name, f in failures.items() if f.verdict is not Verdict.BLOCKED}

    @cached_property
    def replies(self) -> list[Reply]:
        """Cheapest first, so that a wrong program that does not fit is dismissed cheaply."""
        own = (reply for reply in self.trial.seen.values() if reply.case.task == self.task)
        return sorted(own, key=lambda reply: reply.case.work)

    @cached_property
    def wrong(self) -> list[Reply]:
        return [failure.reply for failure in self.failures if failure.reply]

    def has_code(self, pattern: str) -> bool:
        """Other code may give the same replies, so a hint about the code needs to see it."""
        session, function = self.trial.session, self.trial.function
        own = set(function.own_names if function else ())
        steps = (step for step in session.outline.steps if own.intersection(step.names))
        text = "\n".join(line for s in steps for line in session.source.lines[s.line - 1 : s.last])
        return bool(re.search(pattern, re.sub(r'(?s:""".*?""")|#.*', "", text)[:20_000]))

    def crashes(self, kind: str, message: str = "") -> list[Crash]:
        """The crashes, if every wrong reply is one of this kind. Otherwise, none."""
        found = [reply.crash for reply in self.wrong if reply.crash]
        fit = all(re.fullmatch(kind, c.kind) and re.search(message, c.message) for c in found)
        return found if fit and len(found) == len(self.wrong) else []


@dataclass(frozen=True)
class Mistake:
    id: str
    tasks: tuple[str, ...]  # With none, any task can have it.
    title: Message
    hint: Message
    explains: Callable[[Any], bool]
    versions: Callable[[], Iterable[Any]] = tuple  # Its wrong programs, for the handout's digests.
    code: str = ""  # A pattern that the student's code must hold.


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
            prints = seen.trial.task.prints
            is_wrong = any(not reply.exact for reply in seen.replies)
            return is_wrong and all(agrees(program, reply, prints) for reply in seen.replies)

        return Mistake(id_, (task,), Message(title), Message(hint), explains)

    return decorate


def _is_unreadable(seen: Evidence) -> bool:
    """A helper of its own, or the line that should set up a name that it uses."""
    origins = [failed_line(seen.trial, reply) for reply in seen.wrong]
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
        _("Each docstring gives the method step by step. Begin with the first example."),
        lambda seen: seen.trial.function is None,
    ),
    Mistake("syntax-error", (), *_UNREADABLE, lambda seen: bool(seen.trial.function.error)),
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
