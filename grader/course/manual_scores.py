"""A manual score is for the work that a person saw, and on one scale. Say when either changes."""

from msgspec.structs import replace

from grader.course.entries import Entry
from grader.flags import Flag
from grader.gradebook.migrations import UNKNOWN_WORK
from grader.i18n import _
from grader.results import History
from grader.text import number

WORK_CHANGED = "work-changed"


def on_its_scale(history: History, entry: Entry, scale: float) -> tuple[History, Flag | None]:
    """Flag a manual score that stayed the same while the scale changed.

    Call it before `followed`, which overwrites `manual_score`.
    """
    before = history.manual_scale if entry.score == history.manual_score else None
    if not entry.score or before in (None, scale):
        return replace(history, manual_scale=scale if entry.score else None), None
    note = _(
        "Its manual score of {score} was entered when grades were out of {before}. They are now "
        "out of {scale}, and the score has not been changed.",
        score=number(entry.score),
        before=number(before or 0),
        scale=number(scale),
    )
    return history, Flag("scale-changed", note, subject=number(scale))


def followed(history: History, entry: Entry, work: str) -> tuple[History, Flag | None]:
    """The history after a run that found `work`, and a flag if a score is for other work."""
    if entry.score is None and not entry.tasks:
        return replace(history, work=work), None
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
        return history, None
    news = _("What was handed in has changed since its manual score was entered")
    if scored.startswith(UNKNOWN_WORK):
        news = _("What was handed in may have changed since its manual score was entered")
    note = _(
        "{news}. Change or remove the score in the course file, or keep it by adding "
        'work = "{work}" below it.',
        news=news,
        work=work,
    )
    return history, Flag(WORK_CHANGED, note)
