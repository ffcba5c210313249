"""A manual score is for the work that a person saw. Say so when that is no longer the work."""

from msgspec.structs import replace

from grader.i18n import ENGLISH, _
from grader.policy.entries import Entry
from grader.reports.first_release import UNKNOWN_WORK
from grader.results import History


def followed(history: History, entry: Entry, work: str) -> tuple[History, str]:
    """The history after a run that found `work`, and what a person must be told."""
    if entry.score is None and not entry.tasks:
        return replace(history, work=work), ""
    # A new score is for what the last run showed, even if this run brings something newer.
    is_old = entry.score == history.manual_score and (
        entry.score is not None or bool(entry.tasks.items() & history.manual_tasks.items())
    )
    scored = history.scored_work if is_old else history.work
    if scored is None:
        scored = entry.work or work
    elif entry.work == work:
        scored = work
    history = replace(
        history, work=work, manual_score=entry.score, manual_tasks=entry.tasks, scored_work=scored
    )
    if scored == work:
        return history, ""
    news = _("What was handed in has changed since its manual score was entered")
    if scored == UNKNOWN_WORK:
        news = _("What was handed in may have changed since its manual score was entered")
    note = _(
        "{news}. Change or remove the score in the course file, or keep it by adding "
        'work = "{work}" below it.',
        news=news,
        work=work,
    )
    return history, ENGLISH(note)
