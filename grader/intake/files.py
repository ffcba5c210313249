"""The files of a folder or an archive in one form, to be read when and if they are needed."""

import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from grader.i18n import Message, _
from grader.intake import limits
from grader.text import one_line

Parts = tuple[str, ...]

GIT = ".git"
ENVIRONMENT_MARK = "pyvenv.cfg"
# Only these are left out of a virtual environment, since the work may lie beside them.
ENVIRONMENT = {ENVIRONMENT_MARK, "bin", "etc", "include", "lib", "lib64", "scripts", "share"}
_CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
# Only these are cut off a name, since what follows a dot may as well be a surname: ana.soto.
_EXTENSIONS = (
    "py pyw pyc pyi ipynb txt text json md rst tex htm html xml csv log bak url lnk "
    "pdf doc docx odt rtf pages ppt pptx odp xls xlsx ods png jpg jpeg gif bmp heic svg webp "
    "mp4 mov zip tar tgz gz bz2 xz rar 7z c cpp cs java jar js sh exe ini cfg toml yml yaml"
).split()
_EXTENSION = re.compile(rf"(?i)(?<=.)(\.(py|ipynb|tar([-_ (][^.]*)?))?\.({'|'.join(_EXTENSIONS)})$")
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
    location: Path | None = None  # On the disk, where a large archive can be read in pieces.

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return one_line("/".join(self.parts), 200).replace("`", "'")

    def at(self, parts: Parts) -> "File":
        return File(parts, self.size, self.read, self.location)

    def data(self) -> bytes:
        if self.size > limits.FILE_BYTES or self.read is None:
            raise too_large(limits.FILE_BYTES)
        try:
            return self.read()
        except OSError as error:
            raise damaged() from error


def stem(name: str) -> str:
    """A file's name without its extension, which may be a double one."""
    return _EXTENSION.sub("", name)


def too_large(limit: int) -> Unreadable:
    return Unreadable(
        _("It is larger than {size} MB. The file with the code is needed.", size=limit // limits.MB)
    )


def damaged() -> Unreadable:
    return Unreadable(_("It is damaged or locked with a password. A new copy is needed."))


def too_many(limit: int) -> Unreadable:
    return Unreadable(
        _("It holds over {count} files. Only the file with the code is needed.", count=limit)
    )


def refuse_link() -> bytes:
    raise Unreadable(_("It is a link, and links are not followed. The file itself is needed."))


def _raise(error: Unreadable) -> bytes:
    raise error


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def parts_of(name: str) -> Parts:
    text = unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
    pieces = re.split(r"[/\\]", text, maxsplit=_DEEPEST_FOLDER)
    return tuple(part for part in pieces if part not in ("", ".", ".."))


def on_disk(path: Path, above: Parts = ()) -> File:
    parts = _below(above, path.name)
    with suppress(OSError):
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return File(parts, 0, refuse_link)
        if stat.S_ISREG(status.st_mode):
            return File(parts, status.st_size, path.read_bytes, path)
    return File(parts, 0, partial(_raise, damaged()))


def _below(above: Parts, name: str) -> Parts:
    return (*above, *(parts_of(name) or ["_"]))


def in_folder(root: Path, skip: frozenset[Path] = frozenset()) -> list[File]:
    """A sub-folder that is past a limit, or closed to us, becomes one unreadable file."""
    found: list[File] = []
    for top in _entries(root):
        files = list(islice(_walk(top, (), skip), limits.CLASS_FILES + 1))
        if len(files) > limits.CLASS_FILES:
            files = [
                File((*files[0].parts, top.name), 0, partial(_raise, too_many(len(files) - 1)))
            ]
        found += files
    return found


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    if any(entry.name == ENVIRONMENT_MARK for entry in entries):
        return [entry for entry in entries if entry.name.lower() not in ENVIRONMENT]
    return entries


def _walk(entry: os.DirEntry[str], above: Parts, skip: frozenset[Path]) -> Iterator[File]:
    parts, path = _below(above, entry.name), Path(entry.path)
    if entry.name == GIT:
        yield File(parts, 0, None)
    elif is_clutter(entry.name) or path in skip:
        return
    elif entry.is_symlink() or getattr(entry, "is_junction", bool)():
        yield File(parts, 0, refuse_link)
    elif not entry.is_dir():
        yield on_disk(path, above)
    elif len(parts) < _DEEPEST_FOLDER:
        yield File(parts, 0, None)
        try:
            inside = _entries(path)
        except OSError:
            inside = []
            yield File((*parts, parts[-1]), 0, partial(_raise, damaged()))
        for inner in inside:
            yield from _walk(inner, parts, skip)
