"""Files that live in memory. While they are in use, `open`, `os` and `pathlib` see nothing else."""

import builtins
import contextlib
import errno
import io
import os
import posixpath
import stat
import sys
import weakref
from collections.abc import Iterator
from typing import Any

MAX_FILES = 1000  # Folders count too.
MAX_BYTES = 2_000_000  # Of all of them together.
MAX_PATH = 1000
HOME = "/work"
_MODIFIED = {"": 10**9, "_ns": 10**18}  # In 2001, since a zip refuses a time before 1980.


def _error(number: int, path: object = None) -> OSError:
    """With the words that Linux and macOS use, on any system."""
    words = {
        errno.ENOENT: "No such file or directory", errno.EEXIST: "File exists",
        errno.EISDIR: "Is a directory", errno.ENOTDIR: "Not a directory",
        errno.ENOTEMPTY: "Directory not empty", errno.ENOSPC: "No space left on device",
        errno.ENAMETOOLONG: "File name too long",
    }  # fmt: skip
    return OSError(number, words[number], *([] if path is None else [os.fspath(path)]))  # type: ignore[call-overload]


class MemoryFiles:
    """A folder tree, by absolute path. A file is its bytes, and a folder is None.

    with (files := MemoryFiles()).in_use():
        open("a.txt", "w").write("hello")
    """

    def __init__(self) -> None:
        self.entries: dict[str, bytearray | None] = {"/": None, HOME: None}
        self.folder = HOME
        self.size = 0
        self._streams: weakref.WeakSet[Any] = weakref.WeakSet()

    def put(self, name: str, content: bytes | None) -> None:
        """Add or replace a file or a folder, with the folders above it."""
        path = parent = self.absolute(name)
        while (parent := posixpath.dirname(parent)) not in self.entries:
            self.entries[parent] = None
        self.size += len(content or b"") - len(self.entries.get(path) or b"")
        if content is not None and (known := self.entries.get(path)) is not None:
            known[:] = content  # It may be open.
        else:
            self.entries[path] = None if content is None else bytearray(content)

    def discard(self, path: str) -> None:
        self.size -= len(self.entries.pop(path, None) or b"")

    def absolute(self, name: Any) -> str:
        text = os.fsdecode(name).replace("\\", "/")
        if len(text) > MAX_PATH:
            raise _error(errno.ENAMETOOLONG)
        text = "/" + text if text[1:3] == ":/" else text  # A path of a grader on Windows.
        return "/" + posixpath.normpath(posixpath.join(self.folder, text)).lstrip("/")

    def flush(self) -> None:
        """Write what files that were left open still hold, as Python does when it ends."""
        for stream in list(self._streams):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        places = [(builtins, "open"), (io, "open"), *((os, name) for name in _OF_OS)]
        before = [getattr(module, name, None) for module, name in places]
        for module, name in places:
            setattr(module, name, getattr(self, _OF_OS.get(name, name)))
        try:
            yield
        finally:
            for (module, name), function in zip(places, before, strict=True):
                setattr(module, name, function)

    def open(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: object = None,
    ) -> Any:
        if file == 0:
            return sys.stdin.buffer if "b" in mode else sys.stdin
        if not set(mode) <= set("rwaxbt+") or sum(map(mode.count, "rwax")) != 1:
            raise ValueError(f"invalid mode: {mode!r}")
        raw = _OpenFile(self, self._content_for(file, mode), os.fspath(file), mode)
        buffered: Any = io.BufferedReader if "r" in mode else io.BufferedWriter
        stream: Any = (io.BufferedRandom if "+" in mode else buffered)(raw)
        if "b" not in mode:
            encoding = "utf-8" if encoding in (None, "locale") else encoding
            stream = io.TextIOWrapper(stream, encoding, errors, newline)
            stream.mode = mode
        self._streams.add(stream)
        return stream

    def _content_for(self, file: Any, mode: str) -> bytearray:
        if "x" in mode or ("r" not in mode and self.absolute(file) not in self.entries):
            self._create(file, b"")
        content = self.entries[self._existing(file)]
        if content is None:
            raise _error(errno.EISDIR, file)
        if "w" in mode:
            self.put(file, b"")
        return content

    def _existing(self, name: Any, is_folder: bool = False) -> str:
        if not os.fspath(name) or (path := self.absolute(name)) not in self.entries:
            raise _error(errno.ENOENT, name)
        if is_folder and self.entries[path] is not None:
            raise _error(errno.ENOTDIR, name)
        return path

    def _create(self, name: Any, content: bytes | None) -> None:
        path = self.absolute(name)
        if path in self.entries:
            raise _error(errno.EEXIST, name)
        if self.entries.get(posixpath.dirname(path), b"") is not None:
            raise _error(errno.ENOENT, name)
        if len(self.entries) >= MAX_FILES:
            raise _error(errno.ENOSPC, name)
        self.put(path, content)

    # The rest take the place of the functions of `os`.

    def stat(self, path: Any, **_options: object) -> os.stat_result:
        found = self._existing(path)
        content, number = self.entries[found], list(self.entries).index(found) + 1
        mode = stat.S_IFDIR | 0o755 if content is None else stat.S_IFREG | 0o644
        times = {f"st_{kind}time{unit}": at for kind in "amc" for unit, at in _MODIFIED.items()}
        return os.stat_result(
            (mode, number, 1, 1, 0, 0, len(content or b""), *[_MODIFIED[""]] * 3), times
        )

    def access(self, path: Any, _mode: int, **_options: object) -> bool:
        return self.absolute(path) in self.entries

    def listdir(self, path: Any = ".") -> list[str]:
        folder = self._existing(path, is_folder=True)
        parts = map(posixpath.split, self.entries)
        return sorted(name for parent, name in parts if parent == folder and name)

    def scandir(self, path: Any = ".") -> "_DirEntries":
        return _DirEntries([_DirEntry(self, os.fspath(path), name) for name in self.listdir(path)])

    def mkdir(self, path: Any, mode: int = 0o777, **_options: object) -> None:
        self._create(path, None)

    def remove(self, path: Any, **_options: object) -> None:
        if self.entries[found := self._existing(path)] is None:
            raise _error(errno.EISDIR, path)
        self.discard(found)

    def rmdir(self, path: Any, **_options: object) -> None:
        if self.listdir(path):
            raise _error(errno.ENOTEMPTY, path)
        self.discard(self.absolute(path))

    def rename(self, src: Any, dst: Any, **_options: object) -> None:
        old, new = self._existing(src), self.absolute(dst)
        self._existing(posixpath.dirname(new), is_folder=True)
        if old != new:
            self.discard(new)
            for path in [p for p in self.entries if p == old or p.startswith(old + "/")]:
                self.entries[new + path[len(old) :]] = self.entries.pop(path)

    def touch(self, path: Any, *_details: object, **_options: object) -> None:
        """Permissions and times are not kept."""
        self._existing(path)

    def getcwd(self) -> str:
        return self.folder

    def chdir(self, path: Any) -> None:
        self.folder = self._existing(path, is_folder=True)


