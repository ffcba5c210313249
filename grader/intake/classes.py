"""Open a class: recognise its layout, and say who handed in which files."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError
from grader.i18n import ENGLISH
from grader.intake import limits, platforms
from grader.intake.choosing import Wanted, submission
from grader.intake.files import GIT, File, Unreadable, in_archive, in_folder, is_archive, on_disk
from grader.intake.platforms import PLATFORMS, Claim, Platform
from grader.results import Identity, Submission
from grader.text import decode, one_line

_DEEPEST_WRAPPER = 5
_NOT_A_STUDENT = re.compile(r"(?i)readme(\.\w+)?|report\.txt|course\.toml|\.git")


@dataclass
class HandIn:
    """One student's files, not read yet."""

    student: Identity
    files: list[File] = field(default_factory=list)
    attention: tuple[str, ...] = ()

    def read(self, wanted: Wanted) -> Submission:
        found = submission(self.student, self.files, wanted)
        return replace(found, attention=(*self.attention, *found.attention))


@dataclass(frozen=True)
class Class:
    layout: str
    hand_ins: list[HandIn]
    platform: Platform
    ignored: list[str]


def one_student(path: Path, skip: Iterable[Path] = ()) -> HandIn:
    """A file, an archive, a folder or a checkout."""
    with _reading(path):
        path.lstat()
        if path.is_dir():
            name = path.resolve().name
            return HandIn(_identity(name, name), in_folder(path.resolve(), _resolved(skip)))
    file = on_disk(path)
    name = platforms.plain(file, "").id
    return HandIn(_identity(name, name), [file])


@contextmanager
def open_class(path: Path, wanted: Wanted, skip: Iterable[Path] = ()) -> Iterator[Class]:
    """The files can be read for as long as the block lasts. `skip` is ours, not a student's."""
    with ExitStack() as open_:
        with _reading(path):
            files, root = _listed(path.resolve(), open_, _resolved(skip))
        found = _recognised(files, root, wanted)
        if not found.hand_ins:
            raise InputError(f"{path} holds no submissions")
        yield found


def _resolved(paths: Iterable[Path]) -> frozenset[Path]:
    return frozenset(path.resolve() for path in paths)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except Unreadable as error:
        raise InputError(f"cannot read {path}. {ENGLISH(error.reason)}") from error


def _listed(path: Path, open_: ExitStack, skip: frozenset[Path]) -> tuple[list[File], str]:
    if path.is_dir():
        if (path / "nbgrader_config.py").is_file() and (path / "submitted").is_dir():
            path /= "submitted"
        files = in_folder(path, skip)
        if len(files) != 1 or not is_archive(files[0].name) or not files[0].size:
            return files, path.name
        # A folder with one archive: a download that was not unpacked, or a class of one.
        with suppress(Unreadable):
            inside, root = _listed(path / files[0].name, open_, skip)
            if any(_claims_most(platform, inside, "") for platform in PLATFORMS.values()):
                return inside, root
        return files, path.name
    stream = open_.enter_context(path.open("rb"))
    if is_archive(path.name):
        return in_archive(stream, open_, limits.CLASS_FILES, limits.CLASS_TAR_BYTES), path.stem
    if not re.search(r"(?i)\.(py|ipynb)$", path.name):
        raise InputError(f"{path} is not a folder, a zip or tar archive, a script or a notebook")
    return [on_disk(path)], ""


def _claims_most(platform: Platform, files: list[File], assignment: str) -> bool:
    """The layout is decided for the whole class, since one file's name may fit by chance."""
    tops = {file.parts[0] for file in files if not _NOT_A_STUDENT.fullmatch(file.parts[0])}
    claimed = {file.parts[0] for file in files if platform(file, assignment)}
    if platform is platforms.nbgrader:  # Students who only handed in other assignments are many.
        stamped = any(file.parts[1:] == (assignment, "timestamp.txt") for file in files)
        loose = any(file.read and len(file.parts) < 3 for file in files)
        return bool(claimed) and (stamped or not loose) and (stamped or claimed == tops)
    return 2 * len(claimed) >= len(tops) > 0 if platform is platforms.canvas else bool(claimed)


