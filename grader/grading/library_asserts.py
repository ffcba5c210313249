"""Make a failed assertion of unittest's, or of another library's, like a failed `assert`.

Its own text would tell the expected answer even where the course shows only hints.
"""

import re
import traceback
from itertools import takewhile
from types import FrameType

from grader.judge.culprits import Unequal
from grader.judge.libraries import is_a_library

_COMPARES_FOR_EQUALITY = re.compile(
    r"assert(List|Tuple|Dict|Set|Sequence|MultiLine)?Equal|assertIs"
)
_UNRAISED = re.compile(r"(\w+) not raised")
_BEFORE_THE_AUTHORS_WORDS = re.compile(r"(?s).*?(?:is not true|is not false|difference\)) : (.*)")


def as_a_plain_assert(error: AssertionError) -> AssertionError:
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    in_a_library = list(takewhile(_is_a_librarys, reversed(frames)))
    if not in_a_library:
        return error
    called = in_a_library[-1]
    name, variables = called.f_code.co_name, called.f_locals
    words = _authors_words(name, variables.get("msg"), str(error))
    plain = AssertionError(*words)
    if unraised := _UNRAISED.match(str(error)):
        plain = AssertionError(f"DID NOT RAISE {unraised[1]}")
    elif str(error).startswith("Regex pattern"):  # `blame` reads it, and makes no hint of it.
        plain = AssertionError(str(error))
    elif _COMPARES_FOR_EQUALITY.fullmatch(name):
        first, second = (variables.get(given) for given in called.f_code.co_varnames[1:3])
        plain = Unequal((first, second), (False, False), *words)
    return plain.with_traceback(error.__traceback__)


def _is_a_librarys(frame: FrameType) -> bool:
    return is_a_library(str(frame.f_globals.get("__name__")))


def _authors_words(method: str, message: object, text: str) -> list[object]:
    """Some of unittest's methods put their own words before the author's, in the same variable."""
    if message == text and method != "fail":
        found = _BEFORE_THE_AUTHORS_WORDS.fullmatch(text)
        message = found and found[1]
    return [message] if message else []
