"""A program that has been split into statements and compiled, inside a runner."""

import copy
import re
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from grader.errors import GraderFault
from grader.i18n import _
from grader.judge.allowance import Allowance, OverLimit
from grader.judge.decoder import decode
from grader.judge.responses import Outline, Step
from grader.judge.runner import HelperAnswer, Instance, Response, Runner, Trap
from grader.judge.tasks import Task

OUTLINE_FUEL = 10_000_000_000
_IMPORTS = re.compile(r"import\b|__import__|__builtins__")
_TOO_DEEP = _("It is nested too deeply. A file with only the functions is needed.")
_TOO_LONG = _("It has too many statements to read. A file with only the functions is needed.")


class HelperAnswers(Protocol):
    """Where stand-ins get the reference's answers."""

    def known(self, helper: str) -> str:
        """The answers that a stand-in starts with. They are the same for every student."""

    def answer(self, question: str, allowed: tuple[str, ...], fuel: int) -> HelperAnswer:
        """Any other. Only the helpers that are `allowed` answer."""


class Source:
    """A program with its outline. None of it has run yet. All its sessions share one allowance.

    The last cells are the student's other `modules`. `tools` are the handout's modules, and a
    statement that imports one is left out. `also_used` has the names that the checks use beside the
    tasks. It raises `OverLimit` for a program too large to read.

        source = expected.source(["def mean(numbers): return 0"])
        assert "mean" in source.outline.functions
    """

    def __init__(
        self,
        runner: Runner,
        cells: Sequence[str],
        tasks: Mapping[str, Task],
        allowance: Allowance | None = None,
        helpers: HelperAnswers | None = None,
        tools: Sequence[str] = (),
        modules: Sequence[str] = (),
        also_used: Sequence[str] = (),
    ) -> None:
        self.runner = runner
        self.cells = cells
        self.modules = modules
        self.tasks = tasks
        self.helpers = helpers
        self.lines = "\n".join(cells).split("\n")
        self.allowance = allowance or Allowance()
        self.endless: set[int] = set()  # Steps that trapped, and are done without.
        self._spare: Instance | None = runner.start()
        wanted = {
            name: {
                "kind": task.kind,
                "names": [name, *task.aliases],
                "helpers": task.helpers,
                "blanks": task.blanks,
                "skeleton": task.skeleton,
            }
            for name, task in tasks.items()
        }
        body, _fuel = self.request(
            self._spare,
            "outline",
            OUTLINE_FUEL,
            cells=cells,
            tasks=wanted,
            tools=tools,
            modules=modules,
            also_used=also_used,
        )
        outline = decode(body, Outline)
        if outline is Trap.OTHER:  # No student code has run yet, so this one is ours.
            raise GraderFault("the runner failed while reading the file")
        if isinstance(outline, Trap):
            raise OverLimit(_TOO_DEEP if outline is Trap.STACK else _TOO_LONG)
        self.outline = outline
        # Without the handout's own, such as the notebook's first cell.
        self.own_lines = [line for step in outline.steps for line in self.lines_of(step)]
        self.has_imports = any(map(_IMPORTS.search, self.own_lines))

    def lines_of(self, step: Step) -> list[str]:
        return self.lines[step.line - 1 : step.last]

    def with_another(self, allowance: Allowance) -> "Source":
        """The same program, for work that has fuel and instances of its own."""
        other = copy.copy(self)
        other.allowance, other.endless, other._spare = allowance, set(self.endless), None
        return other

    def instance(self) -> Instance:
        """One in which no student code has run."""
        spare, self._spare = self._spare, None
        return spare or self.runner.start()

    def request(self, instance: Instance, name: str, fuel: int, /, **arguments: Any) -> Response:
        """Make a request, within what is left of the allowance."""
        response = instance.request(name, self.allowance.grant(fuel), **arguments)
        self.allowance.charge(response.fuel)
        return response
