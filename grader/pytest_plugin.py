"""`pytest CHECKS --submission FILE`: one student under plain pytest, in the sandbox."""

from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from grader.errors import GraderFault, InputError
from grader.grading import plugin
from grader.i18n import ENGLISH

if TYPE_CHECKING:  # This module loads with every run of pytest, so it imports little.
    from grader.grading.student import Fixtures
    from grader.judge.task_run import TaskRun


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "the student's file for an exercise's checks (default: the reference)"
    parser.getgroup("queens").addoption("--submission", metavar="FILE", type=Path, help=about)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(plugin)
    config.pluginmanager.register(_OneStudent(config))


class _OneStudent:
    def __init__(self, config: pytest.Config) -> None:
        self._file: Path | None = config.getoption("submission")
        if self._file and not self._file.exists():
            raise pytest.UsageError(f"{self._file} does not exist")
        self._open = ExitStack()
        self._runs: dict[Path, dict[str, TaskRun]] = {}
        self._fixtures: dict[pytest.Item, Fixtures] = {}
        config.stash[plugin.FIXTURES] = self._fixtures_of
        config.add_cleanup(self._open.close)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for folder in {plugin.exercise_of(item.path) for item in session.items}:
            if folder:
                try:
                    self._runs[folder] = self._open.enter_context(_task_runs(folder, self._file))
                except (InputError, GraderFault) as error:
                    raise pytest.UsageError(str(error)) from error

    def _fixtures_of(self, item: pytest.Item) -> "Fixtures":
        from grader.grading.student import Fixtures

        if item not in self._fixtures:
            self._fixtures[item] = fixtures = Fixtures(self._run(item))
            item.addfinalizer(fixtures.undo)
        return self._fixtures[item]

    def _run(self, item: pytest.Item) -> "TaskRun":
        folder, mark = plugin.exercise_of(item.path), item.get_closest_marker("task")
        if not (folder and mark and mark.args[0] in self._runs[folder]):
            pytest.fail("a check stands in an exercise's `checks`, with @task", pytrace=False)
        return self._runs[folder][mark.args[0]]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """A rule's failure is a sentence, which says more than a traceback through the kit."""
        if item not in self._fixtures:
            return (yield)
        from grader.judge.failures import Failure

        try:
            if obstacle := self._run(item).obstacle():
                raise obstacle
            return (yield)
        except Failure as failure:
            said = " ".join(map(ENGLISH, filter(None, [failure.what, failure.hint])))
        finally:
            del self._fixtures[item]
        pytest.fail(said, pytrace=False)


def _task_runs(folder: Path, file: Path | None) -> "AbstractContextManager[dict[str, TaskRun]]":
    from grader import api
    from grader.grading.exercise import load

    exercise = load(folder)
    return api.task_runs(exercise, file or exercise.solution.path)
