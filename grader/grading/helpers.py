"""The reference's helpers, which answer a student's stand-ins from an instance of their own."""

from collections.abc import Callable
from functools import cache

from grader.judge.allowance import Allowance
from grader.judge.cases import Case, Scenario
from grader.judge.decoder import decode
from grader.judge.guest.stand_ins import Effect
from grader.judge.guest.values import rebuilt
from grader.judge.packing import pack
from grader.judge.responses import HelperCall, RunReport
from grader.judge.runner import HelperAnswer, Trap
from grader.judge.session import Request, Session

_KEPT_CHARACTERS = 20_000_000  # Of calls and answers, which classmates mostly share.


class Helpers:
    """Runs calls that a student's code made, so it takes them for data and gives data back.

    Each call has a fresh module. One answer can therefore serve every student who asks for it.
    """

    def __init__(self, open_reference: Callable[[], Session], known: Callable[[str], str]) -> None:
        self._known = cache(known)
        self._open_reference = open_reference
        self._session: Session | None = None
        self._answers: dict[str, tuple[str, HelperAnswer]] = {}
        self._characters = 0

    def known(self, helper: str) -> str:
        return self._known(helper)

    def answer(self, question: str, allowed: tuple[str, ...], fuel: int) -> HelperAnswer:
        """Only the helpers that are `allowed` answer, or a task could ask for its own result."""
        if question in self._answers:
            task, answer = self._answers[question]
            return answer if task in allowed else HelperAnswer(Trap.OTHER, 0)
        call = decode(question, HelperCall)
        if isinstance(call, Trap) or call.task not in allowed:
            return HelperAnswer(Trap.OTHER, 0)
        answer = self._run(call, fuel)
        if isinstance(answer.effect, str):
            self._characters += len(question) + len(answer.effect)
            if self._characters > _KEPT_CHARACTERS:
                self._answers, self._characters = {}, 0
            self._answers[question] = call.task, answer
        return answer

    def _run(self, call: HelperCall, fuel: int) -> HelperAnswer:
        self._session = self._session or self._open_reference()
        self._session.source.allowance = Allowance()
        args = tuple(map(rebuilt, call.args))
        keywords = {name: rebuilt(value) for name, value in call.keywords.items()}
        scenario = Scenario((Case(call.task, args, keywords),))
        report, used = self._session.run(Request((scenario,), fuel))
        if isinstance(report, Trap):
            return HelperAnswer(report, used)
        return HelperAnswer(pack(tuple(_effect(report))), used)


def _effect(report: RunReport) -> Effect:
    crash, changed = report.crashes.get(0), report.changed.get(0)
    return Effect(
        value=rebuilt(report.values[0]),
        output=report.outputs.get(0, ""),
        changed=changed and list(map(rebuilt, changed)),
        is_argument=report.is_argument,
        error=(crash.base, crash.message) if crash else None,
    )
