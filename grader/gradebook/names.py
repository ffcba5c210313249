"""The ways in which platforms and people respell a name, as keys to find its row by."""

import re
import unicodedata

from grader.intake import platforms
from grader.text import folded

# Moodle writes & as &amp; and then drops the &, so a download has what is left of the entity.
_DROPPED_BY_MOODLE = re.compile(r"""(amp|lt|gt|quot|#0?39);|[&<>"`|':\\/\x00-\x1f]""")
_REPLACED_BY_VPL = re.compile(r"[?.,:*\\<>|/]")


def as_spelt_by(platform: platforms.Platform, name: str) -> str:
    """The name as that platform's download has it. A name from the download stays as it is."""
    name = unicodedata.normalize("NFC", name)
    if platform is platforms.moodle:
        name = _DROPPED_BY_MOODLE.sub("", name).replace("_", " ")
    elif platform is platforms.vpl:
        name = _REPLACED_BY_VPL.sub("_", name)
    elif platform is platforms.canvas:
        name = re.sub(r"\W", "", name.lower())
    return " ".join(name.split())


def loose_group(name: str) -> str:
    """The same for `Grupo 1` and `grupo1`, as people type them, but never for 1.1 and 11."""
    return re.sub(r"(?<!\d) | (?!\d)", "", folded(name))


def loose_id(id_: str) -> str:
    """The same for 007, 7 and 7.0, since a spreadsheet takes an id for a number."""
    words = folded(re.sub(r"^(\d+)[.,]0+$", r"\1", id_)).split()
    return " ".join(word.lstrip("0") or "0" for word in words)


def words_of(name: str) -> list[str]:
    return folded(name[:200].replace("'", "").replace("’", "")).split()


def orders_of(name: str) -> list[str]:
    """Each order that a person's name may come in, with its words run together.

    Surnames may come first, but keep their order: Ruiz Vega and Vega Ruiz are two families.
    """
    words = words_of(name)
    if any(word.isdigit() for word in words):
        return [" ".join(words)]
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]
