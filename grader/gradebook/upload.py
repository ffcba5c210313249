"""The folder upload/: who goes in it, its files, and what the instructor is told about them."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from grader.flags import Flag
from grader.gradebook import feedback_zip, filled_sheet, holding
from grader.gradebook.folder import Folder
from grader.gradebook.matching import Matched
from grader.gradebook.roster import Roster
from grader.i18n import ENGLISH, Translator, _
from grader.reports import terminal
from grader.results import History, Report
from grader.text import one_line


class Upload:
    """One run's upload: `plan` each student's row as grades arrive, and then `write` it."""

    def __init__(self, roster: Roster, matched: Matched, say: Translator, overwrite: bool) -> None:
        self.names = [f"upload/{name}" for name in (roster.sheet.name, filled_sheet.FEEDBACK_ZIP)]
        self.has_zip = roster.kind == "moodle"
        self._roster = roster
        self._matched = matched
        self._say = say
        self._overwrite = overwrite
        self._plans: dict[str, holding.RowPlan] = {}
        self._has_pages = False

    def is_sent_as_a_group(self, report: Report) -> bool:
        """Whether Moodle will give this student the one page that goes to the whole group."""
        return self.has_zip and feedback_zip.is_group_work(report, self._matched)

    def group_of(self, report: Report) -> str | None:
        """An older Moodle gives each member a copy, and only its sheet has the group."""
        row = self._matched.rows.get(report.id)
        return report.group or (row.group if row and self._roster.kind == "moodle" else None)

    def plan(self, report: Report, history: History, is_withheld: bool) -> holding.RowPlan:
        plan = holding.RowPlan(False, history)
        if not is_withheld and (row := self._matched.rows.get(report.id)):
            plan = holding.decide(self._roster, row, report, history, self._say, self._overwrite)
        self._plans[report.id] = plan
        return plan

    def write(
        self, folder: Folder, reports: Mapping[str, Report], page_of: Callable[[Report], Path]
    ) -> dict[str, Flag]:
        """Gives a flag for each student whose page could not go with the grade."""
        sent = self._sent(reports)
        sheet = filled_sheet.filled_in(
            self._roster, self._matched.rows, [*sent.values()], self._say
        )
        folder.stage(self.names[0]).write_bytes(sheet)
        if not self.has_zip:
            return {}
        told_why = [id_ for id_ in reports if self._plans[id_].sends_only_the_page]
        going = dict.fromkeys([*sent, *told_why])
        parcels = feedback_zip.parcels(self._roster, self._matched, reports, going)
        pages = [(p, page_of(reports[p.students[0]])) for p in parcels if not p.obstacle]
        feedback_zip.write(folder.stage(self.names[1]), pages)
        self._has_pages = bool(pages)
        flags: dict[str, Flag] = {}
        for parcel in (parcel for parcel in parcels if parcel.obstacle):
            note = _(
                "Send its page by hand. It is not in the feedback zip, as {cause}.",
                cause=parcel.obstacle,
            )
            flags |= dict.fromkeys(parcel.students, Flag("page-not-sent", note))
        return flags

    def told(self, out: Path, reports: Mapping[str, Report]) -> Iterator[str]:
        roster, rows, sent = self._roster, self._matched.rows, self._sent(reports)
        who = {id_: terminal.who(report) for id_, report in reports.items()}
        excused = {id_: row.name for id_, row in rows.items() if holding.is_excused(roster, row)}
        graded = [id_ for id_ in reports if id_ in rows and reports[id_].score is not None]
        where = "in the list" if roster.kind == "plain" else "on the platform"
        lists = {
            "Not in the sheet, to be entered by hand": [who[i] for i in reports if i not in rows],
            "Excused in the sheet, and left so": list(excused.values()),
            f"Left as they are {where}": [
                who[id_] for id_ in graded if id_ not in sent and id_ not in excused
            ],
            "The upload replaces": [
                f"for {who[id_]}, {ENGLISH(old)}"
                for id_ in sent
                if (old := self._plans[id_].replaces)
            ],
        }
        for title, names in lists.items():
            if names:
                yield f"{title}: {one_line('; '.join(names), 2000)}."
        replaced = [who[id_] for id_ in sent if self._plans[id_].replaces]
        steps = filled_sheet.steps(
            roster, out / "upload", [*sent.values()], replaced, self._has_pages
        )
        yield from (f"{number}. {step}" for number, step in enumerate(steps, 1))

    def _sent(self, reports: Mapping[str, Report]) -> dict[str, Report]:
        return {id_: report for id_, report in reports.items() if self._plans[id_].is_sent}
