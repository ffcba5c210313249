"""The results of earlier runs, so that grading again grades only what changed."""

import hashlib
import io
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from grader import feedback, flags, i18n, results
from grader.feedback import Graded
from grader.judge.failures import Verdict
from grader.judge.feedback import Difference, Finding, LeftOut, OwnRun, Picture, RunStep, Terminals
from grader.judge.program import Cell, Program, SourceLine
from grader.results import Identity, Status, Submission

_T = TypeVar("_T")
_NOBODY = Identity("", "")
_CHECKSUM_BYTES = 32
_DATA_CLASSES = (
    *(feedback.Graded, feedback.Feedback, flags.Flag, i18n.Message),
    *(results.Report, results.TaskResult, results.Outcome, results.Status, Verdict),
    *(Finding, LeftOut, Difference, Terminals, OwnRun, RunStep, Picture, Program, Cell, SourceLine),
)
# A struct whose fields are given by keyword is pickled through a function of msgspec's.
_BLANK_REPORT = results.Report(id="", name="", status=Status.MISSING, score=None, max_score=0)
_MAKERS: tuple[Any, ...] = (*_DATA_CLASSES, _BLANK_REPORT.__reduce__()[0])
_ALLOWED = {(maker.__module__, maker.__name__) for maker in _MAKERS}


class ResultCache:
    """Each submission's result before the course's policy, in a file named by all it depends on.

    `context` must change with everything but the submission: the exercise, the kit, the sandbox
    and the settings of the run. A result is written as soon as it is known, so a run that is
    killed loses nothing. One that is damaged is not found, and so is graded again.
    """

    def __init__(self, folder: Path, context: str) -> None:
        self.reused = 0
        self._folder = folder
        self._context = context
        self._results: dict[str, Path] = {}  # By student.
        self._in_use: set[Path] = set()
        folder.mkdir(exist_ok=True)
        # What this run writes is left for the next, so that the count never depends on timing.
        self._from_earlier_runs = set(folder.iterdir())

    def find(self, submission: Submission) -> Graded | None:
        path = self._results[submission.student.id] = self._path(
            replace(submission, student=_NOBODY)
        )
        graded = self._read(path)
        if not isinstance(graded, Graded):
            return None
        self.reused += 1
        return replace(graded, report=replace(graded.report, **asdict(submission.student)))

    def keep(self, graded: Graded) -> None:
        """Keep the result of a submission that `find` was asked for, unless the kit failed."""
        if graded.report.status is not Status.GRADER_FAULT:
            _write(self._results[graded.report.id], graded)

    def memo(self, inputs: object, compute: Callable[[], _T]) -> _T:
        """What `compute` gives, such as a page. It may depend only on `inputs` and the context."""
        path = self._path(inputs)
        value: _T | None = self._read(path)
        if value is None:
            _write(path, value := compute())
        return value

    def forget_the_rest(self) -> None:
        """Delete all that this run had no use for."""
        for path in self._from_earlier_runs - self._in_use:
            with suppress(OSError):
                path.unlink()

    def _path(self, inputs: object) -> Path:
        try:
            data = msgspec.msgpack.encode([self._context, inputs])
        except (TypeError, ValueError, OverflowError):  # An exercise's picture may hold anything.
            data = os.urandom(16)
        path = self._folder / hashlib.sha256(data).hexdigest()[:32]
        self._in_use.add(path)
        return path

    def _read(self, path: Path) -> Any:
        with suppress(OSError, pickle.UnpicklingError):
            stored = path.read_bytes() if path in self._from_earlier_runs else b""
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(path, data):
                return _DataUnpickler(io.BytesIO(data)).load()
        return None


def _write(path: Path, value: object) -> None:
    data, partial = pickle.dumps(value), path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # Without it, the next run only takes longer.
        partial.write_bytes(_checksum(path, data) + data)
        partial.replace(path)


def _checksum(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()


class _DataUnpickler(pickle.Unpickler):
    """It builds only the kit's plain data, so a folder that came from elsewhere runs no code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
        return super().find_class(module, name)
