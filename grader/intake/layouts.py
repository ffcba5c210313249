"""Recognise a class's layout. It is decided for the whole, since one name may fit by chance."""

import re
from typing import NamedTuple

from grader.intake import platforms
from grader.intake.archives import is_archive
from grader.intake.files import GIT, File, stem
from grader.intake.platforms import PLATFORMS, Platform

NOT_A_STUDENT = re.compile(r"(?i)readme(\.\w+)?|report\.txt|course\.toml|\.git")
_PROGRAM = re.compile(r"(?i)\.(py|ipynb)\b")
_DEEPEST_WRAPPER = 5


class Layout(NamedTuple):
    title: str
    platform: Platform
    files: list[File]  # Without the folders round the class.
    root: str  # The name of the innermost of those.


def recognise(files: list[File], root: str, assignment: str) -> Layout:
    """A lone folder is a wrapper if a class is found inside it, and else it is one student's."""
    whole = _plain(files, root)
    for _ in range(_DEEPEST_WRAPPER):
        fits = {title: _fit(fn, files, root, assignment) for title, fn in PLATFORMS.items()}
        if fits[best := max(fits, key=fits.__getitem__)]:
            return Layout(best, PLATFORMS[best], files, root)
        tops = _tops(files)
        if {"nbgrader_config.py", "submitted"} <= tops:
            tops = {"submitted"}
        if len(tops) != 1:
            return _plain(files, root) if _is_a_class(files, assignment) else whole
        root = tops.pop()
        files = [
            file.at(file.parts[1:]) for file in files if file.parts[0] == root and file.parts[1:]
        ]
    return whole


def _plain(files: list[File], root: str) -> Layout:
    cloned = any(file.parts[1:] == (GIT,) for file in files)
    return Layout(
        "cloned repositories" if cloned else "a plain folder", platforms.plain, files, root
    )


def _tops(files: list[File]) -> set[str]:
    return {top for top in {file.parts[0] for file in files} if not NOT_A_STUDENT.fullmatch(top)}


def _is_a_class(files: list[File], assignment: str) -> bool:
    """Several have programs, and nothing at the top is what one student's project would have."""
    at_top = {stem(file.name).lower() for file in files if len(file.parts) == 1 and file.read}
    if assignment in at_top or any(file.parts == (GIT,) for file in files):
        return False
    with_work = [file for file in files if _PROGRAM.search(file.name) or is_archive(file.name)]
    return len({platforms.plain(file, assignment).id for file in with_work}) > 1


def _fit(platform: Platform, files: list[File], root: str, assignment: str) -> int:
    """How many of the names at the top are the platform's, or 0 if the class cannot be."""
    tops = _tops(files)
    claimed = {file.parts[0] for file in files if platform(file, assignment)}
    if platform is platforms.canvas:
        plausible = 2 * len(claimed) >= len(tops) and platforms.numbered_like_canvas(claimed)
    elif platform is platforms.nbgrader:  # A student's own folder may be named so too.
        stamped = any(file.parts[1:] == (assignment, "timestamp.txt") for file in files)
        plausible = stamped or root == "submitted"
    else:
        plausible = True
    return len(claimed) if plausible else 0
