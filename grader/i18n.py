"""Messages that are translated when shown, so that no language is ever process-wide."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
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


DECIMAL_MARK = _("0.5")


@dataclass(frozen=True)
class Translator:
    language: str
    more: Path | None = None  # An exercise's own catalogues, which come first.

    def __call__(self, message: Message | str, /, **values: object) -> str:
        if isinstance(message, str):
            message = Message(message, values)
        filled = {k: self(v) if isinstance(v, Message) else v for k, v in message.values.items()}
        text = self.template(message.template)
        return text.format_map(filled) if filled else text

    def template(self, english: str) -> str:
        return self._texts.get(english, english)

    def knows(self, english: str) -> bool:
        return english in self._texts

    def number(self, value: float) -> str:
        mark = self.template(DECIMAL_MARK.template)[1]
        return f"{value:.4f}".rstrip("0").rstrip(".").replace(".", mark)

    @cached_property
    def _texts(self) -> dict[str, str]:
        name = f"{self.language}.po"
        return _catalogue(CATALOGUES / name) | (_catalogue(self.more / name) if self.more else {})


ENGLISH = Translator("en")


@cache
def _catalogue(path: Path) -> dict[str, str]:
    """A translation that is marked for review may no longer be true, so it is not used."""
    if not path.is_file():
        return {}
    from babel.messages.pofile import read_po  # Slow to import, and English does without it.

    with path.open("rb") as file:
        entries = [
            (str(entry.id), str(entry.string))
            for entry in read_po(file)
            if entry.id and entry.string and not entry.fuzzy
        ]
    # A slip in a placeholder leaves that text in English. It must not cost anyone a grade.
    return {english: text for english, text in entries if _fields(english) == _fields(text)}


def _fields(text: str) -> set[str]:
    return set(re.findall(r"\{\w+\}|[{}]", text))
