"""What the course file says of one student, or of one group."""

from grader.results import Adjustment


class Entry(Adjustment, frozen=True, forbid_unknown_fields=True):
    """One `[students."ID"]` or `[groups."NAME"]` table. Its `tasks` are in points."""

    work: str | None = None  # The fingerprint of the files that a score is meant for.
    days_late: int | None = None  # In place of what the platform says.
    seen: str | tuple[str, ...] = ()  # The codes of flags that the instructor has looked at.

    @property
    def seen_codes(self) -> tuple[str, ...]:
        return (self.seen,) if isinstance(self.seen, str) else self.seen

    def adjustment(self) -> Adjustment | None:
        """The part that the student is told."""
        told = Adjustment(self.score, self.deduction, self.comment, self.bonus, self.tasks)
        return None if told == Adjustment() else told

    def after(self, group: "Entry") -> "Entry":
        """A member's changes come on top of the group's, and a score replaces what came before."""
        kept = group if self.score is None else Entry()
        return Entry(
            score=kept.score if self.score is None else self.score,
            deduction=_sum(kept.deduction, self.deduction),
            comment="\n".join(filter(None, [group.comment, self.comment])),
            bonus=_sum(kept.bonus, self.bonus),
            tasks=kept.tasks | self.tasks,
            work=self.work or group.work,
            days_late=kept.days_late if self.days_late is None else self.days_late,
            seen=(*group.seen_codes, *self.seen_codes),
        )


def _sum(one: float | None, other: float | None) -> float | None:
    return other if one is None else round(one + (other or 0), 4)
