"""All that one run of one check is given: `student`, `reference`, and the student's module."""

from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from grader.grading.bindings import Bindings
from grader.grading.method_rules import rules_of
from grader.grading.reference import Reference
from grader.grading.surroundings import CheckSurroundings
from grader.i18n import Message, _
from grader.judge.failures import Failure
from grader.judge.guest.watch import NESTED
from grader.judge.live.context import CheckContext
from grader.judge.live.turns import Rehearsal
from grader.judge.student import Student, conversation_of
from grader.judge.task_run import TaskRun


class Fixtures:
    """Make it before pytest sets the check up, then call `begin`, and `undo` at the very end."""

    def __init__(self, item: Any, run: TaskRun, rehearsal: Rehearsal) -> None:
        assert isinstance(run.expected, Reference)
        self._item, self._run, self._expected = item, run, run.expected
        self._undo = ExitStack()
        self.undo = self._undo.close
        imported = self._expected.solution.imported_modules
        self.surroundings = CheckSurroundings(self._expected.folder, imported, rehearsal)
        self._undo.enter_context(closing(self.surroundings))
        context = CheckContext(
            rehearsal=rehearsal, surroundings=self.surroundings, rules=rules_of(item)
        )
        self._context = self._undo.enter_context(closing(context))
        self.student = Student(run, context)
        self.reference = self._expected.fixture(context.arguments)

    def begin(self, bindings: Bindings) -> None:
        """From now on, the names that the check imported are this student's. This may fail it."""
        module = self._expected.student_module
        self._undo.enter_context(module.importable())
        self._undo.callback(setattr, module, "student", None)
        module.student = self.student
        bindings.bind(self._item, partial(conversation_of, self.student), self._undo)

    @property
    def doubt(self) -> Message | None:
        return self._context.doubt

    def require_a_true_pass(self) -> None:
        """For when the check has passed: it caught no failure, and its rules of method are kept."""
        context = self._context
        if context.failure:
            raise context.failure
        if context.rehearsal.is_running:
            context.rehearsal.nesting = context.nesting
        if context.rules.must_recurse and context.nesting < NESTED:
            what = _(
                "`{task}` finds this answer without recursion, which the task asks for.",
                task=self._run.task.name,
            )
            raise Failure(what)
