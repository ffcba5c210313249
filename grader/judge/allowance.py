"""The one bound on all the work done for a student, whatever their files hold."""

import time

from grader.errors import GraderFault
from grader.i18n import Message, _

STUDENT_FUEL = 200_000_000_000
SET_UP_FUEL = 5_000_000_000  # The part of it that top-level code may use, all its runs together.
STUDENT_SECONDS = 1800  # The last resort, far beyond what that fuel can last.


class OverLimit(BaseException):
    """No `except Exception` in a check may swallow it."""

    def __init__(self, reason: Message) -> None:
        self.reason = reason


class Allowance:
    """The fuel that is left for one student. Each request is granted some, and then charged."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit or STUDENT_FUEL
        self.used = 0
        self.used_on_set_up = 0
        self._deadline = time.monotonic() + STUDENT_SECONDS

    def grant(self, wanted: int) -> int:
        return max(min(wanted, self._limit - self.used), 0)

    def charge(self, fuel: int) -> None:
        self.used = min(self.used + fuel, self._limit)  # A reused result is charged all at once.
        if time.monotonic() > self._deadline:  # The machine's doing, so no grade may come of it.
            raise GraderFault(f"it took over {STUDENT_SECONDS} seconds")
        if self.used >= self._limit:
            raise OverLimit(_("Running it takes more work than one student is allowed."))

    def reserve_for_set_up(self, fuel: int) -> None:
        self.used_on_set_up += fuel
        if self.used_on_set_up > SET_UP_FUEL:
            raise OverLimit(
                _(
                    "The code outside its functions takes too much work. "
                    "A file with only the functions is needed."
                )
            )
