"""Where the right replies come from."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Protocol

from grader.judge.allowance import Allowance
from grader.judge.arguments import Arguments
from grader.judge.cases import Case, Cases, Hidden, Reply, script_run
from grader.judge.guest.digests import digest
from grader.judge.guest.operations import CALL, OPERATIONS, SCRIPT
from grader.judge.guest.scripts import gist_of
from grader.judge.guest.values import tidy_lines
from grader.judge.leniency import Leniency
from grader.judge.responses import GuestMessage
from grader.judge.runner import Runner
from grader.judge.session import Session
from grader.judge.source import HelperAnswers, Source
from grader.judge.surroundings import Surroundings
from grader.judge.tasks import Task


class Borrower(Protocol):
    """A conversation with a program whose stand-ins may be the reference's own objects."""

    session: Session
    module_name: str
    to_print: str  # What those objects have printed, which the program is to print too.
    surroundings: Surroundings

    def note_files(self, received: GuestMessage) -> None:
        """Those objects have written files."""


class Expected(ABC):
    """An exercise's tasks, and the right reply to each case of them.

    There are two kinds. In the grader, `Reference` runs the instructor's solution. At home,
    `Recording` holds what that gave for the public cases, with digests for the hidden answers.

        case = expected.case("mean", [1, 2])
        expected.answer((case,))
        assert case.value == 1.5
    """

    shows_answers = False  # Whether feedback may give an answer that is not hidden.

    def __init__(
        self, name: str, runner: Runner, leniency: Leniency, same_text: dict[str, str]
    ) -> None:
        self.name = name  # Of the module that students write.
        self.names: tuple[str, ...] = ()  # All that the reference's module has.
        self.also_used: tuple[str, ...] = ()  # Those that are no tasks, but that checks use.
        self.runner = runner
        self.leniency = leniency
        self.same_text = same_text  # Printed text that counts as other text.
        self.tasks: dict[str, Task] = {}
        self.tools: tuple[str, ...] = ()  # The modules that the handout has for students to use.
        self.helpers: HelperAnswers | None = None  # Without it, a stand-in has no answers.
        self.usual_cases: Cases = ()  # Those that the checks ask of a right program, if known.
        self.right_functions: set[tuple[str, ...]] = set()  # The reference's, as text, if known.
        self._cases: dict[tuple[str, str, bytes], Case] = {}

    @abstractmethod
    def answer(self, cases: Cases) -> None:
        """Fill in each case's `right` and `work`."""

    def fixture(self, arguments: Arguments) -> Any:
        """The `reference` that a check receives."""
        raise Hidden

    def borrowed(self, link: Borrower, links: ExitStack) -> dict[str, Any]:
        """By name, the stand-ins that are mirrors of the reference's own. `links` closes them."""
        return {}

    def case(self, task: str, /, *args: Any, **keywords: Any) -> Case:
        """A call. Equal calls are one object, so that all checks share the student's one reply."""
        return self.operation(CALL, task, *args, **keywords)

    def operation(self, kind: str, task: str, /, *args: Any, **keywords: Any) -> Case:
        """A case of any kind."""
        self.require_known(kind)
        return self._interned(kind, task, pickle.dumps((args, keywords)))

    def require_known(self, kind: str) -> None:
        if kind not in OPERATIONS:
            raise ValueError(f"no operation is called {kind}. There are: {', '.join(OPERATIONS)}")

    def _interned(self, kind: str, task: str, arguments: bytes) -> Case:
        if (kind, task, arguments) not in self._cases:
            args, keywords = pickle.loads(arguments)
            self._cases[kind, task, arguments] = Case(task, args, keywords, kind=kind)
        return self._cases[kind, task, arguments]

    def tidy_lines(self, output: str) -> list[str]:
        return tidy_lines(output, self.same_text)

    def prints(self, case: Case) -> bool:
        """Whether its answer is what it prints, and not what it returns."""
        return case.kind == CALL and case.task in self.tasks and self.tasks[case.task].prints

    def answer_in(self, reply: Reply) -> Any:
        if reply.case.kind == SCRIPT:
            return gist_of(reply.value, self.same_text) if script_run(reply) else None
        return self.tidy_lines(reply.output) if self.prints(reply.case) else reply.value

    def digest_of(self, reply: Reply) -> str:
        return digest(reply.case.salt, self.answer_in(reply))

    def source(
        self, cells: Sequence[str], allowance: Allowance | None = None, modules: Sequence[str] = ()
    ) -> Source:
        """Any program, read for these tasks."""
        return Source(
            self.runner,
            cells,
            self.tasks,
            allowance,
            self.helpers,
            self.tools,
            modules,
            self.also_used,
        )
