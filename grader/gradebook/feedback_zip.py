"""Moodle's zip of feedback pages. The number in a folder's name decides who receives the page.

For group work, newer Moodles read that number as a group's, and older ones as a participant's. A
page goes in only if neither reading gives it to someone else.
"""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from grader.gradebook.matching import Matched
from grader.gradebook.roster import Roster
from grader.i18n import Message, _
from grader.results import Report

_GAPS_IN_REACH = 20


class Parcel(NamedTuple):
    name: str
    number: str
    students: list[str]
    obstacle: Message | None = None  # Why it cannot go in the zip.


def parcels(
    roster: Roster, matched: Matched, reports: Mapping[str, Report], sent: Collection[str]
) -> list[Parcel]:
    """One for each student who is in the upload or, for group work, each group with one."""
    rows, numbers = matched.rows, matched.moodle_numbers
    groups = defaultdict(list)
    for id_, report in reports.items():
        if report.group and is_group_work(report, matched):
            groups[report.group].append(id_)
    has_groups = any(row.group for row in roster.rows)
    found = []
    for id_ in (id_ for id_ in sent if not is_group_work(reports[id_], matched)):
        # Only an older Moodle gives each member a copy, and under the member's own number.
        is_safe = not has_groups or (not groups and numbers.get(id_) == rows[id_].id)
        obstacle = None if is_safe else _("Moodle could take the student's number for a group's")
        found.append(Parcel(rows[id_].name, rows[id_].id, [id_], obstacle))

    group_of = {row.id: row.group for row in roster.rows}
    sizes = Counter(group_of.values())
    is_partial = any(h.student.id not in rows and not h.is_stray for h in matched.hand_ins)
    for name, members in groups.items():
        number, group = numbers.get(members[0], ""), rows[members[0]].group
        going = [id_ for id_ in members if id_ in sent]
        obstacle = None
        if not number:
            obstacle = _("the download gives the group no number")
        elif group_of.get(number, group) != group:
            obstacle = _(
                "the group's number, {number}, is also that of a student outside it", number=number
            )
        elif number not in group_of and (is_partial or _is_close_to(number, group_of)):
            obstacle = _(
                "the group's number, {number}, may be that of a student not in the sheet",
                number=number,
            )
        elif len(going) < sizes[group]:
            obstacle = _("it would also reach a member who is not in the upload")
        elif any(_changes(reports[id_]) != _changes(reports[members[0]]) for id_ in members):
            obstacle = _("the members' lateness or manual changes differ")
        if going:
            found.append(Parcel(name, number, going, obstacle))
    return found


def _is_close_to(number: str, participants: Collection[str]) -> bool:
    """Whether a participant whom a filter hid from the sheet could well have this number.

    Moodle numbers an assignment's participants in one shuffled run. So the hidden ones lie among
    those that are shown, or a little beyond, and the more are hidden the wider the gaps are.
    """
    shown = sorted(map(int, participants))
    usual_gap = median_high([after - before for before, after in pairwise(shown)] or [1])
    return any(abs(int(number) - other) <= _GAPS_IN_REACH * usual_gap for other in shown)


def is_group_work(report: Report, matched: Matched) -> bool:
    """For Moodle too: a pair from another platform is two students there."""
    return bool(report.group and report.id in matched.rows and matched.rows[report.id].group)


def _changes(report: Report) -> object:
    return report.adjustment, report.late_deduction


def write(target: Path, pages: list[tuple[Parcel, Path]]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for parcel, page in pages:
            # Moodle splits the name at underscores, and every version takes the trailing one.
            name = re.sub(r"[^\w -]|_", " ", parcel.name).strip() or "Participant"
            archive.write(page, f"{name}_{parcel.number}_assignsubmission_file_/feedback.html")
