"""The output folder. A run changes all of its files or none, and touches only the kit's own."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.disk import is_same_file, not_ours
from grader.errors import InputError
from grader.results import Results

RESULTS = "results.json"
PRIVATE = ".queens"
_T = TypeVar("_T")


class _Record(Struct):
    """The files that are ours. results.json has a copy, as hidden folders get lost in copying.

    `sheets` has a digest of each that a person might edit, as the kit wrote it. `stamps` has a
    page's size and time: while those stay the same, it need not be read.
    """

    files: list[str] = []
    sheets: dict[str, str] = {}
    stamps: dict[str, tuple[int, int]] = {}


class Folder:
    """An output folder that this run has locked.

    Files are written to `stage(name)`, out of sight, and `commit` moves them all into place.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache = root / PRIVATE / "cache"
        self.rescued: list[Path] = []  # Copies of files that had been edited by hand.
        self._has_lost_its_upload = False
        self._staging = root / PRIVATE / "staging"
        self._replaced = root / PRIVATE / "replaced"
        self._staged: list[str] = []
        self._record = _decoded(root / PRIVATE / "record.json", _Record) or _Record()
        self.ours = {*self._record.files, *(self.stored(_Record) or _Record()).files}
        self.discard()

    def stored(self, shape: type[_T]) -> _T | None:
        """As much of the last run's results.json as `shape` asks for."""
        return _decoded(self.root / RESULTS, shape)

    def require_free(self, names: Iterable[str]) -> None:
        """Refuse a run that would replace somebody else's file, or one that is locked."""
        spelt = {name.casefold(): self.root / name for name in self.ours}
        for name in names:
            path, twin = self.root / name, spelt.get(name.casefold())
            # Whether another case means another file is for the file system to say.
            ours = name in self.ours or (twin and is_same_file(path, twin))
            if path.parent.exists() and not path.parent.is_dir():
                path = path.parent
            elif not os.path.lexists(path):
                continue
            elif ours and not path.is_dir():
                _require_writable(path)
                continue
            raise not_ours(path)

    def require_apart(self, inputs: Iterable[Path]) -> None:
        """Refuse an input that is among the kit's own files, which this run would replace."""
        own = {self.root / name for name in self.ours}
        own |= {path.parent for path in own}
        for given in inputs:
            if any(is_same_file(given, path) for path in own):
                raise InputError(
                    f"{given} is one of the kit's outputs, so this run would replace it. Copy it "
                    f"out of {self.root}, and give the copy. A grade that you set by hand goes in "
                    "the course file."
                )

    def stage(self, name: str) -> Path:
        """Where to write a file that `commit` will move into place."""
        self._staged.append(name)
        path = self._staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def staged(self, name: str) -> Path:
        return self._staging / name

    def commit(self, results: Results) -> None:
        """Every byte is written before the first move, and results.json moves last."""
        path = self.stage(RESULTS)
        self.require_free(self._staged)
        results = replace(results, files=tuple(sorted(self._staged)))
        path.write_bytes(msgspec.json.format(msgspec.json.encode(results), indent=1))
        digests = {
            name: _digest(self.staged(name)) for name in filter(_may_be_edited, self._staged)
        }
        self._rescue_edited_files(digests)
        self._save(replace(self._record, files=sorted({*self.ours, *self._staged})))
        stale = sorted(filter(self._is_inside, self.ours.difference(self._staged)))
        had_an_upload = any(_is_an_upload(name) and (self.root / name).exists() for name in stale)
        self._has_lost_its_upload = had_an_upload and not any(map(_is_an_upload, self._staged))
        self._swap(stale, sorted(self._staged, key=lambda name: name == RESULTS))
        stamps = {name: _stamp(self.root / name) for name in digests if _is_a_page(name)}
        self._save(_Record(sorted(self._staged), digests, stamps))

    def told(self) -> Iterator[str]:
        """What the instructor must hear about the commit."""
        for copy in self.rescued:
            what = "page" if copy.suffix == ".html" else "sheet"
            yield f"A {what} had been edited by hand. It is kept as {copy}, and was not read."
        if self._has_lost_its_upload:
            yield (
                f"The last run's files in {self.root / 'upload'} were removed, since their grades "
                "could be out of date. To get new ones, grade again with --roster."
            )

    def discard(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        shutil.rmtree(self._replaced, ignore_errors=True)

    def _swap(self, stale: list[str], fresh: list[str]) -> None:
        """Windows refuses to replace a file that a program has open. Then all is put back."""
        changed = [
            name for name in fresh if not _has_same_bytes(self.staged(name), self.root / name)
        ]
        self._replaced.mkdir(exist_ok=True)
        steps = [(name, self._replaced / str(at)) for at, name in enumerate([*stale, *changed])]
        for name, backup in steps:
            if (self.root / name).is_file():
                shutil.copyfile(self.root / name, backup)
        for done, (name, _backup) in enumerate(steps):
            try:
                if done < len(stale):
                    (self.root / name).unlink(missing_ok=True)
                else:
                    (self.root / name).parent.mkdir(exist_ok=True)
                    self.staged(name).replace(self.root / name)
            except BaseException as error:
                self._put_back(steps[:done])
                if isinstance(error, PermissionError):
                    raise _held_open(self.root / name) from error
                raise

    def _put_back(self, steps: list[tuple[str, Path]]) -> None:
        for name, backup in reversed(steps):
            with suppress(OSError):
                if backup.exists():
                    backup.replace(self.root / name)
                else:
                    (self.root / name).unlink()

    def _rescue_edited_files(self, fresh: dict[str, str]) -> None:
        """What a person typed in one of our files is theirs, so it is kept under another name."""
        for name, digest in self._record.sheets.items():
            path = self.root / name
            if self._is_inside(name) and path.is_file():
                is_untouched = _stamp(path) == self._record.stamps.get(name)
                # Copying the folder changes the times, so only the content can show an edit.
                if is_untouched or _digest(path) in (digest, fresh.get(name)):
                    continue
                copies = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
                copy = next(copy for copy in copies if not os.path.lexists(copy))
                self.rescued.append(shutil.copyfile(path, copy))

    def _is_inside(self, name: str) -> bool:
        """The record could have been edited to name any path."""
        path = self.root / name
        return path.parent.resolve().is_relative_to(self.root.resolve()) and not path.is_dir()

    def _save(self, record: _Record) -> None:
        self._staging.mkdir(exist_ok=True)
        (self._staging / "record.json").write_bytes(msgspec.json.encode(record))
        (self._staging / "record.json").replace(self.root / PRIVATE / "record.json")


def _may_be_edited(name: str) -> bool:
    is_a_sheet = name == "grades.csv" or (_is_an_upload(name) and not name.endswith(".zip"))
    return is_a_sheet or _is_a_page(name)


def _is_an_upload(name: str) -> bool:
    return name.startswith("upload/")


def _is_a_page(name: str) -> bool:
    """Whether it is the page that a student gets."""
    return name == "feedback.html" or name.startswith("feedback/")


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _has_same_bytes(new: Path, old: Path) -> bool:
    return old.is_file() and not old.is_symlink() and new.read_bytes() == old.read_bytes()


def _held_open(path: Path) -> InputError:
    return InputError(
        f"cannot replace {path}. If a program has it open, close it. Nothing was changed."
    )


def _require_writable(path: Path) -> None:
    """Excel locks a file that it has open. Finding that out before grading saves the wait."""
    try:
        path.open("r+b").close()
    except OSError as error:
        raise _held_open(path) from error


def _decoded(path: Path, shape: type[_T]) -> _T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape) if path.is_file() else None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"{path} is not as the kit wrote it. Move it, or use another --out."
        ) from error


@contextmanager
def opened(root: Path) -> Iterator[Folder]:
    # In CI the folder may lie in a student's checkout, where a link could lead anywhere.
    if any((root / PRIVATE / name).is_symlink() for name in ("", "lock", "cache")):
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
