"""Where a text is nearly the expected one, the pieces that differ. An edit may put them right."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Any

from grader.judge.cases import script_run
from grader.judge.failures import Failure

_MOST = 6
_LONGEST = 200


def typos_in(failures: Iterable[Failure]) -> list[tuple[str, str]]:
    """Each as what the program has, and what is expected in its place."""
    pairs = (pair for failure in failures for pair in _texts(failure))
    found = (
        typo for got, wanted in pairs for typo in _differences(got[:_LONGEST], wanted[:_LONGEST])
    )
    return list(dict.fromkeys(found))[:_MOST]


def _texts(failure: Failure) -> Iterator[tuple[str, str]]:
    reply, difference = failure.reply, failure.difference
    right = reply and reply.case.right
    pairs: list[tuple[Any, Any]] = [(difference.got, difference.wanted)] if difference else []
    if reply and right:
        pairs += [(reply.value, right.value), (reply.output, right.output)]
        pairs += [(reply.crash.message, right.crash.message)] if reply.crash and right.crash else []
        if (run := script_run(reply)) and (right_run := script_run(right)):
            pairs += [(run.stdout, right_run.stdout)]
    for got, wanted in pairs:
        if type(got) is type(wanted) is str:
            lines = zip(got.split("\n", 100), wanted.split("\n", 100), strict=False)
            yield from [pair for pair in lines if pair[0] != pair[1]][:1]


def _differences(got: str, wanted: str) -> Iterator[tuple[str, str]]:
    """
    >>> list(_differences("N must be a numbre", "N must be a number"))
    [('numbre', 'number')]
    """
    old, new = (re.findall(r"[^\W\d]+|.", text) for text in (got, wanted))
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changes = [span for change, *span in opcodes if change != "equal"]
    if changes[1:]:  # All of them at once, with what lies between.
        changes.insert(0, [changes[0][0], changes[-1][1], changes[0][2], changes[-1][3]])
    for i, end_i, j, end_j in changes:
        # A blank or a sign is found by the piece before it, or by the one after.
        is_a_word = "".join(old[i:end_i]).strip().isalpha()
        for before, after in [(0, 0)] if is_a_word else [(min(i, j, 1), 0), (0, 1)]:
            piece = (
                "".join(old[i - before : end_i + after]),
                "".join(new[j - before : end_j + after]),
            )
            if piece[0] and not (piece[0] + piece[1]).strip().isdigit():
                yield piece
