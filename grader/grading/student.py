"""All that one run of one check is given: `student`, `reference`, and the student's module."""

from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from grader.grading.bindings import Bindings
from grader.grading.method_rules import LEAST_NESTING, rules_of
from grader.grading.reference import Reference
from grader.grading.surroundings import CheckSurroundings
from grader.i18n import Message, _
from grader.judge.failures import Failure
from grader.judge.guest.operations import CALL
from grader.judge.guest.specials import SPECIALS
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
        if module.has_deferred:
            bindings.bind(self._item, partial(conversation_of, self.student), self._undo)

    @property
    def doubt(self) -> Message | None:
        return self._context.doubt

    def require_a_true_pass(self) -> None:
        """For when the check has passed: it caught no failure, and its rules of method are kept."""
        context = self._context
        if context.failure:
            raise context.failure
        if context.rules.must_recurse and self._nesting() < NESTED:
            what = _(
                "`{task}` finds this answer without recursion, but the task asks for recursion.",
                task=self._run.task.name,
            )
            raise Failure(what)

    def _nesting(self) -> int:
        """Of the task's own work. A check may build its data with other code that recurses."""
        task, rehearsal = self._run.task, self._context.rehearsal
        calls = [turn for turn in self._context.turns if turn.operation == CALL]
        own_calls = [turn for turn in calls if turn.args[0] == task.name]
        turns = [turn for turn in self._context.turns if turn in own_calls or turn not in calls]
        if rehearsal.is_running:
            rehearsal.nesting = max((turn.answer.nesting for turn in turns), default=0)
            deep = [
                turn
                for turn in turns
                if turn.answer.nesting >= min(rehearsal.nesting, LEAST_NESTING)
            ]
            rehearsal.recursing_line = deep[-1].line if deep else 0
        counted = (t for t in turns if t.line == rehearsal.recursing_line or t in own_calls)
        return max((turn.answer.nesting for turn in counted), default=0)

    def missing_method(self) -> Failure | None:
        """If the reference's objects were used in a way for which the student's have no method."""
        context = self._context
        used = (answer.operation for answer in context.rehearsal.answers)
        operators = [name for name in used if name in SPECIALS and SPECIALS[name].family]
        for name in operators if context.special_methods else ():
            if name.replace("__ne__", "__eq__") not in context.special_methods:
                sign = SPECIALS[name].code.format("a", "b")
                return Failure(
                    _(
                        "This check tries `{code}`, and your class has no `{name}`.",
                        code=sign,
                        name=name,
                    )
                )
        return None
