"""The examples in the reference's docstrings."""

import ast
import doctest
import io
from typing import Any

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.judge.cases import Case
from grader.judge.guest.operations import DOCTEST
from grader.text import one_line


def true_doctests(exercise: Exercise, task: str) -> list[doctest.Example]:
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


def plain_call(exercise: Exercise, task: str, source: str) -> Case | None:
    """`task(...)` or `print(task(...))`, with arguments that are written out."""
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
