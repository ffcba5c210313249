"""Examples that are more than a plain call are run as the doctests that they are."""

import contextlib
import doctest
import io
import sys
from typing import Any

from grader.handout.support.translated import _
from grader.sandbox.guest.loader import Loader


def first_untrue(examples: list[Any], loader: Loader) -> str | None:
    namespace = dict(loader.namespace)
    for source, want, error, options in examples:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            sys.displayhook, usual = sys.__displayhook__, sys.displayhook
            try:
                exec(compile(source, "<example>", "single"), namespace)
            except Exception as raised:
                if error and error.partition(":")[0].strip() in str(type(raised).__mro__):
                    continue
                raise
            finally:
                sys.displayhook = usual
        if not doctest.OutputChecker().check_output(want, printed.getvalue(), options):
            return _(
                "{call} gives {got}, but it should give {right}.",
                call=source.strip(),
                got=printed.getvalue().strip()[:200] or None,
                right=(error or want).strip(),
            )
    return None
