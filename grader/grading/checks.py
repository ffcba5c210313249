"""One pytest session, whose items are run again for each student.

Starting pytest costs more than grading a student does.
"""

import ctypes
import inspect
import io
import os
import signal
import tempfile
import threading
import unittest
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
import pytest_timeout
from _pytest.config import ConftestImportFailure, get_config

from grader.errors import GraderFault, InputError
from grader.grading import method_rules, plugin, slips, unsupported
from grader.grading.bindings import Bindings
from grader.grading.chance import seeded
from grader.grading.library_asserts import as_a_plain_assert
from grader.grading.package import forget_other_exercises
from grader.grading.plain_checks import plain_checks
from grader.grading.student import Fixtures
from grader.grading.student_module import StudentModule
from grader.i18n import Message, _
from grader.judge.allowance import OverLimit
from grader.judge.blame import blame
from grader.judge.culprits import CallMade
from grader.judge.failures import Failure
from grader.judge.live.context import MethodRules
from grader.judge.live.turns import Rehearsal
from grader.judge.rubric import Skipped
from grader.judge.student import calls_of, count_of_calls
from grader.judge.task_run import TaskRun
from grader.judge.tasks import About, Check
from grader.text import one_line

CHECK_SECONDS = 120
_UNUSED_PLUGINS = (
    "cacheprovider faulthandler junitxml logging pastebin stepwise terminal threadexception "
    "unraisableexception warnings doctest setuponly"
).split()
_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class BrokenCheck(GraderFault):
    """A check raised by itself. On the reference, that is a mistake of its author's."""

    check: Check


class _TimedOut(BaseException):
    pass


