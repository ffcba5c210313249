"""Get the code out of one file: a script, a notebook, or text typed into a platform's editor."""

import json
import re
from html.parser import HTMLParser

import msgspec
from msgspec import Struct

from grader.charsets import USUAL_ENCODINGS, decode
from grader.i18n import _
from grader.intake import limits
from grader.intake.files import Unreadable, too_large
from grader.judge.program import Cell, Program

_WEB_PAGE = re.compile(r"(?i)\s*(<!doctype html|<html)")
_NOT_CODE = re.compile(r"(?i)\s*(<!doctype|<\?xml|%pdf-|\{\\rtf)")
_NOTEBOOK = re.compile(r'\s*\{\s*"')
# The handout's notebook and its support.py carry the public tests. They are not the student's work.
_PACKED_TESTS = re.compile(
    r'(?:(?<=PUBLIC_TESTS = ")|(?<=PUBLIC_TESTS = """\n))[A-Za-z0-9+/=\r\n]{1000,}'
)


class _NotebookCell(Struct):
    cell_type: str = ""
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # Version 3.


class _Notebook(Struct):
    """Only what holds code is checked. Outputs and metadata may be as untidy as they like."""

    cells: list[_NotebookCell] | None = None
    worksheets: list["_Notebook"] | None = None  # Version 3.


def program_of(file: str, data: bytes, typed_online: bool = False) -> Program:
    """The content says what a file is. Its extension is often wrong."""
    decoded = decode(data, (*USUAL_ENCODINGS, "latin_1"))  # A comment may hold any byte.
    text_cells: list[Cell] = []
    if decoded and typed_online:
        cells = [Cell(_Typed.text_of(decoded.text))]
    elif decoded and _WEB_PAGE.match(decoded.text):
        raise Unreadable(
            _(
                "It is a web page that was saved under this name, and holds no program. Download "
                "the file itself, from the File menu of Jupyter or Colab."
            )
        )
    elif decoded is None or "\0" in decoded.text.rstrip("\0") or _NOT_CODE.match(decoded.text):
        raise not_a_program()
    elif _NOTEBOOK.match(decoded.text):
        cells, text_cells = _code_and_text_cells(decoded.text)
    else:
        cells = [Cell(decoded.text.rstrip("\0"))]
    cells = [Cell(_PACKED_TESTS.sub("...", cell.text), cell.number) for cell in cells]
    if sum(len(cell.text) + 1 for cell in cells) > limits.CODE_CHARACTERS:
        reason = _(
            "It has over {count} characters of code. A file with only the functions is needed.",
            count=limits.CODE_CHARACTERS,
        )
        raise Unreadable(reason)
    code = tuple(Cell(re.sub(r"\r+\n?", _line_ends, cell.text), cell.number) for cell in cells)
    return Program(file, code, tuple(cell for cell in text_cells if "def" in cell.text))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" if found[0].endswith("\n") else "\n" * len(found[0])


def not_a_program() -> Unreadable:
    return Unreadable(_("It is not a Python script or notebook. The .py or .ipynb file is needed."))


def _code_and_text_cells(text: str) -> tuple[list[Cell], list[Cell]]:
    if sum(map(text.count, ",[{")) > limits.NOTEBOOK_ITEMS:
        raise Unreadable(_("It is too large a notebook. A copy without its outputs is needed."))
    try:
        # Jupyter writes with this module, so its outputs may hold NaN, or half of an emoji.
        notebook = msgspec.convert(json.loads(text, strict=False), _Notebook)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        reason = _("It is a damaged notebook. A new copy, saved from Jupyter, is needed.")
        raise Unreadable(reason) from error
    if notebook.cells is None and notebook.worksheets is None:
        raise not_a_program()
    cells = [cell for sheet in notebook.worksheets or [notebook] for cell in sheet.cells or []]
    code: list[Cell] = []
    other: list[Cell] = []
    for number, cell in enumerate(cells, 1):
        source = "".join(cell.source or cell.input or "").encode("utf-8", "replace").decode()
        (code if cell.cell_type == "code" else other).append(Cell(source, number))
    return code, other


class _Typed(HTMLParser):
    """A rich-text editor keeps lines as blocks or <br>, and indentation as no-break spaces."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._inside = {"pre": 0, "head": 0, "h1": 0}  # Canvas puts the student's name in the h1.

    @classmethod
    def text_of(cls, page: str) -> str:
        if len(page) > limits.ONLINE_TEXT_BYTES:
            raise too_large(limits.ONLINE_TEXT_BYTES)
        parser = cls()
        try:
            parser.feed(page + "\n")  # No close(): it takes quadratic time on unfinished tags.
        except (AssertionError, ValueError) as error:  # How the parser gives up.
            raise not_a_program() from error
        return "".join(parser._pieces).replace("\xa0", " ").strip("\n")

    def handle_starttag(self, tag: str, _attrs: object) -> None:
        self._mark(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag, -1)

    def _mark(self, tag: str, change: int) -> None:
        if tag in self._inside:
            self._inside[tag] = max(self._inside[tag] + change, 0)
        new_block = tag in ("p", "div", "pre", "li") and self._pieces[-1:] != ["\n"]
        if new_block or (tag == "br" and change > 0):
            self._pieces.append("\n")

    def handle_data(self, data: str) -> None:
        between_tags = "\n" in data and not data.strip(" \t\r\n")
        if self._inside["pre"]:
            self._pieces.append(data)
        elif not (between_tags or self._inside["head"] or self._inside["h1"]):
            self._pieces.append(data.lstrip("\r\n") if self._pieces[-1:] == ["\n"] else data)
