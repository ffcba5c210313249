"""What can be seen of resolverPila's method: its tries, and whether it recurses."""

from functools import cache

from grader.checking import Case, Reply, Student

from . import reading
from .answers import is_right
from .calls import OnStack, case, size_of
from .reference import Stack, slides_tries


@cache
def spied_on(n: int) -> Case:
    usual = case("resolverPila", n)
    return Case(
        usual.task, usual.args, {}, usual.rank, "hayConflicto", usual.budget_like, usual.warm_up
    )


def traced(student: Student) -> list[Reply]:
    """The runs whose order is judged: small boards or, if it only knows that one, 8 x 8."""
    small = list(student.replies(OnStack.TRACED))
    if any(map(is_right, small)) or not is_right(student.ask(OnStack.BOARD_8[0])):
        return small
    return [student.ask(spied_on(8))]


def tries(student: Student, reply: Reply) -> list[Stack]:
    """Confirming the finished stack, row by row, is no further try."""
    mine, right = reading.tries(student.watched(reply).spied), slides_tries(size_of(reply.case))
    confirms = reply.finished and all(
        stack == right[-1][: len(stack)] for stack in mine[len(right) :]
    )
    return mine[: len(right)] if confirms and mine[: len(right)] == right else mine


def follows_the_slides(student: Student, reply: Reply) -> bool:
    right = slides_tries(size_of(reply.case))
    return reply.finished and (
        reply.spied == _as_sent(size_of(reply.case)) or tries(student, reply) == right
    )


@cache
def _as_sent(n: int) -> list[list[list[int]]]:
    return [[list(record) for record in stack] for stack in slides_tries(n)]


def recurses(student: Student) -> bool:
    """A helper may recurse. The search does when one recursion holds much of the work."""
    calls = [reply.case for reply in traced(student) if reply.finished]
    # Measuring is dear. n = 4 shows the going back, and n = 5 a recursion five deep.
    measured = filter(None, map(student.measure, calls[:2]))
    return any(3 * found.longest_recursion > found.steps for found in measured)
