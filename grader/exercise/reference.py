"""The reference, for the checks' own use. It is ours, and so needs no sandbox."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from grader.checking import reference_of

Stack = list[tuple[int, int]]

REFERENCE = reference_of(Path(__file__).resolve().parent)
_module = REFERENCE.solution.module()
disponibles: Callable[[list[int], int], list[int]] = _module["disponibles"]
primeraSolucion: Callable[[list[int], int], list[int] | None] = _module["primeraSolucion"]
hayConflicto: Callable[[Stack], bool] = _module["hayConflicto"]


@cache
def slides_tries(n: int) -> list[Stack]:
    """The stack at each call of hayConflicto."""
    tries = []

    def recorded(pila: Stack) -> bool:
        tries.append(list(pila))
        return hayConflicto(pila)

    module = REFERENCE.solution.module()
    module["hayConflicto"] = recorded
    module["resolverPila"](n)
    return tries