_OF_OS = {
    **{name: name for name in ("stat", "access", "listdir", "scandir", "mkdir", "remove", "rmdir")},
    "rename": "rename",
    "getcwd": "getcwd",
    "chdir": "chdir",
    "lstat": "stat",
    "unlink": "remove",
    "replace": "rename",
    "chmod": "touch",
    "utime": "touch",
}


class _OpenFile(io.RawIOBase):
    def __init__(self, files: MemoryFiles, content: bytearray, name: Any, mode: str) -> None:
        self.name, self.mode = name, mode
        self._files, self._content = files, content
        self._position = len(content) if "a" in mode else 0

    def readable(self) -> bool:
        return "r" in self.mode or "+" in self.mode

    def writable(self) -> bool:
        return "r" not in self.mode or "+" in self.mode

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._content[self._position : self._position + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def write(self, data: Any) -> int:
        start = len(self._content) if "a" in self.mode else self._position
        self.truncate(max(len(self._content), start + len(data)))
        self._content[start : start + len(data)] = data
        self._position = start + len(data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(offset + (0, self._position, len(self._content))[whence], 0)
        return self._position

    def truncate(self, size: int | None = None) -> int:
        size = self._position if size is None else size
        growth = size - len(self._content)
        if self._files.size + growth > MAX_BYTES:
            raise _error(errno.ENOSPC)
        self._files.size += growth
        self._content[size:] = bytes(max(growth, 0))
        return size


class _DirEntry:
    """As `os.DirEntry`."""

    def __init__(self, files: MemoryFiles, folder: str, name: str) -> None:
        self.name, self.path = name, posixpath.join(folder, name)
        self._status = files.stat(self.path)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, **_options: object) -> os.stat_result:
        return self._status

    def is_dir(self, **_options: object) -> bool:
        return stat.S_ISDIR(self._status.st_mode)

    def is_file(self, **_options: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _DirEntries(Iterator[_DirEntry], contextlib.nullcontext[Any]):
    """As what `os.scandir` returns."""

    def __init__(self, entries: list[_DirEntry]) -> None:
        super().__init__(self)
        self._rest = iter(entries)

    def __next__(self) -> _DirEntry:
        return next(self._rest)

    def close(self) -> None:
        """There is nothing to release."""
