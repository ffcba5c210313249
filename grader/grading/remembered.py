"""What a sound exercise's reference answered, kept beside the sandbox for the next process.

Measuring the reference and trying the checks on it would take as long as three students.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from msgspec import Struct

from grader.grading.exercise import Exercise
from grader.grading.reference import Answer
from grader.sandbox.cache import interpreter

_KEPT = 20  # Exercises, or versions of one.


class Remembered(Struct):
    counted: set[int]  # The items that were not skipped.
    answers: list[Answer]


def recall(exercise: Exercise) -> Remembered | None:
    with suppress(OSError, msgspec.MsgspecError):
        return msgspec.msgpack.decode(_path(exercise).read_bytes(), type=Remembered)
    return None


def remember(exercise: Exercise) -> None:
    """A cache that is read-only, as in a jail, is left as it is."""
    counted = {check.item for checks in exercise.by_task.values() for check in checks}
    path = _path(exercise)
    partial = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError, OverflowError):
        data = msgspec.msgpack.encode(Remembered(counted, exercise.reference.answers()))
        partial.touch(0o600)  # It holds answers.
        partial.write_bytes(data)
        partial.replace(path)
        for old in sorted(path.parent.glob("*.answers"), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()


def _path(exercise: Exercise) -> Path:
    """Its name changes with anything that the answers or the verdict could depend on."""
    guest, kit = interpreter(), Path(__file__).parents[1]
    code = [
        path.read_bytes()
        for part in ("grading", "sandbox")
        for path in sorted(kit.glob(f"{part}/*.py"))
    ]
    items = [(check.task, check.name) for check in exercise.checks.all]
    state = [guest.name, sys.version, pytest.__version__, code, items, exercise.files()]
    return guest.with_name(
        hashlib.sha256(msgspec.msgpack.encode(state)).hexdigest()[:16] + ".answers"
    )
