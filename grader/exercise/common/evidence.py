"""What was seen of one task of the queens."""

from functools import cached_property

from grader import checking
from grader.checking import Crash, Reply

from .answers import is_right
from .sizes import ALL_TASKS, is_edge

_EDGES = ("edges", "one_square")


class QueensEvidence(checking.Evidence):
    """A reply is wrong here only if its content is, whatever its form."""

    @cached_property
    def replies(self) -> list[Reply]:
        """Without the edges, where programs with one and the same mistake differ."""
        return [r for r in super().replies if r.case.rank and not is_edge(r.case)]

    @cached_property
    def wrong(self) -> list[Reply]:
        if self.task not in ALL_TASKS:
            return super().wrong
        return [reply for reply in self.replies if not is_right(reply)]

    def only_failed(self, check: str, *perhaps: str) -> bool:
        excused = {*perhaps, *_EDGES} if self.wrong else set(perhaps)
        return self.failed - excused == {check}

    def has_no_slip(self, *excused: str) -> bool:
        """Nothing failed but answers: a mistake in them would not explain anything else."""
        slips = {
            "argument_unchanged", "second_call", "signature", "line_format", "numbering",
            "ascending", "recursive", "symbols", "is_the_first", "returns_a_boolean",
            "records_from_one", "searches_in_a_loop",
        }  # fmt: skip
        return not self.failed & slips.difference(excused)

    def crashes(self, kind: str, message: str = "") -> list[Crash]:
        return super().crashes(kind, message) if self.has_no_slip() else []
