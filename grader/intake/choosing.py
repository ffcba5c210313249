"""From all that one student handed in, pick the files that may hold the work."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from difflib import get_close_matches
from typing import NamedTuple

from grader.i18n import _
from grader.intake import limits
from grader.intake.files import File, Unreadable, in_archive, is_archive, too_large
from grader.intake.programs import cells_of, not_a_program
from grader.results import Identity, Program, Refusal, Submission
from grader.text import folded

ONLINE_TEXT = "onlinetext.html"
_PYTHON = re.compile(r"(?i)\.(py|pyw|ipynb)\b")
_MAYBE_PYTHON = re.compile(r"(?i)^[^.]+$|\.(txt|json)$")
_OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z)$")
_DEFINED = re.compile(r"def\s+(\w{1,40})|^(\w{1,40})\s*=\s*lambda", re.MULTILINE)


class Wanted(NamedTuple):
    """How the work is told from the rest: by its file's name, or the functions that it defines."""

    stem: str
    functions: Sequence[str]

    def names(self, file: str) -> bool:
        return folded(file.rpartition("/")[2]).startswith(self.stem)

    def is_in(self, program: Program) -> bool:
        defined = {a or b for cell in program.cells for a, b in _DEFINED.findall(cell.text)}
        wanted = [name.lower() for name in self.functions]
        return any(name in defined for name in self.functions) or any(
            get_close_matches(folded(name).replace(" ", ""), wanted, 1, 0.85) for name in defined
        )


def submission(student: Identity, files: Iterable[File], wanted: Wanted) -> Submission:
    with ExitStack() as open_:
        reader = _Reader(wanted, open_)
        try:
            programs = list(reader.programs([file for file in files if file.read], depth=0))
        except Unreadable as error:
            return Submission(student, refusals=(Refusal(reader.current, error.reason, True),))
    # A copy is graded once, under the plainest name.
    programs.sort(key=lambda program: (not wanted.names(program.file), len(program.file)))
    distinct = list({program.cells: program for program in reversed(programs)}.values())[::-1]
    likely = [p for p in distinct if len(distinct) == 1 or wanted.names(p.file) or wanted.is_in(p)]
    chosen = likely or [program for program in distinct if _PYTHON.search(program.file)]
    attention: tuple[str, ...] = ()
    if len(chosen) > limits.PROGRAMS:
        attention = (f"Only {limits.PROGRAMS} of its {len(chosen)} programs were graded.",)
    refusals = sorted(reader.refusals, key=lambda refusal: not refusal.is_program)
    return Submission(student, tuple(chosen[: limits.PROGRAMS]), tuple(refusals[:10]), attention)


class _Reader:
    def __init__(self, wanted: Wanted, open_: ExitStack) -> None:
        self.refusals: list[Refusal] = []
        self.current = ""
        self._wanted = wanted
        self._open = open_
        self._bytes = 0
        self._files = 0

    def programs(self, files: list[File], depth: int) -> Iterator[Program]:
        self._files += len(files)
        for file in files:
            self.current = file.path
            readable = is_archive(file.name) or file.name == ONLINE_TEXT or self._may_be_code(file)
            self._bytes += file.size if readable and file.size <= limits.FILE_BYTES else 0
            if self._bytes > limits.STUDENT_BYTES:
                raise too_large(limits.STUDENT_BYTES)
            inside: list[File] = []
            try:
                if is_archive(file.name):
                    inside = self._unpacked(file, depth)
                elif readable:
                    yield from self._program(file)
                elif not _is_from_a_project(file):
                    raise _other_archive() if _OTHER_ARCHIVE.search(file.name) else not_a_program()
            except Unreadable as error:
                packed = is_archive(file.name) or _OTHER_ARCHIVE.search(file.name)
                meant = bool(packed or (_PYTHON.search(file.name) and self._is_meant(file, files)))
                self.refusals.append(Refusal(file.path, error.reason, meant))
            yield from self.programs(inside, depth + 1) if inside else ()

    def _may_be_code(self, file: File) -> bool:
        return bool(_PYTHON.search(file.name) or _MAYBE_PYTHON.search(file.name))

    def _is_meant(self, file: File, among: list[File]) -> bool:
        return len(among) < 4 or self._wanted.names(file.name)

    def _program(self, file: File) -> Iterator[Program]:
        program = Program(file.path, cells_of(file.data(), file.name == ONLINE_TEXT))
        if _PYTHON.search(file.name) or self._wanted.is_in(program):
            yield program
        elif not _is_from_a_project(file):
            raise not_a_program()

    def _unpacked(self, file: File, depth: int) -> list[File]:
        if depth >= limits.NESTED_ARCHIVES:
            raise Unreadable(_("It has too many archives inside archives. One zip is enough."))
        room = max(limits.STUDENT_FILES - self._files, 0), limits.STUDENT_BYTES - self._bytes
        inside = [f for f in in_archive(io.BytesIO(file.data()), self._open, *room) if f.read]
        self._bytes += 0 if file.name.lower().endswith("zip") else sum(f.size for f in inside)
        return [inner.at((*file.parts, *inner.parts)) for inner in inside]


def _is_from_a_project(file: File) -> bool:
    """The handout's own other files, which are no sign that the work is elsewhere."""
    known = re.search(r"(?i)^(readme|license|requirements)|\.(ini|toml|yml|cfg)$", file.name)
    return len(file.parts) > 1 and (bool(known) or file.name == "examples.json")


def _other_archive() -> Unreadable:
    return Unreadable(
        _("This kind of archive cannot be opened. A zip, or the file itself, is needed.")
    )
