"""Messages that are translated when shown, so that no language is ever process-wide."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).with_name("locale")
LANGUAGES = ("en", *sorted(path.stem for path in CATALOGUES.glob("*.po")))


@dataclass(frozen=True)
class Message:
    """English text with {placeholders}, and what fills them. Code is marked with `backticks`."""

    template: str
    values: Mapping[str, object] = field(default_factory=dict)


def _(template: str, /, **values: object) -> Message:
    """Mark a text for translation. The name is the one that Babel looks for."""
    return Message(template, values)


@dataclass(frozen=True)
class Translator:
    language: str

    def __call__(self, message: Message | str, /, **values: object) -> str:
        if isinstance(message, str):
            message = Message(message, values)
        filled = {k: self(v) if isinstance(v, Message) else v for k, v in message.values.items()}
        text = self.template(message.template)
        return text.format_map(filled) if filled else text

    def template(self, english: str) -> str:
        return _catalogue(self.language).get(english) or english


ENGLISH = Translator("en")


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    from babel.messages.pofile import read_po  # Slow to import, and English does without it.

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        entries = [(str(entry.id), str(entry.string)) for entry in read_po(file) if entry.id]
    # A slip in a placeholder leaves that text in English. It must not cost anyone a grade.
    return {english: text for english, text in entries if _fields(english) == _fields(text)}


def _fields(text: str) -> set[str]:
    return set(re.findall(r"\{\w+\}|[{}]", text))
