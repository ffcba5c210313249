"""What the reference gave for the public cases, as `handout/recorder.py` wrote it down."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from grader.i18n import Translator
from grader.judge.cases import Case, Cases, Hidden, Reply
from grader.judge.expected import Expected
from grader.judge.guest.digests import digest
from grader.judge.guest.values import rebuilt
from grader.judge.leniency import leniency
from grader.judge.responses import Crash
from grader.judge.tasks import Task
from grader.runners.local import LocalRunner

FILE = "recording.json"


@dataclass(frozen=True)
class _RecordedTranslator(Translator):
    @cached_property
    def _texts(self) -> dict[str, str]:
        return dict(recording().data["texts"])


class Recording(Expected):
    """It knows only the public cases, and of most of those only a digest of the answer.

    In `data`, a case is named by its place in `data["cases"]`.
    """

    shows_answers = True
    runner: LocalRunner

    def __init__(self, data: Any) -> None:
        super().__init__(
            data["stem"], LocalRunner(), leniency(data["forgiving"]), data["same_text"]
        )
        self.data = data
        self.say = _RecordedTranslator(data["language"])
        self.names, self.also_used = tuple(data["names"]), tuple(data["also_used"])
        self.tools = tuple(data["tools"])
        self.tasks = {name: Task(**rebuilt(task["task"])) for name, task in data["tasks"].items()}
        self.about: dict[Case, Any] = {self._case_from(about): about for about in data["cases"]}
        self._in_order = list(self.about)
        for case, about in self.about.items():
            case.warm_up = self.cases(about["warm_up"])
            case.budget_like = next(iter(self.cases(about["budget_like"])), None)
        self.hide_again()

    def _case_from(self, about: Any) -> Case:
        args, keywords = rebuilt(about["arguments"])
        case = Case(about["task"], args, keywords, kind=about["kind"])
        if about["is_interned"]:
            case = self.operation(case.kind, case.task, *args, **keywords)
        case.rank, case.work = tuple(about["rank"]), about["work"]
        case.spied, case.spied_digests = about["spied"], tuple(about["spied_digests"])
        return case

    def hide_again(self) -> None:
        """Forget the hidden answers that an earlier program found, so that each is judged alike."""
        for case, about in self.about.items():
            sent, error = about.get("sent"), about["raises"]
            case.digest = about.get("digest")
            case.right = Reply(case, sent, self.leniency.value(sent), changed=about["changed"])
            case.right.output = about.get("output", "")
            case.right.crash = Crash(error, base=error) if error else None

    def cases(self, places: list[int]) -> Cases:
        return tuple(self._in_order[place] for place in places)

    def answer(self, cases: Cases) -> None:
        if any(case.right is None for case in cases):
            raise Hidden

    def restored(self, recorded: Any) -> Any:
        """A value that the exercise's public package imports from a module that stayed behind."""
        ((kind, content),) = recorded.items()
        if kind == "case":
            return self._in_order[content]
        if kind == "tuple":
            return tuple(map(self.restored, content))
        if kind == "list":
            return list(map(self.restored, content))
        if kind == "function":
            return partial(self._recorded_result, content)
        return self if kind == "expected" else rebuilt(content)

    def _recorded_result(self, results: dict[str, Any], /, *args: Any, **keywords: Any) -> Any:
        if (key := digest(args, keywords)) not in results:
            raise Hidden
        return self.restored(results[key])


@cache
def recording() -> Recording:
    return Recording(json.loads(Path(__file__).with_name(FILE).read_bytes()))


def left_behind(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of the empty module that has the place of one of the exercise's."""

    def imported(name: str) -> Any:
        recorded = recording().data["left_behind"][module]
        if name not in recorded:
            raise AttributeError(name)
        return recording().restored(recorded[name])

    return imported
