"""The examples in the reference's docstrings."""

import ast
import contextlib
import doctest
import io
import tempfile
from typing import Any

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.judge.cases import Case
from grader.judge.guest.operations import DOCTEST
from grader.text import one_line


def true_doctests(exercise: Exercise, task: str) -> list[list[doctest.Example]]:
    """The examples of each docstring of the task that has any."""
    texts = [ast.get_docstring(node) or "" for node in exercise.solution.documented_parts([task])]
    return [_true_examples(exercise, task, text) for text in texts if ">>>" in text]


def _true_examples(exercise: Exercise, task: str, text: str) -> list[doctest.Example]:
    try:
        test = doctest.DocTestParser().get_doctest(text, exercise.solution.module(), task, None, 0)
    except ValueError as error:
        raise InputError(f"the examples of {task} cannot be read: {error}") from error
    report = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # One may write a file.
        outcome = doctest.DocTestRunner(verbose=False).run(test, out=report.write)
    if outcome.failed:
        said = " ".join(
            report.getvalue().partition("Failed example:")[2].partition("***")[0].split()
        )
        raise InputError(f"an example in the docstring of {task} is not true: {one_line(said)}")
    return test.examples


def plain_call(exercise: Exercise, task: str, source: str) -> Case | None:
    """`task(...)` or `print(task(...))`, with arguments that are written out."""
    if not exercise.tasks[task].is_about_data:  # What it gives is more than a copy can show.
        return None
    try:
        call: Any = ast.parse(source, mode="eval").body
        call = call.args[0] if call.func.id == "print" and len(call.args) == 1 else call
        keywords = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        args = list(map(ast.literal_eval, call.args))
        parameters = exercise.tasks[task].parameters
        for name in parameters[len(args) :] if exercise.settings.forgiving else ():
            if name not in keywords:
                break
            args.append(keywords.pop(name))  # A forgiving grader asks for no parameter by name.
        return exercise.reference.case(task, *args, **keywords) if call.func.id == task else None
    except (SyntaxError, AttributeError, ValueError, TypeError):
        return None


def doctest_case(exercise: Exercise, task: str, examples: list[doctest.Example]) -> Case:
    """All of a docstring's examples, as one case."""
    steps = [
        [e.source, e.want, e.exc_msg, sum(flag for flag, is_on in e.options.items() if is_on)]
        for e in examples
    ]
    return exercise.reference.operation(DOCTEST, task, *steps)
