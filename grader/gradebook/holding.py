"""Which rows may go in the upload. What a teacher entered, on a platform or a list, stands."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.flags import Flag
from grader.gradebook.exported import CurrentRow
from grader.gradebook.roster import Roster, Row
from grader.i18n import Message, Translator, _
from grader.results import History, Report, Status
from grader.text import one_line

_EXCUSED = "EX"
_NOT_ASSIGNED = "N/A"


class RowPlan(NamedTuple):
    """What happens to one student's row."""

    is_sent: bool
    history: History
    flag: Flag | None = None  # Why it stays out, if the instructor must be told.
    replaces: Message | None = None  # What the row has now, if the upload changes it.
    sends_only_the_page: bool = False  # There is no grade, and the page says why.


def is_excused(roster: Roster, row: Row) -> bool:
    return roster.kind == "canvas" and roster.cell(row, roster.grade).upper() == _EXCUSED


def decide(
    roster: Roster, row: Row, report: Report, history: History, say: Translator, overwrite: bool
) -> RowPlan:
    current = CurrentRow(roster, row, report.max_score)
    if report.score is None and report.status is Status.UNREADABLE:
        # Where anything is entered, the page could contradict it, or replace the one that fits it.
        is_free = not (current.is_filled or row.is_locked or history.is_held)
        return RowPlan(False, history, sends_only_the_page=is_free and roster.kind == "moodle")
    if report.score is None or is_excused(roster, row):
        return RowPlan(False, history)
    new = current.to_export(report, say)
    agrees = bool(current.grade) and current.has_grade_of(new)

    # A comment that is ours to the letter needs no record. A bare number could be anybody's.
    known = (*history.offers, new) if new.comment else history.offers
    ours = [
        at for at, earlier in enumerate(known) if current.is_filled and current.is_from(earlier)
    ]
    if ours:  # The platform has had this one, so an older one can only come back by hand.
        history = replace(history, offers=history.offers[ours[0] :])

    flag = None if roster.kind == "plain" else _why_closed(row, current)
    if not ours:
        flag = flag or _why_deducted_twice(roster, current, report, history)
    if not overwrite:
        flag = flag or _why_not_ours(roster, current, history, is_ours=bool(ours))
    if flag:
        by_hand = report.adjustment is not None and report.adjustment.changes_the_grade
        is_settled = agrees and (by_hand or roster.comment is None)
        return RowPlan(False, replace(history, is_held=True), None if is_settled else flag)

    offers = (*(earlier for earlier in history.offers if earlier != new), new)
    sheets = tuple(sorted({*history.sheets, roster.sheet.fingerprint}))
    history = replace(history, offers=offers, sheets=sheets, is_held=False)
    is_unchanged = not current.is_filled or (agrees and (ours or not current.has_comment))
    return RowPlan(True, history, None, None if is_unchanged else current.content)


def _why_closed(row: Row, current: CurrentRow) -> Flag | None:
    """Moodle would keep its grade and take our comment, so --overwrite does not apply."""
    if not (row.is_locked or current.grade.upper() == _NOT_ASSIGNED):
        return None
    why = _("Its row is locked") if row.is_locked else _("Its row says N/A")
    note = _("{cause}, so it is not in the upload. Change that on the platform first.", cause=why)
    return Flag("row-closed", note)


def _why_deducted_twice(
    roster: Roster, current: CurrentRow, report: Report, history: History
) -> Flag | None:
    """Canvas exports a grade after its own late policy, which it would apply to ours again."""
    is_lowered = bool(history.offers) and all(map(current.is_below, history.offers))
    if not (roster.kind == "canvas" and report.late_deduction and is_lowered):
        return None
    grade = one_line(current.grade, 20)
    note = _(
        "It is late, and Canvas has {grade}, less than the kit uploaded. If Canvas's own late "
        "policy did that, lateness was deducted twice. So it is not in the upload. Remove [late] "
        "and use --overwrite, or turn that policy off and empty the grade in Canvas.",
        grade=grade,
    )
    return Flag("deducted-twice", note, subject=grade)


def _why_not_ours(
    roster: Roster, current: CurrentRow, history: History, is_ours: bool
) -> Flag | None:
    if current.is_filled and not is_ours:
        note = _(
            "Its row has {content}, which someone may have entered by hand, so it is not in the "
            "upload. --overwrite would replace that.",
            content=current.content,
        )
        return Flag("row-not-ours", note, subject=one_line(current.grade, 20))
    if history.is_held and roster.sheet.fingerprint in history.sheets:
        note = _(
            "A newer sheet than this one showed a change by hand in its row, so it is not in the "
            "upload. Download the sheet again, or use --overwrite."
        )
        return Flag("row-changed-later", note)
    return None
