"""Make the public calls of one task, in one variant of the file."""

import ast
import inspect
from typing import Any, NamedTuple

from grader.handout.support import data, running
from grader.sandbox.guest.calls import Manner
from grader.sandbox.guest.loader import Loader
from grader.sandbox.guest.repairs import behaviour
from grader.sandbox.guest.values import rebuilt

Call = dict[str, Any]  # As examples.json has it.

# A program that was quick on small calls needs no slow one's budget to be found out.
_BASE_STEPS = 200_000
_HEADROOM = 12
_MOST_STEPS = 4_000_000


class Reply(NamedTuple):
    task: str
    call: Call
    text: str  # The call, as one would write it.
    sent: Any  # Its value as plain data, or its lines if the task prints.
    changed: Any
    tries: list[Any]
    crash: dict[str, Any] | None
    asked: bool
    watch: running.Follower
    ran: frozenset[str]  # The other tasks that it may have run.

    @property
    def ran_away(self) -> bool:
        return self.crash is not None and not self.crash["kind"]


def as_value(sent: Any) -> Any:
    return rebuilt(sent, data.exercise()["forgiving"])


class Asker:
    def __init__(self, task: str, loader: Loader, reaches: list[str]) -> None:
        exercise = data.exercise()
        self.task, self.loader, self._reaches = task, loader, reaches
        self.about = exercise["tasks"][task]
        self.same_text = exercise["same_text"] if self.about["prints"] else None
        others = {name: about for name, about in exercise["tasks"].items() if name != task}
        muted = [name for name in reaches if not others[name]["prints"] and exercise["forgiving"]]
        self.manner = Manner(exercise["forgiving"], muted=muted)
        self._helpers = [name for name in reaches if others[name]["is_helper"]]
        self._alone: dict[str, Reply] = {}
        self._slowness = 1.0  # Beside the reference, on the calls so far.

    def alone(self, call: Call) -> Reply:
        """The reply in a fresh module. It is asked only once."""
        key = call["arguments"]
        if key not in self._alone:
            self._alone[key] = self.ask(call)
        return self._alone[key]

    def ask(self, call: Call, fresh: bool = True, function: Any = None) -> Reply:
        args, keywords = arguments = ast.literal_eval(call["arguments"])
        manner = self.manner._replace(wrapped=self._helpers, spied=call.get("spied"))
        task = function or self.task
        steps = _BASE_STEPS + min(int(_HEADROOM * self._slowness * call["budget"]), _MOST_STEPS)
        report = running.call(self.loader, task, arguments, steps, manner, fresh)
        sent, _error, changed, tries = behaviour(report, None if function else self.same_text)
        given = [*map(repr, args), *(f"{name}={value!r}" for name, value in keywords.items())]
        crash, watch = report["crashes"].get(0), report["watch"]
        if not crash:
            self._slowness = max(self._slowness, watch.lines_run / call["steps"])
        ran = frozenset(other for other in self._reaches if self._ran(other, watch, crash))
        text = f"{self.task}({', '.join(given)})"
        return Reply(
            self.task,
            call,
            text,
            sent,
            changed,
            tries or [],
            crash,
            bool(report["asked"]),
            watch,
            ran,
        )

    def _ran(self, other: str, watch: running.Follower, crash: dict[str, Any] | None) -> bool:
        if other not in self.loader.namespace:
            return crash is not None and crash["kind"] == "NameError"
        code = getattr(inspect.unwrap(self.loader.namespace[other]), "__code__", None)
        if code is None or code in watch.entered:
            return True
        return crash is not None and f"{code.co_name}()" in crash["message"]  # Wrong parameters.
