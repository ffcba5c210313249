"""A course's policy. Platforms store it as JSON, so a key may be added but never changed."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.feedback import Graded
from grader.policy import disclosure, scoring
from grader.policy.entries import Entry
from grader.policy.lateness import Late
from grader.results import Identity, Report

Points = Annotated[float, Meta(ge=0, le=1_000_000)]
_Positive = Annotated[float, Meta(ge=0.0001, le=1_000_000)]


class Course(Struct, frozen=True, forbid_unknown_fields=True):
    language: str = "en"
    scale: _Positive | None = None  # By default, the sum of the points.
    round_to: _Positive = 0.01
    rounding: Literal["nearest", "up", "down"] = "nearest"
    feedback: disclosure.Level = "full"
    points: dict[str, Points] = {}
    students: dict[str, Entry] = {}
    groups: dict[str, Entry] = {}
    late: Late | None = None
    note: str = ""  # The course's own paragraph in the handout, as plain text.

    @property
    def maximum(self) -> float:
        return self.scale or round(sum(self.points.values()), 4)

    def entry_for(self, student: Identity | Report) -> Entry:
        own, group = self.students.get(student.id, Entry()), self.groups.get(_group_of(student))
        return own.after(group) if group else own

    def apply(self, graded: Graded) -> Graded:
        """The final grade, with nothing withheld. What a student gets must pass `shown`."""
        return Graded(scoring.scored(graded.report, self), graded.feedback)

    def shown(self, graded: Graded) -> Graded:
        """All that the student may see of a final grade."""
        return disclosure.shown(graded, self.feedback)

    def for_a_platform(self) -> "Course":
        """A platform that runs the grader keeps its own deadlines and changes by hand."""
        return replace(self, students={}, groups={}, late=None)

    def require_students(self, known: Collection[str]) -> None:
        if unknown := sorted(self.students.keys() - set(known)):
            raise InputError(
                f"the course file names students who are not in this class: {', '.join(unknown)}"
            )

    def require_groups(self, students: Collection[Identity]) -> None:
        for student in students:
            entry = self.entry_for(student)
            if entry.score is not None and (entry.tasks or entry.days_late is not None):
                raise InputError(
                    f"the course file gives the group of {student.id} a score, so that student's "
                    "tasks or days_late would have no effect. Give the student a score instead."
                )
        if unknown := sorted(self.groups.keys() - set(map(_group_of, students))):
            raise InputError(
                f"the course file names groups that handed in no group work: {', '.join(unknown)}"
            )

    def left_unapplied(self, student: Identity) -> Iterator[str]:
        """For one submission graded alone. It names nobody else, as a student may read the log."""
        if self.students and student.id not in self.students:
            yield f"the changes in [students], as none is under this submission's id, {student.id}"
        if self.groups and _group_of(student) not in self.groups:
            yield "the changes in [groups], as this submission's group is not known"


def _group_of(student: Identity | Report) -> str:
    """Without a roster, a group's work stands under the group's name."""
    return student.group or student.name
