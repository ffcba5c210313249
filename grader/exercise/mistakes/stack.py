"""Mistakes in the search with a stack.

A wrong program here returns a `StackSearch`: the slides' method with one part changed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import lt, ne

from grader.checking import Reply, _

from ..common import reading
from ..common.answers import is_right
from ..common.evidence import QueensEvidence
from ..common.sizes import size_of
from ..common.stack_search import tries
from ..reference import Stack, hayConflicto, slides_tries
from .evidence import programs

TASKS = ("resolverPila",)
Test = Callable[[int, int], bool]
_MOST_TURNS = 3000


@dataclass(frozen=True)
class StackSearch:
    """With these defaults, it is the slides' method."""

    has_room: Test = lt
    move_limit: int = 0  # Added to n in the test for moving right.
    pop_limit: int = 0  # Added to n in the test for popping again.
    pops_again: bool = True
    moves_after_pop: str = "always"  # Or "never", or "if room".
    lowers: str = "each pop"  # Or "never", or "once".
    row_from_filled: bool = False
    row_from_height: bool = False  # A moved queen's row is written anew.
    new_column: int | None = None  # Added to the old column; None to start from 1.
    full_stack: str = "tested"  # Or "untested", or "test ignored".

    def run(self, n: int) -> tuple[list[Stack], Stack | None, bool]:
        """The tries, the result, and whether it came to an end."""
        pila, filled = [(1, 1)], 0
        tried: list[Stack] = []
        for _turn in range(_MOST_TURNS):
            if not pila or (len(pila) == n and self.full_stack == "untested"):
                return tried, pila or None, True
            tried += [list(pila)] * (tried[-1:] != [pila])
            if not hayConflicto(pila) or (len(pila) == n and self.full_stack == "test ignored"):
                filled += 1
                if filled == n:
                    return tried, pila, True
                column = 1 if self.new_column is None else pila[-1][1] + self.new_column
                pila.append(((filled if self.row_from_filled else len(pila)) + 1, column))
            elif self.has_room(pila[-1][1], n + self.move_limit):
                self._move(pila, 1)
            else:
                popped = self._go_back(pila, n)
                filled -= {"each pop": popped, "once": 1, "never": 0}[self.lowers]
        return tried, None, False

    def _go_back(self, pila: Stack, n: int) -> int:
        height = len(pila)
        pila.pop()
        while self.pops_again and pila and not self.has_room(pila[-1][1], n + self.pop_limit):
            pila.pop()
        if pila and self.moves_after_pop != "never":
            self._move(pila, self.moves_after_pop == "always" or pila[-1][1] < n)
        return height - len(pila)

    def _move(self, pila: Stack, by: int) -> None:
        pila[-1] = (len(pila) if self.row_from_height else pila[-1][0], pila[-1][1] + by)


def _fits(seen: QueensEvidence, version: Callable[[], StackSearch]) -> bool:
    def same(reply: Reply) -> bool:
        n = size_of(reply.case)
        if n < 4 and is_right(reply):  # Many answer the tiny boards without a search.
            return True
        tried, result, ends = version().run(n)
        mine = tries(seen.student, reply)
        if not ends:
            shared = min(len(mine), len(tried))
            # A search that stalls before it parts from the slides has not shown why.
            is_seen = not mine or mine != slides_tries(n)[: len(mine)] or mine == tried
            fits = not (reply.finished and reply.case.spied) and mine[:shared] == tried[:shared]
            return fits and is_seen
        if not reply.finished or (mine and mine != tried[: max(len(mine), 1000)]):
            return False
        return (reading.records(reply.value) or None) == result

    compared = [r for r in seen.replies if r.case.spied or r.finished]
    # A program that never ends fits any that never ends, unless its tries can be seen.
    visible = any(tries(seen.student, r) or r.finished for r in seen.wrong)
    return visible and seen.has_no_slip() and all(map(same, compared))


mistake = programs(TASKS, _fits)


@mistake(
    "no-shift-after-pop",
    _("The queen below is not moved after a pop"),
    _("Going back to a queen and leaving her where she was leads to the same dead end again."),
    again=(True, False),
    from_filled=(False, True),
)
def no_shift_after_pop(again: bool, from_filled: bool) -> StackSearch:
    return StackSearch(moves_after_pop="never", pops_again=again, row_from_filled=from_filled)


@mistake(
    "pops-once",
    _("It pops only once"),
    _("The queen below may have no room to the right either. How far back must you go?"),
    has_room=(lt, ne),
    moves=("always", "if room"),
)
def pops_once(has_room: Test, moves: str) -> StackSearch:
    return StackSearch(pops_again=False, has_room=has_room, moves_after_pop=moves)


@mistake(
    "filled-not-lowered",
    _("The count of settled rows is not lowered with each pop"),
    _("The slides call it `Filled`. A row that you go back to is no longer settled."),
    lowers=("never", "once"),
    from_filled=(False, True),
    from_height=(False, True),
)
def filled_not_lowered(lowers: str, from_filled: bool, from_height: bool) -> StackSearch:
    return StackSearch(lowers=lowers, row_from_filled=from_filled, row_from_height=from_height)


@mistake(
    "last-queen-untested",
    _("The last queen is never tested"),
    _("A stack of `n` queens is not yet a solution: the one on top may be attacked."),
    how=("untested", "test ignored"),
)
def last_queen_untested(how: str) -> StackSearch:
    return StackSearch(full_stack=how)


@mistake(
    "column-limit",
    _("The right edge is off by one"),
    _("Here columns run from 1 to `n`. In which column does a queen have no room left?"),
    limits=((-1, -1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1)),
    has_room=(lt, ne),
)
def column_limit(limits: tuple[int, int], has_room: Test) -> StackSearch:
    return StackSearch(has_room, *limits)


@mistake(
    "column-not-reset",
    _("A new row does not start at column 1"),
    _("The new queen starts from the last one's column, so the squares to her left are skipped."),
    offset=(0, 1),
    has_room=(lt, ne),
)
def column_not_reset(offset: int, has_room: Test) -> StackSearch:
    return StackSearch(has_room, new_column=offset)
