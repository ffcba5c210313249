"""The reasons for which an instructor is asked to review a student."""

import hashlib

from msgspec import Struct

from grader.i18n import Message


class Flag(Struct, frozen=True):
    """One reason to review a student.

    A flag is known by its `id` and its `subject`, and never by its wording, so a message can be
    reworded or translated without undoing an instructor's `seen`.

    >>> Flag("missing-module", Message("..."), subject="solve").code(work="3f9a1c0b77de")
    '08b907'
    """

    id: str
    message: Message
    subject: str = ""  # What tells two flags of one id apart: a task, a file, a grade.
    tasks: tuple[str, ...] = ()  # The tasks in doubt. Scoring them all by hand settles the flag.
    line: int | None = None  # A line that the message names, counted through all the code cells.
    excerpt: str = ""  # Text that the message names, and that is not in the graded code.

    def code(self, work: str) -> str:
        return seen_code(self.id, self.subject, work)


def seen_code(flag_id: str, subject: str, work: str) -> str:
    """Name one flag on one version of the work, so that marking it never hides anything new."""
    name = "\n".join([work, flag_id, subject])
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
