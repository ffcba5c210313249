"""Write files so that nobody ever finds half of one, and nobody's work is replaced."""

import os
from contextlib import suppress
from pathlib import Path

from grader.errors import InputError


def write_whole(path: Path, data: bytes, mark: bytes = b"") -> None:
    """Write a file that appears complete, or not at all.

    If `mark` is given, an existing file is replaced only if it holds those bytes, which show that
    the kit wrote it.
    """
    if mark and path.is_file() and mark not in path.read_bytes():
        raise not_ours(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def not_ours(path: Path) -> InputError:
    return InputError(f"{path} was not written by the kit. Move it, or use another --out.")


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, through links or another letter case too."""
    return one.exists() and other.exists() and one.samefile(other)
