"""Pair each row of a roster with a submission. A doubtful pair is reported, never guessed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake import platforms
from grader.intake.classes import Class, HandIn
from grader.intake.roster import Roster, Row
from grader.results import Identity
from grader.text import folded, one_line

T = TypeVar("T")


@dataclass(frozen=True)
class Matched:
    hand_ins: list[HandIn]  # A group's work appears once for each member.
    missing: list[Identity]
    rows: dict[str, Row]  # By the student's id in the results.


def match(found: Class, roster: Roster) -> Matched:
    by_id = _index(roster.rows, lambda row: row.id)
    by_key = _index(roster.rows, lambda row: _key(row.id))
    by_name = _index(roster.rows, lambda row: _key(row.name))
    by_group = _index(roster.rows, lambda row: folded(row.group).replace(" ", ""))
    # Numbers from another platform mean other people, and there only names can be trusted.
    own = {"moodle": platforms.moodle, "canvas": platforms.canvas}.get(roster.kind)
    ids_agree = own is None or found.platform in (own, platforms.plain)

    wishes: list[tuple[HandIn, list[Row], str | None]] = []
    for hand_in in found.hand_ins:
        student = hand_in.student
        if members := by_group.get(folded(student.name).replace(" ", "")):
            wishes.append((hand_in, members, student.name))
            continue
        rows = (by_id.get(student.id) or by_key.get(_key(student.id), [])) if ids_agree else []
        if rows and found.platform is platforms.moodle and _another_person(student, rows[0]):
            rows = []
        elif not (rows or found.platform is own):
            rows = by_name.get(_key(student.name)) or by_key.get(_key(student.name), [])
        wishes.append((hand_in, rows if len(rows) == 1 else [], None))
    if not any(rows for _hand_in, rows, _group in wishes):
        raise InputError(
            f"no submission has a row in {roster.sheet.name}. Is it this assignment's sheet?"
        )
    return _settled(wishes, roster)


def _settled(wishes: list[tuple[HandIn, list[Row], str | None]], roster: Roster) -> Matched:
    wanted = _index((row for _h, rows, _g in wishes for row in rows), lambda row: row.id)
    paired: list[HandIn] = []
    unpaired: list[HandIn] = []
    placed: dict[str, Row] = {}
    for hand_in, rows, group in wishes:
        free = [row for row in rows if len(wanted[row.id]) == 1]
        for row in free:
            own_id = one_line(row.id) if group else hand_in.student.id
            name = one_line(row.name) or hand_in.student.name
            student = replace(hand_in.student, id=own_id, name=name, group=group)
            paired.append(HandIn(student, hand_in.files, hand_in.attention))
            placed[own_id] = row
        if len(free) < len(rows) or not rows:
            why = "shares its row with another submission" if rows else "has no row of its own"
            note = f"It {why} in {roster.sheet.name}, so its grade is not in the upload."
            unpaired.append(HandIn(hand_in.student, hand_in.files, (*hand_in.attention, note)))
    missing = [
        Identity(one_line(row.id), one_line(row.name or row.id))
        for row in roster.rows
        if row.id not in wanted
    ]
    taken = placed.keys() | {student.id for student in missing}
    for hand_in in unpaired:
        if hand_in.student.id in taken:
            hand_in.student = replace(hand_in.student, id=f"{hand_in.student.id} (no row)")
    placed |= {one_line(row.id): row for row in roster.rows if row.id not in wanted}
    return Matched(paired + unpaired, missing, placed)


def _index(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    found = defaultdict(list)
    for item in items:
        if key(item):
            found[key(item)].append(item)
    return dict(found)


def _key(text: str) -> str:
    """The same for "Ejemplo, Ana" and "ana_ejemplo", and for 007 once Excel has made it 7."""
    return " ".join(sorted(word.lstrip("0") or "0" for word in folded(text).split()))


def _another_person(student: Identity, row: Row) -> bool:
    """A group's number can equal a participant's. Moodle drops apostrophes from names."""
    mine, theirs = (set(folded(name.replace("'", "")).split()) for name in (student.name, row.name))
    anonymous = bool(mine & {"participant", "participante"})
    return bool(mine and theirs) and not anonymous and not mine & theirs
