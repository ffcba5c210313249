"""For each task, the rule that the content of an answer must keep, whatever its form."""

from collections import Counter
from functools import partial

from grader.exercise import board, reading
from grader.exercise.calls import size_of
from grader.exercise.home.fair import tidy_lines
from grader.exercise.rules import flaw, misprinted
from grader.grading.cases import Failure, Reply, Sketch, returned_but
from grader.grading.student import Rule
from grader.i18n import Message, _


def _offered(reply: Reply) -> list[int]:
    offered = reading.columns(reply.value)
    if offered is None or (reply.value is None and reply.case.value):
        raise returned_but(reply, _("it should return a list of column numbers"))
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
        if column not in reply.case.value:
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
    return misprinted(reply, reason, got, wanted, picture)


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
        if found := flaw(list(enumerate(columns)), size_of(reply.case), origin=0):
            reason = _("printed `{solution}`, but {flaw}", solution=shown, flaw=found[0])
            raise mislisted(reply, reason, found[1])
        if columns in right:
            raise mislisted(reply, _("printed `{solution}` more than once", solution=shown))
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
    if found := flaw(queens, n, origin=1):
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
    if reply.exact or not reply.finished:
        return reply.exact
    try:
        RULES[reply.case.task](reply)
    except Failure:
        return False
    return True
