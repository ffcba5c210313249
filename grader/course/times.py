"""Read a date and time as a platform prints it or a teacher types it.

General parsers fill in a missing year, and choose between 03/04 and 04/03. Here that would be a
wrong grade, so the whole text must be understood.
"""

import re
import unicodedata
from datetime import datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

_EXAMPLE = 'Write it like "2026-03-14 23:59"'
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
    r"(?P<day>\d\d?)(?:st|nd|rd|th|o)?(?: de |[-/ ])(?P<name>[^\W\d]+)\.?,?(?: del? |[-/ ])"
    r"(?P<year>\d{4})",
    r"(?P<name>[^\W\d]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_WEEKDAY = r"(?:[^\W\d]+(?:-feira)?\.?,? )?"
_TIME = (
    r"(?:(?:t|,? (?:(?:at|a las?|[aà]s|-) )?)"
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?|(?=h| ?[ap]\.? ?m))"
    r"(?: ?(?:h|hs|hrs)\b\.?| ?(?P<half>[ap])\.? ?m\b\.?)?"
    r" ?(?P<offset>[-+]\d\d(?::?\d\d)?)?)?"
    r" ?(?(offset)|(?P<zone>z|utc|gmt|[a-z]+/[\w/+-]+)?)"
)


def moment(text: str, needs_time: bool = False) -> datetime:
    """To the minute, so that all of 23:59 is on time. A date alone means the end of that day."""
    tidy = " ".join(unicodedata.normalize("NFKC", text[:200]).split())
    matches = (re.fullmatch(_WEEKDAY + date + _TIME, tidy, re.IGNORECASE) for date in _DATES)
    found = next(filter(None, matches), None)
    if found is None or (needs_time and not found["hour"]):
        raise ValueError(f'"{tidy}" is not a whole date. {_EXAMPLE}')
    parts = found.groupdict()
    try:
        return datetime(
            int(parts["year"]), *_month_and_day(parts), *_clock(parts), 0, 0, _zone(parts)
        )
    except ValueError as error:
        raise ValueError(f'"{tidy}": {error}. {_EXAMPLE}') from error


def _month_and_day(parts: dict[str, str]) -> tuple[int, int]:
    if "month" in parts:
        return int(parts["month"]), int(parts["day"])
    if "name" in parts:
        name = parts["name"].lower()
        months = {number for month, number in _months() if month.startswith(name)}
        if len(name) < 3 or len(months) != 1:
            raise ValueError(f"{name} is not a month")
        return months.pop(), int(parts["day"])
    low, high = sorted([int(parts["one"]), int(parts["other"])])
    if low < high <= 12:
        raise ValueError("either number could be the month")
    return low, high


def _clock(parts: dict[str, str]) -> tuple[int, int]:
    if not parts["hour"] or (parts["hour"], parts["minute"]) == ("24", "00"):
        return 23, 59
    hour, half = int(parts["hour"]), (parts["half"] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    return hour, int(parts["minute"] or 0)


def _zone(parts: dict[str, str]) -> tzinfo | None:
    zone = parts["offset"] or parts["zone"]
    if not zone:
        return None
    if "/" not in zone:
        return datetime.fromisoformat(f"2000-01-01T00:00{'Z' if zone.isalpha() else zone}").tzinfo
    try:
        return ZoneInfo(zone)
    except (KeyError, OSError) as error:
        raise ValueError(f"the time zone {zone} is not known here") from error


@cache
def _months() -> list[tuple[str, int]]:
    from babel.dates import get_month_names  # Slow to import, and most courses do without it.

    tables = [get_month_names("wide", locale=language) for language in ("en", "es", "pt")]
    return [(name.lower(), number) for table in tables for number, name in table.items()]
