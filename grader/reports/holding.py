"""Which rows may go in the upload. What a teacher entered on the platform stands."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.i18n import ENGLISH, Translator, _
from grader.intake.roster import Roster, Row
from grader.reports.offers import Standing
from grader.results import History, Report, Status

_EXCUSED = "EX"
_NOT_ASSIGNED = "N/A"


class Decision(NamedTuple):
    is_sent: bool
    history: History
    note: str = ""  # For the list of those who need a person.
    replaces: str = ""  # What the row has now, if the upload changes it.
    sends_only_the_page: bool = False  # There is no grade, and the page says why.


def is_excused(roster: Roster, row: Row) -> bool:
    return roster.kind == "canvas" and roster.cell(row, roster.grade).upper() == _EXCUSED


def decide(
    roster: Roster, row: Row, report: Report, history: History, say: Translator, overwrite: bool
) -> Decision:
    if report.score is None and report.status is Status.UNREADABLE:
        # Where anything is entered, the page could contradict it, or replace the one that fits it.
        is_blank = roster.kind == "moodle" and not Standing(roster, row).content
        is_free = is_blank and not row.is_locked and not history.is_held
        return Decision(False, history, sends_only_the_page=is_free)
    if report.score is None or is_excused(roster, row):
        return Decision(False, history)
    if roster.kind == "plain":  # It is copied, and no platform reads it.
        return Decision(True, history)
    standing, sheet = Standing(roster, row), roster.sheet.fingerprint
    new = standing.offer(report, say)
    # A comment that is ours to the letter needs no record. A bare number could be anybody's.
    known = (*history.offers, new) if new.comment else history.offers
    seen = [at for at, offer in enumerate(known) if standing.content and standing.is_from(offer)]
    if seen:  # The platform has had this one, so an older one can only come back by hand.
        history = replace(history, offers=history.offers[seen[0] :])
    agrees = bool(standing.grade) and standing.has_grade_of(new)

    if row.is_locked or standing.grade.upper() == _NOT_ASSIGNED:
        # Moodle would keep its grade and take our comment, so --overwrite does not apply.
        why = _("Its row is locked") if row.is_locked else _("Its row says N/A")
        note = _(
            "{cause}, so it is not in the upload. Change that on the platform first.", cause=why
        )
    elif standing.content and not seen and not overwrite:
        note = _(
            "Its row has {content}, not known to be the kit's, so it is not in the "
            "upload. --overwrite would replace that.",
            content=standing.content,
        )
    elif history.is_held and sheet in history.sheets and not overwrite:
        note = _(
            "A newer sheet than this one showed a change by hand in its row, so it is not in the "
            "upload. Download the sheet again, or use --overwrite."
        )
    else:
        offers = (*(offer for offer in history.offers if offer != new), new)
        sheets = tuple(sorted({*history.sheets, sheet}))
        replaces = "" if agrees and (seen or not standing.has_comment) else standing.content
        return Decision(
            True, replace(history, offers=offers, sheets=sheets, is_held=False), "", replaces
        )
    by_hand = report.adjustment is not None and report.adjustment.changes_the_grade
    is_settled = agrees and (by_hand or roster.comment is None)
    return Decision(False, replace(history, is_held=True), "" if is_settled else ENGLISH(note))
