"""Recognise a class's layout. It is decided for the whole, since one name may fit by chance."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from grader.i18n import Message
from grader.intake import gradescope_export, platforms
from grader.intake.choosing import Wanted, may_be_work, submission
from grader.intake.files import GIT, File, stem
from grader.intake.platforms import PLATFORMS, Platform
from grader.results import Identity
from grader.text import folded

_NOT_A_STUDENT = re.compile(
    r"(?i)readme(\.\w+)?|(report|errors)\.txt|course\.toml|submission_metadata\.yml|\.git"
)
DRAFT_WORDS = {"v", "copy", "copia", "of", "de", "final", "old", "new", "backup", "draft"}
_DEEPEST_WRAPPER = 5
PLAIN = Message("a plain folder")
_CLONES = Message("cloned repositories")


class Layout(NamedTuple):
    title: Message
    platform: Platform
    files: list[File]  # Without the folders round the class.
    root: str  # The name of the innermost of those.


def recognise(files: list[File], root: str, wanted: Wanted) -> Layout:
    """A lone folder is a wrapper if a class is found inside it, and else it is one student's."""
    whole = _plain(files, root)
    for _ in range(_DEEPEST_WRAPPER):
        tops = students_names(files, wanted)
        fits = {platform: _fit(platform, files, tops, root, wanted.stem) for platform in PLATFORMS}
        if fits[best := max(fits, key=fits.__getitem__)]:
            return Layout(PLATFORMS[best], best, files, root)
        if {"nbgrader_config.py", "submitted"} <= tops:
            tops = {"submitted"}
        if len(tops) != 1:
            is_inside = files is not whole.files and _is_a_class(files, wanted)
            return _plain(files, root) if is_inside else whole
        root = tops.pop()
        files = [
            file.at(file.parts[1:]) for file in files if file.parts[0] == root and file.parts[1:]
        ]
    return whole


def _plain(files: list[File], root: str) -> Layout:
    cloned = any(file.parts[1:] == (GIT,) for file in files)
    return Layout(_CLONES if cloned else PLAIN, platforms.plain, files, root)


def students_names(files: list[File], wanted: Wanted) -> set[str]:
    """The names at the top, less those that a platform or the handout put there."""
    tops = {top for top in {file.parts[0] for file in files} if not _NOT_A_STUDENT.fullmatch(top)}
    return tops.difference(wanted.tools) if has_the_handout(files, wanted) else tops


def has_the_handout(files: list[File], wanted: Wanted) -> bool:
    tops = {file.parts[0] for file in files}
    return f"test_{wanted.stem}.py" in tops and not tops.isdisjoint({"support", "support.py"})


def several_have_work(files: list[File], wanted: Wanted) -> bool:
    """By what the files define. The handout's name, or a draft's, is no sign of a student."""
    tops, by_student = students_names(files, wanted), defaultdict(list)
    for file in files:
        student = platforms.plain(file, wanted.stem).id
        if file.parts[0] in tops and not _is_a_draft(student, wanted.stem):
            by_student[student].append(file)
    read = (submission(Identity(id_, id_), own, wanted) for id_, own in by_student.items())
    with_work = (found for found in read if any(map(wanted.is_in, found.programs)))
    return len(list(islice(with_work, 2))) == 2


def _is_a_draft(name: str, assignment: str) -> bool:
    words = set(re.findall(r"[^\W\d]+", folded(name)))
    return bool(words) and words - {assignment} <= DRAFT_WORDS  # A bare number is an id.


def _is_a_class(files: list[File], wanted: Wanted) -> bool:
    """Names are enough, unless something at the top is what one student's project would have."""
    at_top = {stem(file.name).lower() for file in files if len(file.parts) == 1 and file.read}
    is_a_project = wanted.stem in at_top or any(file.parts == (GIT,) for file in files)
    named = {platforms.plain(file, wanted.stem).id for file in files if may_be_work(file)}
    return (len(named) > 1 and not is_a_project) or several_have_work(files, wanted)


def _fit(platform: Platform, files: list[File], tops: set[str], root: str, assignment: str) -> int:
    """How many of the names at the top are the platform's, or 0 if the class cannot be."""
    claimed = {file.parts[0] for file in files if platform(file, assignment)}
    if platform is platforms.canvas:
        plausible = 2 * len(claimed) >= len(tops) and platforms.numbered_like_canvas(claimed)
    elif platform is platforms.nbgrader:  # A student's own folder may be named so too.
        stamped = any(file.parts[1:] == (assignment, "timestamp.txt") for file in files)
        plausible = stamped or root == "submitted"
    elif platform is platforms.gradescope:
        plausible = gradescope_export.metadata_among(files) is not None
    else:
        plausible = True
    return len(claimed) if plausible else 0
