"""Pair each row of a roster with a submission. A doubtful pair is reported, never guessed."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import InputError
from grader.flags import Flag
from grader.gradebook import names
from grader.gradebook.roster import Roster, Row
from grader.i18n import _
from grader.intake import platforms
from grader.intake.classes import Class
from grader.intake.hand_ins import HandIn
from grader.results import Identity
from grader.text import one_line

_ANONYMOUS = {"participant", "participante"}


@dataclass(frozen=True)
class Matched:
    """A class beside its roster."""

    hand_ins: list[HandIn]  # A group's work appears once for each member.
    missing: list[HandIn]  # With no files.
    rows: dict[str, Row]  # By the student's id in the results.
    moodle_numbers: dict[str, str]  # Likewise: the number that Moodle's download gave the work.

    @property
    def everyone(self) -> list[HandIn]:
        return [*self.hand_ins, *self.missing]


class _Fit(NamedTuple):
    """The rows that one submission would fill, unless another fits them too."""

    rows: list[Row]
    group: str | None = None
    flags: tuple[Flag, ...] = ()


def match(found: Class, roster: Roster) -> Matched:
    finder = _Finder(found.platform, roster)
    fits = [(hand_in, finder.fit(hand_in)) for hand_in in found.hand_ins]
    wanted = Counter(row.id for _hand_in, fit in fits for row in fit.rows)
    if not wanted:
        raise InputError(
            f"no submission has a row of its own in {roster.sheet.name}. "
            "Is it this assignment's sheet?"
        )
    on_roster = {one_line(row.id) for row in roster.rows}
    absent = [row for row in roster.rows if row.id not in wanted]
    placed = {one_line(row.id): row for row in absent}
    hand_ins, numbers = [], {}
    for hand_in, fit in fits:
        student = hand_in.student
        has_moodles_number = (
            found.platform is platforms.moodle and student.id.isdecimal() and not hand_in.is_stray
        )
        free = [row for row in fit.rows if wanted[row.id] == 1]
        for row in free:
            # An id that the roster gives to someone else must never stand for this student.
            id_ = one_line(row.id) if fit.group or student.id in on_roster else student.id
            placed[id_] = row
            if has_moodles_number:
                numbers[id_] = student.id
            hand_ins.append(_on_row(hand_in, id_, row, fit))
        if len(free) < len(fit.rows) or not fit.rows:
            flags = (*hand_in.flags, _without_a_row(roster.sheet.name, is_shared=bool(fit.rows)))
            flags += () if fit.rows else fit.flags
            if student.id in on_roster:
                student = replace(student, id=f"{student.id} (no row)")
            hand_ins.append(dataclasses.replace(hand_in, student=student, flags=flags))
    return Matched(hand_ins, [_absent(row) for row in absent], placed, numbers)


def _without_a_row(sheet: str, is_shared: bool) -> Flag:
    why = _("It has no row of its own in {sheet}", sheet=sheet)
    if is_shared:
        why = _("It shares its row with another submission in {sheet}", sheet=sheet)
    note = _("{cause}, so its grade is not in the upload.", cause=why)
    return Flag("shared-row" if is_shared else "no-row", note)


def _absent(row: Row) -> HandIn:
    note = _(
        "The sheet says that it was submitted, but the download has nothing. Download it again."
    )
    student = Identity(one_line(row.id), one_line(row.name or row.id))
    return HandIn(student, flags=(Flag("not-downloaded", note),) if row.is_submitted else ())


def _on_row(hand_in: HandIn, id_: str, row: Row, fit: _Fit) -> HandIn:
    own, flags = hand_in.student, (*hand_in.flags, *fit.flags)
    if row.is_draft:
        note = _("The sheet says that it is a draft, which was never submitted.")
        flags += (Flag("draft", note),)
    student = Identity(
        id_,
        name=one_line(row.name) or (id_ if fit.group else own.name),
        late=own.late or row.late,
        submitted_at=own.submitted_at or one_line(row.submitted_at) or None,
        group=fit.group or own.group,
        seconds_late=own.seconds_late if row.seconds_late is None else row.seconds_late,
        has_own_deadline=row.has_own_deadline,
        due_at=one_line(row.due_at) or None,
    )
    return dataclasses.replace(hand_in, student=student, flags=flags)


class _Finder:
    """Looks a submission up in the roster: as a group, or by login, id or name."""

    def __init__(self, platform: platforms.Platform, roster: Roster) -> None:
        sheets_platform = {"moodle": platforms.moodle, "canvas": platforms.canvas}.get(roster.kind)
        self._platform = platform
        self._is_own_sheet = platform is sheets_platform  # The ids on both sides mean the same.
        self._is_plain_list = sheets_platform is None
        rows = roster.rows
        self._by_id = _index(rows, lambda row: [row.id])
        self._by_loose_id = _index(rows, lambda row: [names.loose_id(row.id)])
        self._by_login = _index(rows, lambda row: map(names.loose_id, row.logins))
        self._by_name = _index(rows, lambda row: names.orders_of(row.name or row.id))
        self._by_group = _index(rows, lambda row: [names.as_spelt_by(platform, row.group)])
        self._by_loose_group = _index(rows, lambda row: [names.loose_group(row.group)])

    def fit(self, hand_in: HandIn) -> _Fit:
        student = hand_in.student
        members = [] if hand_in.logins else self._members(student.name)
        alone = _Fit([]) if hand_in.is_group else self._alone(hand_in)
        if members and alone.rows and not self._is_own_sheet:
            note = _(
                "{name} is also a group's name. It was taken for one student's work.",
                name=student.name,
            )
            return alone._replace(flags=(*alone.flags, Flag("group-or-student", note)))
        if not members:
            return alone
        # A list is typed by hand. In Moodle, Red and red are two groups.
        groups = {row.group.casefold() if self._is_plain_list else row.group for row in members}
        if len(groups) > 1:
            listed = one_line(", ".join(sorted({row.group for row in members})))
            note = _("Its name fits several groups: {groups}.", groups=listed)
            return _Fit([], flags=(Flag("several-groups", note),))
        return _Fit(members, one_line(members[0].group))

    def _members(self, group: str) -> list[Row]:
        """The rows of every group that the download would have called so."""
        spelt = self._by_group.get(names.as_spelt_by(self._platform, group), [])
        loose = self._by_loose_group.get(names.loose_group(group), [])
        if spelt and self._is_plain_list:  # Its members' rows may differ in letter case.
            typed = {row.group.casefold() for row in spelt}
            return [*spelt, *(r for r in loose if r.group.casefold() in typed and r not in spelt)]
        return spelt or loose

    def _alone(self, hand_in: HandIn) -> _Fit:
        student = hand_in.student
        if self._platform is platforms.canvas and student.name == "anon":
            return _Fit([])  # Canvas's anonymous ids are in no sheet.
        for login in hand_in.logins:
            rows = self._by_login.get(names.loose_id(login), [])
            if len(rows) == 1 and (fit := self._if_same(student, rows[0])):
                return fit
        by_hand = student.id == student.name  # A person named the file, and not a platform.
        # Numbers from another platform mean other people, and there only names can be trusted.
        if by_hand or self._is_own_sheet or self._is_plain_list:
            rows = self._with_id(student.id, or_login=by_hand or self._is_plain_list)
            if len(rows) == 1 and (fit := _Fit(rows) if by_hand else self._if_same(student, *rows)):
                return fit
        if self._is_own_sheet and not by_hand:
            return _Fit([])
        rows = self._by_name.get(next(iter(names.orders_of(student.name)), ""), [])
        return _Fit(rows if len(rows) == 1 else [])

    def _with_id(self, id_: str, or_login: bool) -> list[Row]:
        loose = names.loose_id(id_)
        rows = self._by_loose_id.get(loose, [])
        if or_login:
            rows = rows + [row for row in self._by_login.get(loose, []) if row not in rows]
        return self._by_id.get(id_) or rows

    def _if_same(self, student: Identity, row: Row) -> _Fit | None:
        """Equal numbers are not enough: a group's can equal a person's."""
        mine, theirs = names.words_of(student.name), names.words_of(row.name)
        if self._is_own_sheet and _ANONYMOUS.intersection(mine):
            return _Fit([row])
        if not theirs:
            return None if self._is_own_sheet and row.group else _Fit([row])
        one_holds_the_other = set(mine) <= set(theirs) or set(theirs) <= set(mine)
        if one_holds_the_other or "".join(mine) in names.orders_of(row.name):
            return _Fit([row])
        note = _(
            "It was handed in as {name}, and only its id ties it to this row.", name=student.name
        )
        if self._is_own_sheet and self._platform is platforms.canvas:
            note = _("{doubt} If it is a group's, the others have no grade here.", doubt=note)
        elif not (self._is_own_sheet and set(mine) & set(theirs)):
            return None
        return _Fit([row], None, (Flag("name-differs", note),))


def _index(rows: Iterable[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        for key in set(keys(row)) - {""}:
            found[key].append(row)
    return dict(found)
