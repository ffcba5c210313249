"""One pytest session, whose items are run again for each student.

Starting pytest costs more than grading a student does.
"""

import ctypes
import inspect
import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from grader.errors import GraderFault, InputError
from grader.grading import plugin
from grader.grading.chance import seeded
from grader.grading.student import Fixtures
from grader.i18n import Message
from grader.judge.allowance import OverLimit
from grader.judge.blame import blame
from grader.judge.failures import Failure
from grader.judge.rubric import Skipped
from grader.judge.student import calls_of
from grader.judge.task_run import TaskRun
from grader.judge.tasks import Check

CHECK_SECONDS = 120
_UNUSED_PLUGINS = (
    "cacheprovider capture faulthandler junitxml logging pastebin stepwise terminal subtests "
    "threadexception unittest unraisableexception warnings doctest legacypath setuponly debugging"
).split()


class _TimedOut(BaseException):
    pass


class Checks:
    """The collected checks. It is also a plugin of the session that collected them."""

    def __init__(self, folder: Path) -> None:
        self._errors: list[BaseException] = []
        self._fixtures: Fixtures | None = None
        arguments = [str(folder / "checks"), f"--rootdir={folder}", f"--confcutdir={folder}"]
        arguments += ["-c", os.devnull, "--disable-plugin-autoload", "--assert=plain"]
        arguments += ["--import-mode=importlib", "-ppytest_timeout", f"--timeout={CHECK_SECONDS}"]
        arguments += [f"-p{plugin.__name__}", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
        with seeded():
            config = pytest.Config.fromdictargs({"verbose": 0, "tbstyle": "short"}, arguments)
            config.pluginmanager.register(self)
            config.stash[plugin.FIXTURES] = self._current_fixtures
            silent = SimpleNamespace(sep=lambda *_a, **_k: None, write=lambda *_a: None)
            config.get_terminal_writer = lambda: silent  # type: ignore[method-assign,assignment,return-value]
            config.hook.pytest_configure.call_historic(kwargs={"config": config})
            self._session = session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=session)
            config.hook.pytest_collection(session=session)
            marks: Any = config.pluginmanager.get_plugin("mark")
            marks.pytest_unconfigure(config)  # Or a pytest around this one would lose its marks.
        if self._errors:
            raise self._errors[0]
        self.all = sorted(_described(session.items), key=lambda check: check.about)

    def run(self, check: Check, run: TaskRun) -> Failure | None:
        """Anything but a verdict on the student is our own fault, and is raised as one."""
        item, self._errors = self._session.items[check.item], []
        self._fixtures = fixtures = Fixtures(run)
        try:
            with seeded():
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        finally:
            fixtures.undo()
        if not self._errors:
            return None
        raised = self._errors[0]
        if isinstance(raised, OverLimit | GraderFault):
            raise raised
        if isinstance(raised, _TimedOut) or "from pytest-timeout" in str(
            getattr(raised, "msg", "")
        ):
            raise GraderFault(f"the check {check.task}.{check.name} did not end in time")
        if isinstance(raised, pytest.skip.Exception | pytest.xfail.Exception) or _may_fail(item):
            raise Skipped
        is_verdict = isinstance(raised, AssertionError | pytest.fail.Exception)
        if failure := blame(raised, calls_of(fixtures.student), run, is_verdict):
            return failure.with_traceback(None)
        why = (
            f"no fixture {raised.argname}"
            if isinstance(raised, pytest.FixtureLookupError)
            else repr(raised)
        )
        raise GraderFault(f"the check {check.task}.{check.name} is broken: {why}") from raised

    def _current_fixtures(self, _item: pytest.Item) -> Fixtures:
        assert self._fixtures is not None
        return self._fixtures

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """A package would be imported anew before each check."""
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._errors.append(InputError(f"{node.path} does not load: {call.excinfo.exconly()}"))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception itself. Formatting its traceback would take longer than the check."""
        if call.excinfo:
            self._errors.append(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, when)

    def pytest_timeout_set_timer(self, item: Any, settings: Any) -> bool | None:
        """Where there is no alarm signal, pytest-timeout would end the whole process."""
        if hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread():
            return None
        thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_TimedOut)
        interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        timer = threading.Timer(settings.timeout, interrupt, [thread, error])
        item.cancel_timeout = timer.cancel
        timer.start()
        return True


def _may_fail(item: pytest.Item) -> bool:
    marks = item.iter_markers("xfail")
    return any(all([*mark.args, mark.kwargs.get("condition", True)]) for mark in marks)


def _described(items: list[Any]) -> Iterator[Check]:
    parameters = Counter(item.nodeid.partition("[")[0] for item in items)
    for index, item in enumerate(items):
        marks = list(item.iter_markers("task"))
        if len(marks) != 1:
            raise InputError(
                f'the check {item.nodeid} needs one mark such as @task("name", points=1)'
            )
        task, points, title, about = marks[0].args
        if not isinstance(points, int | float) or not points >= 0:
            raise InputError(f"the points of the check {item.nodeid} must be a number, 0 or more")
        name = ".".join(item.nodeid.split("::", 1 + bool(item.cls))[1:])
        documented = " ".join((inspect.getdoc(item.function) or "").partition("\n\n")[0].split())
        title = title or documented or item.originalname.removeprefix("test_").replace("_", " ")
        share = points / parameters[item.nodeid.partition("[")[0]]
        title = title if isinstance(title, Message) else Message(title)
        yield Check(name.removeprefix("test_"), task, share, title, about, index)
