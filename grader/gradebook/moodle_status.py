"""What the Status cell of Moodle's worksheet says: phrases, joined by dashes."""

import re
from typing import NamedTuple

from grader.text import folded

_LATE = r"(late|despues|depois|tarde|atrasad[oa]|de (?:retraso|atraso))"
_DRAFT = re.compile(r"draft|borrador|rascunho|trabalho em curso")
_SUBMITTED = re.compile(r"submitted|enviad|entregad|submetid")
_DELAY = re.compile(rf"\D*(?P<amounts>(?:\d{{1,4}} [a-z]+ )+){_LATE}\b\D*")
_YEAR = re.compile(r"\b20\d\d\b")
_UNITS = {
    "years?|anos?": 365 * 24 * 3600,
    "days?|dias?": 24 * 3600,
    "hours?|horas?": 3600,
    "mins?|minutes?|minutos?": 60,
    "secs?|seconds?|segs?|segundos?": 1,
}


class State(NamedTuple):
    is_submitted: bool = False
    is_draft: bool = False
    late: bool = False
    seconds_late: int | None = None  # 0 is on time, and None is not known.
    has_extension: bool = False


def state_of(cell: str) -> State:
    phrases = [folded(phrase) for phrase in re.split(r"\s[-–]\s", cell[:1000])]
    is_submitted, is_draft = bool(_SUBMITTED.match(phrases[0])), bool(_DRAFT.match(phrases[0]))
    late = bool(re.search(rf"\b{_LATE}\b", " ".join(phrases)))
    # In any language, the one phrase with a date is an extension, and any other number a delay.
    undated = [phrase for phrase in phrases if not _YEAR.search(phrase)]
    delays = [phrase for phrase in undated if re.search(r"\d", phrase)]
    seconds = _seconds(" ".join(delays))
    if not (is_submitted or is_draft):
        late = seconds is not None  # Portuguese has the same word for work that is overdue.
    elif not (delays or late):
        seconds = 0
    return State(is_submitted, is_draft, late, seconds, len(undated) < len(phrases))


def _seconds(delay: str) -> int | None:
    found = _DELAY.fullmatch(delay)
    words = found["amounts"].split() if found else []
    amounts = [
        int(count) * seconds
        for count, word in zip(words[::2], words[1::2], strict=True)
        for unit, seconds in _UNITS.items()
        if re.fullmatch(unit, word)
    ]
    return sum(amounts) if words and 2 * len(amounts) == len(words) else None
