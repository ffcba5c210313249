"""The names that an exercise's folder from release 0.2 or earlier has for parts of the kit."""

import re
from collections.abc import Collection
from pathlib import Path

# Each is a pattern and its replacement. They change only names, so an instructor's edits stay.
_IMPORTS = (
    (r"grader\.handout\.support\.translated\b", "grader.handout.home.translated"),
    (r"grader\.handout\.support\.public import Program\b", "grader.handout.home.work import Work"),
    (r"grader\.sandbox\.guest\b", "grader.judge.guest"),
    (r"(from grader\.handout\.methods import )(\w+), (\w+)", r"\1\2\n\1\3"),
    (r"grader\.handout\.methods(?= import Act\b)", "grader.checking"),
    (r"grader\.handout\.methods(?= import Method\b)", ".public_methods"),
)
_USES = (
    (r"\bProgram(?=\.(of_history|in_folder)\b)", "Work"),
    (r"\bseen\.trial\.", "seen.student."),
    (r"\bstudent\.session\.substitutes\b", "student.stand_ins"),
    (r"msgspec\.structs(?= import asdict\s[\s\S]*student\.questions)", "dataclasses"),
)
_METHODS_OF_STUDENT = {"cost": "fuel_used", "spoiled": "order_dependent"}


def sources(folder: Path) -> list[Path]:
    """The exercise's own code. A class that is kept in the folder is none of it."""
    own = ("*.py", "checks/**/*.py", "mistakes/**/*.py", "handout/*.py")
    return sorted(path for pattern in own for path in folder.glob(pattern) if path.is_file())


def is_outdated(folder: Path) -> bool:
    return any(map(has_old_imports, sources(folder)))


def has_old_imports(path: Path) -> bool:
    text = path.read_bytes() if path.is_file() else b""
    return any(re.search(old.encode(), text) for old, _new in _IMPORTS)


def upgraded(source: bytes, tasks: Collection[str]) -> bytes:
    """A task may have the name of one of `student`'s old methods, and then it keeps it."""
    methods = [
        (rf"\bstudent\.{old}\b", f"student.{new}")
        for old, new in _METHODS_OF_STUDENT.items()
        if old not in tasks
    ]
    for old, new in (*_IMPORTS, *_USES, *methods):
        source = re.sub(old.encode(), new.encode(), source)
    return source
