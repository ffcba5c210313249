"""The pytest side: the `task` mark, and one session that runs its items again for each student.

Starting pytest costs more than grading a student does. So a thread keeps one session open, and
everything that needs the checks is run on that thread.
"""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import pytest

from grader.errors import GraderFault
from grader.grading.cases import Failure, returned_but
from grader.grading.exercise import About, Check
from grader.grading.student import Student
from grader.i18n import Message, _
from grader.sandbox.allowance import OverLimit

T = TypeVar("T")
_STACK_BYTES = 16 << 20  # The guest runs on this thread's stack.
_UNUSED_PLUGINS = (
    "cacheprovider capture faulthandler junitxml logging pastebin stepwise terminal "
    "threadexception tmpdir unittest unraisableexception warnings doctest legacypath"
).split()
_starting = threading.Lock()


def task(
    name: str, points: float, title: Message, about: About = About.ANSWERS
) -> pytest.MarkDecorator:
    """Mark a test as a check. Points are weights: a task's checks share out its total."""
    return pytest.mark.task(name, points, title, about)


class Checks:
    """The collected checks. It is also the plugin of the session that collected them."""

    def __init__(self, folder: Path) -> None:
        self.by_task: dict[str, list[Check]] = {}
        self._items: list[pytest.Item] = []
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._ready: Future[None] = Future()
        self._student: Student | None = None
        self._errors: list[BaseException] = []
        hidden = {k: os.environ.pop(k) for k in list(os.environ) if k.startswith("PYTEST_")}
        stack = threading.stack_size(_STACK_BYTES)
        try:
            threading.Thread(target=self._serve, args=[folder], daemon=True).start()
            self._ready.result()
        finally:
            threading.stack_size(stack)
            os.environ.update(hidden)

    def within_session(self, job: Callable[[], T]) -> T:
        done: Future[T] = Future()
        self._jobs.put((job, done))
        return done.result()

    def run(self, check: Check, student: Student) -> Failure | None:
        """Anything but a verdict on the student is our own fault, and is raised as one."""
        self._student, self._errors, student.last = student, [], None
        item = self._items[check.item]
        if isinstance(item, pytest.Function) and item.fixturenames == ["student"]:
            # With no other fixture there is nothing to set up, and that is most of pytest's time.
            item.funcargs = {"student": student}
            try:
                item.runtest()
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                self._errors.append(error)
        else:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=item.session)
        if not self._errors:
            return None
        raised = self._errors[0]
        if isinstance(raised, OverLimit):
            raise raised
        if isinstance(raised, Failure):
            return raised.with_traceback(None)
        if isinstance(raised, AssertionError) and student.last:
            if not student.task.prints:
                return returned_but(student.last, _("that is not the right answer"))
            what = _("`{call}` did not give the right answer.", call=str(student.last.case))
            return Failure(what, student.last)
        raise GraderFault(f"the check {check.name} failed: {raised!r}") from raised

    def _serve(self, folder: Path) -> None:
        arguments = [str(folder), "--rootdir", str(folder), "-c", os.devnull, "--noconftest"]
        arguments += ["--disable-plugin-autoload", "--assert=plain", "--import-mode=importlib"]
        try:
            pytest.main([*arguments, *(f"-pno:{name}" for name in _UNUSED_PLUGINS)], [self])
        finally:
            self._refuse("pytest ended early")

    def _refuse(self, why: str) -> None:
        if not self._ready.done():
            self._ready.set_exception(GraderFault(f"the checks do not load: {why}"))

    @pytest.fixture
    def student(self) -> Student | None:
        return self._student

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "task: a check, with its task, points and title")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._refuse(report.longreprtext[-600:])

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._items = session.items
        if unmarked := [item.name for item in session.items if not item.get_closest_marker("task")]:
            self._refuse(f"{unmarked[0]} has no @task mark")
        found = [
            Check(item.name.removeprefix("test_"), *mark.args, index)  # type: ignore[call-arg]
            for index, item in enumerate(session.items)
            for mark in item.iter_markers("task")
        ]
        for check in sorted(found, key=lambda check: check.about):
            self.by_task.setdefault(check.task, []).append(check)
        if self._ready.done():
            return True
        self._ready.set_result(None)
        while True:
            job, done = self._jobs.get()
            try:
                done.set_result(job())
            except BaseException as error:
                done.set_exception(error)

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


def checks_in(folder: Path) -> Checks:
    with _starting:
        return _collected(folder, os.getpid())


@cache
def _collected(folder: Path, _process: int) -> Checks:
    """By process, since a forked child inherits the session but not its thread."""
    return Checks(folder)
