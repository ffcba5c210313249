"""A score that the instructor writes for one task, such as "1.5/2".

A task is worth some points, and something else on the course's scale. A score that says what it
is out of cannot be taken for the other.
"""

import re
from typing import NamedTuple

from grader.text import number

_NUMBER = r"\s*(\d{1,9}(?:[.,]\d{1,9})?|[.,]\d{1,9})\s*"
_SCORE_OUT_OF = re.compile(f"{_NUMBER}/{_NUMBER}")


def share_of(written: str) -> float | None:
    """The share of full marks that "1.5/2" or "1,5 / 2" gives. None for any other form."""
    if not (found := _SCORE_OUT_OF.fullmatch(written)):
        return None
    score, out_of = (float(text.replace(",", ".")) for text in found.groups())
    if not score <= out_of > 0:
        raise ValueError(f'"{written}" is more than full marks')
    return score / out_of


class TaskWorth(NamedTuple):
    """What one task is worth, in both units.

    >>> TaskWorth("solve", points=20, on_scale=2).read("1.5/2")
    15.0
    """

    task: str
    points: float
    on_scale: float

    def read(self, written: object) -> float:
        """The points that a value in the course file gives. Raises ValueError if it is unclear."""
        if isinstance(written, str) and (share := share_of(written)) is not None:
            return round(share * self.points, 4)
        if isinstance(written, bool) or not isinstance(written, int | float):
            example = self.spell(round(self.points / 2, 4))
            raise ValueError(f'give the score and what it is out of, as in "{example}"')
        units = sorted({self.points, round(self.on_scale, 2)})
        fitting = [out_of for out_of in units if 0 <= written <= out_of]
        if not fitting:
            raise ValueError(f"the number must be from 0 to {number(units[-1])}")
        if len(fitting) > 1 and written and round(self.on_scale, 4) != round(self.points, 4):
            spellings = (f'{self.task} = "{number(written)}/{number(most)}"' for most in units)
            raise ValueError(
                f"{number(written)} could be out of {' or out of '.join(map(number, units))}. "
                f"Write {' or '.join(spellings)}"
            )
        out_of = self.points if self.points in fitting else fitting[0]
        return round(written / out_of * self.points, 4)

    def as_shown(self, points: float) -> str:
        """As the pages show it: on the course's scale, to two decimals."""
        score = round(points / self.points * self.on_scale, 2)
        return f"{number(score)}/{number(round(self.on_scale, 2))}"

    def spell(self, points: float) -> str:
        """As the pages show it or, if that would alter it, in points."""
        if round(self.on_scale, 2) and self.read(self.as_shown(points)) == points:
            return self.as_shown(points)
        return f"{number(points)}/{number(self.points)}"
