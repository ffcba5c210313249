"""The texts that students read, and the catalogues that translate them."""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from grader.disk import write_whole
from grader.grading.exercise import Exercise
from grader.handout.translating import paragraphs
from grader.i18n import Translator

_METHODS = [("**.py", "python"), ("**.html", "jinja2"), ("**.jinja", "jinja2")]
_OPTIONS = {pattern: {"silent": "false"} for pattern, _method in _METHODS}
Texts = Iterator[tuple[str, str]]  # Each with the file that it comes from.


def marked_texts(folder: Path) -> Texts:
    for file, _line, text, *_rest in extract_from_dir(folder, _METHODS, _OPTIONS, {"_": None}):
        yield str(text), Path(file).as_posix()


def docstring_texts(node: ast.Module | ast.FunctionDef, where: str) -> Texts:
    return ((paragraph, where) for paragraph in paragraphs(ast.get_docstring(node) or ""))


def texts_of(exercise: Exercise) -> Texts:
    """Those that the kit does not translate itself are the exercise's to translate."""
    yield from marked_texts(exercise.folder)
    solution, settings = exercise.solution, exercise.settings
    for node in [solution.tree, *exercise.solution.documented_parts(exercise.tasks)]:
        yield from docstring_texts(node, "solution")  # type: ignore[arg-type]
    for path in sorted(exercise.folder.glob("handout/[!_]*.py")):
        yield from docstring_texts(ast.parse(path.read_bytes()), f"handout/{path.name}")
    yield from ((text, "exercise.toml") for text in filter(None, [settings.title, *settings.parts]))
    for check in exercise.checks.all:
        yield check.title.template, "checks"
    for path in sorted(exercise.folder.glob("checks/**/*.py")):
        asserts = (
            node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Assert)
        )
        yield from (
            (str(n.msg.value), "checks") for n in asserts if isinstance(n.msg, ast.Constant)
        )
    for mistake in exercise.own_mistakes:
        yield from ((text.template, "mistakes") for text in (mistake.title, mistake.hint))


def untranslated(exercise: Exercise, say: Translator) -> list[str]:
    if say.language == exercise.settings.language:
        return []
    return [text for text in dict(texts_of(exercise)) if not say.knows(text)]


def update(path: Path, texts: Iterable[tuple[str, str]]) -> int:
    """A text that was edited keeps its old translation, marked `fuzzy`. Counts what needs work."""
    wanted = Catalog(fuzzy=False)
    for text, where in texts:
        wanted.add(text, locations=[(where, 0)])
    catalogue = read_po(io.BytesIO(path.read_bytes())) if path.is_file() else Catalog(fuzzy=False)
    catalogue.update(wanted, no_fuzzy_matching=False)
    write_whole(path, as_bytes(catalogue))
    return sum(entry.fuzzy or not entry.string for entry in catalogue if entry.id)


def as_bytes(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    file.write(b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n')
    write_po(file, catalogue, 100, omit_header=True, ignore_obsolete=True, include_lineno=False)
    return file.getvalue()
