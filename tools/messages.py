"""Bring each catalogue up to date with the texts that students read: python -m tools.messages

Give a new language's code as an argument to start its catalogue.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from grader.exercise import material
from grader.exercise.queens import EXERCISE
from grader.handout.translating import paragraphs
from grader.i18n import CATALOGUES, LANGUAGES

_METHODS = [("**.py", "python"), ("**.html", "jinja2"), ("**.jinja", "jinja2")]
_OPTIONS = {pattern: {"silent": "false"} for pattern, _method in _METHODS}


def texts() -> Iterator[tuple[str, str]]:
    """Each English text, with the file that it comes from."""
    for file, _line, text, _comments, _context in extract_from_dir(
        CATALOGUES.parent, _METHODS, _OPTIONS, keywords={"_": None}
    ):
        yield str(text), Path(file).as_posix()
    tree = ast.parse(material.SOURCE)
    documented = [(node, "solution") for node in tree.body if isinstance(node, ast.FunctionDef)]
    scripts = material.scripts(list(EXERCISE.tasks))
    modules = [(ast.parse(path.read_text("utf-8")), name) for name, path in scripts.items()]
    for node, where in [(tree, "solution"), *documented, *modules]:
        assert isinstance(node, ast.Module | ast.FunctionDef)
        for paragraph in paragraphs(ast.get_docstring(node) or ""):
            yield paragraph, where


def catalogue(language: str) -> Catalog:
    path = CATALOGUES / f"{language}.po"
    if not path.exists():
        return Catalog(locale=language)
    with path.open("rb") as file:
        return read_po(file)


def update(language: str) -> None:
    old, new = catalogue(language), Catalog(locale=language, project="queens-kit", fuzzy=False)
    for text, where in texts():
        known = old.get(text)
        new.add(text, known.string if known else "", locations=[(where, 0)])
    with (CATALOGUES / f"{language}.po").open("wb") as file:
        file.write(b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n')
        write_po(file, new, width=100, omit_header=True, include_lineno=False)
    print(f"{language}: {sum(not entry.string for entry in new if entry.id)} texts to translate")


if __name__ == "__main__":
    for code in sys.argv[1:] or LANGUAGES[1:]:
        update(code)
