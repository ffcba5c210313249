"""A manual score is for the work that a person saw. Say so when that is no longer the work."""

from msgspec.structs import replace

from grader.grading.course import Entry
from grader.reports.first_release import UNKNOWN_WORK
from grader.results import History


def followed(history: History, entry: Entry | None, work: str) -> tuple[History, str]:
    """The history after a run that found `work`, and what a person must be told."""
    if entry is None or entry.score is None:
        return replace(history, work=work), ""
    # A new score is for what the last run showed, even if this run brings something newer.
    scored = history.scored_work if entry.score == history.manual_score else history.work
    if scored is None:
        scored = entry.work or work
    elif entry.work == work:
        scored = work
    history = replace(history, work=work, manual_score=entry.score, scored_work=scored)
    if scored == work:
        return history, ""
    changed = "may have changed" if scored == UNKNOWN_WORK else "has changed"
    return history, (
        f"What was handed in {changed} since its manual score was entered. Change or remove the "
        f'score in the course file, or keep it by adding work = "{work}" below it.'
    )
