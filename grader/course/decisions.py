"""The tables that a review page offers, each ready to paste into the course file."""

import json
import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.course.entries import Entry
from grader.course.manual_scores import WORK_CHANGED
from grader.course.policy import Course
from grader.feedback import Graded
from grader.i18n import _
from grader.reports.review import Decision, Decisions
from grader.text import number

_BLANK = "\0"  # Stands for the figure that the instructor will change. TOML spells it otherwise.


def decisions(graded: Graded, course: Course, work: str) -> Iterator[Decisions]:
    """For the student and, if the work is a group's, for the whole group."""
    report = graded.report
    own = _Table("students", report.id, course.students.get(report.id), course)
    group = _Table("groups", report.group or "", course.groups.get(report.group or ""), course)
    # A member's tasks and lateness would have no effect beside the group's score.
    is_fixed_by_the_group = group.entry.score is not None
    yield own.decisions(graded, work, offers_only_a_score=is_fixed_by_the_group)
    if report.group:
        yield group.decisions(graded, work, offers_only_a_score=False)


class _Table:
    """One table of the course file. A decision keeps every key that may stand beside it."""

    def __init__(self, section: str, name: str, entry: Entry | None, course: Course) -> None:
        self.entry = entry or Entry()
        self._exists = entry is not None
        self._header = f"[{section}.{_quoted(name)}]"
        self._course = course

    def decisions(self, graded: Graded, work: str, offers_only_a_score: bool) -> Decisions:
        report, entry = graded.report, self.entry
        flag_ids = {flag.id for flag in graded.flags}
        without_score = replace(entry, score=None)
        by_task, others = {}, [self._final_score(report.score)]
        if not offers_only_a_score:
            by_task = {task: self._task_score(task, now) for task, now in report.points().items()}
            if report.late_deduction or "lateness-unknown" in flag_ids:
                excused = replace(without_score, days_late=0)
                others.append(Decision(_("Excuse the lateness"), self._text(excused)))
        if WORK_CHANGED in flag_ids and (entry.score is not None or entry.tasks):
            kept = replace(entry, work=work)
            others.append(Decision(_("Keep the score for the new files"), self._text(kept)))
        if graded.flags:
            codes = (*entry.seen_codes, *(flag.code(work) for flag in graded.flags))
            seen = replace(entry, seen=tuple(dict.fromkeys(codes)))
            others.append(Decision(_("Mark the flags as seen"), self._text(seen)))
        return Decisions(self._header, self._exists, by_task, others)

    def _final_score(self, now: float | None) -> Decision:
        entry = Entry(comment=self.entry.comment, seen=self.entry.seen)
        most = number(self._course.maximum)
        before, after = self._text(entry, score=f"{_BLANK}/{most}").split(_BLANK)
        # With no grade to start from, the figure is left out, so that no zero is pasted by mistake.
        return Decision(_("A final score"), before, "" if now is None else number(now), most, after)

    def _task_score(self, task: str, now: float) -> Decision:
        figure, most = self._course.worth_of(task).as_shown(now).split("/")
        entry = replace(self.entry, score=None)
        before, after = self._text(entry, task=(task, f"{_BLANK}/{most}")).split(_BLANK)
        return Decision(_("A task's score"), before, figure, most, after)

    def _text(
        self, entry: Entry, score: str | None = None, task: tuple[str, str] | None = None
    ) -> str:
        """The entry as TOML. `score` and `task` are already spelt, and replace what it has."""
        course = self._course
        if score is None and entry.score is not None:
            score = f"{number(entry.score)}/{number(course.maximum)}"
        tasks = {name: course.worth_of(name).spell(given) for name, given in entry.tasks.items()}
        tasks.update([task] if task else [])
        pairs = ", ".join(f'{_key(name)} = "{given}"' for name, given in tasks.items())
        values = {
            "score": score and f'"{score}"',
            "tasks": pairs and f"{{ {pairs} }}",
            "deduction": entry.deduction and number(entry.deduction),
            "bonus": entry.bonus and number(entry.bonus),
            "days_late": entry.days_late is not None and str(entry.days_late),
            "comment": entry.comment and _quoted(entry.comment),
            "work": entry.work and _quoted(entry.work),
            "seen": entry.seen_codes and f"[{', '.join(map(_quoted, entry.seen_codes))}]",
        }
        lines = (f"{key} = {value}" for key, value in values.items() if value)
        return "\n".join([self._header, *lines])


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_]+", name) else _quoted(name)


def _quoted(text: str) -> str:
    """A JSON string is a TOML one too, but for the one control character that JSON leaves raw."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
