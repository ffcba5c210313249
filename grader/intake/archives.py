"""List a zip or a tar archive, within an allowance of files and bytes."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from grader.charsets import decode
from grader.i18n import _
from grader.intake import limits
from grader.intake.files import (
    ENVIRONMENT,
    ENVIRONMENT_MARK,
    GIT,
    File,
    Unreadable,
    damaged,
    is_clutter,
    parts_of,
    refuse_link,
    too_large,
    too_many,
)

# Canvas and browsers number a second copy before its last extension: reinas.tar-1.gz.
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz|tar([-_ (][^.]*)?\.(gz|bz2|xz))$")
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError, IndexError),
)
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Others cannot be read a bit at a time.
_ZIP_ENTRY = b"PK\x01\x02"
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_LONGEST_HEADER = 100_000
_DIGITS = re.compile(rb"\d{50}")  # Before 3.11.10, tarfile takes quadratic time on a run of these.


@dataclass
class Room:
    """One is shared by all of a student's archives, so that many bombs cost no more than one."""

    max_files: int
    max_bytes: int
    files: int = 0
    size: int = 0

    def spend(self, files: int = 0, size: int = 0) -> None:
        self.files += files
        self.size += size
        if files and self.files > self.max_files:
            raise too_many(self.max_files)
        if size and self.size > self.max_bytes:
            raise too_large(self.max_bytes)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def in_bytes(data: bytes, open_: ExitStack, room: Room) -> list[File]:
    if room.files + data.count(_ZIP_ENTRY) > room.max_files:
        raise too_many(room.max_files)  # zipfile would load every entry first.
    return in_archive(io.BytesIO(data), open_, room)


def in_archive(stream: IO[bytes], open_: ExitStack, room: Room) -> list[File]:
    found: list[File] = []
    try:
        # By its start: zipfile looks at the end, and takes a tar for the last zip inside it.
        is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00")
        stream.seek(0)
        for file in _in_zip(stream, open_) if is_zip else _in_tar(stream, open_, room):
            room.spend(files=1)
            found.append(file)
    except _DAMAGE as error:
        raise damaged() from error
    return list(_without_clutter([file for file in found if file.parts]))


def _without_clutter(files: list[File]) -> Iterator[File]:
    """The folder round the clutter stays, or a student with nothing else would vanish."""
    environments = {file.parts[:-1] for file in files if file.name == ENVIRONMENT_MARK}
    folders = set()
    for file in files:
        for at, part in enumerate(file.parts):
            if is_clutter(part) or (
                part.lower() in ENVIRONMENT and file.parts[:at] in environments
            ):
                folders.add(file.parts[: at + (part == GIT)])
                break
        else:
            yield file
    yield from (File(parts, 0, None) for parts in sorted(folders) if parts)


def _in_zip(stream: IO[bytes], open_: ExitStack) -> Iterator[File]:
    archive = open_.enter_context(zipfile.ZipFile(stream))

    def read(member: zipfile.ZipInfo) -> bytes:
        if stat.S_ISLNK(member.external_attr >> 16):
            return refuse_link()
        if member.compress_type not in _SAFE_METHODS:
            raise Unreadable(_("It is packed in an unusual way. An ordinary zip is needed."))
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise damaged() from error

    for member in archive.infolist():
        is_folder = member.filename.endswith(("/", "\\"))
        reader = None if is_folder else partial(read, member)
        yield File(parts_of(_zip_name(member)), member.file_size, reader)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Without the flag for UTF-8, macOS still writes UTF-8, and Windows its old code page."""
    if member.flag_bits & 0x800 or member.filename != member.orig_filename.replace(os.sep, "/"):
        return member.filename
    name = member.filename
    decoded = None if name.isascii() else decode(name.encode("cp437"), ("utf_8", "cp850"))
    return decoded.text if decoded else name


class _Metered:
    """A stream that is paid for before it is read, so that a bomb is never unpacked."""

    def __init__(self, stream: IO[bytes], room: Room) -> None:
        self._stream, self._room = stream, room
        self.last = b""

    def read(self, size: int) -> bytes:
        """tarfile reads only headers."""
        if not 0 <= size <= _LONGEST_HEADER:
            raise damaged()
        self.last = self.take(size)
        if size > tarfile.BLOCKSIZE and _DIGITS.search(self.last):
            raise damaged()
        return self.last

    def take(self, size: int) -> bytes:
        self._room.spend(size=size)
        return self._stream.read(size)

    def seek(self, offset: int) -> int:
        step = offset - self.tell()
        self._room.spend(size=step if step >= 0 else offset)  # Going back unpacks it anew.
        return self._stream.seek(offset)

    def tell(self) -> int:
        return self._stream.tell()


def _in_tar(stream: IO[bytes], open_: ExitStack, room: Room) -> Iterator[File]:
    """A packed tar can only be read forwards, so its files are copied to one temporary file."""
    spool = open_.enter_context(tempfile.SpooledTemporaryFile(limits.MB))  # noqa: SIM115

    def read(start: int, size: int) -> bytes:
        spool.seek(start)
        return spool.read(size)

    start = stream.read(6)
    stream.seek(0)
    with ExitStack() as unpacking:
        for magic, unpack in _UNPACKERS.items():
            if start.startswith(magic):
                stream = unpacking.enter_context(unpack(stream))
        metered: Any = _Metered(stream, room)
        archive = unpacking.enter_context(tarfile.TarFile(fileobj=metered, encoding="utf-8"))
        for member in archive:
            reader = None if member.isdir() else refuse_link
            if member.isfile() and not member.issparse() and 0 <= member.size <= limits.FILE_BYTES:
                reader = partial(read, spool.seek(0, os.SEEK_END), member.size)
                spool.write(metered.take(member.size))  # They follow the header just read.
            yield File(parts_of(member.name), member.size, reader)
        # tarfile takes a broken header for the end, and a checksum is only tested at the real one.
        if metered.last != bytes(tarfile.BLOCKSIZE):
            raise damaged()
        while metered.take(tarfile.RECORDSIZE):
            pass
