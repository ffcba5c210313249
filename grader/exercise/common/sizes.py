"""What can be told of a call from its arguments."""

from grader.checking import Case

ALL_TASKS = (
    *("disponibles", "resolver", "pintaTablero", "primeraSolucion"),
    *("hayConflicto", "resolverPila"),
)


def size_of(call: Case) -> int:
    given = call.args[0]
    if call.task == "hayConflicto":
        return int(max(4, *map(max, given)))
    if call.task in ("resolverPila", "pintaTablero"):
        return given if isinstance(given, int) else len(given)
    return int(call.args[1]) if call.args[1:] else 8


def is_edge(call: Case) -> bool:
    """The board of one square, or a placement that is already complete."""
    has_ocup = call.task in ("disponibles", "resolver", "primeraSolucion")
    return has_ocup and size_of(call) in (1, len(call.args[0]))
