"""The flags for a person, in the course's language.

results.json holds each as English text, which programs may depend on. So a page finds the message
that the text was made from. One that fits no message stays in English.
"""

import re
from functools import cache, lru_cache

from grader.i18n import Message, Translator

_FIELD = re.compile(r"\{(\w+)\}")
_LONGEST = 1500


@lru_cache(maxsize=1024)
def translated(note: str, say: Translator, depth: int = 3) -> str:
    if say.language == "en" or len(note) > _LONGEST or not depth:
        return note
    for template, pieces in _messages(say):
        if all(piece in note for piece in pieces) and (
            found := re.fullmatch("(.+?)".join(map(re.escape, pieces)), note)
        ):
            # A value may be a message too. A single word is somebody's name.
            values = [translated(v, say, depth - 1) if " " in v else v for v in found.groups()]
            fields = dict(zip(_FIELD.findall(template), values, strict=True))
            if (text := say(Message(template, fields)).replace("`", "")) != note:
                return text
    return note


@cache
def _messages(say: Translator) -> list[tuple[str, list[str]]]:
    """Each with the text round its fields. Those with most of it come first."""
    found = [(text, _FIELD.split(text.replace("`", ""))[::2]) for text in say.templates()]
    usable = [(text, pieces) for text, pieces in found if any(pieces) and len(pieces) <= 3]
    return sorted(usable, key=lambda pair: -sum(map(len, pair[1])))
