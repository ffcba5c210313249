"""A function's code as text, to tell whether a student has it just as the reference does."""

import re
from collections.abc import Sequence
from itertools import islice

_HEADING = re.compile(r"\s*def\s")
_DOCSTRING = re.compile(r'(?ms)^[ \t]*""".*?"""')


def function_around(lines: Sequence[str], at: int) -> tuple[str, ...]:
    """The innermost function that holds `lines[at]`, less its docstring, comments and margin.

    It begins with the heading of the class that it is in, if any. With no function, it is empty.

    >>> function_around(["class A:", "  def f(self):", "    # One.", "    return 1", "x = 2"], 3)
    ('class A:', 'def f(self):', '  return 1')
    """
    for first in reversed(range(min(at + 1, len(lines)))):
        if _HEADING.match(lines[first]) and at < (end := _end_of(lines, first)):
            text, margin = _DOCSTRING.sub("", "\n".join(lines[first:end])), _margin(lines[first])
            code = (
                _without_its_comment(line[margin:]) for line in text.split("\n") if is_code(line)
            )
            outer = (line for line in lines[first::-1] if is_code(line) and _margin(line) < margin)
            return (*islice(outer, 1), *code)
    return ()


def all_functions(source: str) -> set[tuple[str, ...]]:
    lines = source.split("\n")
    return {function_around(lines, at) for at, line in enumerate(lines) if _HEADING.match(line)}


def _end_of(lines: Sequence[str], first: int) -> int:
    """The place of the first line after its body. A heading's last bracket may be at its margin."""
    for at in range(first + 1, len(lines)):
        is_outside = is_code(lines[at]) and _margin(lines[at]) <= _margin(lines[first])
        if is_outside and not lines[at].lstrip().startswith(")"):
            return at
    return len(lines)


def _without_its_comment(line: str) -> str:
    code, _sign, comment = line.partition("#")
    may_be_in_a_string = '"' in comment or "'" in comment
    return (line if may_be_in_a_string else code).rstrip()


def is_code(line: str) -> bool:
    """It is neither empty nor a comment."""
    return line.strip()[:1] not in ("", "#")


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
