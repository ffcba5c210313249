"""Each kind of thing that a case can ask of a loaded program. A new kind is one more entry."""

import contextlib
import io
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

CALL = "call"
DOCTEST = "doctest"

Args = tuple[Any, ...]
Names = dict[str, Any]


class Operation(NamedTuple):
    """`perform` runs in the guest, with the module's names, the task's name and the arguments.

    Whatever it returns, prints, raises or changes in the arguments becomes the reply. `as_code`
    runs outside, and gives the line that feedback shows for the case.
    """

    perform: Callable[[Names, str, Args, Names], Any]
    as_code: Callable[[str, Args, Names], str]


def _call(module: Names, task: str, args: Args, keywords: Names) -> Any:
    if task not in module:  # As when the import that should have brought it failed.
        raise NameError(f"name '{task}' is not defined")
    function = module[task]
    return function(*args, **keywords) if keywords else function(*args)


def _call_as_code(task: str, args: Args, keywords: Names) -> str:
    given = [*map(repr, args), *(f"{name}={value!r}" for name, value in keywords.items())]
    return f"{task}({', '.join(given)})"


def _doctest(module: Names, _task: str, examples: Args, _keywords: Names) -> Any:
    """The first example that is not true, with what it gave and what it should give, or None."""
    import doctest  # It is slow to import, and few exercises need it.

    names = dict(module)
    sys.displayhook = sys.__displayhook__
    for source, want, error, flags in examples:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                exec(compile(source, "<example>", "single"), names)
            except Exception as raised:
                if error and error.partition(":")[0].strip() in str(type(raised).__mro__):
                    continue
                raise
        if not doctest.OutputChecker().check_output(want, printed.getvalue(), flags):
            return [source.strip(), printed.getvalue().strip()[:200], (error or want).strip()]
    return None


def _doctest_as_code(_task: str, examples: Args, _keywords: Names) -> str:
    return "; ".join(source.strip() for source, *_rest in examples)


OPERATIONS = {
    CALL: Operation(_call, _call_as_code),
    DOCTEST: Operation(_doctest, _doctest_as_code),
}
