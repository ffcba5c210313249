"""Which rows may go in the upload. What a teacher entered on the platform stands."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.i18n import Translator
from grader.intake.roster import Roster, Row
from grader.reports.offers import Standing
from grader.results import History, Report

_EXCUSED = "EX"
_NOT_ASSIGNED = "N/A"


class Decision(NamedTuple):
    is_sent: bool
    history: History
    note: str = ""  # For the list of those who need a person.
    replaces: str = ""  # What the row has now, if the upload changes it.


def is_excused(roster: Roster, row: Row) -> bool:
    return roster.kind == "canvas" and roster.cell(row, roster.grade).upper() == _EXCUSED


def decide(
    roster: Roster, row: Row, report: Report, history: History, say: Translator, overwrite: bool
) -> Decision:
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
        why = "is locked" if row.is_locked else f"says {_NOT_ASSIGNED}"
        note = f"Its row {why}, so it is not in the upload. Change that on the platform first."
    elif standing.content and not seen and not overwrite:
        note = (
            f"Its row has {standing.content}, not known to be the kit's, so it is not in the "
            "upload. --overwrite would replace that."
        )
    elif history.is_held and sheet in history.sheets and not overwrite:
        note = (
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
    by_hand = report.adjustment is not None and report.adjustment.score is not None
    is_settled = agrees and (by_hand or roster.comment is None)
    return Decision(False, replace(history, is_held=True), "" if is_settled else note)
