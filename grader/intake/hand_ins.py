"""One student's files, before they are read."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from grader.flags import Flag
from grader.intake import limits
from grader.intake.choosing import Wanted, submission
from grader.intake.files import File, Unreadable
from grader.results import EarlierAttempt, Identity, Submission
from grader.text import one_line

NO_WORK = "nothing"  # The fingerprint of no files.


@dataclass
class HandIn:
    """What a download holds for one student.

    A whole class of these fits in memory, since no file is opened until `read` or `fingerprint`
    is called. Its `flags` are about whose work this is, so a score set by hand leaves them.
    """

    student: Identity
    files: list[File] = field(default_factory=list)
    flags: tuple[Flag, ...] = ()
    is_stray: bool = False  # A person added it to a platform's download.
    is_group: bool = False  # The platform says that the name is a group's.
    logins: tuple[str, ...] = ()  # What else the platform knows the student by.
    folder: str | None = None  # The download's name for this work, where that is not the id.
    earlier_attempts: dict[str, list[File]] = field(default_factory=dict)  # By their time.

    def read(self, wanted: Wanted) -> Submission:
        latest = submission(self.student, self.files, wanted)
        return replace(latest, earlier_attempts=tuple(self._read_earlier(latest, wanted)))

    def _read_earlier(self, latest: Submission, wanted: Wanted) -> Iterator[EarlierAttempt]:
        """Each version of the work that came before, once, and the newest first."""
        versions = {latest.programs, ()}
        for time in sorted(self.earlier_attempts, reverse=True)[: limits.EARLIER_ATTEMPTS]:
            programs = submission(self.student, self.earlier_attempts[time], wanted).programs
            if programs not in versions:
                versions.add(programs)
                yield EarlierAttempt(one_line(time), programs)

    @cached_property
    def fingerprint(self) -> str:
        """Of the contents alone, since a platform renames files. Past a limit, sizes must do."""
        marks, room = set(), limits.STUDENT_BYTES
        for file in sorted((file for file in self.files if file.read), key=lambda file: file.size):
            mark, room = str(file.size), room - file.size
            with suppress(Unreadable):
                mark = hashlib.sha256(file.data()).hexdigest() if room >= 0 else mark
            marks.add(mark)
        whole = hashlib.sha256(" ".join(sorted(marks)).encode()).hexdigest()
        return whole[:12] if marks else NO_WORK
