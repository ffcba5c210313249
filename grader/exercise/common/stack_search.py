"""What can be seen of resolverPila's method: its tries, and whether it recurses."""

from grader.checking import Reply, Student, digest

from ..calls import spied_on
from ..probes import STACK_ON_8, TRACED
from . import reading
from .answers import is_right
from .reading import Stack


def traced(student: Student) -> list[Reply]:
    """The runs whose order is judged: small boards or, if it only knows that one, 8 x 8."""
    small = list(student.replies(TRACED))
    if any(map(is_right, small)) or not is_right(student.ask(STACK_ON_8)):
        return small
    return [student.ask(spied_on(8))]


def digests(stacks: list[Stack]) -> tuple[str, ...]:
    """To compare with a case's `spied_digests`, which is all that the handout has of the slides."""
    return tuple(digest(list(map(list, stack))) for stack in stacks)


def tries(student: Student, reply: Reply) -> list[Stack]:
    """Confirming the finished stack, row by row, is no further try."""
    mine, slides = reading.tries(student.watched(reply).spied), reply.case.spied_digests
    search, afterwards = mine[: len(slides)], mine[len(slides) :]
    if not (afterwards and reply.finished and digests(search) == slides):
        return mine
    return search if all(stack == search[-1][: len(stack)] for stack in afterwards) else mine


def follows_the_slides(student: Student, reply: Reply) -> bool:
    right = reply.case.right
    if not (reply.finished and reply.spied and right):
        return False
    return reply.spied == right.spied or digests(tries(student, reply)) == reply.case.spied_digests


def recurses(student: Student) -> bool:
    """A helper may recurse. The search does when one recursion holds much of the work."""
    calls = [reply.case for reply in traced(student) if reply.finished]
    # Measuring is expensive. n = 4 shows the going back, and n = 5 a recursion five deep.
    measured = filter(None, map(student.measure, calls[:2]))
    return any(3 * found.longest_recursion > found.steps for found in measured)
