"""The kit's calls as plain, unsandboxed checks: what `make bench` gives pytest and nbgrader.

It is copied beside the students' files, with cases.pickle, and imports nothing of the kit.
"""

import contextlib
import io
import pickle
import re
import sys
from collections import Counter
from pathlib import Path
from types import FrameType
from typing import Any

CASES = pickle.loads(Path(__file__).with_name("cases.pickle").read_bytes())


def check(task: str, student: dict[str, Any]) -> None:
    student.setdefault("pintaTablero", student.get("pintarTablero"))
    function = student[task]
    prints = task in ("resolver", "pintaTablero")
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for args, value, printed, tries in CASES[task]:
            given = list(args[0]) if isinstance(args[0], list) else args[0]
            if tries:
                with _spying(student) as seen:
                    returned = function(given)
                assert seen == tries
            else:
                returned = function(given, *args[1:])
            assert given == args[0]
            if prints:
                assert _tidy(output.getvalue()) == _tidy(printed)
                output.seek(0)
                output.truncate()
            else:
                assert _plain(returned) == value
        if task == "resolver":
            assert _nesting(function, [0, 2], student["disponibles"]) >= 3
        if task == "resolverPila":
            assert _nesting(function, 5, student["hayConflicto"]) < 3


def _plain(value: Any) -> Any:
    return value if value is None or isinstance(value, int) else [_plain(item) for item in value]


def _tidy(text: str) -> list[str]:
    """The count may go on from call to call, so each number is taken from the call's first."""
    text = text.replace("·", ".").replace("Solución", "Solucion")
    first = int([*re.findall(r"Solucion (\d+)", text), 0][0])
    text = re.sub(r"Solucion (\d+)", lambda found: f"#{int(found[1]) - first}", text)
    return [line for line in map(str.rstrip, text.splitlines()) if line] + ["0"] * (
        "#" in text and not first
    )


@contextlib.contextmanager
def _spying(student: dict[str, Any]) -> Any:
    seen: list[Any] = []
    own = student["hayConflicto"]

    def spy(pila: Any) -> Any:
        stack = _plain(pila)
        seen.extend([stack] * (seen[-1:] != [stack]))
        student["hayConflicto"] = own  # Its own recursive calls are no tries.
        try:
            return own(pila)
        finally:
            student["hayConflicto"] = spy

    student["hayConflicto"] = spy
    try:
        yield seen
    finally:
        student["hayConflicto"] = own


def _nesting(function: Any, argument: Any, helper: Any) -> int:
    live: Counter[object] = Counter()
    most = 0

    def profile(frame: FrameType, event: str, _arg: object) -> None:
        nonlocal most
        live[frame.f_code] += {"call": 1, "return": -1}.get(event, 0)
        if not live[helper.__code__]:
            most = max(most, live[frame.f_code])

    sys.setprofile(profile)
    try:
        function(argument)
    finally:
        sys.setprofile(None)
    return most
