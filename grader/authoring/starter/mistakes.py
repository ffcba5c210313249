"""A mistake is a small wrong program. It is named if it agrees with all the student's replies."""

from grader import mistake


@mistake(
    "target-excluded",
    task="fits",
    title="A sum that equals the target is refused",
    hint="Read again when a sum passes the target.",
)
def target_excluded(chosen: list[int], number: int, target: int) -> bool:
    return sum(chosen) + number < target
