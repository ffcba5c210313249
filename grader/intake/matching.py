"""Pair each row of a roster with a submission. A doubtful pair is reported, never guessed."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import InputError
from grader.i18n import ENGLISH, Message, _
from grader.intake import platforms
from grader.intake.classes import Class, HandIn
from grader.intake.roster import Roster, Row
from grader.results import Identity
from grader.text import folded, one_line

# Moodle writes & as &amp; and then drops the &, so a download has what is left of the entity.
_NOT_IN_MOODLE_NAMES = re.compile(r"""(amp|lt|gt|quot|#0?39);|[&<>"`|':\\/_\s\x00-\x1f]""")
_ANONYMOUS = {"participant", "participante"}


@dataclass(frozen=True)
class Matched:
    hand_ins: list[HandIn]  # A group's work appears once for each member.
    missing: list[HandIn]  # With no files.
    rows: dict[str, Row]  # By the student's id in the results.
    moodle_numbers: dict[str, str]  # Likewise: the number that Moodle's download gave the work.


class _Wish(NamedTuple):
    """The rows that one submission would fill."""

    rows: list[Row]
    group: str | None = None
    doubts: tuple[Message, ...] = ()


def match(found: Class, roster: Roster) -> Matched:
    finder = _Finder(found.platform, roster)
    wishes = [(hand_in, finder.wish(hand_in.student)) for hand_in in found.hand_ins]
    wanted = Counter(row.id for _hand_in, wish in wishes for row in wish.rows)
    if not wanted:
        raise InputError(
            f"no submission has a row in {roster.sheet.name}. Is it this assignment's sheet?"
        )
    on_roster = {one_line(row.id) for row in roster.rows}
    absent = [row for row in roster.rows if row.id not in wanted]
    placed = {one_line(row.id): row for row in absent}
    hand_ins, numbers = [], {}
    for hand_in, wish in wishes:
        student = hand_in.student
        free = [row for row in wish.rows if wanted[row.id] == 1]
        for row in free:
            # An id that the roster gives to someone else must never stand for this student.
            id_ = one_line(row.id) if wish.group or student.id in on_roster else student.id
            placed[id_] = row
            if (
                found.platform is platforms.moodle
                and student.id.isdecimal()
                and not hand_in.is_stray
            ):
                numbers[id_] = student.id
            hand_ins.append(_on_row(hand_in, id_, row, wish))
        if len(free) < len(wish.rows) or not wish.rows:
            note = _without_a_row(roster.sheet.name, is_shared=bool(wish.rows))
            if student.id in on_roster:
                student = replace(student, id=f"{student.id} (no row)")
            hand_ins.append(
                HandIn(student, hand_in.files, (*hand_in.attention, note), hand_in.is_stray)
            )
    return Matched(hand_ins, [_absent(row) for row in absent], placed, numbers)


def _without_a_row(sheet: str, is_shared: bool) -> str:
    why = _("It has no row of its own in {sheet}", sheet=sheet)
    if is_shared:
        why = _("It shares its row with another submission in {sheet}", sheet=sheet)
    return ENGLISH(_("{cause}, so its grade is not in the upload.", cause=why))


def _absent(row: Row) -> HandIn:
    note = _(
        "The sheet says that it was submitted, but the download has nothing. Download it again."
    )
    student = Identity(one_line(row.id), one_line(row.name or row.id))
    return HandIn(student, [], (ENGLISH(note),) * row.is_submitted)


def _on_row(hand_in: HandIn, id_: str, row: Row, wish: _Wish) -> HandIn:
    own = hand_in.student
    name = one_line(row.name) or (id_ if wish.group else own.name)
    when = own.submitted_at or one_line(row.submitted_at) or None
    draft = (_("The sheet says that it is a draft, which was never submitted."),) * row.is_draft
    seconds = own.seconds_late if row.seconds_late is None else row.seconds_late
    late = own.late or row.late
    due = one_line(row.due_at) or None
    student = Identity(id_, name, late, when, wish.group, seconds, row.has_own_deadline, due)
    return HandIn(student, hand_in.files, (*hand_in.attention, *map(ENGLISH, wish.doubts + draft)))


class _Finder:
    def __init__(self, platform: platforms.Platform, roster: Roster) -> None:
        own = {"moodle": platforms.moodle, "canvas": platforms.canvas}.get(roster.kind)
        self._platform, self._is_own, self._is_plain = platform, platform is own, own is None
        self._by_id = _index(roster.rows, lambda row: [row.id])
        self._by_loose_id = _index(roster.rows, lambda row: map(_loose, (row.id, *row.aliases)))
        self._by_name = _index(roster.rows, lambda row: [folded(row.name or row.id)])
        self._by_turned_name = _index(roster.rows, lambda row: _turns(row.name or row.id))
        self._by_group = _index(roster.rows, lambda row: [_group_key(row.group)])

    def wish(self, student: Identity) -> _Wish:
        alone = self._alone(student)
        members = self._by_group.get(_group_key(student.name), [])
        if members and alone.rows and not self._is_own:
            doubt = _(
                "{name} is also a group's name. It was taken for one student's work.",
                name=student.name,
            )
            return alone._replace(doubts=(*alone.doubts, doubt))
        if members:
            # A list is typed by hand. In Moodle, Red and red are two groups.
            groups = {row.group.casefold() if self._is_plain else row.group for row in members}
            return _Wish(members if len(groups) == 1 else [], one_line(members[0].group))
        return alone

    def _alone(self, student: Identity) -> _Wish:
        by_hand = student.id == student.name  # A person named the file, and not a platform.
        if self._platform is platforms.canvas and student.name == "anon":
            return _Wish([])  # Canvas's anonymous ids are in no sheet.
        # Numbers from another platform mean other people, and there only names can be trusted.
        if by_hand or self._is_own or self._is_plain:
            rows = self._by_id.get(student.id) or self._by_loose_id.get(_loose(student.id), [])
            if len(rows) == 1 and (
                wish := _Wish(rows) if by_hand else self._if_same(student, *rows)
            ):
                return wish
        if self._is_own and not by_hand:
            return _Wish([])
        name = folded(student.name)
        rows = self._by_name.get(name) or self._by_turned_name.get(name.replace(" ", ""), [])
        return _Wish(rows if len(rows) == 1 else [])

    def _if_same(self, student: Identity, row: Row) -> _Wish | None:
        """Equal numbers are not enough: a group's can equal a person's."""
        mine, theirs = (folded(name.replace("'", "")).split() for name in (student.name, row.name))
        if self._is_own and _ANONYMOUS.intersection(mine):
            return _Wish([row])
        if not theirs:
            return None if self._is_own and row.group else _Wish([row])
        if (
            set(mine) <= set(theirs)
            or set(theirs) <= set(mine)
            or "".join(mine) in _turns(row.name)
        ):
            return _Wish([row])
        doubt = _(
            "It was handed in as {name}, and only its id ties it to this row.", name=student.name
        )
        if self._is_own and self._platform is platforms.canvas:
            doubt = _("{doubt} If it is a group's, the others have no grade here.", doubt=doubt)
            return _Wish([row], None, (doubt,))
        return _Wish([row], None, (doubt,)) if self._is_own and set(mine) & set(theirs) else None


def _index(rows: Iterable[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        for key in set(keys(row)) - {""}:
            found[key].append(row)
    return dict(found)


def _loose(id_: str) -> str:
    """The same for 007, 7 and 7.0, since a spreadsheet takes an id for a number."""
    words = folded(re.sub(r"^(\d+)[.,]0+$", r"\1", id_)).split()
    return " ".join(word.lstrip("0") or "0" for word in words)


def _turns(name: str) -> list[str]:
    """Surnames may come first, but keep their order: Ruiz Vega and Vega Ruiz are two families."""
    words = folded(name[:200].replace("'", "")).split()
    if any(word.isdigit() for word in words):
        return []
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]


def _group_key(name: str) -> str:
    """Only what Moodle drops from a name is ignored, so that groups 1.1 and 11 stay apart."""
    return _NOT_IN_MOODLE_NAMES.sub("", unicodedata.normalize("NFC", name)).casefold()
