"""What a sound exercise's reference answered, kept beside the sandbox for the next process.

Measuring the reference and trying the checks on it would take as long as three students.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.grading import inputs
from grader.grading.exercise import Exercise
from grader.grading.reference import Answer
from grader.runners.sandbox.cache import interpreter

_KEPT = 20  # Exercises, or versions of one.


class Remembered(Struct):
    counted: set[int]  # The items that were not skipped.
    answers: list[Answer]
    data_files: dict[str, str]  # What the exercise's code read, and a digest of each.


def recall(exercise: Exercise) -> Remembered | None:
    with suppress(OSError, msgspec.MsgspecError):
        earlier = msgspec.msgpack.decode(_path(exercise).read_bytes(), type=Remembered)
        if inputs.digests(exercise.folder, earlier.data_files) == earlier.data_files:
            return earlier
    return None


def remember(exercise: Exercise) -> None:
    """A cache that is read-only, as in a jail, is left as it is."""
    counted = {check.item for checks in exercise.by_task.values() for check in checks}
    path = _path(exercise)
    partial = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError, OverflowError):
        remembered = Remembered(counted, exercise.reference.answers(), exercise.data_files)
        data = msgspec.msgpack.encode(remembered)
        partial.touch(0o600)  # It holds answers.
        partial.write_bytes(data)
        partial.replace(path)
        for old in sorted(path.parent.glob("*.answers"), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()


def _path(exercise: Exercise) -> Path:
    return interpreter().with_name(f"{exercise.code_fingerprint[:16]}.answers")
