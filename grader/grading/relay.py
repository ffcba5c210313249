"""A stand-in for a class is the reference's own class, which stays in an instance of its own."""

from collections.abc import Iterable
from typing import Any

from grader.judge.expected import Borrower
from grader.judge.guest.specials import GET
from grader.judge.live.host_link import MODULE, HostLink
from grader.judge.responses import GuestMessage
from grader.judge.session import Session

RELAYED_FUEL = 1_000_000_000  # For one operation on a borrowed object.


class Relay(HostLink):
    """A conversation with the reference, whose mirrors are lent on to one student's program.

    `lending.py` decides what that program may ask of them. The work counts as the student's.
    The reference has the check's files and patches too, as it would in the student's place.
    """

    def __init__(self, reference: Session, borrower: Borrower) -> None:
        reference.source.allowance = borrower.session.source.allowance
        super().__init__(reference, borrower.module_name, surroundings=borrower.surroundings)
        self.fuel = RELAYED_FUEL
        self._borrower = borrower

    def values_of(self, names: Iterable[str]) -> dict[str, Any]:
        with self.unpacking():  # It is no operation of the check's.
            return {name: self.request(GET, (MODULE, name), {}) for name in names}

    def hear(self, received: GuestMessage) -> None:
        self._borrower.to_print += received.output
        self._borrower.note_files(received)
