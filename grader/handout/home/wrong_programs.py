"""Name a mistake at home by a digest, where its wrong program is too near a solution to ship."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from grader.handout.home.recording import Recording
from grader.i18n import Message
from grader.judge.guest.digests import digest
from grader.judge.mistakes import Evidence, Mistake

TRIES_COMPARED = 40  # A search that never ends is known by its first tries.
_STEPS_FOR_THOSE_TRIES = 20_000


def conduct(answer: Any, changed: Any, tries: Sequence[Any], finished: bool) -> list[Any]:
    """What a mistake is known by, for one call."""
    return [[answer, changed] if finished else None, list(tries[:TRIES_COMPARED])]


def from_digests(about: Any, recording: Recording) -> Mistake:
    title, hint = Message(about["title"]), Message(about["hint"])
    explains = partial(_fits, about, recording)
    return Mistake(about["id"], tuple(about["digests"]), title, hint, explains)


def _fits(about: Any, recording: Recording, seen: Evidence) -> bool:
    digests = about["digests"][seen.task]
    return seen.has_code(about["code"]) and _digest_of_the_student(recording, seen) in digests


def _digest_of_the_student(recording: Recording, seen: Evidence) -> str | None:
    conducts, value = [], recording.leniency.value
    for case in recording.cases(recording.data["tasks"][seen.task]["distinguishing_calls"]):
        reply = seen.run.ask(case)
        tries = seen.run.watched(reply, _STEPS_FOR_THOSE_TRIES).spied if case.spied else None
        if not (reply.finished or tries):  # Any code may crash, or never end.
            return None
        answer = recording.answer_in(reply)
        conducts.append(conduct(answer, value(reply.changed), tries or [], reply.finished))
        if not reply.finished:
            break
    return digest(*conducts)
