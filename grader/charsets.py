"""Turn other people's bytes into text."""

from typing import NamedTuple

import charset_normalizer

USUAL_ENCODINGS = ("utf_8", "utf_16", "cp1252")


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
