"""The autograder zip: two scripts, the kit itself, and the course's settings."""

import io
import json
import re
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

from grader.grading.course import Course
from grader.grading.exercise import Exercise
from grader.grading.ungraded import fault
from grader.platforms.gradescope_run import results
from grader.results import Identity

_KIT = Path(__file__).parents[1]
_SCRIPTS = ("setup.sh", "run_autograder")


def autograder(exercise: Exercise, course: Course) -> bytes:
    contents = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    for path in sorted(_KIT.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            contents[f"grader/{path.relative_to(_KIT).as_posix()}"] = path.read_bytes()
    contents[f"grader/exercise/solution/{exercise.stem}.py"] = exercise.solution.path.read_bytes()
    contents["requirements.txt"] = "".join(_pinned()).encode()
    contents["course.json"] = msgspec.json.encode(msgspec.structs.replace(course, students={}))
    failed = results(
        fault(Identity("", ""), "it did not finish"), exercise.translator(course.language)
    )
    contents["failed.json"] = json.dumps(failed).encode()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes would be lost in a zip made on Windows.
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _pinned() -> list[str]:
    """The versions installed here, so that Gradescope grades as this machine does."""
    needed = [line for line in metadata.requires("queens-kit") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return [f"{name}=={metadata.version(name)}\n" for name in names]
