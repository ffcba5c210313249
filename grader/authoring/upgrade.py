"""`queens upgrade`: bring an exercise's folder from an earlier release up to date."""

from pathlib import Path

from grader.charsets import decode
from grader.disk import write_whole
from grader.errors import InputError
from grader.grading import outdated
from grader.grading.reference import reference_of

BACKUP = ".before-upgrade"
_METHODS = Path(__file__).with_name("public_methods")


def exercises_in(folder: Path) -> list[Path]:
    """The folder itself, or the copies that an nbgrader course keeps."""
    found = [folder, *sorted(folder.glob("queens-exercises/*"))]
    exercises = [one for one in found if (one / "checks").is_dir()]
    if not exercises and not (folder / "nbgrader_config.py").is_file():
        raise InputError(f"{folder} is neither an exercise nor an nbgrader course")
    return exercises


def upgrade(folder: Path) -> list[str]:
    """The files that were changed or added. Each one's earlier text is kept in `BACKUP`."""
    tasks = reference_of(folder.resolve()).solution.functions
    files = {path: outdated.upgraded(path.read_bytes(), tasks) for path in outdated.sources(folder)}
    if any(b"from .public_methods import" in text for text in files.values()):
        files = _public_methods(folder) | files
    changed = {p: text for p, text in files.items() if not p.exists() or p.read_bytes() != text}
    # The files that show the folder's age come last, so an interrupted upgrade is taken up again.
    for path in sorted(changed, key=outdated.has_old_imports):
        backup = folder / BACKUP / path.relative_to(folder)
        if path.exists() and not backup.exists():
            write_whole(backup, path.read_bytes())
        write_whole(path, changed[path])
    return sorted(path.relative_to(folder).as_posix() for path in changed)


def _public_methods(folder: Path) -> dict[Path, bytes]:
    """The kit once knew four methods of searching. Now they are the exercise's public checks."""
    files = {folder / _METHODS.name / p.name: p.read_bytes() for p in _METHODS.glob("*.py")}
    files = {path: text for path, text in files.items() if not path.exists()}
    settings = folder / "exercise.toml"
    decoded = decode(settings.read_bytes() if settings.is_file() else b"")
    if decoded and "public_package" not in decoded.text:
        files[settings] = f'public_package = "{_METHODS.name}"\n{decoded.text}'.encode()
    return files
