"""What travels to a platform that grades on its own machine, and how it is opened there."""

import io
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path

import msgspec
from packaging.requirements import Requirement

from grader import api
from grader.course.policy import Course
from grader.grading.exercise import Exercise

_KIT = Path(__file__).parents[1]
_BUILT_IN = "grader/exercise/"  # It travels as any other exercise does, and only when chosen.


def pack(exercise: Exercise, course: Course) -> dict[str, bytes]:
    """The kit, the exercise and the course, by path. These hold the answers."""
    kit = {
        name: data for name, data in _kit_files("**/*").items() if not name.startswith(_BUILT_IN)
    }
    return {
        **kit,
        **{f"exercise/{name}": data for name, data in exercise.files().items()},
        "course.json": msgspec.json.encode(course.for_a_platform()),
    }


def unpack(folder: Path) -> tuple[Exercise, Course]:
    """From a folder with the files that `pack` gave."""
    course = msgspec.json.decode((folder / "course.json").read_bytes(), type=Course)
    return api.open_exercise(folder / "exercise"), course


def set_up_files() -> dict[str, bytes]:
    """setup.sh and all that it needs. They hold no answers, and are the same for any exercise."""
    return {
        **{name: script(name) for name in ("setup.sh", "get_python.sh")},
        "requirements.txt": "".join(_pinned()).encode(),
        **_kit_files("__init__.py", "errors.py", "judge/__init__.py", "judge/guest/*"),
        **_kit_files("runners/__init__.py", "runners/sandbox/*"),
    }


def script(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """It has no dates, so the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes would be lost in a zip made on Windows.
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _kit_files(*patterns: str) -> dict[str, bytes]:
    return {
        f"grader/{path.relative_to(_KIT).as_posix()}": path.read_bytes()
        for pattern in patterns
        for path in _KIT.glob(pattern)
        if path.is_file() and "__pycache__" not in path.parts
    }


def _pinned() -> list[str]:
    """The versions installed here, so that the platform grades as this machine does."""
    requirements = map(Requirement, metadata.requires("queens-kit") or [])
    # A marker says where a library is needed, and the platforms run Linux whatever this machine is.
    on_linux = {
        "extra": "",
        "os_name": "posix",
        "sys_platform": "linux",
        "platform_system": "Linux",
    }
    needed = [r.name for r in requirements if r.marker is None or r.marker.evaluate(on_linux)]
    return [f"{name}=={metadata.version(name)}\n" for name in needed]
