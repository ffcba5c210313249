"""What grading found, as data that each output lays out in its own way.

Unlike results.py, this is no stored format, so it is free to change.
"""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.flags import Flag
from grader.i18n import ENGLISH, Message
from grader.judge.feedback import Finding, LeftOut
from grader.judge.program import Program, SourceLine
from grader.results import Report

Titles = Mapping[str, Mapping[str, Message]]  # `Graded.titles`, by the student's id.


class Feedback(Struct, frozen=True):
    program: Program | None = None
    findings: dict[str, tuple[Finding, ...]] = {}  # By task.
    left_out: tuple[LeftOut, ...] = ()
    starts: dict[str, SourceLine | None] = {}  # Where each task is defined.
    other_files: tuple[str, ...] = ()
    other_programs: tuple[Program, ...] = ()  # Those that a flag names, for the instructor.
    problem: Message | None = None  # Why there is no grade.


class Graded(Struct, frozen=True):
    """One student's result, on its way from grading to the outputs.

    The flags travel here as data. `report.attention` and `report.seen` stay empty until
    `stored_report` spells them out.
    """

    report: Report
    feedback: Feedback
    flags: tuple[Flag, ...] = ()
    seen: tuple[Flag, ...] = ()  # Flags that the instructor has already looked at.

    def flagged(self, *flags: Flag | None) -> "Graded":
        """The same result with more flags. None stands for no flag."""
        return replace(self, flags=(*self.flags, *filter(None, flags)))

    def titles(self) -> dict[str, Message]:
        """By task, what the student's page calls a failure that is no known mistake."""
        return {
            task: findings[0].title
            for task, findings in self.feedback.findings.items()
            if findings and findings[0].title and not self.report.tasks[task].mistakes
        }

    def stored_report(self) -> Report:
        """The report as results.json has it, with its flags in English."""
        return replace(
            self.report,
            attention=tuple(ENGLISH(flag.message) for flag in self.flags),
            seen=tuple(ENGLISH(flag.message) for flag in self.seen),
        )
