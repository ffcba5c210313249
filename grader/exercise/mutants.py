"""Far more calls than the checks make, to tell whether a mutant differs from the reference."""

from collections.abc import Iterator
from typing import Any

from .calls import prefixes

SPIED = {"resolverPila": "hayConflicto"}


def calls(task: str) -> Iterator[list[tuple[Any, ...]]]:
    """Every call within the contract, board by board, with fewer starts on the largest."""
    for n in range(1, 10):
        sizes: list[tuple[int, ...]] = [(n,), ()] if n == 8 else [(n,)]
        starts = prefixes(n) if n < 7 else [[], *prefixes(n)[-400::7]]
        if task == "disponibles":
            yield [(ocup, *size) for ocup in prefixes(n) for size in sizes]
        elif task == "resolver":
            yield [(ocup, *size) for ocup in starts for size in [*sizes, (n, True), (n, False)]]
        elif task == "primeraSolucion":
            yield [(ocup, *size) for ocup in starts for size in sizes]
        elif task == "pintaTablero":
            yield [(ocup,) for ocup in prefixes(n) if len(ocup) == n]
        elif task == "hayConflicto":
            columns = ([*ocup, c] for ocup in prefixes(n) if len(ocup) < n for c in range(n))
            yield [([(row + 1, c + 1) for row, c in enumerate(stack)],) for stack in columns]
        elif task == "resolverPila":
            yield [(n,)]
