"""Pieces that the checks of several tasks share."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from grader.exercise import board
from grader.feedback import Difference
from grader.grading.cases import Failure, Reply, Sketch
from grader.i18n import Message, _


def flaw(
    queens: Sequence[board.Square], n: int, origin: int
) -> tuple[Message, Sketch | None] | None:
    """Why these queens are not a solution, if they are not."""
    inside = range(origin, origin + n)
    if len(queens) != n:
        return _("the number of queens is {count}, not {n}", count=len(queens), n=n), None
    if not all(row in inside and column in inside for row, column in queens):
        return _("a queen stands outside the board"), None
    if (clash := board.first_clash(queens)) is not None:
        picture = partial(board.picture, n, queens[:clash], queens[clash], origin)
        return _("two of the queens attack each other"), picture
    return None


def misprinted(
    reply: Reply,
    reason: Message,
    got: Sequence[str],
    wanted: Sequence[str],
    picture: Sketch | None = None,
) -> Failure:
    """A failure that shows the first line that differs."""
    differences = (
        Difference(number, None if mine is None else reply.quote(mine), right)
        for number, (mine, right) in enumerate(zip_longest(got, wanted), 1)
        if mine != right
    )
    what = _("`{call}` {reason}.", call=str(reply.case), reason=reason)
    return Failure(what, reply, difference=next(differences, None), picture=picture)
