"""The public examples: the docstrings' doctests, with the reference's answers."""

import ast
import doctest
import io
from collections.abc import Iterator
from typing import Any

from grader.errors import InputError
from grader.grading.cases import Case
from grader.grading.exercise import Exercise
from grader.text import one_line

_FUEL_PER_STEP = 10  # Generous: a line costs hundreds, so a slow program has room.
_STEPS = 200_000


def examples(exercise: Exercise, tasks: list[str]) -> dict[str, Any]:
    """examples.json, which the public checks read."""
    return {
        "stem": exercise.stem,
        "forgiving": exercise.settings.forgiving,
        "same_text": exercise.settings.same_text,
        "tasks": {
            name: {
                "names": [name, *exercise.tasks[name].aliases],
                "helpers": exercise.tasks[name].helpers,
                "prints": exercise.tasks[name].prints,
                "examples": list(_of_task(exercise, name)),
            }
            for name in tasks
        },
    }


def _of_task(exercise: Exercise, task: str) -> Iterator[dict[str, Any]]:
    written = _true_doctests(exercise, task)
    calls = [_plain_call(exercise, task, example.source) for example in written]
    more = [case for case in exercise.part("calls", "PUBLIC", ()) if case.task == task]
    cases = tuple(dict.fromkeys([*more, *filter(None, calls)]))
    exercise.reference.answer(cases)
    yield from (_with_its_answer(exercise, case) for case in cases)
    if not all(calls):  # Any other kind of example is run as the doctest that it is.
        steps = [
            [e.source, e.want, e.exc_msg, sum(f for f, on in e.options.items() if on)]
            for e in written
        ]
        yield {"doctest": steps, "steps": 10 * _STEPS}


def _true_doctests(exercise: Exercise, task: str) -> list[doctest.Example]:
    text = ast.get_docstring(exercise.solution.functions[task]) or ""
    try:
        test = doctest.DocTestParser().get_doctest(text, exercise.solution.module(), task, None, 0)
    except ValueError as error:
        raise InputError(f"the examples of {task} cannot be read: {error}") from error
    if not any(task in example.source for example in test.examples):
        raise InputError(
            f"a handout needs an example for {task}: add a `>>> {task}(...)` to its docstring"
        )
    report = io.StringIO()
    if doctest.DocTestRunner(verbose=False).run(test, out=report.write).failed:
        said = " ".join(
            report.getvalue().partition("Failed example:")[2].partition("***")[0].split()
        )
        raise InputError(f"an example in the docstring of {task} is not true: {one_line(said)}")
    return test.examples


def _plain_call(exercise: Exercise, task: str, source: str) -> Case | None:
    """`task(...)` or `print(task(...))`, with arguments that are written out."""
    try:
        call: Any = ast.parse(source, mode="eval").body
        call = call.args[0] if call.func.id == "print" and len(call.args) == 1 else call
        keywords = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        args = list(map(ast.literal_eval, call.args))
        return exercise.reference.case(task, *args, **keywords) if call.func.id == task else None
    except (SyntaxError, AttributeError, ValueError, TypeError):
        return None


def _with_its_answer(exercise: Exercise, case: Case) -> dict[str, Any]:
    assert case.right is not None
    lines = list(enumerate(exercise.reference.tidy_lines(case.output), 1))
    return {
        "call": str(case),
        "arguments": repr((case.args, case.keywords)),
        "steps": _STEPS
        + max(case.work, (case.budget_like or case).work) // _FUEL_PER_STEP // _STEPS * _STEPS,
        "value": case.right.sent,
        "changed": case.right.changed,
        "raises": case.right.crash and case.right.crash.base,
        "count": len(lines),
        "lines": lines if len(lines) <= 10 else [*lines[:2], lines[-1]],  # No table to copy.
    }
