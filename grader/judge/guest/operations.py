"""Each kind of thing that a case can ask of a loaded program. A new kind is one more entry."""

import contextlib
import io
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from .files import MemoryFiles
from .loader import Loader
from .scripts import as_command, run_script
from .showing import shown

CALL = "call"
DOCTEST = "doctest"
LINES = "lines"
SCRIPT = "script"

Args = tuple[Any, ...]
Names = dict[str, Any]


class NotReached(Exception):
    """Of several lines, one before the last failed."""


class Operation(NamedTuple):
    """`perform` runs in the guest, with the loader, the task's name and the arguments.

    Whatever it returns, prints, raises or changes in the arguments becomes the reply, so an
    exception counts as the student's crash. `as_code` runs outside, and gives the line that
    feedback shows for the case.
    """

    perform: Callable[[Loader, str, Args, Names], Any]
    as_code: Callable[[str, Args, Names], str]


def _call(loader: Loader, task: str, args: Args, keywords: Names) -> Any:
    module = loader.namespace
    if task not in module:  # As when the import that should have brought it failed.
        raise NameError(f"name '{task}' is not defined")
    function = module[task]
    return function(*args, **keywords) if keywords else function(*args)


def _call_as_code(task: str, args: Args, keywords: Names) -> str:
    given = [*map(shown, args), *(f"{name}={shown(value)}" for name, value in keywords.items())]
    return f"{task}({', '.join(given)})"


def _doctest(loader: Loader, _task: str, examples: Args, _keywords: Names) -> Any:
    """The first example that is not true, with what it gave and what it should give, or None."""
    import doctest  # It is slow to import, and few exercises need it.

    names = dict(loader.namespace)
    files = MemoryFiles()
    sys.displayhook = sys.__displayhook__
    for source, want, error, flags in examples:
        with contextlib.redirect_stdout(io.StringIO()) as printed, files.in_use():
            try:
                exec(compile(source, "<example>", "single"), names)
            except Exception as raised:
                expected = (error or "").partition(":")[0].strip().rpartition(".")[2]
                if expected in (cls.__name__ for cls in type(raised).__mro__):
                    continue
                raise
        if not doctest.OutputChecker().check_output(want, printed.getvalue(), flags):
            return [source.strip(), printed.getvalue().strip()[:200], (error or want).strip()]
    return None


def _doctest_as_code(_task: str, examples: Args, _keywords: Names) -> str:
    return "; ".join(source.strip() for source, *_rest in examples)


def _lines(loader: Loader, _task: str, lines: Args, _keywords: Names) -> Any:
    """Run lines as if they were pasted below the program. Only the last one's doings count."""
    *earlier, last = lines
    with MemoryFiles().in_use():
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec("\n".join(earlier), loader.namespace)
        except Exception as error:
            raise NotReached from error
        try:
            code = compile(last, "<line>", "eval")
        except SyntaxError:
            code = compile(last, "<line>", "exec")
        return eval(code, loader.namespace)


def _last_line(_task: str, lines: Args, _keywords: Names) -> str:
    return str(lines[-1])


OPERATIONS = {
    CALL: Operation(_call, _call_as_code),
    DOCTEST: Operation(_doctest, _doctest_as_code),
    LINES: Operation(_lines, _last_line),
    SCRIPT: Operation(run_script, as_command),
}
