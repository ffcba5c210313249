"""What the public tests try beyond the examples. Students get only digests of these answers."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from grader.checking import Act, Case

from .attacks import attacker, is_a_solution
from .calls import PUBLIC, Available, Conflict, Draw, First, OnStack, Solve, case, prefixes
from .common.sizes import is_edge, size_of

_MOST_SOLUTIONS = 3000  # A wrong program may never run out of them.

# A part of the grader's calls, so that a table of them fails. No large board is nearly full.
MORE = (
    *Available.SAMPLE_8[::2],
    *(c for c in Available.SIZES[::3] if size_of(c) < 7 or len(c.args[0]) < size_of(c) - 2),
    *Available.EDGES[:3],
    case("disponibles", Solve.PREFIXED_8[3].args[0]),
    *(*Solve.SIZES[2:5], *Solve.PREFIXED_8[:2], *Solve.UNSOLVABLE, *Solve.EDGES),
    *(*Solve.DRAWING_8[1:], *Solve.DRAWING_GIVEN),
    *(Draw.SIZES[2], Draw.SIZES[8], Draw.SIZES[-1], Draw.BOARDS_8[0]),
    *(*First.SIZES[2:5], First.BOARD_8[1], *First.UNSOLVABLE, *First.EDGES),
    *Conflict.STACKS[1::2],
    *(*OnStack.UNSOLVABLE, OnStack.SIZES[3], *OnStack.BOARD_8, *OnStack.TRACED),
)


def _distinguishes(call: Case) -> bool:
    """Whether programs with one and the same mistake answer it alike, and at little cost."""
    given, n = call.args[0], size_of(call)
    if call.task in ("disponibles", "hayConflicto"):
        return not is_edge(call) and len(given) > (call.task == "hayConflicto")
    if call.task in ("resolver", "primeraSolucion"):
        return not (is_edge(call) or call.args[2:]) and n > 3 and (n < 7 or len(given) > 1)
    return call in OnStack.TRACED or (call.task == "pintaTablero" and n > 1)


# A mistake is named by its answers to these. The last ones tell look-alikes apart.
TELLING = (
    *filter(_distinguishes, (*PUBLIC, *OnStack.TRACED, *MORE, *First.SIZES[:1])),
    case("hayConflicto", [(1, 1), (2, 2), (3, 8)]),
    *(Solve.EDGES[1], First.EDGES[1]),
)


def _explanations() -> Iterator[partial[Any]]:
    """What it takes to say why a wrong answer to an example is wrong, and to draw it."""
    for call in (*PUBLIC, *Available.EXAMPLES, *Conflict.EXAMPLES):
        given = call.args[0]
        if call.task == "hayConflicto":
            yield partial(attacker, given[-1], given[:-1])
        for column in range(size_of(call)) if call.task == "disponibles" else ():
            yield partial(attacker, (len(given), column), list(enumerate(given)))
    for n in (4, 6):
        solutions = (tuple(ocup) for ocup in prefixes(n) if len(ocup) == n)
        yield from (partial(is_a_solution, solution) for solution in solutions)


RECORDED = tuple(_explanations())


def act(version: Callable[..., Any], call: Case) -> Act:
    """Each module of mistakes/ writes its wrong programs in its own way."""
    given, n = call.args[0], size_of(call)
    if call.task == "disponibles":
        return Act(version(given, n))
    if call.task == "hayConflicto":
        *below, top = (column - 1 for _row, column in given)
        return Act(top not in version(below, 30))
    if call.task == "pintaTablero":
        return Act(version(given))
    if call.task == "resolverPila":
        tried, result, ends = version().run(n)
        return Act(result, None, tried, ends)
    ocup = list(given)
    found = [
        *map(list, islice(version(ocup, n), _MOST_SOLUTIONS if call.task == "resolver" else 1))
    ]
    lines = [f"Solucion {at} {''.join(map(str, one))}" for at, one in enumerate(found, 1)]
    answer = lines if call.task == "resolver" else next(iter(found), None)
    return Act(answer, [ocup, *call.args[1:]] if ocup != given else None)
