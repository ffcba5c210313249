"""Mutate the reference with Cosmic Ray's operators, and grade every mutant: `make mutants`.

A mutant that behaves differently within the contract must lose points in its own task and in no
other. One that behaves the same must lose none. Which of the two it is, is settled without the
checks: by comparing raw results over many more calls than they make.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

import grader
from grader import api
from grader.exercise import reference
from grader.exercise.calls import prefixes
from grader.exercise.home.fair import tidy_lines
from grader.exercise.queens import EXERCISE
from grader.grading.pool import usable_cores
from grader.sandbox.instance import Trap
from grader.sandbox.session import Helpers, Session, Source, pack

_FUEL = 2_000_000  # It triples with each row, which is ample for the reference.


def mutants() -> Iterator[str]:
    for name in operator_names():
        operator = get_operator(name)
        if operator.arguments():  # These two want the name of a variable.
            continue
        for occurrence in count():
            mutant = mutate_code(reference.SOURCE, operator(), occurrence)
            if mutant is None:
                break
            yield mutant


def changed_line(mutant: str) -> tuple[int, str]:
    lines = mutant.split("\n")
    same = SequenceMatcher(None, reference.SOURCE.split("\n"), lines, False).get_matching_blocks()[
        0
    ]
    return same.size + 1, lines[same.size].strip()


def own_task(line: int) -> str | None:
    for task, node in reference.FUNCTIONS.items():
        if node.lineno <= line <= (node.end_lineno or 0):
            return task
    is_counter = reference.SOURCE.split("\n")[line - 1].startswith("cont")
    return "resolver" if is_counter else None


def calls_on(task: str, n: int) -> list[tuple[Any, ...]]:
    """Every call within the contract on one board, but for the dearest starts of the largest."""
    sizes: list[tuple[int, ...]] = [(n,), ()] if n == 8 else [(n,)]
    starts = prefixes(n) if n < 7 else [[], *prefixes(n)[-400::7]]
    if task == "disponibles":
        return [(ocup, *size) for ocup in prefixes(n) for size in sizes]
    if task == "resolver":
        return [(ocup, *size) for ocup in starts for size in [*sizes, (n, True), (n, False)]]
    if task == "primeraSolucion":
        return [(ocup, *size) for ocup in starts for size in sizes]
    if task == "pintaTablero":
        return [(ocup,) for ocup in prefixes(n) if len(ocup) == n]
    if task == "hayConflicto":
        columns = ([*ocup, c] for ocup in prefixes(n) if len(ocup) < n for c in range(n))
        return [([(row + 1, c + 1) for row, c in enumerate(stack)],) for stack in columns]
    return [(n,)]


def behaviour(source: str, task: str) -> Iterator[object]:
    tasks = {name: {"names": [name], "helpers": []} for name in EXERCISE.tasks}
    session = Session(Source(api.sandbox(), [source], tasks))
    helpers = Helpers(spied="hayConflicto" if task == "resolverPila" else None)
    try:
        for n in range(1, 10):
            calls = calls_on(task, n)
            fuel = _FUEL * 3**n
            batch, _used = session.call(task, pack(calls), fuel, 1, helpers)
            if isinstance(batch, Trap):
                assert source != reference.SOURCE
                yield batch
                return
            printed = {index: tidy_lines(text) for index, text in batch.outputs.items()}
            yield batch.values, printed, batch.changed, list(batch.crashes), batch.spied
    finally:
        session.close()


@cache
def right_behaviour(task: str) -> list[object]:
    return list(behaviour(reference.SOURCE, task))


def verdict(mutant: str) -> str:
    task = own_task(changed_line(mutant)[0])
    differs = task and any(
        a != b for a, b in zip(behaviour(mutant, task), right_behaviour(task), strict=True)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mutant.py")
        path.write_text(mutant, "utf-8")
        (report,) = grader.grade(path).students
    lost = [name for name, result in report.tasks.items() if result.score < result.max_score]
    if report.score is None:
        return f"FAULT: {report.reason}"
    if lost == ([task] if differs else []):
        return "lost points in its own task only" if differs else "behaves the same, full marks"
    return f"FAULT: lost points in {lost}, and behaves {'differently' if differs else 'the same'}"


def main() -> int:
    api.sandbox(print)
    found = list(dict.fromkeys(mutants()))
    with ProcessPoolExecutor(usable_cores()) as pool:
        verdicts = list(pool.map(verdict, found))
    for mutant, said in zip(found, verdicts, strict=True):
        if said.startswith("FAULT"):
            print("line {}: {}".format(*changed_line(mutant)), said, sep="\n    ")
    print(f"{len(found)} mutants")
    for said, times in Counter(said.partition(":")[0] for said in verdicts).most_common():
        print(f"{times:5} {said}")
    return int(any(said.startswith("FAULT") for said in verdicts))


if __name__ == "__main__":
    sys.exit(main())
