"""Open a class, and say who handed in which files."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.charsets import decode
from grader.errors import InputError
from grader.flags import Flag
from grader.i18n import ENGLISH, _
from grader.intake import gradescope_export, layouts, platforms
from grader.intake.choosing import Wanted
from grader.intake.files import GIT, File, Unreadable, in_folder, on_disk
from grader.intake.hand_ins import HandIn
from grader.intake.layouts import Layout
from grader.intake.opening import layout_of
from grader.intake.own_files import earlier_reports
from grader.intake.platforms import Claim, Platform
from grader.intake.sections import SEVERAL_STUDENTS, sections
from grader.results import Identity
from grader.text import one_line


@dataclass(frozen=True)
class Class:
    """A download, sorted by student. `ignored` has the names in it that are nobody's work."""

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
            ours = _resolved([*skip, *earlier_reports(path)])
            layout = layout_of(path.resolve(), open_, ours, wanted)
        if layout.platform is platforms.plain and _is_one_project(layout.files, wanted):
            raise InputError(f"{path} is one student's folder. Use `queens check` for it.")
        found = _sorted_out(layout, wanted)
        # An empty folder, or one with a PDF beside the reports, could still be somebody's.
        found.ignored.extend(
            sorted(p.name for p in ours if p.parent == path.resolve() and p.is_dir())
        )
        if not found.hand_ins:
            raise InputError(f"{path} holds no submissions")
        if layout.title == layouts.PLAIN and found.hand_ins[1:]:
            _refuse_or_flag_sections(path, found.hand_ins, wanted)
        yield found


def _refuse_or_flag_sections(path: Path, hand_ins: list[HandIn], wanted: Wanted) -> None:
    """Taking them apart would be a guess too: only a person knows whose each file is."""
    by_id = {hand_in.student.id: hand_in for hand_in in hand_ins}
    found = sections({id_: hand_in.files for id_, hand_in in by_id.items()}, wanted)
    for id_, inside in found.names.items():
        names = one_line(", ".join(inside[:3]))
        if found.hold_most_people:
            raise InputError(
                f"{id_} in {path} seems to hold several students ({names}), who would get one "
                "grade. Grade each section apart, or put all the students in one folder. If it is "
                "one student's, leave only the file that counts."
            )
        note = _(
            "This folder may hold several students ({names}), so its grade goes in no upload. If "
            "it does, move their files out beside the others. If not, mark this flag as seen.",
            names=names,
        )
        by_id[id_].flags += (Flag(SEVERAL_STUDENTS, note),)


def _is_one_project(files: list[File], wanted: Wanted) -> bool:
    return layouts.has_the_handout(files, wanted) and not layouts.several_have_work(files, wanted)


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


def _sorted_out(layout: Layout, wanted: Wanted) -> Class:
    platform, assignment = layout.platform, wanted.stem
    names = layouts.students_names(layout.files, wanted)
    claims: dict[tuple[str, str], list[tuple[Claim, File]]] = {}
    strays, ignored = set(), set()
    claimed = [(platform(file, assignment), file) for file in layout.files]
    tops = {file.parts[0] for claim, file in claimed if claim}
    loose = {file.parts[0] for file in layout.files if file.read and len(file.parts) < 3}
    for claim, file in claimed:
        top = file.parts[0]
        only_other_work = platform is platforms.nbgrader and top not in tops and top not in loose
        if top not in names or only_other_work:
            ignored.add(top)
            continue
        if claim is None and top in tops:
            continue  # The student's folder itself, or another assignment's work.
        if claim is None:
            claim = platforms.plain(file, assignment)
            strays.add(claim.id)
        claims.setdefault((claim.id, claim.name), []).append((claim, file))

    hand_ins = [_hand_in(claims[student]) for student in sorted(claims)]
    for hand_in in hand_ins:
        hand_in.is_stray = hand_in.student.id in strays
        if hand_in.student.id.lower() == assignment and len(hand_ins) > 1:
            note = _("It has the handout's name. Remove it, or rename it after its author.")
            hand_in.flags += (Flag("handouts-name", note),)
        elif hand_in.is_stray:
            note = _("Its name does not follow the pattern of {layout}.", layout=layout.title)
            hand_in.flags += (Flag("stray-name", note),)
        elif platform is platforms.canvas and not hand_in.student.late:
            hand_in.student = replace(hand_in.student, seconds_late=0)  # It marks all late work.
    if platform is platforms.blackboard:
        titled = [who for who, name in claims if not name]
        shared = os.path.commonprefix(titled)  # The assignment's title, where no receipt says more.
        _drop_prefix([h for h in hand_ins if not h.student.name], shared[: shared.rfind("_") + 1])
    elif platform is platforms.gradescope:
        hand_ins = gradescope_export.by_submitter(hand_ins, layout.files)
    elif platform is platforms.plain and layout.root.endswith("-submissions"):
        # Tools that clone a class's repositories write TASK-submissions/TASK-LOGIN.
        _drop_prefix(hand_ins, layout.root.removesuffix("submissions"))
    _make_ids_unique(hand_ins)
    return Class(ENGLISH(layout.title), hand_ins, platform, sorted(ignored - {GIT}))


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
    attempts = defaultdict(list)
    for claim, file in claims:
        if claim.parts:
            attempts[claim.attempt].append(file.at(claim.parts))
    return HandIn(
        student,
        attempts.pop(latest, []),
        logins=(first.login,) if first.login else (),
        is_group=first.is_group,
        earlier_attempts=dict(attempts),
    )


def _identity(id_: str, name: str) -> Identity:
    return Identity(one_line(id_, 250), one_line(name, 250))


def _drop_prefix(hand_ins: list[HandIn], prefix: str) -> None:
    for hand_in in hand_ins:
        login = hand_in.student.id.removeprefix(prefix) or prefix
        hand_in.student = replace(hand_in.student, id=login, name=login)


def _make_ids_unique(hand_ins: list[HandIn]) -> None:
    """Two names under one id are two students, until a person says otherwise."""
    counts = Counter(hand_in.student.id for hand_in in hand_ins)
    numbers: Counter[str] = Counter()
    for hand_in in hand_ins:
        shared = hand_in.student.id
        if counts[shared] > 1:
            while hand_in.student.id in counts:
                numbers[shared] += 1
                hand_in.student = replace(hand_in.student, id=f"{shared} ({numbers[shared]})")
            note = _("Another submission has the id {id} too.", id=shared)
            hand_in.flags += (Flag("shared-id", note),)