def _recognised(files: list[File], root: str, wanted: Wanted) -> Class:
    for _ in range(_DEEPEST_WRAPPER):
        for layout, platform in PLATFORMS.items():
            in_submitted = platform is platforms.nbgrader and root == "submitted"
            if in_submitted or _claims_most(platform, files, wanted.stem):
                return _sorted_out(layout, platform, files, wanted.stem)
        if (wrapper := _wrapper(files, wanted)) is None:
            break
        root = wrapper
        files = [f.at(f.parts[1:]) for f in files if f.parts[0] == wrapper and f.parts[1:]]
    cloned = any(file.parts[1:] == (GIT,) for file in files)
    found = _sorted_out(
        "cloned repositories" if cloned else "a plain folder", platforms.plain, files, wanted.stem
    )
    prefix = root.removesuffix("submissions")  # As `gh classroom clone` names its folders.
    if prefix.endswith("-") and all(h.student.id.startswith(prefix) for h in found.hand_ins):
        for hand_in in found.hand_ins:
            login = hand_in.student.id.removeprefix(prefix) or prefix
            hand_in.student = _identity(login, login)
    return found


def _wrapper(files: list[File], wanted: Wanted) -> str | None:
    """The one folder round a class that was zipped again. One student's folder is no wrapper."""
    tops = {file.parts[0] for file in files if not _NOT_A_STUDENT.fullmatch(file.parts[0])}
    inside = [file for file in files if file.parts[1:]]
    if len(tops) != 1 or not inside:
        return None
    own = any(
        len(f.parts) == 2 and (f.name == GIT or (f.read and wanted.names(f.name))) for f in inside
    )
    alone = sum(file.read is not None for file in inside) <= 1
    is_download = any(
        platform(file.at(file.parts[1:]), wanted.stem)
        for platform in PLATFORMS.values()
        for file in inside[:50]
    )
    return tops.pop() if is_download or not (own or alone) else None


def _sorted_out(layout: str, platform: Platform, files: list[File], assignment: str) -> Class:
    claims: dict[tuple[str, str], list[tuple[Claim, File]]] = {}
    strays, ignored = set(), set()
    tops = {file.parts[0] for file in files if platform(file, assignment)}
    for file in files:
        claim = platform(file, assignment)
        if _NOT_A_STUDENT.fullmatch(file.parts[0]):
            ignored.add(file.parts[0])
            continue
        if claim is None and (file.parts[0] in tops or platform is platforms.nbgrader):
            continue  # The student's folder itself, or another assignment's work.
        if claim is None:
            claim = platforms.plain(file, assignment)
            strays.add(claim.id)
        claims.setdefault((claim.id, claim.name), []).append((claim, file))

    hand_ins = [_hand_in(found) for found in claims.values()]
    for hand_in in hand_ins:
        if hand_in.student.id in strays:
            hand_in.attention += (f"Its name does not follow the pattern of {layout}.",)
    if platform is platforms.blackboard:
        _drop_titles(
            [h for h in hand_ins if not h.student.name], [who for who, name in claims if not name]
        )
    _make_ids_unique(hand_ins)
    return Class(layout, hand_ins, platform, sorted(ignored - {GIT}))


def _hand_in(claims: list[tuple[Claim, File]]) -> HandIn:
    latest = max(claim.attempt for claim, _file in claims)
    counted = [(claim, file) for claim, file in claims if claim.attempt == latest]
    first = counted[0][0]
    details = {"id": first.id, "name": first.name, "submitted_at": latest}
    for claim, file in counted:
        with suppress(Unreadable):
            if claim.details and (decoded := decode(file.data())):
                details |= claim.details(decoded.text[:2000])
    student = replace(
        _identity(details["id"], details["name"]),
        late=any(claim.late for claim, _file in counted),
        submitted_at=one_line(details["submitted_at"]) or None,
    )
    return HandIn(student, [file.at(claim.parts) for claim, file in counted if claim.parts])


def _identity(id_: str, name: str) -> Identity:
    return Identity(one_line(id_, 250), one_line(name, 250))


def _drop_titles(without_receipt: list[HandIn], titled: list[str]) -> None:
    """The title is what every name begins with."""
    shared = os.path.commonprefix(titled)
    title = shared[: shared.rfind("_") + 1]
    for hand_in in without_receipt:
        username = hand_in.student.id.removeprefix(title)
        hand_in.student = replace(hand_in.student, id=username, name=username)


def _make_ids_unique(hand_ins: list[HandIn]) -> None:
    """Two names under one id are two students, until a person says otherwise."""
    counts = Counter(hand_in.student.id for hand_in in hand_ins)
    for number, hand_in in enumerate(hand_ins, 1):
        shared = hand_in.student.id
        if counts[shared] > 1:
            hand_in.student = replace(hand_in.student, id=f"{shared} ({number})")
            hand_in.attention += (f"Another submission has the id {shared} too.",)
