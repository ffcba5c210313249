"""Keep other people's text harmless, and compare it."""

import re
import unicodedata

_WORD = re.compile(r"[^\W\d]\w*")
# Controls, line and direction marks, surrogates, and the code points that XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str, limit: int = 300) -> str:
    """Cap the text, and spell out any character that a terminal or a parser would act on."""
    capped = text if len(text) <= limit else text[: limit - 3] + "..."
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], capped)


def one_line(text: str, limit: int = 300) -> str:
    return printable(text, limit).replace("\n", "\\n").replace("\t", " ")


def folded(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", bare.casefold()))


def words_in(text: str) -> frozenset[str]:
    """All that could be a name in Python."""
    return frozenset(_WORD.findall(text))


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")
