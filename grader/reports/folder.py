"""The output folder. Files are staged, then moved into place whole, and only ours are touched."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import TypeVar

import filelock
import msgspec
from msgspec import Struct

from grader.errors import InputError

RESULTS = "results.json"
PRIVATE = ".queens"
_T = TypeVar("_T")


class Earlier(Struct):
    """As much of a stored result as a new run needs. Later releases may have added to it."""

    id: str
    status: str
    score: float | None


class _EarlierResults(Struct):
    format: int
    students: list[Earlier]


class _Record(Struct):
    files: list[str] = []
    samples: list[str] = []  # Invented students, whom any later run may drop.


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._staging = root / PRIVATE / "staging"
        self._staged: list[str] = []
        self._record = _stored(root / PRIVATE / "record.json", _Record) or _Record()
        results = _stored(root / RESULTS, _EarlierResults)
        self.earlier = (
            [s for s in results.students if s.id not in self._record.samples] if results else []
        )
        shutil.rmtree(self._staging, ignore_errors=True)

    def require_free(self, names: Iterable[str]) -> None:
        ours = {name.casefold() for name in self._record.files}
        for name in names:
            path = self.root / name
            taken = os.path.lexists(path) and (name.casefold() not in ours or path.is_dir())
            if taken or (path.parent.exists() and not path.parent.is_dir()):
                raise InputError(
                    f"{path} was not written by the kit. Move it, or use another --out."
                )

    def stage(self, name: str) -> Path:
        """Where to write a file that `commit` will move into place."""
        self._staged.append(name)
        path = self._staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def staged(self, name: str) -> Path:
        return self._staging / name

    def commit(self, samples: Iterable[str] = ()) -> None:
        """Every byte is written before the first move, and results.json moves last."""
        self.require_free(self._staged)
        stale = set(self._record.files).difference(self._staged)
        self._save(_Record(sorted({*stale, *self._staged}), self._record.samples))
        for name in stale:
            inside = PurePosixPath(name)
            if not (inside.is_absolute() or ".." in inside.parts or (self.root / name).is_dir()):
                (self.root / name).unlink(missing_ok=True)
        for name in sorted(self._staged, key=lambda name: name == RESULTS):
            (self.root / name).parent.mkdir(exist_ok=True)
            self.staged(name).replace(self.root / name)
        self._save(_Record(sorted(self._staged), sorted(samples)))

    def discard(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _save(self, record: _Record) -> None:
        self._staging.mkdir(exist_ok=True)
        (self._staging / "record.json").write_bytes(msgspec.json.encode(record))
        (self._staging / "record.json").replace(self.root / PRIVATE / "record.json")


def _stored(path: Path, shape: type[_T]) -> _T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape) if path.is_file() else None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"{path} is not as the kit wrote it. Move it, or use another --out."
        ) from error


@contextmanager
def opened(root: Path) -> Iterator[Folder]:
    try:
        (root / PRIVATE).mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(root / PRIVATE / "lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"another run is writing to {root}") from error
    except OSError as error:
        raise InputError(f"cannot write to {root}: {error.strerror}") from error
    with lock:
        folder = Folder(root)
        try:
            yield folder
        finally:
            folder.discard()


def write_whole(path: Path, data: bytes) -> None:
    """For a single output: it appears complete, or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from error
