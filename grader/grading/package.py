"""An exercise's folder as a Python package, wherever it stands."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from grader.errors import InputError

_KIT = Path(__file__).resolve().parents[1]
BUILT_IN = _KIT / "exercise"  # The one to use where none is named.
_PARTS = ("*.py", "*.toml", "[!.]*/*.py", "[!.]*/*/*.py")


def state_of(folder: Path) -> int:
    """It changes with any edit, so that a process that lives on never grades by an old version."""
    parts = [path for pattern in _PARTS for path in folder.glob(pattern)]
    return hash((folder, *(path.read_bytes() for path in sorted(parts) if path.is_file())))


def package_of(folder: Path) -> str:
    if folder.parent == _KIT:  # It is a package already, and must not be imported twice.
        return f"{_KIT.name}.{folder.name}"
    name = f"exercise_{abs(state_of(folder)):x}"
    if name not in sys.modules:
        spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = importlib.util.module_from_spec(spec)
    return name


def forget_modules(folder: Path) -> None:
    """Have the next import of each of the exercise's modules run it again."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file).is_relative_to(folder):
            del sys.modules[name]


def part_of(folder: Path, name: str) -> ModuleType | None:
    """One of the exercise's optional modules."""
    exists = (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file()
    try:
        return importlib.import_module(f"{package_of(folder)}.{name}") if exists else None
    except Exception as error:
        raise InputError(f"{folder / name} does not load: {error!r}") from error


def forget_other_exercises(folder: Path) -> None:
    """Their checks may have helper modules, or a conftest.py, with the same names as this one's."""

    def is_anothers(path: object) -> bool:
        places = Path(path, "any.py").parents if isinstance(path, str) and "checks" in path else ()
        folders = [place.parent for place in places if place.name == "checks"]
        return any(other != folder and (other / "solution").is_dir() for other in folders)

    sys.path[:] = [entry for entry in sys.path if not is_anothers(entry)]
    for name, module in list(sys.modules.items()):
        is_in_a_package = name.startswith(("exercise_", f"{_KIT.name}."))
        file = getattr(module, "__dict__", {}).get("__file__")
        if name.partition(".")[0] == "checks" or (not is_in_a_package and is_anothers(file)):
            del sys.modules[name]
