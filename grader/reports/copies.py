"""Students whose own code is the same. It is evidence for a person, and touches no grade.

Each program becomes one key in a dictionary, so no pair of students is ever compared.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from grader.reports.shapes import shapes

SMALLEST = 60  # Words and signs, some ten lines. Below that, strangers write the same.
_STUB = 4  # A function that only says `pass`, or the like.


class Match(NamedTuple):
    teams: list[list[str]]  # The students' ids. A team is one student, or a group with one file.
    size: int

    @property
    def students(self) -> list[str]:
        return [id_ for team in self.teams for id_ in team]


class Copies:
    """Gathers a class's programs. `given` is code that came with the handout."""

    def __init__(self, given: str, tasks: Collection[str] = ()) -> None:
        self._given = {shape.digest for shape in shapes(given)}
        self._tasks = tasks
        self._teams: dict[tuple[bytes, int], dict[str, list[str]]] = defaultdict(dict)

    def signature(self, code: str) -> tuple[bytes, int]:
        """A digest of the student's own functions, in any order, and their size."""
        written = shapes(code, self._tasks)
        own = {shape for shape in written if shape.size > _STUB and shape.digest not in self._given}
        whole = hashlib.sha256(b"".join(sorted(shape.digest for shape in own))).digest()
        return whole, sum(shape.size for shape in own)

    def add(self, id_: str, group: str | None, signature: tuple[bytes, int]) -> None:
        _digest, size = signature
        if size >= SMALLEST:
            team = f"group {group}" if group else f"student {id_}"
            self._teams[signature].setdefault(team, []).append(id_)

    def matches(self) -> list[Match]:
        """The longest code comes first, as it is the least likely to be alike by chance."""
        found = [
            Match(sorted(map(sorted, teams.values())), size)
            for (_whole, size), teams in self._teams.items()
            if len(teams) > 1
        ]
        return sorted(found, key=lambda match: (-match.size, match.teams))
