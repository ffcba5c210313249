"""`pytest CHECKS --submission FILE`: one student under plain pytest, in the sandbox."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.errors import GraderFault, InputError
from grader.grading import plugin
from grader.i18n import ENGLISH

if TYPE_CHECKING:  # This module loads with every run of pytest, so it imports little.
    from grader.grading.bindings import Bindings
    from grader.grading.exercise import Exercise
    from grader.grading.student import Fixtures
    from grader.judge.task_run import TaskRun


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "the student's file for an exercise's checks (default: the reference)"
    parser.getgroup("queens").addoption("--submission", metavar="FILE", type=Path, help=about)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """A conftest.py may import the student's module."""
    given = early_config.known_args_namespace.file_or_dir or ["."]
    with ExitStack() as modules:
        for path in (Path(argument.partition("::")[0]) for argument in given):
            _make_importable(path / "any.py", modules)
        return (yield)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(plugin)
    config.pluginmanager.register(_OneStudent(config))


def _make_importable(path: Path, until: ExitStack) -> None:
    """If the path is among an exercise's checks, `import NAME` gives the student's module."""
    if folder := plugin.exercise_of(path):
        from grader.grading.reference import reference_of

        try:
            until.enter_context(reference_of(folder).student_module.importable())
        except InputError as error:
            raise pytest.UsageError(str(error)) from error


class _OneStudent:
    def __init__(self, config: pytest.Config) -> None:
        self._file: Path | None = config.getoption("submission")
        if self._file and not self._file.exists():
            raise pytest.UsageError(f"{self._file} does not exist")
        self._open = ExitStack()
        self._exercises: dict[Path, tuple[Exercise, dict[str, TaskRun], Bindings]] = {}
        self._running: dict[pytest.Item, tuple[Fixtures, TaskRun | None]] = {}
        config.stash[plugin.FIXTURES] = self._fixtures_of
        config.add_cleanup(self._open.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        with ExitStack() as modules:
            _make_importable(collector.path / "any.py", modules)
            return (yield)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for folder in {plugin.exercise_of(item.path) for item in session.items}:
            if folder:
                try:
                    self._open_exercise(folder)
                except (InputError, GraderFault) as error:
                    raise pytest.UsageError(str(error)) from error

    def _open_exercise(self, folder: Path) -> None:
        from grader import api
        from grader.grading.bindings import Bindings
        from grader.grading.exercise import load

        exercise = load(folder)
        runs = api.task_runs(exercise, self._file or exercise.solution.path)
        self._exercises[folder] = exercise, self._open.enter_context(runs), Bindings(folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> Any:
        """Each check has a module of its own, so no fixture may outlive one, whatever its scope."""
        if nextitem and self._exercises and plugin.exercise_of(item.path):
            return item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if not (self._exercises and (folder := plugin.exercise_of(item.path))):
            return
        from grader.grading.student import Fixtures
        from grader.judge.live.turns import Rehearsal

        exercise, runs, bindings = self._exercises[folder]
        index = exercise.checks.index_of(item)
        task = next((c.task for c in exercise.checks_with_tasks() if c.item == index), "")
        rehearsal = Rehearsal() if index is None else exercise.rehearsals[index]
        fixtures = Fixtures(item, runs.get(task) or next(iter(runs.values())), rehearsal)
        self._running[item] = fixtures, runs.get(task)
        with _in_words():
            if not (task in runs and runs[task].obstacle()):
                fixtures.begin(bindings)

    def _fixtures_of(self, item: pytest.Item) -> "Fixtures":
        if item not in self._running:
            pytest.fail("a check stands in an exercise's `checks`", pytrace=False)
        return self._running[item][0]

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        value = yield
        if fixturedef.argname == "tmp_path" and request.node in self._running:
            self._running[request.node][0].surroundings.share(value)
        return value

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if item not in self._running:
            return (yield)
        fixtures, run = self._running[item]
        with _in_words():
            if run and (obstacle := run.obstacle()):
                raise obstacle
            yield
            fixtures.require_a_true_pass()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:
            if item in self._running:
                self._running.pop(item)[0].undo()


@contextmanager
def _in_words() -> Iterator[None]:
    """A rule's failure is a sentence, which says more than a traceback through the kit."""
    from grader.judge.failures import Failure

    try:
        yield
    except Failure as failure:
        said = " ".join(map(ENGLISH, filter(None, [failure.what, failure.hint])))
        raise pytest.fail.Exception(said, pytrace=False) from None
