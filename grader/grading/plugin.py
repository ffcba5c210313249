"""What a check needs of pytest: the `task` mark, two fixtures, and a way to import its file."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

import pytest

from grader.grading.package import package_of
from grader.i18n import Message
from grader.judge.tasks import About

if TYPE_CHECKING:  # This module loads with every run of pytest, so it imports little.
    from grader.grading.oracle import Oracle
    from grader.grading.student import Fixtures
    from grader.judge.student import Student

_Check = TypeVar("_Check", bound=Callable[..., object])
FIXTURES = pytest.StashKey[Callable[[pytest.Item], "Fixtures"]]()  # Whoever runs checks sets it.


def task(
    name: str, points: float = 1, title: Message | str | None = None, about: About = About.ANSWERS
) -> pytest.MarkDecorator:
    """Mark a test as a check of the task `name`. Its parameters share its points."""
    return pytest.mark.task(name, points, title, about)


def must_recurse(check: _Check) -> _Check:
    """Mark a check that is passed only if the student's code recursed while it ran."""
    marked: _Check = pytest.mark.must_recurse(check)
    return marked


def must_not_call(*names: str) -> pytest.MarkDecorator:
    """Mark a check that fails if the student's code calls one of these: "sorted", ".sort"."""
    return pytest.mark.must_not_call(*names)


@pytest.fixture
def student(request: pytest.FixtureRequest) -> "Student":
    return request.config.stash[FIXTURES](request.node).student


@pytest.fixture
def reference(request: pytest.FixtureRequest) -> "Oracle":
    return request.config.stash[FIXTURES](request.node).reference


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "task: a check, with its task, points and title")
    config.addinivalue_line("markers", "must_recurse: the student's code recurses in this check")
    config.addinivalue_line("markers", "must_not_call: names that the student's code may not call")


def exercise_of(path: Path) -> Path | None:
    """The folder of the exercise that a file of checks belongs to."""
    folders = (parent.parent for parent in path.resolve().parents if parent.name == "checks")
    return next(
        (f for f in folders if (f / "solution").is_dir() or (f / "exercise.toml").is_file()), None
    )


class CheckFile(pytest.Module):
    """It is imported inside its exercise, so that `from ..calls import` works in any folder."""

    def _getobj(self) -> ModuleType:
        folder = exercise_of(self.path)
        assert folder is not None
        inside = self.path.resolve().relative_to(folder).with_suffix("").parts
        name = ".".join([package_of(folder), *inside])
        if (
            not self.path.with_name("__init__.py").exists()
            and str(self.path.parent) not in sys.path
        ):
            sys.path.append(str(self.path.parent))  # As pytest would, for `import helpers`.
        if self.config.getoption("assertmode") != "plain":
            return importlib.import_module(name)
        # An import could meet the hook of an outer pytest, which adds code to assert messages.
        module = sys.modules[name + "_graded"] = ModuleType(name + "_graded")
        module.__file__, module.__package__ = str(self.path), name.rpartition(".")[0]
        from grader.grading.comparisons import run_file

        run_file(self.path, vars(module))
        return module


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> CheckFile | None:
    return CheckFile.from_parent(parent, path=module_path) if exercise_of(module_path) else None
