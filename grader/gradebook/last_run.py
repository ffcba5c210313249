"""What the last run left in a results folder, and what a new run may not silently undo."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.gradebook.folder import Folder
from grader.gradebook.migrations import migrated
from grader.reports import terminal
from grader.results import GradedExercise, History, Report, Results, Status
from grader.text import number, one_line

_NAMED = 20  # Of more dropped students than this, the rest are counted.
_POLICIES = {
    "the scale": {"scale"},
    "the cost of lateness": {"late"},
    "the changes by hand": {"students", "groups"},
}


class EarlierGrade(Struct):
    id: str
    status: str
    score: float | None
    name: str = ""


class LastRun(Struct):
    """As much of the stored results as a new run needs, in today's form.

    The invented students of the sample class are left out, so a real class replaces them freely.
    """

    format: int
    students: list[EarlierGrade]
    samples: list[str] = []
    course: str | None = None
    history: dict[str, History] = {}
    exercise: GradedExercise | None = None
    settings: tuple[str, ...] = ()
    language: str | None = None

    def require_same_exercise(self, now: GradedExercise, folder: Folder) -> None:
        """Another exercise would replace every grade with a zero."""
        held = self.exercise
        if held is None or not self.students:
            return
        if now.is_own:  # It may be an edited copy, have a task more, or have its file renamed.
            shares_a_task = not set(held.tasks).isdisjoint(now.tasks)
            shares_a_name = held.file in ("", now.file) or held.name == now.name
            is_same = (shares_a_task and shares_a_name) or not held.tasks
        else:
            is_same = not held.is_own and set(held.tasks) <= set(now.tasks)
        if not is_same:
            name = one_line(f"{held.name} ({', '.join(held.tasks)})".strip())
            advice = "Use another --out." if now.is_own else "Give it with --exercise."
            raise InputError(f"{folder.root} holds the results of the exercise {name}. {advice}")

    def require_no_drop(
        self, kept: Collection[str], settings: Collection[str] | None, folder: Folder
    ) -> None:
        """Refuse to lose students, or the policy. With no course file, `settings` is None."""
        gone = [s.id for s in self.students if s.id not in kept and s.status != Status.MISSING]
        dropped = [", ".join(gone[:_NAMED])] if gone else []
        if len(gone) > _NAMED:
            dropped.append(f"{len(gone) - _NAMED} more")
        advice = "Use another --out, or --allow-drop."
        lost = self.policies_lost(settings or ())
        if settings is None and (self.course or self.settings):
            dropped.append(f"the course file {self.course or 'of the last run'}")
            advice = "Give it with --course, or use another --out, or --allow-drop."
        elif (self.settings and not settings) or len(lost) > 1:
            # One policy may well be taken out on purpose. Several at once suggest the wrong file.
            dropped += lost or ["the settings of the last course file"]
            cause = "lacks them" if settings else "sets nothing"
            advice = f"This course file {cause}. If that is what you want, add --allow-drop."
        if what := " and ".join(dropped):
            raise InputError(
                f"this run would drop {what} from the results in {folder.root}. {advice}"
            )

    def policies_lost(self, settings: Collection[str]) -> list[str]:
        """What the last course file had, and one with these keys has not."""
        return [
            policy
            for policy, keys in _POLICIES.items()
            if keys.intersection(self.settings) and keys.isdisjoint(settings)
        ]

    def changes(self, reports: Sequence[Report]) -> Iterator[str]:
        before = {student.id: student for student in self.students}
        for report in reports:
            old = before.pop(report.id, None)
            if old is None:
                yield f"{terminal.who(report)}: new, {terminal.grade_of(report)}"
            elif (old.status, old.score) != (report.status, report.score):
                was = old.status if old.score is None else number(old.score)
                yield f"{terminal.who(report)}: {was} -> {terminal.grade_of(report)}"
        for old in before.values():
            yield f"{terminal.named(old.id, old.name or old.id)}: dropped from the results"


def last_run(folder: Folder, default_points: Mapping[str, float]) -> LastRun:
    last = folder.stored(LastRun) or LastRun(1, [])
    if last.exercise is None and (whole := folder.stored(Results)):
        whole = migrated(replace(whole, files=tuple(folder.ours)), folder.root, default_points)
        last = msgspec.convert(whole, LastRun, from_attributes=True)
    samples = set(last.samples)
    students = [student for student in last.students if student.id not in samples]
    history = {id_: known for id_, known in last.history.items() if id_ not in samples}
    if not students:
        return LastRun(last.format, [], history=history)
    return replace(last, students=students, history=history)
