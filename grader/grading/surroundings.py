"""Follow what a running check sets up for the program: patches, captured output, and files."""

import operator
import os
import random
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from grader.judge.guest.files import MAX_BYTES, MAX_FILES
from grader.judge.live.turns import Rehearsal
from grader.judge.surroundings import Files, Patch, Surroundings

_ALWAYS_FOLLOWED = ("builtins", "random", "time", "datetime")
_OF_SYS = ("stdin", "argv", "exit")
_running: list["CheckSurroundings"] = []


class CheckSurroundings(Surroundings):
    """Make it before the check's fixtures are set up, and `close` it after they are torn down.

    The program sees the temporary files and folders that the check makes, and those files of the
    exercise that the check passed to the reference too. It can change only the temporary ones.
    """

    def __init__(self, folder: Path, imported: tuple[str, ...], rehearsal: Rehearsal) -> None:
        self._folder, self._rehearsal = folder, rehearsal
        self._streams = sys.stdout, sys.stderr
        self._seed, self._is_seeded = random.seed, False
        self._state: object = None
        random.seed = self._seed_for_the_program_too
        followed = {*_ALWAYS_FOLLOWED, *imported} & sys.stdlib_module_names - {"sys"}
        modules = {name: vars(sys.modules[name]) for name in sorted(followed & sys.modules.keys())}
        self._modules = [(name, names, dict(names)) for name, names in modules.items()]
        self._of_sys = {name: getattr(sys, name) for name in _OF_SYS}
        self._temporary: list[Path] = []
        self._data: Files = {}
        _start_listening()
        _running.append(self)

    def close(self) -> None:
        _running.remove(self)
        random.seed = self._seed

    def _seed_for_the_program_too(self, *args: Any, **keywords: Any) -> None:
        self._seed(*args, **keywords)
        self._is_seeded = True

    def seed(self) -> object:
        if self._is_seeded:
            self._state, self._is_seeded = random.getstate(), False
        return self._state

    def share(self, path: Path) -> None:
        """A temporary file or folder, which the check has made."""
        if not any(path.is_relative_to(known) for known in self._temporary):
            self._temporary.append(path)

    @property
    def has_paths(self) -> bool:
        return bool(self._temporary or self._data)

    def patches(self) -> list[Patch]:
        found = [
            ("sys", n, getattr(sys, n)) for n, v in self._of_sys.items() if getattr(sys, n) is not v
        ]
        for module, now, before in self._modules:
            if not all(map(operator.is_, now.values(), before.values())):
                changed = [name for name in before.keys() & now.keys() if name[0] != "_"]
                found += [(module, n, now[n]) for n in sorted(changed) if now[n] is not before[n]]
        return found

    def files(self, arguments: tuple[Any, ...]) -> tuple[str | None, Files]:
        for argument in arguments:
            if type(argument) is str or issubclass(type(argument), PurePath):
                self._note_a_data_file(argument)
        if not self.has_paths:
            return None, {}
        found, size = dict(self._data), sum(len(data or b"") for data in self._data.values())
        for path in (p for top in self._temporary for p in (top, *sorted(top.rglob("*")))):
            if path.exists() and not path.is_symlink():
                size += path.stat().st_size if path.is_file() else 0
                if size > MAX_BYTES or len(found) >= MAX_FILES:
                    raise ValueError(
                        f"a program gets up to {MAX_FILES} files, of {MAX_BYTES} bytes in all"
                    )
                found[_as_the_guest_has_it(path)] = path.read_bytes() if path.is_file() else None
        here = Path.cwd()
        is_inside = any(here.is_relative_to(top) for top in self._temporary)
        return _as_the_guest_has_it(here) if is_inside else None, found

    def _note_a_data_file(self, name: str | PurePath) -> None:
        """Not by the name alone, which the student's own answer may have put there."""
        rehearsal = self._rehearsal
        if rehearsal.is_running or rehearsal.data_files:
            with suppress(OSError, ValueError):
                path = Path(name).resolve()
                inside = path.relative_to(self._folder).as_posix()
                if rehearsal.is_running and path.is_file():
                    rehearsal.data_files.add(inside)
                if inside in rehearsal.data_files:
                    self._data[PurePath(name).as_posix()] = path.read_bytes()

    def store(self, written: Files, removed: list[str]) -> Files:
        for gone in filter(None, map(self._real, sorted(removed, reverse=True))):
            with suppress(OSError):
                (gone.rmdir if gone.is_dir() else gone.unlink)()
        stored: Files = {}
        for name, content in sorted(written.items()):
            if path := self._real(name):
                with suppress(OSError):  # This system may refuse the name.
                    path.mkdir(exist_ok=True) if content is None else path.write_bytes(content)
                    stored[name] = content
        return stored

    def _real(self, name: str) -> Path | None:
        """The place of a file of the program's, if it is within a temporary one of the check's."""
        for top in self._temporary:
            with suppress(ValueError, OSError):
                path = top.joinpath(
                    *PurePosixPath(name).relative_to(_as_the_guest_has_it(top)).parts
                )
                if path.resolve().is_relative_to(top.resolve()):
                    return path
        return None

    def hear(self, output: str, errors: str) -> bool:
        for stream, at_first, text in zip(
            (sys.stdout, sys.stderr), self._streams, (output, errors), strict=True
        ):
            if text and stream is not at_first:
                stream.write(text)
        return sys.stdout is not self._streams[0]

    def anonymous(self, text: str) -> str:
        for top in self._temporary:
            path = top.as_posix()
            text = text.replace(f"{path}/", "").replace(
                path, f"file{top.suffix}" if top.is_file() else "."
            )
        return text.replace(f"{self._folder.as_posix()}/", "")


def _as_the_guest_has_it(path: Path) -> str:
    return "/" + path.as_posix().lstrip("/")


@cache
def _start_listening() -> None:
    """An audit hook cannot be removed, so one serves the whole process."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _running and event in ("tempfile.mkdtemp", "tempfile.mkstemp"):
        _running[-1].share(Path(os.fsdecode(arguments[0])))
