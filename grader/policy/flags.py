"""Flags that a person has looked at, and need not be shown again."""

import hashlib

from msgspec.structs import replace

from grader.policy.entries import Entry
from grader.results import Report


def code(note: str, work: str) -> str:
    """It names one flag on one version of the work, so that a mark never hides anything new."""
    return hashlib.sha256(f"{work} {note}".encode(errors="replace")).hexdigest()[:6]


def without_seen(report: Report, entry: Entry, work: str) -> Report:
    seen = tuple(note for note in report.attention if code(note, work) in entry.seen_codes)
    left = tuple(note for note in report.attention if note not in seen)
    return replace(report, attention=left, seen=seen)
