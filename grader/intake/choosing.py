"""From all that one student handed in, pick the files that may hold the work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from difflib import get_close_matches
from typing import NamedTuple

from grader.flags import Flag
from grader.i18n import _
from grader.intake import limits
from grader.intake.archives import Room, in_bytes, is_archive
from grader.intake.files import File, Unreadable, stem, too_many
from grader.intake.programs import not_a_program, program_of
from grader.judge import modules
from grader.judge.program import Program
from grader.results import Identity, Refusal, Submission
from grader.text import folded

ONLINE_TEXT = "onlinetext.html"
_PYTHON = re.compile(r"(?i)\.(py|pyw|ipynb)\b")
_TEXT = re.compile(r"(?i)\.(txt|json)$")
_OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z)$")
# A project's usual other files, which are no sign that the work is elsewhere.
_FROM_A_PROJECT = re.compile(
    r"(?i)(readme|license|requirements)(\.md|\.txt)?|examples\.json|.*\.(ini|toml|yml|cfg)"
)
_DEFINED = re.compile(r"(?:def|class)\s+(\w{1,40})|^(\w{1,40})\s*=\s*lambda", re.MULTILINE)
_MISSPELLINGS_TRIED = 50


class Wanted(NamedTuple):
    """How the work is told from the rest: by its file's name, or the functions that it defines."""

    stem: str
    functions: Sequence[str]
    tools: Sequence[str] = ()  # The files and folders that the handout has beside the work.

    def names(self, file: str) -> bool:
        return folded(file.rpartition("/")[2]).startswith(folded(self.stem))

    def is_a_students_own(self, program: Program) -> bool:
        is_written = any(cell.text.strip() for cell in program.cells)
        return is_written and set(self.tools).isdisjoint(program.file.split("/"))

    def is_in(self, program: Program) -> bool:
        defined = [a or b for cell in program.cells for a, b in _DEFINED.findall(cell.text)]
        wanted = [name.lower() for name in self.functions]
        return any(name in defined for name in self.functions) or any(
            get_close_matches(folded(name).replace(" ", ""), wanted, 1, 0.85)
            for name in defined[:_MISSPELLINGS_TRIED]
        )


def may_be_work(file: File) -> bool:
    """By its name alone."""
    return bool(_PYTHON.search(file.name)) or is_archive(file.name)


def submission(student: Identity, files: Iterable[File], wanted: Wanted) -> Submission:
    with ExitStack() as open_:
        reader = _Reader(wanted, open_)
        programs = list(reader.programs([file for file in files if file.read], depth=0))
    # A copy is graded once, under the plainest name.
    programs.sort(key=lambda program: (not wanted.names(program.file), len(program.file)))
    distinct = list({program.cells: program for program in reversed(programs)}.values())[::-1]
    likely = [p for p in distinct if len(distinct) == 1 or wanted.names(p.file) or wanted.is_in(p)]
    chosen = likely or [program for program in distinct if _PYTHON.search(program.file)]
    own = [program for program in programs if wanted.is_a_students_own(program)]
    imports = {program.file: modules.imported_by(program, own) for program in chosen}
    imported = {module for found in imports.values() for module in found.values()}
    passed_over = [p for p in distinct if p not in {*chosen, *imported} and p in own]
    # A module counts as a part of what imports it, unless it has the name that was asked for.
    whole = [p for p in chosen if p not in imported or wanted.names(p.file)] or chosen
    chosen = [modules.joined(program, imports[program.file]) for program in whole]
    flags = []
    if len(chosen) > limits.PROGRAMS:
        note = _(
            "Only {some} of its {all} programs were graded.", some=limits.PROGRAMS, all=len(chosen)
        )
        flags.append(Flag("too-many-programs", note))
    elif chosen and not any(program.code.strip() for program in chosen):
        flags.append(Flag("empty-file", _("Its file is empty, so the upload may have failed.")))
    # Beside an untouched skeleton, such a file may be the work under other names.
    other = _("The file has code, but none of the functions that were asked for.")
    refusals = [*reader.refusals, *(Refusal(program.file, other) for program in passed_over)]
    refusals.sort(key=lambda refusal: not refusal.is_program)
    return Submission(student, tuple(chosen[: limits.PROGRAMS]), tuple(refusals[:10]), tuple(flags))


class _Reader:
    def __init__(self, wanted: Wanted, open_: ExitStack) -> None:
        self.refusals: list[Refusal] = []
        self._wanted = wanted
        self._open = open_
        self._room = Room(limits.STUDENT_FILES, limits.STUDENT_BYTES)
        self._opened = 0

    def programs(self, files: list[File], depth: int) -> Iterator[Program]:
        # The handout's own page or data is no failed attempt at a program.
        files = [f for f in files if may_be_work(f) or f.name not in self._wanted.tools]
        for file in sorted(files, key=self._likeliest_first):
            try:
                if is_archive(file.name):
                    yield from self.programs(self._unpacked(file, depth), depth + 1)
                elif len(files) == 1 or not _FROM_A_PROJECT.fullmatch(file.name):
                    yield self._program(file)
            except Unreadable as error:
                self.refusals.append(Refusal(file.path, error.reason, self._is_meant(file, files)))

    def _likeliest_first(self, file: File) -> tuple[bool, bool, bool, int]:
        """So that a limit, if one is reached, falls on the rest."""
        name = file.name
        return is_archive(name), not self._wanted.names(name), not _PYTHON.search(name), file.size

    def _is_meant(self, file: File, among: list[File]) -> bool:
        if is_archive(file.name) or _OTHER_ARCHIVE.search(file.name):
            return True
        stands_out = len(among) < 4 or self._wanted.names(file.name) or ".ipynb" in file.name
        return bool(_PYTHON.search(file.name)) and (
            stands_out or self._opened > limits.OPENED_FILES
        )

    def _read(self, file: File) -> bytes:
        self._opened += 1
        if self._opened > limits.OPENED_FILES:
            raise too_many(limits.OPENED_FILES)
        self._room.spend(size=file.size if file.size <= limits.FILE_BYTES else 0)
        return file.data()

    def _program(self, file: File) -> Program:
        if _OTHER_ARCHIVE.search(file.name):
            raise Unreadable(
                _("This kind of archive cannot be opened. A zip, or the file itself, is needed.")
            )
        is_python, typed_online = _PYTHON.search(file.name), file.parts == (ONLINE_TEXT,)
        if is_python or typed_online or _TEXT.search(file.name) or stem(file.name) == file.name:
            program = program_of(file.path, self._read(file), typed_online)
            if is_python or self._wanted.is_in(program):
                return program
        raise not_a_program()

    def _unpacked(self, file: File, depth: int) -> list[File]:
        if depth >= limits.NESTED_ARCHIVES:
            raise Unreadable(_("It has too many archives inside archives. One zip is enough."))
        inside = in_bytes(self._read(file), self._open, self._room)
        return [inner.at((*file.parts, *inner.parts)) for inner in inside if inner.read]
