"""What costs nothing, at home as at grading."""

import unicodedata

# The notebook's own cells, which run the public checks, are told by these names.
HANDOUT_NAMES = ("In", "support.public", "watch_search")


def tidy_lines(output: str) -> list[str]:
    """Read `·` as `.` and `Solución` as `Solucion`. Drop trailing blanks and empty lines."""
    text = unicodedata.normalize("NFC", output).replace("·", ".").replace("Solución", "Solucion")
    return [line for line in map(str.rstrip, text.splitlines()) if line]
