"""Flags that the instructor has looked at, and need not be shown again."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.course.entries import Entry
from grader.feedback import Graded
from grader.flags import Flag
from grader.gradebook.migrations import code_by_wording
from grader.i18n import ENGLISH


def without_seen(graded: Graded, entry: Entry, work: str, migrated: Mapping[str, str]) -> Graded:
    """Move each flag whose code the course file has from `flags` to `seen`.

    `migrated` has today's code for each that an earlier release showed in this results folder.
    """
    codes = {migrated.get(code, code) for code in entry.seen_codes}

    def is_seen(flag: Flag) -> bool:
        # A run into a new folder, as in CI, has had no migration, so the old code is tried too.
        return not codes.isdisjoint([flag.code(work), code_by_wording(ENGLISH(flag.message), work)])

    seen = tuple(filter(is_seen, graded.flags))
    left = tuple(flag for flag in graded.flags if flag not in seen)
    return replace(graded, flags=left, seen=(*graded.seen, *seen))
