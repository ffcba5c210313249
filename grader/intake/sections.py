"""Tell a section's folder, which holds several students, from one student's."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import islice
from typing import NamedTuple

from grader.intake import limits
from grader.intake.archives import Room, in_bytes, is_archive
from grader.intake.choosing import Wanted, submission
from grader.intake.files import File, Unreadable, stem
from grader.intake.layouts import DRAFT_WORDS
from grader.results import Identity
from grader.text import folded

SEVERAL_STUDENTS = "several-students"  # The id of the flag on such a folder.
_NAMES_READ = 10
_PROJECT_WORDS = (
    "src code codigo main test tests teste testes prueba pruebas solution solucion solucao "
    "borrador rascunho version versao part parte exercise ejercicio exercicio"
).split()


class Sections(NamedTuple):
    """The supposed students that may be sections, each with the names in it."""

    names: dict[str, list[str]]
    hold_most_people: bool  # If not, each could as well be one student with several files.


def sections(students: Mapping[str, list[File]], wanted: Wanted) -> Sections:
    found: dict[str, list[str]] = {}
    for name, files in students.items():
        with ExitStack() as open_:
            if authors := _authors(name, _inside(files, open_), wanted):
                found[name] = authors
    # Where most names come back in other folders, they are a file's and not a person's.
    times = Counter(author for authors in found.values() for author in authors)
    people = sum(count == 1 for count in times.values())
    if 2 * people >= len(times) and people > len(students) - len(found):
        return Sections(found, hold_most_people=True)
    odd = {name: authors for name, authors in found.items() if 1 in map(times.get, authors)}
    return Sections(odd, hold_most_people=False)


def _inside(files: list[File], open_: ExitStack) -> list[File]:
    """The files, from the first level at which there is more than one name."""
    files = [file for file in files if file.read]
    if len(files) == 1 and is_archive(files[0].name):
        with suppress(Unreadable):
            room = Room(limits.STUDENT_FILES, limits.STUDENT_BYTES)
            files = [file for file in in_bytes(files[0].data(), open_, room) if file.read]
    while len({file.parts[0] for file in files}) == 1 and all(file.parts[1:] for file in files):
        files = [file.at(file.parts[1:]) for file in files]
    return files


def _authors(folder: str, files: list[File], wanted: Wanted) -> list[str]:
    """Names under which the same function is written. Parts of one work do not repeat one."""
    usual = {*DRAFT_WORDS, *_PROJECT_WORDS, *_words(wanted.stem), *_words(folder)}
    by_name = defaultdict(list)
    for file in files:
        name = stem(file.parts[0])
        own = [word for word in _words(name) if word not in usual]
        numbers = re.findall(r"\d+" if own or name.isdecimal() else r"\d{3,}", name)
        is_a_draft = bool(DRAFT_WORDS.intersection(_words(name)) - {"de"})
        if file.parts[0] not in wanted.tools and (own or numbers):
            by_name[(*own, *([] if is_a_draft else numbers))].append(file)
    if len(by_name) < 2:
        return []
    writers = defaultdict(list)
    for theirs in islice(by_name.values(), _NAMES_READ):
        programs = submission(Identity("", ""), theirs, wanted).programs
        code = "\n".join(program.code for program in programs)
        for function in set(re.findall(r"def\s+(\w+)", code)).intersection(wanted.functions):
            writers[function].append(theirs[0].parts[0])
    return sorted({name for names in writers.values() if names[1:] for name in names})


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d]+", folded(name))
