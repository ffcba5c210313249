"""Bring the kit's and the queens' catalogues up to date: python -m tools.messages

Give a new language's code as an argument to start its catalogues.
"""

import ast
import sys

from grader import api
from grader.authoring import catalogues
from grader.authoring.commands import translate
from grader.handout.files import TEST_FILE
from grader.i18n import CATALOGUES, LANGUAGES


def texts() -> catalogues.Texts:
    """The kit's own."""
    marked = catalogues.marked_texts(CATALOGUES.parent)
    yield from ((text, where) for text, where in marked if not where.startswith("exercise/"))
    yield from catalogues.docstring_texts(ast.parse(TEST_FILE.read_bytes()), TEST_FILE.name)


if __name__ == "__main__":
    for code in sys.argv[1:] or LANGUAGES[1:]:
        path = CATALOGUES / f"{code}.po"
        print(f"{path}: {catalogues.update(path, texts())} texts to translate or review.")
        translate(api.open_exercise(), code)
