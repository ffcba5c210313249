"""Flags that the instructor has looked at, and need not be shown again."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.course.entries import Entry
from grader.feedback import Graded
from grader.flags import Flag
from grader.gradebook.migrations import code_by_wording, second_wordings


def without_seen(graded: Graded, entry: Entry, work: str, migrated: Mapping[str, str]) -> Graded:
    """Move each flag whose code the course file has from `flags` to `seen`.

    `migrated` has today's code for each that an earlier release showed in this results folder.
    """
    codes = {migrated.get(code, code) for code in entry.seen_codes}

    def is_seen(flag: Flag) -> bool:
        # A run into a new folder, as in CI, has had no migration, so the old code is tried too.
        old = (code_by_wording(english, work) for english in second_wordings(flag))
        return bool(codes) and (flag.code(work) in codes or not codes.isdisjoint(old))

    seen = tuple(filter(is_seen, graded.flags))
    left = tuple(flag for flag in graded.flags if flag not in seen)
    return replace(graded, flags=left, seen=(*graded.seen, *seen))
