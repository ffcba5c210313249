"""exercise.toml, which is optional."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.charsets import decode
from grader.errors import InputError


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    language: str = "en"  # Of the exercise's own texts.
    public_package: Annotated[str, Meta(pattern=r"^(?!checks$|solution$)\w*$")] = ""
    solution_folder: str = "solution"  # Where to look if the exercise has no `solution` inside.
    forgiving: bool = False
    points: dict[str, Annotated[float, Meta(gt=0)]] = {}
    aliases: dict[str, tuple[str, ...]] = {}
    same_text: dict[str, str] = {}
    parts: dict[str, tuple[str, ...]] = {}


def read_settings(path: Path) -> Settings:
    decoded = decode(path.read_bytes() if path.is_file() else b"")
    try:
        return msgspec.convert(tomllib.loads(decoded.text if decoded else "\0"), Settings)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from error
