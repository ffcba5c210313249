"""`queens new`: start an exercise from the small example, or from a copy of another."""

import io
import keyword
import re
from collections.abc import Mapping
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po

from grader.authoring.catalogues import as_bytes
from grader.disk import write_whole
from grader.errors import InputError
from grader.grading.exercise import Exercise

STARTER = Path(__file__).with_name("starter")


def copy(exercise: Exercise, target: Path, names: Mapping[str, str]) -> None:
    """`names` gives tasks new names, wherever they are mentioned."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder")
    for old, new in names.items():
        if old not in exercise.tasks:
            raise InputError(f"there is no task {old}; the tasks are {', '.join(exercise.tasks)}")
        taken = [*exercise.solution.functions, *(n for o, n in names.items() if o != old)]
        if not new.isidentifier() or keyword.iskeyword(new) or new in taken:
            raise InputError(f"{new!r} cannot be the name of a function here")
    for name, data in exercise.files().items():
        if names and name.endswith(".po"):
            data = _renamed_catalogue(data, names)
        elif names and name.endswith((".py", ".toml", ".html", ".jinja", ".md")):
            data = _renamed(data.decode(), names).encode()
        write_whole(target / name, data)


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _renamed_catalogue(data: bytes, names: Mapping[str, str]) -> bytes:
    """A task's name may be a word of the language too, so the English says where to change it."""
    catalogue = Catalog(fuzzy=False)
    for entry in read_po(io.BytesIO(data)):
        if entry.id:
            named = {
                old: new for old, new in names.items() if old in re.findall(r"\w+", str(entry.id))
            }
            english, text = (_renamed(str(text), named) for text in (entry.id, entry.string))
            catalogue.add(english, text, entry.locations, entry.flags)
    return as_bytes(catalogue)
