"""Turn other people's bytes into text, and keep their text harmless."""

import re
import unicodedata
from typing import NamedTuple

import charset_normalizer

USUAL_ENCODINGS = ("utf_8", "utf_16", "cp1252")
# Controls, line and direction marks, surrogates, and the code points that XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    has_mark: bool  # The bytes began with a byte order mark.


def decode(data: bytes, encodings: tuple[str, ...] = USUAL_ENCODINGS) -> Decoded | None:
    """None means that the bytes are text in none of the encodings."""
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=list(encodings),
        threshold=100,  # Code is too full of punctuation for the test of what looks like prose.
        preemptive_behaviour=False,  # A `coding:` line outlives a change of encoding.
    )
    # Bytes that are valid UTF-8 are UTF-8, though a short text may look likelier as cp1252.
    match = next((found for found in matches if found.encoding == "utf_8"), matches.best())
    return None if match is None else Decoded(str(match), match.encoding, match.bom)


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


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")
