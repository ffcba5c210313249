"""Values on their way to the guest. Pickle only ever goes in: what comes out is JSON."""

import base64
import io
import pickle
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from grader.judge.cases import Case, Scenario
from grader.judge.guest.operations import CALL
from grader.judge.guest.values import Items, Other


@dataclass(frozen=True)
class Defaults:
    """Values to pass for the parameters after the `required` ones, where a call gives none."""

    task: str = ""
    required: int = 0
    values: tuple[Any, ...] = field(default=(), hash=False)


NO_DEFAULTS = Defaults()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """The guest does not know the classes that hold a value which came out of it."""
        if isinstance(value, Items):
            return iter, (list(value),)
        return (object, ()) if isinstance(value, Other) else NotImplemented


def pack(value: object) -> str:
    packed = io.BytesIO()
    _Packer(packed, protocol=4).dump(value)
    return base64.b64encode(packed.getvalue()).decode()


def pack_scenarios(scenarios: tuple[Scenario, ...], defaults: Defaults = NO_DEFAULTS) -> str:
    """As `guest.calls.Batch.run` takes them. Long ones are kept, for the next student."""
    is_one_case = len(scenarios) == len(scenarios[0].cases) == 1
    return _packed(scenarios, defaults) if is_one_case else _kept(scenarios, defaults)


def _packed(scenarios: tuple[Scenario, ...], defaults: Defaults) -> str:
    no_keywords: dict[str, Any] = {}  # One for all, which makes the pickle quicker to read.

    def operation(case: Case) -> tuple[str, str, tuple[Any, ...], dict[str, Any]]:
        args = case.args
        if (case.kind, case.task) == (CALL, defaults.task) and not case.keywords:
            args += defaults.values[len(args) - defaults.required :]
        args, keywords = pickle.loads(pickle.dumps((args, case.keywords)))  # None may share a list.
        return case.kind, case.task, args, keywords or no_keywords

    return pack([list(map(operation, scenario.cases)) for scenario in scenarios])


_kept = lru_cache(maxsize=512)(_packed)
