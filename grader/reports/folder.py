"""The output folder. Files are staged, then moved into place whole, and only ours are touched."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.results import History, Report, Results

RESULTS = "results.json"
PRIVATE = ".queens"
_T = TypeVar("_T")


class Earlier(Struct):
    """As much of a stored result as a new run needs. Later releases may have added to it."""

    id: str
    status: str
    score: float | None


class _Record(Struct):
    """The files that are ours. results.json has a copy, as hidden folders get lost in copying."""

    files: list[str] = []


class _EarlierResults(_Record, kw_only=True):
    format: int
    students: list[Earlier]
    samples: list[str] = []
    course: str | None = None
    history: dict[str, History] | None = None  # The first release kept none.


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._staging = root / PRIVATE / "staging"
        self._staged: list[str] = []
        record = _stored(root / PRIVATE / "record.json", _Record) or _Record()
        results = _stored(root / RESULTS, _EarlierResults) or _EarlierResults(format=1, students=[])
        self.ours = {*record.files, *results.files}
        samples = set(results.samples)
        self.earlier = [student for student in results.students if student.id not in samples]
        self.course = results.course if self.earlier else None
        self.history = {id_: h for id_, h in (results.history or {}).items() if id_ not in samples}
        self.without_history: list[Report] = []
        if results.history is None and self.earlier and (old := _stored(root / RESULTS, Results)):
            self.without_history = [report for report in old.students if report.id not in samples]
        self.discard()

    def require_free(self, names: Iterable[str]) -> None:
        spelt = {name.casefold(): self.root / name for name in self.ours}
        for name in names:
            path, twin = self.root / name, spelt.get(name.casefold())
            # Whether another case means another file is for the file system to say.
            ours = name in self.ours or (twin and _is_same(path, twin))
            if path.parent.exists() and not path.parent.is_dir():
                path = path.parent
            elif not os.path.lexists(path):
                continue
            elif ours and not path.is_dir():
                _require_replaceable(path)
                continue
            raise _not_ours(path)

    def stage(self, name: str) -> Path:
        """Where to write a file that `commit` will move into place."""
        self._staged.append(name)
        path = self._staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def staged(self, name: str) -> Path:
        return self._staging / name

    def commit(
        self,
        reports: Sequence[Report],
        samples: Iterable[str] = (),
        course: str | None = None,
        history: Mapping[str, History] | None = None,
    ) -> None:
        """Every byte is written before the first move, and results.json moves last."""
        path = self.stage(RESULTS)
        self.require_free(self._staged)
        files, kept = tuple(sorted(self._staged)), dict(sorted((history or {}).items()))
        results = Results(1, tuple(reports), files, tuple(sorted(samples)), course, kept)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(results), indent=1))
        self._save({*self.ours, *self._staged})
        for path in (self.root / name for name in self.ours.difference(self._staged)):
            if path.parent.resolve().is_relative_to(self.root.resolve()) and not path.is_dir():
                path.unlink(missing_ok=True)
        for name in sorted(self._staged, key=lambda name: name == RESULTS):
            (self.root / name).parent.mkdir(exist_ok=True)
            self.staged(name).replace(self.root / name)
        self._save(self._staged)

    def discard(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _save(self, files: Iterable[str]) -> None:
        self._staging.mkdir(exist_ok=True)
        (self._staging / "record.json").write_bytes(msgspec.json.encode(_Record(sorted(files))))
        (self._staging / "record.json").replace(self.root / PRIVATE / "record.json")


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} was not written by the kit. Move it, or use another --out.")


def _require_replaceable(path: Path) -> None:
    """Windows cannot replace a file that Excel has open. Find out before anything is moved."""
    try:
        path.open("r+b").close()
    except OSError as error:
        raise InputError(f"cannot replace {path}. If a program has it open, close it.") from error


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _stored(path: Path, shape: type[_T]) -> _T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape) if path.is_file() else None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"{path} is not as the kit wrote it. Move it, or use another --out."
        ) from error


@contextmanager
def opened(root: Path) -> Iterator[Folder]:
    # In CI the folder may lie in a student's checkout, where a link could lead anywhere.
    if (root / PRIVATE).is_symlink() or (root / PRIVATE / "lock").is_symlink():
        raise InputError(f"{root / PRIVATE} was not written by the kit. Use another --out.")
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


def write_whole(path: Path, data: bytes, mark: bytes = b"") -> None:
    """For a single output: it appears complete, or not at all. It replaces only what has `mark`."""
    if mark and path.is_file() and mark not in path.read_bytes():
        raise _not_ours(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from error
