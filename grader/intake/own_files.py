"""Tell the kit's reports from a student's folder, when they lie among the submissions."""

from pathlib import Path

from grader.intake.choosing import may_be_work
from grader.intake.files import File, in_folder

_RECORD = ".queens/record.json"
_KITS_FOLDERS = ("feedback", "review", "upload")


def earlier_reports(root: Path) -> list[Path]:
    folders = [record.parents[1] for record in root.glob(f"*/{_RECORD}")]
    return [f for f in folders if (f / "grades.csv").is_file() and not may_be_a_students(f)]


def may_be_a_students(folder: Path) -> bool:
    """It holds files and no reports, or it holds work beside the reports."""
    files = [file for file in in_folder(folder) if file.read] if folder.is_dir() else []
    if (folder / _RECORD).is_file() or (folder / "results.json").is_file():
        return any(may_be_work(file) and not _is_the_kits(file, folder) for file in files)
    return bool(files)


def _is_the_kits(file: File, folder: Path) -> bool:
    """A student may have a folder called code too, but no review page for each file in it."""
    if file.parts[:-1] == ("code",):
        name = file.location.stem if file.location else ""
        return (folder / "review" / f"{name}.html").is_file()
    return file.parts[0] in _KITS_FOLDERS


def would_hide_work(out: Path, root: Path) -> bool:
    """Whether leaving the folder `out` unread could lose something handed in under `root`."""
    return root.resolve() in out.resolve().parents and may_be_a_students(out)
