"""For each task, the rule that the content of an answer must keep, whatever its form."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from grader.checking import (
    Failure,
    Hidden,
    Message,
    Reply,
    Rule,
    Sketch,
    _,
    first_difference,
    returned_but,
)

from ..attacks import attacker, first_refused
from . import board, reading
from .reading import tidy_lines
from .sizes import size_of


def flaw(
    queens: Sequence[board.Square], n: int, origin: int
) -> tuple[Message, Sketch | None] | None:
    """Why these queens are not a solution, if they are not. The reference has the last word."""
    inside = range(origin, origin + n)
    if len(queens) != n:
        return _("the number of queens is {count}, and should be {n}", count=len(queens), n=n), None
    if not all(row in inside and column in inside for row, column in queens):
        return _("a queen stands outside the board"), None
    queens = sorted(queens)
    if (at := first_refused(queens, n, origin)) is None:
        return None
    if not attacker(queens[at], queens[:at]):
        return _forbidden(queens[at]), None
    picture = partial(board.picture, n, queens[:at], queens[at], origin)
    return _("two of the queens attack each other"), picture


def _forbidden(square: board.Square) -> Message:
    return _("no queen may stand in row {row}, column {column}", row=square[0], column=square[1])


def misprinted(
    reply: Reply,
    reason: Message,
    got: Sequence[str],
    wanted: Sequence[str],
    picture: Sketch | None = None,
) -> Failure:
    """A failure that shows the first line that differs."""
    what = _("`{call}` {reason}.", call=str(reply.case), reason=reason)
    return Failure(what, reply, difference=first_difference(reply, got, wanted), picture=picture)


def _offered(reply: Reply) -> list[int]:
    offered = reading.columns(reply.value)
    if offered is None or (reply.value is None and reply.case.value):
        raise returned_but(reply, _("it should return a list of column numbers"))
    if offered[2:] and all(type(column) is bool for column in offered):
        raise returned_but(reply, _("it should hold column numbers, and not `True` or `False`"))
    if offered[2:] and len(offered) == size_of(reply.case) and set(offered) <= {0, 1}:
        raise returned_but(reply, _("it should hold column numbers, and not a 0 or a 1 for each"))
    return offered


def _next_row(reply: Reply, column: int) -> Sketch:
    ocup = reply.case.args[0]
    return partial(
        board.picture, size_of(reply.case), list(enumerate(ocup)), (len(ocup), column), origin=0
    )


def offers_no_attacked_column(reply: Reply) -> None:
    for column in _offered(reply):
        if not 0 <= column < size_of(reply.case):
            reason = _("column {column} is not on the board", column=reply.show(column))
            raise returned_but(reply, reason)
        ocup = reply.case.args[0]
        if column not in reply.case.value and len(ocup) == size_of(reply.case):
            raise returned_but(reply, _("the board is full, so no column is left"))
        if column not in reply.case.value:
            if not attacker((len(ocup), column), list(enumerate(ocup))):
                raise returned_but(reply, _forbidden((len(ocup), column)))
            reason = _("column {column} is attacked", column=column)
            raise returned_but(reply, reason, _next_row(reply, column))


def offers_every_safe_column(reply: Reply) -> None:
    offered = _offered(reply)
    for column in reply.case.value:
        if column not in offered:
            reason = _("column {column} is safe, and is missing", column=column)
            raise returned_but(reply, reason, _next_row(reply, column))


def offers_the_safe_columns(reply: Reply) -> None:
    offers_no_attacked_column(reply)
    offers_every_safe_column(reply)
    if len(_offered(reply)) != len(reply.case.value):
        raise returned_but(reply, _("a column appears twice"))


def listed(reply: Reply) -> reading.Listing:
    return reading.listing(reply.output, size_of(reply.case))


def right_solutions(reply: Reply) -> list[reading.Columns]:
    return reading.listing(reply.case.output, size_of(reply.case)).solutions


def mislisted(reply: Reply, reason: Message, picture: Sketch | None = None) -> Failure:
    got, wanted = tidy_lines(reply.output), tidy_lines(reply.case.output)
    if not any("*" in line for line in wanted):  # Unasked boards are another check's news.
        got = [line for line in got if line.strip("*.")]
    failure = misprinted(reply, reason, got, wanted, picture)
    if _may_be_misread(reply):
        failure.doubt = _(
            "resolver prints its solutions in a form that cannot be read with certainty."
        )
    return failure


def _may_be_misread(reply: Reply) -> bool:
    """Its content seems wrong, yet it has just the numbers of lines that right content would."""
    found, right = listed(reply), right_solutions(reply)
    if len(right) < 2 or sorted(found.solutions) == right:
        return False
    unread = [line for _at, line in found.others if any(map(str.isdigit, line))]
    whole = [columns for columns in found.solutions if len(columns) == len(right[0])]
    is_loose = not all(entry.well_formed for entry in found.entries)
    fits = (len(found.entries) + len(unread)) % len(right) == 0 or set(whole) == set(right)
    lost_a_digit = 0 < len(whole) < len(found.entries) and set(whole) <= set(right)
    return fits and (is_loose or bool(unread) or lost_a_digit)


def lists_as_many(reply: Reply) -> None:
    count, right = len(listed(reply).entries), len(right_solutions(reply))
    if not reply.output.strip() and right:
        raise mislisted(reply, _("printed nothing"))
    if count != right:
        reason = _(
            "printed the wrong number of solutions: {count} instead of {right}",
            count=count,
            right=right,
        )
        raise mislisted(reply, reason)


def lists_the_solutions(reply: Reply) -> None:
    printed, right = Counter(listed(reply).solutions), Counter(right_solutions(reply))
    for columns in printed - right:
        shown = reply.quote("".join(map(str, columns)))
        with suppress(Hidden):
            if found := flaw(list(enumerate(columns)), size_of(reply.case), origin=0):
                reason = _("printed `{solution}`, but {flaw}", solution=shown, flaw=found[0])
                raise mislisted(reply, reason, found[1])
        if columns in right:
            raise mislisted(reply, _("printed `{solution}` more than once", solution=shown))
        reason = _("printed `{solution}`, which is not one of the solutions", solution=shown)
        if list(columns[: len(reply.case.args[0])]) != reply.case.args[0]:
            reason = _("printed `{solution}`, which does not begin with `ocup`", solution=shown)
        raise mislisted(reply, reason)
    lists_as_many(reply)


def misdrawn(reply: Reply, reason: Message) -> Failure:
    return misprinted(reply, reason, tidy_lines(reply.output), tidy_lines(reply.case.output))


def draws_the_queens(reply: Reply) -> None:
    drawn = reading.drawing(reply.output, size_of(reply.case))
    if not reply.output.strip():
        raise misdrawn(reply, _("printed nothing"))
    if drawn is None or list(drawn.columns) != reply.case.args[0]:
        raise misdrawn(reply, _("did not draw that board"))


def _finds_none(reply: Reply) -> None:
    if reply.value is not None:
        raise returned_but(reply, _("there is no solution, so it should return `None`"))


def completes_the_board(reply: Reply) -> None:
    if reply.case.value is None:
        _finds_none(reply)
        return
    ocup, solution = reply.case.args[0], reading.integers(reply.value)
    if solution is None:
        raise returned_but(reply, _("there is a solution, to be returned as a list of columns"))
    if solution == reply.case.value:
        return
    if found := flaw(list(enumerate(solution)), size_of(reply.case), origin=0):
        raise returned_but(reply, *found)
    if solution[: len(ocup)] != ocup:
        raise returned_but(reply, _("that list does not begin with `ocup`"))


def tells_if_attacked(reply: Reply) -> None:
    said = reading.truth(reply.value)
    if said is None:
        raise returned_but(reply, _("it should return `True` or `False`"))
    if said != reply.case.value:
        *below, top = reply.case.args[0]
        if reply.case.value and not attacker(top, below):
            raise returned_but(reply, _forbidden(top))
        attacked = _("the queen on top is attacked")
        reason = attacked if reply.case.value else _("the queen on top is safe")
        raise returned_but(
            reply, reason, partial(board.picture, size_of(reply.case), below, top, origin=1)
        )


def stacks_a_solution(reply: Reply) -> None:
    if reply.case.value is None:
        _finds_none(reply)
        return
    n = size_of(reply.case)
    queens = reading.placement(reply.value, n)
    if queens is None:
        raise returned_but(reply, _("there is a solution, to be returned as a stack of records"))
    if sorted(queens) != reading.records(reply.case.value) and (found := flaw(queens, n, origin=1)):
        raise returned_but(reply, *found)


RULES: dict[str, Rule] = {
    "disponibles": offers_the_safe_columns,
    "resolver": lists_the_solutions,
    "pintaTablero": draws_the_queens,
    "primeraSolucion": completes_the_board,
    "hayConflicto": tells_if_attacked,
    "resolverPila": stacks_a_solution,
}


def is_right(reply: Reply) -> bool:
    """Whether its content is known to be right."""
    if reply.exact or not reply.finished:
        return reply.exact
    try:
        RULES[reply.case.task](reply)
    except (Failure, Hidden):
        return False
    return True
