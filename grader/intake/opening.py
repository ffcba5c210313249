"""List the files of a class, through the archive that may stand for it."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.errors import InputError
from grader.intake import layouts, limits, platforms
from grader.intake.archives import Room, in_archive, in_bytes, is_archive
from grader.intake.choosing import Wanted
from grader.intake.files import File, Unreadable, in_folder, on_disk, stem
from grader.intake.layouts import Layout, recognise


def layout_of(path: Path, open_: ExitStack, skip: frozenset[Path], wanted: Wanted) -> Layout:
    files, root = _listed(path, open_, skip)
    layout = recognise(files, root, wanted)
    names = layouts.students_names(files, wanted)
    theirs = [file for file in files if file.read and file.parts[0] in names]
    if len(names) != 1 or len(theirs) != 1 or layout.platform is not platforms.plain:
        return layout
    [lone] = theirs
    if lone.size and is_archive(lone.name):
        # A download that was not unpacked, or was packed again. Or else a class of one.
        with suppress(Unreadable):
            inside = recognise(_unpacked(lone, open_), stem(lone.name), wanted)
            is_a_download = inside.platform not in (platforms.plain, platforms.nbgrader)
            if is_a_download or layouts.several_have_work(inside.files, wanted):
                return inside
    return layout


def _listed(path: Path, open_: ExitStack, skip: frozenset[Path]) -> tuple[list[File], str]:
    if path.is_dir():
        return in_folder(path, skip), path.name
    if is_archive(path.name):
        room = Room(limits.CLASS_FILES, limits.CLASS_TAR_BYTES)
        return in_archive(open_.enter_context(path.open("rb")), open_, room), stem(path.name)
    path.stat()
    if not re.search(r"(?i)\.(py|ipynb)$", path.name):
        raise InputError(f"{path} is not a folder, a zip or tar archive, a script or a notebook")
    return [on_disk(path)], ""


def _unpacked(archive: File, open_: ExitStack) -> list[File]:
    if archive.location:
        return _listed(archive.location, open_, frozenset())[0]
    return in_bytes(archive.data(), open_, Room(limits.STUDENT_FILES, limits.STUDENT_BYTES))
