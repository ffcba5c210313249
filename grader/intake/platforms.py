"""Each platform's naming: a function that says whose file a path is, or None if it cannot."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from grader.i18n import Message, _
from grader.intake.choosing import ONLINE_TEXT
from grader.intake.files import File, Parts, stem


class Claim(NamedTuple):
    """Whose a file is, as its path in the platform's download says."""

    id: str
    name: str
    parts: Parts  # The path as the student named it. Empty for what is not the student's work.
    attempt: str = ""  # Of several attempts, the one that sorts last counts.
    late: bool = False
    details: Callable[[str], dict[str, str]] | None = None  # Reads name or time from this file.
    login: str = ""
    is_group: bool = False  # The platform says so. Most do not.


Platform = Callable[[File, str], Claim | None]  # The second argument is the assignment's name.

_MOODLE = re.compile(
    r"(?P<name>[^_]*)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?"
)
_TIME = r"\d{4}(?:-\d\d){5}"
_VPL_STUDENT = re.compile(r"(?P<name>.*?) (?P<id>\d+)(?: (?P<login>\S*))?")
_GRADESCOPE = re.compile(r"submission_\d+")
_BLACKBOARD = re.compile(
    rf"(?P<title>.+?)_(?P<id>[^_]+)_[^\W\d_]+_(?P<time>{_TIME})(?:\.txt|_(?P<file>.+))"
)
_CANVAS_END = r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<kind>text|link)\.html)"
_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)" + _CANVAS_END),
    # Canvas keeps the marks that go with a letter, which Python's \w does not take.
    re.compile(r"(?P<name>[\w\x80-\U0010ffff-]*?)(?P<late>_(?i:late))?_(?P<id>\d+)" + _CANVAS_END),
)


def moodle(file: File, _assignment: str) -> Claim | None:
    if found := _MOODLE.fullmatch(file.parts[0]):
        parts = (*filter(None, [found["file"]]), *file.parts[1:])
        return Claim(found["id"] or found["name"], found["name"], parts)
    return None


def vpl(file: File, _assignment: str) -> Claim | None:
    student = _VPL_STUDENT.fullmatch(file.parts[0])
    attempt = re.fullmatch(rf"({_TIME})(\.ceg)?", file.parts[1]) if file.parts[1:] else None
    if not (student and attempt):
        return None
    is_group = student["name"].endswith(" Group") and not student["login"]
    name = student["name"].removesuffix(" Group") if is_group else student["name"]
    claim = Claim(student["id"], name, (), login=student["login"] or "", is_group=is_group)
    if attempt[2]:  # VPL's own results for that attempt.
        return claim
    return claim._replace(parts=file.parts[2:], attempt=_iso(attempt[1]))


def gradescope(file: File, _assignment: str) -> Claim | None:
    """The folder's name says nothing of the students: the export's metadata has them."""
    folder = file.parts[0]
    return Claim(folder, folder, file.parts[1:]) if _GRADESCOPE.fullmatch(folder) else None


def blackboard(file: File, _assignment: str) -> Claim | None:
    """Titles and usernames may both hold `_`, so the id keeps the title until all are known."""
    if found := _BLACKBOARD.fullmatch(file.parts[0]):
        who, when = f"{found['title']}_{found['id']}", _iso(found["time"])
        if found["file"]:
            return Claim(who, "", (found["file"], *file.parts[1:]), when)
        return Claim(who, "", (), when, details=_receipt)
    return None


def _receipt(text: str) -> dict[str, str]:
    found = re.match(r"\s*[^:\n]+:\s*(.*?)\s*\((\S+)\)\s*$", text, re.MULTILINE)
    return {"name": found[1], "id": found[2]} if found else {}


def canvas(file: File, _assignment: str) -> Claim | None:
    if found := _canvas_name(file.parts[0]):
        name = found["file"] or (ONLINE_TEXT if found["kind"] == "text" else "link.html")
        return Claim(found["id"], found["name"], (name, *file.parts[1:]), late=bool(found["late"]))
    return None


def _canvas_name(name: str) -> re.Match[str] | None:
    return _CANVAS[0].fullmatch(name) or _CANVAS[1].fullmatch(name)


def numbered_like_canvas(names: set[str]) -> bool:
    """Canvas numbers each upload, so task_1_2_ana.py and task_1_2_beto.py are not its names."""
    uploads = [found for found in map(_canvas_name, names) if found and found["upload"]]
    files = {(found["id"], found["upload"], stem(found["file"])) for found in uploads}
    return len(files) == len({file[:2] for file in files})


def nbgrader(file: File, assignment: str) -> Claim | None:
    student, *rest = file.parts
    if rest[1:] == ["timestamp.txt"] and rest[0] == assignment:
        return Claim(student, student, (), details=lambda text: {"submitted_at": text.strip()[:80]})
    return Claim(student, student, (*rest[1:],)) if rest[:1] == [assignment] else None


def plain(file: File, _assignment: str) -> Claim:
    is_file = len(file.parts) == 1 and file.read is not None
    student = stem(file.name) if is_file else file.parts[0]
    return Claim(student, student, file.parts)


def _iso(time: str) -> str:
    try:
        return str(datetime(*map(int, time.split("-"))))  # type: ignore[arg-type]
    except ValueError:
        return time


# Of two that fit as many names, the first is taken. Canvas's pattern is the loosest.
PLATFORMS: dict[Platform, Message] = {
    moodle: _("a Moodle download"),
    vpl: _("a Moodle VPL download"),
    gradescope: _("a Gradescope export"),
    blackboard: _("a Blackboard download"),
    canvas: _("a Canvas download"),
    nbgrader: _("nbgrader's submitted folder"),
}
