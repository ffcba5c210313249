"""List the files of a folder or an archive in one form, to be read when and if they are needed."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import stat
import struct
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from grader.i18n import Message, _
from grader.intake import limits
from grader.text import one_line

Parts = tuple[str, ...]

GIT = ".git"
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")
_CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
)
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Others cannot be read a bit at a time.
_DEEPEST_FOLDER = 40


class Unreadable(Exception):
    def __init__(self, reason: Message) -> None:
        self.reason = reason


@dataclass(frozen=True, slots=True)
class File:
    """`read` is None for a folder. Folders are listed too, since an empty one may be a student."""

    parts: Parts
    size: int
    read: Callable[[], bytes] | None

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return one_line("/".join(self.parts), 200).replace("`", "'")

    def at(self, parts: Parts) -> "File":
        return File(parts, self.size, self.read)

    def data(self) -> bytes:
        if self.size > limits.FILE_BYTES or self.read is None:
            raise too_large(limits.FILE_BYTES)
        try:
            return self.read()
        except _DAMAGE as error:
            raise _damaged() from error


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def stem(name: str) -> str:
    """A file's name without its extension, which may be a double one."""
    return re.sub(r"(?i)(?<=.)(\.(py|ipynb|tar))?\.\w{1,8}$", "", name)


def too_large(limit: int) -> Unreadable:
    return Unreadable(
        _("It is larger than {size} MB. The file with the code is needed.", size=limit // limits.MB)
    )


def _damaged() -> Unreadable:
    return Unreadable(_("It is damaged or locked with a password. A new copy is needed."))


def _too_many(limit: int) -> Unreadable:
    return Unreadable(
        _("It holds over {count} files. Only the file with the code is needed.", count=limit)
    )


def _refuse_link() -> bytes:
    raise Unreadable(_("It is a link, and links are not followed. The file itself is needed."))


def _raise(error: Unreadable) -> bytes:
    raise error


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _parts(name: str) -> Parts:
    text = unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
    return tuple(part for part in re.split(r"[/\\]", text) if part not in ("", ".", ".."))


def on_disk(path: Path, parts: Parts | None = None) -> File:
    if path.is_symlink():
        return File(parts or _parts(path.name), 0, _refuse_link)
    with suppress(OSError):
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            return File(parts or _parts(path.name), status.st_size, path.read_bytes)
    return File(parts or _parts(path.name), 0, partial(_raise, _damaged()))


def in_folder(root: Path, skip: frozenset[Path] = frozenset()) -> list[File]:
    """A sub-folder that is past a limit, or closed to us, becomes one unreadable file."""
    found: list[File] = []
    with os.scandir(root) as entries:
        tops = sorted(entries, key=lambda entry: entry.name)
    for top in tops:
        files = []
        try:
            for file in _walk(top, (), skip):
                files.append(file)
                if len(files) > limits.CLASS_FILES:
                    raise _too_many(limits.CLASS_FILES)
        except Unreadable as error:
            files = [File(_parts(top.name), 0, partial(_raise, error))]
        found += files
    return found


def _walk(entry: os.DirEntry[str], above: Parts, skip: frozenset[Path]) -> Iterator[File]:
    parts, path = (*above, *_parts(entry.name)), Path(entry.path)
    if entry.name == GIT:
        yield File(parts, 0, None)
    elif _is_clutter(entry.name) or path in skip:
        return
    elif entry.is_symlink() or getattr(entry, "is_junction", bool)():
        yield File(parts, 0, _refuse_link)
    elif not entry.is_dir():
        yield on_disk(path, parts)
    elif len(parts) < _DEEPEST_FOLDER and not os.path.lexists(path / "pyvenv.cfg"):
        yield File(parts, 0, None)
        try:
            with os.scandir(path) as entries:
                inside = sorted(entries, key=lambda inner: inner.name)
        except OSError:
            inside = []
            yield File((*parts, entry.name), 0, partial(_raise, _damaged()))
        for inner in inside:
            yield from _walk(inner, parts, skip)


def in_archive(stream: IO[bytes], open_: ExitStack, max_files: int, max_bytes: int) -> list[File]:
    found: list[File] = []
    try:
        is_zip = zipfile.is_zipfile(stream)
        stream.seek(0)
        members = _in_zip(stream, open_) if is_zip else _in_tar(stream, open_, max_bytes)
        for count, file in enumerate(members):
            if count >= max_files:
                raise _too_many(max_files)
            clutter = next((i for i, part in enumerate(file.parts) if _is_clutter(part)), None)
            if clutter is None and file.parts:
                found.append(file)
            elif clutter is not None and file.parts[clutter:] == (GIT, "HEAD"):
                found.append(File(file.parts[:-1], 0, None))
    except _DAMAGE as error:
        raise _damaged() from error
    environments = {file.parts[:-1] for file in found if file.name == "pyvenv.cfg"}
    return [f for f in found if not any(f.parts[: len(e)] == e for e in environments if e)]


def _in_zip(stream: IO[bytes], open_: ExitStack) -> Iterator[File]:
    archive = open_.enter_context(zipfile.ZipFile(stream))

    def read(member: zipfile.ZipInfo) -> bytes:
        if stat.S_ISLNK(member.external_attr >> 16):
            return _refuse_link()
        if member.compress_type not in _SAFE_METHODS:
            raise Unreadable(_("It is packed in an unusual way. An ordinary zip is needed."))
        with archive.open(member) as file:
            return file.read(member.file_size + 1)

    for member in archive.infolist():
        is_folder = member.filename.endswith(("/", "\\"))
        reader = None if is_folder else partial(read, member)
        yield File(_parts(_zip_name(member)), member.file_size, reader)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Without the flag for UTF-8, macOS still writes UTF-8, and Windows its old code page."""
    if member.flag_bits & 0x800:
        return member.filename
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename.encode("cp437", "replace").decode("cp850")


class _Capped:
    """A stream that refuses to be read past a limit, even for a header that claims gigabytes."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit

    def read(self, size: int) -> bytes:
        if size > limits.FILE_BYTES or self._stream.tell() + size > self._limit:
            raise too_large(self._limit)
        return self._stream.read(size)

    def seek(self, offset: int) -> int:
        if offset > self._limit:
            raise too_large(self._limit)
        return self._stream.seek(offset)

    def tell(self) -> int:
        return self._stream.tell()


def _in_tar(stream: IO[bytes], open_: ExitStack, max_bytes: int) -> Iterator[File]:
    """A packed tar can only be read forwards, so its files are copied to one temporary file."""
    spool = open_.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)

    def read(start: int, size: int) -> bytes:
        spool.seek(start)
        return spool.read(size)

    start = stream.read(6)
    stream.seek(0)
    unpackers: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
    unpackers[b"\xfd7zXZ"] = lzma.open
    unpack = next((opener for magic, opener in unpackers.items() if start.startswith(magic)), None)
    capped: Any = _Capped(open_.enter_context(unpack(stream)) if unpack else stream, max_bytes)
    with tarfile.open(fileobj=capped, mode="r:") as archive:
        for member in archive:
            reader = None if member.isdir() else _refuse_link
            if member.isfile() and not member.issparse() and member.size <= limits.FILE_BYTES:
                reader = partial(read, spool.seek(0, os.SEEK_END), member.size)
                shutil.copyfileobj(archive.extractfile(member) or io.BytesIO(), spool)
            yield File(_parts(member.name), member.size, reader)
