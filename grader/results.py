"""What goes into grading and what comes out: frozen data, imported by all.

`Results` and the types inside it are results.json. Keys may be added, never changed or removed.
"""

from enum import StrEnum
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.flags import Flag
from grader.i18n import Message
from grader.judge.failures import Verdict
from grader.judge.program import Program


class Refusal(Struct, frozen=True):
    """A file that was handed in and could not be read."""

    file: str
    reason: Message
    is_program: bool = False  # By its name, it was meant to be the work.


class Identity(Struct, frozen=True):
    id: str
    name: str
    late: bool = False
    submitted_at: str | None = None
    group: str | None = None
    seconds_late: int | None = None  # As the platform says. 0 is on time, and None is not known.
    has_own_deadline: bool = False  # The platform gave this student an extension.
    due_at: str | None = None  # Their deadline, where the platform gives one.


class EarlierAttempt(Struct, frozen=True):
    """Work that the student replaced by handing in again."""

    submitted_at: str
    programs: tuple[Program, ...]


class Submission(Struct, frozen=True):
    """What one student handed in, read and ready to grade. None of it has run."""

    student: Identity
    programs: tuple[Program, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    flags: tuple[Flag, ...] = ()  # Those that reading the files raised.
    earlier_attempts: tuple[EarlierAttempt, ...] = ()  # The newest first.


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    GRADER_FAULT = "grader-fault"


class Outcome(Struct, frozen=True, gc=False):
    """One check, for one student."""

    id: str
    task: str
    title: str
    verdict: Verdict
    score: float
    max_score: float
    message: str


class TaskResult(Struct, frozen=True):
    """`judged_with` lists the student's functions that correct ones stood in for.

    `lines` has up to three lines of the graded code to look at, counted through all its cells.
    """

    score: float
    max_score: float
    mistake: str | None
    judged_with: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    second_mistake: str | None = None

    @property
    def mistakes(self) -> list[str]:
        return [id_ for id_ in (self.mistake, self.second_mistake) if id_]


class Adjustment(Struct, frozen=True, forbid_unknown_fields=True):
    """The instructor's change to one grade, on the course's scale. `tasks` is in points."""

    score: float | None = None
    deduction: float | None = None
    comment: str = ""
    bonus: float | None = None
    tasks: dict[str, float] = {}

    @property
    def changes_the_grade(self) -> bool:
        return self.score is not None or bool(self.deduction or self.bonus or self.tasks)


class Report(Struct, frozen=True, kw_only=True):
    """One student. The scores are on the course's scale; tasks and checks are in points.

    `score` is null unless the status is `graded`. `tasks_score` is the tasks' sum, with any that
    were scored by hand, scaled and rounded. `attention` says why the student needs review, and
    `seen` has the flags that were looked at. `late`, `seconds_late`, `has_own_deadline` and
    `due_at` are the platform's. `days_late`, `late_deduction`, `late_before_cap` and
    `late_excused` are the course's.
    """

    id: str
    name: str
    status: Status
    score: float | None
    max_score: float
    automatic_score: float | None = None
    adjustment: Adjustment | None = None
    tasks: dict[str, TaskResult] = {}
    checks: tuple[Outcome, ...] = ()
    file: str | None = None
    reason: str | None = None
    attention: tuple[str, ...] = ()
    late: bool = False
    submitted_at: str | None = None
    group: str | None = None
    seconds_late: int | None = None
    has_own_deadline: bool = False
    due_at: str | None = None
    days_late: int | None = None
    late_deduction: float = 0
    seen: tuple[str, ...] = ()
    tasks_score: float | None = None
    late_before_cap: float = 0
    late_excused: bool = False

    @property
    def is_late(self) -> bool:
        return self.late if self.days_late is None else self.days_late > 0

    @property
    def max_points(self) -> float:
        """What the tasks are worth together, before scaling."""
        return sum(task.max_score for task in self.tasks.values())

    def on_scale(self, points: float) -> float:
        """Some points of a task or a check, as the pages show them: on the course's scale."""
        return round(points * (self.max_score / (self.max_points or 1)), 2)

    def points(self) -> dict[str, float]:
        """What counts for each task: the instructor's points, or else the automatic ones."""
        given = self.adjustment.tasks if self.adjustment else {}
        return {name: given.get(name, task.score) for name, task in self.tasks.items()}


class ExportedGrade(Struct, frozen=True):
    """A grade that the kit put in an upload, as a share of the maximum.

    `comment` is a fingerprint of its comment, if it had one. `column` is Canvas's assignment.
    """

    share: float
    comment: str = ""
    column: str = ""


class History(Struct, frozen=True):
    """What later runs must know of one student. Work is named by a fingerprint of its files.

    `manual_score` and `manual_tasks` are the last seen, and `scored_work` the work they were for.
    `offers` are the grades that were exported for upload, the newest last.
    `sheets` has the fingerprints of those in which the row was filled in. `is_held` says that a
    later one had something there that was not the kit's. `seen_codes` gives today's code for each
    that an earlier release showed.
    """

    work: str | None = None
    manual_score: float | None = None
    scored_work: str | None = None
    offers: tuple[ExportedGrade, ...] = ()
    sheets: tuple[str, ...] = ()
    is_held: bool = False
    manual_tasks: dict[str, float] = {}
    seen_codes: dict[str, str] = {}
    manual_scale: float | None = None  # What `manual_score` was out of when it was entered.


class GradedExercise(Struct, frozen=True):
    """The exercise that a run graded. `is_own` says that it was given with `--exercise`."""

    name: str
    tasks: tuple[str, ...]
    is_own: bool
    file: str = ""  # The one that students hand in. Release 0.2 did not store it.


class Results(Struct, frozen=True):
    """The grades of one run.

    `files` lists what the kit wrote in the folder, and so may replace. `samples` lists the
    invented students, whom a later run may drop. `course` is the name of the course file, if there
    was one, and `settings` are the keys that it set. `history` is by student, and outlives a
    student who is dropped.
    """

    format: Literal[1]
    students: tuple[Report, ...]
    files: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()
    course: str | None = None
    history: dict[str, History] = {}
    exercise: GradedExercise | None = None
    settings: tuple[str, ...] = ()
    language: str | None = None  # Of the pages. A later run keeps it, unless it is given another.


def results_schema() -> dict[str, Any]:
    """The JSON Schema of results.json."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.decode(
        msgspec.json.encode(msgspec.json.schema(Results)), type=dict
    )
