"""What a sound exercise's reference answered, kept beside the sandbox for the next process.

Measuring the reference and trying the checks on it would take as long as three students.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.grading import inputs
from grader.grading.reference import Answer
from grader.judge.live.turns import Rehearsal
from grader.runners.sandbox.cache import interpreter

_KEPT = 20  # Exercises, or versions of one.


class Remembered(Struct):
    counted: set[int]  # The items that were not skipped.
    answers: list[Answer]
    rehearsals: dict[int, Rehearsal]
    data_files: dict[str, str]  # What the exercise's code read, and a digest of each.


def recall(folder: Path, fingerprint: str) -> Remembered | None:
    with suppress(OSError, msgspec.MsgspecError):
        earlier = msgspec.msgpack.decode(_path(fingerprint).read_bytes(), type=Remembered)
        if inputs.digests(folder, earlier.data_files) == earlier.data_files:
            return earlier
    return None


def remember(fingerprint: str, remembered: Remembered) -> None:
    """A cache that is read-only, as in a jail, is left as it is."""
    path = _path(fingerprint)
    partial = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError, OverflowError, ValueError):
        data = msgspec.msgpack.encode(remembered)
        partial.touch(0o600)  # It holds answers.
        partial.write_bytes(data)
        partial.replace(path)
        for old in sorted(path.parent.glob("*.answers"), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()


def _path(fingerprint: str) -> Path:
    return interpreter().with_name(f"{fingerprint[:16]}.answers")
