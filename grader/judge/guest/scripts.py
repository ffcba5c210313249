"""Run a program as `python NAME.py` would, with arguments, typed input and files."""

import io
import shlex
import sys
from typing import Any

from .files import HOME, MemoryFiles
from .loader import Loader
from .output import terminals
from .values import text_of, tidy_lines


class CrashedScript(BaseException):
    """A script ended with an error. Its arguments are the error, and what the run left."""


class _Screen(io.BytesIO):
    def close(self) -> None:
        """Stay open, so that what was written can still be read."""

    def take(self) -> str:
        text = _as_text(self.getvalue())
        self.seek(0)
        self.truncate()
        return text


class _Keyboard(io.RawIOBase):
    """It gives one line at a time, as a terminal does, and notes what was printed before each."""

    def __init__(self, typed: str, screen: _Screen) -> None:
        self.dialogue: list[str] = []  # What was printed and what was typed, in turn.
        self.ran_out = False
        self._typed, self._screen = io.BytesIO(typed.encode()), screen

    def readable(self) -> bool:
        return True

    def mark(self) -> object:
        return len(self.dialogue), self._screen.tell()

    def so_far(self) -> str:
        return "".join(self.dialogue) + _as_text(self._screen.getvalue())

    def readinto(self, buffer: Any) -> int:
        if line := self._typed.readline(len(buffer)):
            self.dialogue += [self._screen.take(), _as_text(line)]
        self.ran_out = not line
        buffer[: len(line)] = line
        return len(line)


def run_script(loader: Loader, name: str, args: tuple[str, ...], given: dict[str, Any]) -> Any:
    """`given` may have `stdin` and `files`. With `only`, no other files are in the result.

    The result has the fields of `responses.ScriptRun`.
    """
    files, screen, errors = MemoryFiles(), _Screen(), _Screen()
    for file, content in given.get("files", {}).items():
        files.put(file, content.encode() if isinstance(content, str) else content)
    keyboard = _Keyboard(given.get("stdin", ""), screen)
    before = sys.argv, sys.stdin, sys.stdout, sys.stderr
    sys.argv = [f"{name}.py", *args]
    sys.stdin = io.TextIOWrapper(io.BufferedReader(keyboard), "utf-8")
    sys.stdout = io.TextIOWrapper(screen, "utf-8", "replace", "\n", write_through=True)
    sys.stderr = io.TextIOWrapper(errors, "utf-8", "replace", "\n", write_through=True)
    terminals.append(keyboard)
    try:
        with files.in_use():
            status, error = _ending(loader, name)
            files.flush()
        if hasattr(sys.stdout, "flush") and not getattr(sys.stdout, "closed", False):
            sys.stdout.flush()
    finally:
        terminals.pop()
        sys.argv, sys.stdin, sys.stdout, sys.stderr = before
    there = {
        path.removeprefix(HOME + "/"): _as_text(content)
        for path, content in sorted(files.entries.items())
        if content is not None
    }
    left = {
        "dialogue": [*keyboard.dialogue, screen.take()],
        "stderr": errors.take(),
        "returncode": status,
        "waited_for_more": keyboard.ran_out,
        "files": {file: text for file, text in there.items() if file in given.get("only", there)},
    }
    if error:
        raise CrashedScript(error, left)
    return left


def _ending(loader: Loader, name: str) -> tuple[int, BaseException | None]:
    """The exit status, and the error that nothing caught."""
    try:
        loader.run_as_script(f"{name}.py")
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return int(ending.code or 0) % 256, None
        print(text_of(ending.code, str), file=sys.stderr)
        return 1, None
    except BaseException as error:
        print(f"{type(error).__name__}: {text_of(error, str)}", file=sys.stderr)
        return 1, error
    return 0, None


def _as_text(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "replace").replace("\r\n", "\n")


def as_command(name: str, args: tuple[str, ...], _given: dict[str, Any]) -> str:
    return shlex.join(["python", f"{name}.py", *args])


def gist_of(left: Any, same_text: dict[str, str]) -> list[Any]:
    """The lines, the status and the files of a run, without its prompts, whose words are free."""
    if not isinstance(left, dict):  # It was too large to send.
        return []
    *before_typing, last = left["dialogue"][::2]
    printed = "".join(text[: text.rfind("\n") + 1] for text in before_typing) + last
    files = [[name, tidy_lines(text, same_text)] for name, text in left["files"].items()]
    return [tidy_lines(printed, same_text), left["returncode"], files]
