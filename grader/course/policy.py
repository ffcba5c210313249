"""A course's policy. Platforms store it as JSON, so a key may be added but never changed."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.course import disclosure
from grader.course.entries import Entry
from grader.course.lateness import Late
from grader.course.task_scores import TaskWorth
from grader.errors import InputError
from grader.feedback import Graded
from grader.results import Identity, Report

Points = Annotated[float, Meta(ge=0, le=1_000_000)]
_Positive = Annotated[float, Meta(ge=0.0001, le=1_000_000)]


class Course(Struct, frozen=True, forbid_unknown_fields=True):
    """What a course file says, with the defaults for all that it leaves out.

    Once `read_course` has given it, `points` holds every task that counts, and no other.
    """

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

    def worth_of(self, task: str) -> TaskWorth:
        factor = self.maximum / sum(self.points.values())
        return TaskWorth(task, self.points[task], self.points[task] * factor)

    def settings_beyond(self, defaults: "Course") -> tuple[str, ...]:
        """The keys that it sets. The language is not among them, since a flag can set that too."""
        keys = (key for key in self.__struct_fields__ if key != "language")
        return tuple(key for key in keys if getattr(self, key) != getattr(defaults, key))

    def shown(self, graded: Graded) -> Graded:
        """All that the student may see of a final grade."""
        return disclosure.shown(graded, self.feedback)

    def shown_report(self, report: Report) -> Report:
        return disclosure.shown_report(report, self.feedback)

    def for_a_platform(self) -> "Course":
        """A platform that runs the grader keeps its own deadlines and changes by hand."""
        return replace(self, students={}, groups={}, late=None)

    def for_class(self, students: Collection[Identity], folders: Mapping[str, str]) -> "Course":
        """The policy for these students. Raises InputError where it does not fit them.

        `folders` has the download's own name for a student's work, where that is not the id. A
        table under that name is that student's.
        """
        names = set(folders.values())
        tables = {name: entry for name, entry in self.students.items() if name not in names}
        by_folder = {id_: self.students[f] for id_, f in folders.items() if f in self.students}
        course = replace(self, students=by_folder | tables)
        if unknown := sorted(course.students.keys() - {student.id for student in students}):
            raise InputError(
                f"the course file names students who are not in this class: {', '.join(unknown)}"
            )
        course._require_groups(students)
        if course.late:
            entries = ((student, course.entry_for(student)) for student in students)
            undecided = [s for s, e in entries if e.days_late is None and e.score is None]
            course.late.require_a_plausible_due(undecided)
        return course

    def _require_groups(self, students: Collection[Identity]) -> None:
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
