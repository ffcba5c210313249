"""Why a check that works under plain pytest may not work with the program in a sandbox."""

import inspect
import re
from collections.abc import Callable

_USE_RUN = "To run the program as a script, call run(student), after `from grader import run`"
_OUT_OF_REACH = "It cannot reach the program, which runs in a sandbox"
_USE_A_RULE = f"{_OUT_OF_REACH}. See must_recurse and must_not_call"

# By a pattern in the check's code.
_ADVICE = {
    r"(?<!\.)\b(runpy|subprocess|run_module|run_path|(importlib\.)?reload|os\.system)\b": _USE_RUN,
    r"(?<!\.)\binspect(?=\.)|\b(getsource|__code__)\b": _USE_A_RULE,
    r"\b(caplog|assertLogs|warns|recwarn|assertWarns|setenv|environ)\b": _OUT_OF_REACH,
}


def likely_cause(check: Callable[..., object], calls_made: int) -> str:
    """Sentences to add where the reference does not pass the check, or else an empty text."""
    try:
        code = inspect.getsource(check)
    except (OSError, TypeError):  # The check was made by code.
        return ""
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, code):
            return f" The check uses {found[0]}, which is not supported. {advice}."
    if not calls_made and "readouterr" in code:
        return f" What the program prints when it is imported is not captured. {_USE_RUN}."
    return ""