class Checks:
    """The collected checks. It is also a plugin of the session that collected them."""

    def __init__(self, folder: Path, module: StudentModule) -> None:
        self._errors: list[BaseException] = []
        self._calls_until_the_error: list[CallMade] = []
        self._fixtures: Fixtures | None = None
        self._skipped_files: set[Path] = set()
        self._folder = folder
        self.calls_made: dict[int, int] = {}  # By item: how many its last run made.
        forget_other_exercises(folder)
        try:
            with seeded(), module.importable():
                self._session = self._collect()
        except ConftestImportFailure as error:
            raise InputError(f"{error.path} does not load: {error.cause!r}") from error
        if self._errors:
            raise self._errors[0]
        self._bindings = Bindings(folder)
        self._plain = plain_checks(self._session)
        self.all = sorted(_described(self._session.items), key=lambda check: check.about)
        for item in self._session.items:
            method_rules.require_known(item)

    def require_no_slips(self) -> None:
        slips.require_none(self._folder, self._session.items, self._skipped_files)

    @property
    def skips_a_file(self) -> bool:
        return bool(self._skipped_files)

    def _collect(self) -> pytest.Session:
        folder = self._folder
        arguments = [str(folder / "checks"), f"--rootdir={folder}", f"--confcutdir={folder}"]
        arguments += ["-c", os.devnull, "--disable-plugin-autoload", "--assert=plain"]
        arguments += ["--import-mode=importlib", f"--timeout={CHECK_SECONDS}"]
        arguments += ["--strict-markers", "--capture=no"]
        arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
        config = get_config(arguments)
        for module in (pytest_timeout, plugin):  # `-p` would search every installed package.
            config.pluginmanager.register(module, module.__name__)
        vars(config.option).update(verbose=0, tbstyle="short")
        config.parse(arguments, addopts=False)
        config.pluginmanager.register(self)
        config.stash[plugin.FIXTURES] = self._current_fixtures
        silent = SimpleNamespace(sep=lambda *_a, **_k: None, write=lambda *_a: None)
        config.get_terminal_writer = lambda: silent  # type: ignore[method-assign,assignment,return-value]
        config.hook.pytest_configure.call_historic(kwargs={"config": config})
        session = pytest.Session.from_config(config)
        try:
            config.hook.pytest_sessionstart(session=session)
            config.hook.pytest_collection(session=session)
        except (pytest.fail.Exception, pytest.UsageError) as error:
            raise InputError(f"{folder / 'checks'}: {one_line(str(error))}") from error
        finally:
            marks: Any = config.pluginmanager.get_plugin("mark")
            marks.pytest_unconfigure(config)  # Or a pytest around this one would lose its marks.
        return session

    def place_of(self, check: Check) -> str:
        """Its file and line, for its author."""
        item = self._session.items[check.item]
        return f"{item.path}, line {(item.location[1] or 0) + 1}"

    def likely_cause(self, check: Check) -> str:
        """Why the reference may have failed this check in its last run, or an empty text."""
        item: Any = self._session.items[check.item]
        return unsupported.likely_cause(item.function, self.calls_made[check.item])

    def rules_of(self, check: Check) -> MethodRules:
        return method_rules.rules_of(self._session.items[check.item])

    def index_of(self, item: pytest.Item) -> int | None:
        """For an item of another pytest session: the `item` of the check that is the same test."""
        function, place = item.nodeid.partition("::")[2], item.path.resolve()
        own = enumerate(self._session.items)
        return next(
            (at for at, i in own if (i.nodeid.partition("::")[2], i.path) == (function, place)),
            None,
        )

    def run(
        self, check: Check, run: TaskRun, rehearsal: Rehearsal, may_skip: bool = True
    ) -> Failure | None:
        """Anything but a verdict on the student is our own fault, and is raised as one.

        Without `may_skip`, a skip is a failure. It is for a check that the reference passed, where
        only the student's answer can have led to one.
        """
        # `capsys` prints whatever a check left unread, and that is the student's text.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return self._run(check, run, rehearsal, may_skip)

    def _run(
        self, check: Check, run: TaskRun, rehearsal: Rehearsal, may_skip: bool
    ) -> Failure | None:
        item, self._errors = self._session.items[check.item], []
        self._fixtures = fixtures = Fixtures(item, run, rehearsal)
        try:
            # Each parameter draws numbers of its own.
            with (
                seeded(item.callspec.id if hasattr(item, "callspec") else 0),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("error", pytest.PytestReturnNotNoneWarning)
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            if not self._errors:
                fixtures.require_a_true_pass()
        except Failure as failure:
            self._note(failure)
        finally:
            fixtures.undo()
        self.calls_made[check.item] = count_of_calls(fixtures.student)
        if not self._errors:
            return None
        found = self._failure(check, run, may_skip)
        if found.is_vague and (clearer := fixtures.missing_method()):
            found = clearer
        found.doubt = found.doubt or fixtures.doubt
        return found

    def _failure(self, check: Check, run: TaskRun, may_skip: bool) -> Failure:
        item, calls = self._session.items[check.item], self._calls_until_the_error
        for error in self._errors:
            if isinstance(error, OverLimit | GraderFault):
                raise error
            if isinstance(error, _TimedOut) or _is_a_timeout(error):
                raise GraderFault(f"the check {check.task}.{check.name} did not end in time")
        raised = next(
            (error for error in self._errors if not isinstance(error, _SKIPS)), self._errors[0]
        )
        is_a_skip = isinstance(raised, _SKIPS)
        if may_skip and (is_a_skip or _may_fail(item)):
            raise Skipped
        is_verdict = is_a_skip or isinstance(raised, AssertionError | pytest.fail.Exception)
        if isinstance(raised, AssertionError) and all(call.result is not raised for call in calls):
            raised = as_a_plain_assert(raised)
        if failure := blame(raised, calls, run, is_verdict):
            return failure.with_traceback(None)
        if run.session.borrows:  # The reference's own object may have raised it.
            return Failure(_("This check is not passed."))
        why = repr(raised)
        if isinstance(raised, pytest.FixtureLookupError):
            why = f"no fixture {raised.argname}"
        elif isinstance(raised, pytest.PytestReturnNotNoneWarning):
            why = slips.RETURNS
        broken = BrokenCheck(
            f"{self.place_of(check)}: the check {check.task}.{check.name} is broken: {why}"
        )
        broken.check = check
        raise broken from raised

    def _note(self, error: BaseException) -> None:
        """After a failed subtest the check goes on, but its later calls are not to blame."""
        if self._fixtures and all(isinstance(earlier, _SKIPS) for earlier in self._errors):
            self._calls_until_the_error = calls_of(self._fixtures.student)
        self._errors.append(error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> bool | None:
        """A plain check is simply called. pytest's own steps take longer than most checks do."""
        if (parameters := self._plain.get(item)) is None:
            return None
        fixtures = self._current_fixtures(item)
        try:
            fixtures.begin(self._bindings)
            given = {"student": fixtures.student, "reference": fixtures.reference}
            given |= item.callspec.params if hasattr(item, "callspec") else {}
            if item.obj(**{name: given[name] for name in parameters}) is not None:
                raise pytest.PytestReturnNotNoneWarning
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            self._note(error)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        assert self._fixtures is not None
        self._fixtures.begin(self._bindings)

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        """pytest's own would keep a folder for every check of every student."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    @pytest.fixture
    def capfd(self, capsys: pytest.CaptureFixture[str]) -> pytest.CaptureFixture[str]:
        """A program's output only ever comes through `sys`. pytest's own would let it out."""
        return capsys

    def _current_fixtures(self, _item: pytest.Item) -> Fixtures:
        assert self._fixtures is not None
        return self._fixtures

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """A package would be imported anew before each check."""
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            why = one_line(" ".join(call.excinfo.exconly().split()), 500)
            self._errors.append(InputError(f"{node.path} does not load: {why}"))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._skipped_files.add(self._folder / report.fspath)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception itself. Formatting its traceback would take longer than the check."""
        # pytest keeps a TestCase's errors on its item, until a report is made.
        raised = [*filter(None, [call.excinfo]), *vars(item).pop("_excinfo", ())]
        for found in raised:
            self._note(found.value)
        outcome: Any = "failed" if raised else "passed"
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


def _is_a_timeout(error: BaseException) -> bool:
    return isinstance(error, pytest.fail.Exception) and "from pytest-timeout" in str(error.msg)


def _may_fail(item: pytest.Item) -> bool:
    marks = item.iter_markers("xfail")
    return any(all([*mark.args, mark.kwargs.get("condition", True)]) for mark in marks)


def _described(items: list[Any]) -> Iterator[Check]:
    parameters = Counter(item.nodeid.partition("[")[0] for item in items)
    names = Counter(map(_name_of, items))
    for index, item in enumerate(items):
        marks = list(item.iter_markers("task"))
        if len(marks) > 1:
            raise InputError(f"the check {item.nodeid} has more than one @task")
        task, points, title, about = marks[0].args if marks else ("", 1, None, About.ANSWERS)
        if method_rules.rules_of(item) != MethodRules():
            about = About.METHOD
        if not isinstance(points, int | float) or not points >= 0:
            raise InputError(f"the points of the check {item.nodeid} must be a number, 0 or more")
        documented = " ".join((inspect.getdoc(item.function) or "").partition("\n\n")[0].split())
        title = title or documented or item.originalname.removeprefix("test_").replace("_", " ")
        share = points / parameters[item.nodeid.partition("[")[0]]
        name = _name_of(item)
        if not marks and names[name] > 1:  # Files that were written apart may share a name.
            name = f"{item.path.stem}.{name}"
        title = title if isinstance(title, Message) else Message(title)
        yield Check(name, task, share, title, about, index, is_marked=bool(marks))


def _name_of(item: Any) -> str:
    return ".".join(item.nodeid.split("::", 1 + bool(item.cls))[1:]).removeprefix("test_")
