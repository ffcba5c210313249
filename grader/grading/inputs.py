"""All that a grade depends on beside the student's work, so that nothing kept is ever stale."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from grader.runners.sandbox.cache import interpreter

_KIT = Path(__file__).parents[1]
_STANDARD_LIBRARY = ("<", f"{Path(os.__file__).parent}{os.sep}")
_READING_EVENTS = ("open", "os.listdir", "os.scandir")
_recordings: list[tuple[str, set[Path]]] = []  # Each exercise's folder, and what its code has read.


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).hexdigest()


@cache
def installation() -> str:
    """A fingerprint of the kit, the sandbox, Python, and the version of each installed package."""
    kit: dict[str, bytes] = {}
    for folder, inner, files in os.walk(_KIT):
        inner[:] = set(inner) - {"__pycache__"}
        inside = Path(folder).relative_to(_KIT).as_posix()
        kit |= {f"{inside}/{name}": Path(folder, name).read_bytes() for name in files}
    packages = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    return fingerprint(kit, interpreter().name, sys.version, packages)


@contextmanager
def recorded(folder: Path) -> Iterator[set[str]]:
    """Record the files and folders that an exercise's own code reads inside the block.

    A check may take its cases from a file anywhere, so the kit observes which. The set is filled
    when the block ends. Paths inside the exercise are relative to it.
    """
    _start_listening()
    paths: set[Path] = set()
    names: set[str] = set()
    _recordings.append((str(folder) + os.sep, paths))
    try:
        yield names
    finally:
        _recordings.pop()
    installed = (_KIT, interpreter().parent, Path(sys.prefix), Path(sys.base_prefix))
    for path in paths:
        if path.is_relative_to(folder):
            names.add(path.relative_to(folder).as_posix())
        elif not any(path.is_relative_to(place) for place in installed):
            names.add(str(path))


def digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """What each recorded path holds now: a file's bytes, a folder's names, or nothing."""
    return {name: _digest(folder / name) for name in names}


def _digest(path: Path) -> str:
    try:
        if path.is_dir():
            return fingerprint({entry.name for entry in path.iterdir()} - {"__pycache__"})
        return fingerprint(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""


@cache
def _start_listening() -> None:
    """An audit hook cannot be removed, so one serves the whole process."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not _recordings or event not in _READING_EVENTS or isinstance(arguments[0], int):
        return
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    folder, paths = _recordings[-1]
    callers = list(_calling_files())
    is_import = "importlib" in callers[0]
    if not any(file.startswith(folder) for file in callers) or (is_import and event != "open"):
        return  # The kit or pytest read it, or an import is only searching its path.
    reader = next(filter(_is_not_pythons_own, callers), "")
    if reader.startswith(f"{_KIT}{os.sep}") and not reader.startswith(folder):
        return  # The exercise called the kit, which looked at the exercise's code.
    path = Path(os.fsdecode(arguments[0] or ".")).absolute()
    if is_import and path.parent.name == "__pycache__":
        path = Path(importlib.util.source_from_cache(path))
    if "__pycache__" not in path.parts:
        paths.add(path)


def _is_not_pythons_own(file: str) -> bool:
    return "site-packages" in file or not file.startswith(_STANDARD_LIBRARY)


def _calling_files() -> Iterator[str]:
    """The file of each function that led to the event, the nearest first."""
    frame: Any = sys._getframe(2)
    while frame:
        yield frame.f_code.co_filename
        frame = frame.f_back
