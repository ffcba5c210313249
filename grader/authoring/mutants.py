"""`queens mutants`: change the reference in small ways, and see whether the checks notice.

A mutant that behaves differently must lose points in its own task, and one that behaves the same
must lose none. An exercise's mutants.py can list calls that tell the two apart. Without it, every
mutant that keeps full marks is listed, for the author to judge.
"""

import ast
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from grader import api
from grader.course.pool import usable_cores
from grader.course.submission import Grader
from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.grading.program import ProgramGrader
from grader.i18n import ENGLISH
from grader.judge.cases import Case, Scenario
from grader.judge.guest.calls import Options
from grader.judge.program import Cell, Program
from grader.judge.runner import Trap
from grader.judge.session import Request, Session
from grader.results import Identity, Submission

CAUGHT = "caught by the checks, at no cost to other tasks"
SAME = "behaves the same, and keeps full marks"
UNSETTLED = "keeps full marks: add a check, unless it behaves the same"
_FUEL = 4_000_000  # It triples with each group of calls.


class Judged(NamedTuple):
    line: int
    text: str
    verdict: str


def judged(exercise: Exercise) -> list[Judged]:
    found = list(dict.fromkeys(_mutants(exercise)))
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as pool:
        return list(pool.map(partial(_judge, exercise.folder), found))


def _mutants(exercise: Exercise) -> Iterator[str]:
    try:
        from cosmic_ray.mutating import mutate_code
        from cosmic_ray.plugins import get_operator, operator_names
    except ImportError as error:
        raise InputError("mutants need Cosmic Ray. Run: pip install cosmic-ray") from error
    original = _behaving_part(exercise.solution.source)
    for operator in map(get_operator, operator_names()):
        for occurrence in (
            count() if not operator.arguments() else ()
        ):  # Two want a variable's name.
            mutant = mutate_code(exercise.solution.source, operator(), occurrence)
            if mutant is None:
                break
            if _behaving_part(mutant) != original:
                yield mutant


def _behaving_part(source: str) -> str:
    """Without the demo and the annotations, which no check can see."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    tree.body = [
        node
        for node in tree.body
        if not ast.unparse(node).startswith(("if __name__", "if not __name__"))
    ]
    for node in ast.walk(tree):
        for field in {"annotation", "returns"}.intersection(node._fields):
            setattr(node, field, None)
    return ast.dump(tree)


def _judge(folder: Path, mutant: str) -> Judged:
    exercise = api.open_exercise(folder)
    solution, lines = exercise.solution, mutant.split("\n")
    line = next(
        n
        for n, pair in enumerate(zip(solution.source.split("\n"), lines, strict=False), 1)
        if len(set(pair)) > 1
    )
    holds = {
        task: [
            node
            for node in solution.needed_by({task})
            if node.lineno <= line <= (node.end_lineno or 0)
        ]
        for task in exercise.tasks
    }
    own = [t for t in holds if holds[t] and not any(holds[h] for h in exercise.tasks[t].helpers)]
    points = {name: task.points for name, task in exercise.tasks.items()}
    submission = Submission(Identity("", ""), (Program("mutant.py", (Cell(mutant),)),))
    report = Grader(ProgramGrader(exercise, points, ENGLISH, quick=True))(submission).report
    lost = [name for name, result in report.tasks.items() if result.score < result.max_score]
    verdict = CAUGHT if lost else UNSETTLED
    if report.score is None:
        verdict = f"was not graded: {report.reason}"
    elif not set(lost) <= set(own):
        verdict = f"lost points in {', '.join(lost)}, which is not its own task"
    elif exercise.part("mutants", "calls"):
        differs = any(_behaviour(exercise, mutant, t) != _right_behaviour(exercise, t) for t in own)
        verdicts = [
            [SAME, "behaves the same, but lost points"],
            ["behaves differently, but keeps full marks", CAUGHT],
        ]
        verdict = verdicts[differs][bool(lost)]
    return Judged(line, lines[line - 1].strip(), verdict)


@cache
def _right_behaviour(exercise: Exercise, task: str) -> list[object]:
    return _behaviour(exercise, exercise.solution.source, task)


def _behaviour(exercise: Exercise, source: str, task: str) -> list[object]:
    session = Session(exercise.reference.source([source]))
    options = Options(spied=exercise.part("mutants", "SPIED", {}).get(task))
    seen: list[object] = []
    for size, calls in enumerate(exercise.part("mutants", "calls")(task), 1):
        scenario = Scenario(tuple(Case(task, args) for args in calls))
        batch, _used = session.run(Request((scenario,), _FUEL * 3**size, options))
        if isinstance(batch, Trap):
            return [*seen, batch]
        printed = {at: exercise.reference.tidy_lines(text) for at, text in batch.outputs.items()}
        seen.append((batch.values, printed, batch.changed, list(batch.crashes), batch.spied))
        if (
            source != exercise.solution.source
            and seen[-1] != _right_behaviour(exercise, task)[size - 1]
        ):
            break
    return seen
