"""What `player.html` plays: one pane of steps, or several side by side.

A pane has a `title`, `steps` and an `ending`, and perhaps `code`, `printed`, `texts`, and something
`about` it for the exercise's drawing. A step has `notes` and `variables`, and perhaps a `line`
of the code, `calls`, and how much is `printed`. A number in a text's place is its index in `texts`.
"""

import html
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grader.i18n import Translator, _
from grader.judge.cases import Case
from grader.judge.feedback import OwnRun

Pane = dict[str, Any]


class RunDrawing(NamedTuple):
    """An exercise's picture beside each step.

    `script` is HTML that sets `window.drawStep(step, about)`, which gives the elements to show.
    `about` gives that second argument, as plain data, for the case that is played.
    """

    script: str
    about: Callable[[Case], Any]


@cache
def script() -> str:
    """A page needs it once, after all its players and after the exercise's drawing."""
    return Path(__file__).with_name("player.html").read_text("utf-8")


def for_script(panes: list[Pane], start: int = 0) -> dict[str, Any]:
    words = {
        "back": _("Back"),
        "forward": _("Forward"),
        "step": _("Step"),
        "keys": _(
            "Keys: ← and → move one step. Home and End go to the ends. Type a number to jump."
        ),
        "variables": _("Variables"),
        "calls": _("Calls, the newest first"),
        "printed": _("Printed so far"),
    }
    return {"panes": panes, "start": start, "words": words}


def played(run: OwnRun) -> dict[str, Any]:
    """The data for a student's own run."""
    texts: dict[str, int] = {}

    def indexes(some: Any) -> list[int]:
        return [texts.setdefault(text, len(texts)) for text in some]

    steps: list[dict[str, Any]] = []
    for step in run.steps:
        notes = (
            [_("It returns `{value}`.", value=step.returned.replace("`", "'"))]
            if step.returned
            else []
        )
        variables = indexes(f"{name} = {value}" for name, value in step.variables)
        calls = indexes([*reversed(step.calls), *["..."] * (step.depth > len(step.calls) > 7)])
        steps.append(
            {"line": step.line, "variables": variables, "calls": calls, "printed": step.printed}
            | ({"notes": notes} if notes else {})
        )
    steps[run.start]["notes"] = [*filter(None, [run.why]), *steps[run.start].get("notes", [])]
    if run.first:
        steps[0]["notes"] = [_("Earlier steps that are not shown: {count}.", count=run.first)]
    pane = {
        "title": "",
        "code": [[line.number, line.text] for line in run.code],
        "texts": list(texts),
        "printed": run.printed,
        "steps": steps,
        "ending": [_("The run goes on, but no more of it is shown.")] if run.is_cut else [],
        "about": run.about,
    }
    return for_script([pane], run.start)


def as_html(data: dict[str, Any], text: str, say: Translator, drawing: str = "") -> str:
    """For a notebook. `text` is shown where no script runs."""
    panes = html.escape(json.dumps(data, default=say, separators=(",", ":")))
    player = f'<div class="player" data-panes="{panes}"><pre>{html.escape(text)}</pre></div>'
    return player + drawing + script()
