"""A stack search, one try at a time: as text, or as panes for the kit's player."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.checking import Case, Message, RunDrawing, Translator, _, for_script

from .board import grid
from .sizes import ALL_TASKS, size_of

Step = dict[str, Any]  # stack, answer, variables, notes and perhaps attacker.
Search = dict[str, Any]  # title, origin, steps and ending.

MAX_SIZE = 8


def _board_of(case: Case) -> dict[str, Any] | None:
    if case.task not in ALL_TASKS or not case.rank or not 1 <= size_of(case) <= 13:
        return None
    first = int(case.task in ("hayConflicto", "resolverPila"))
    return {"n": size_of(case), "origin": [first, first]}


RUN_DRAWING = RunDrawing(
    Path(__file__).with_name("board_drawing.html").read_text("utf-8"), _board_of
)


def observed(n: int, asked: Sequence[Any], ending: Any, stopped: bool) -> Search:
    """Only what was seen: each stack asked about, the answer, and the variables at that moment."""
    steps: list[Step] = []
    origin = (1, 1)
    # Room for the slides' search, but not for all of one that goes on and on.
    for question in asked[: max(100, 2 * n**3 - 50)]:
        if not _can_be_drawn(stack := question["argument"]):
            break
        if not steps and stack[0][0] == 0:
            origin = (0, int(stack[0][1] != 0))
        answer, times = question.get("answer", ""), question.get("times", 1)
        notes = [_("`hayConflicto` answers `{answer}`.", answer=answer)] if answer else []
        if not all(0 <= at - first < n for at, first in zip(stack[-1], origin, strict=True)):
            notes.append(_("The top queen is off the board."))
        if times > 1:
            notes.append(_("This stack is tried at least {count} times in a row.", count=times))
        variables = [f"{name} = {value}" for name, value in question.get("variables", {}).items()]
        steps.append({"stack": stack, "answer": answer, "variables": variables, "notes": notes})
    cut = [_("Only the beginning of the run is shown.")] * (stopped or len(steps) < len(asked))
    return {"title": _("Your search"), "origin": origin, "steps": steps, "ending": [*cut, ending]}


def _can_be_drawn(stack: object) -> bool:
    records = stack if isinstance(stack, list) else []
    return 0 < len(records) <= 20 and all(
        isinstance(r, list) and len(r) == 2 and all(type(x) is int and -1 <= x < 20 for x in r)
        for r in records
    )


def returned(call: str, value: str) -> Message:
    if value == "None":
        return _("`{call}` returned `None`, which stands for no solution.", call=call)
    return _("`{call}` returned `{value}`.", call=call, value=value)


def drawn(n: int, search: Search, at: int) -> list[str]:
    """One step, with no words: the board, the stack beside it, and the variables."""
    step = search["steps"][at]
    source, stack = step.get("attacker"), step["stack"]
    lines = grid(n, stack, source, search["origin"], "x" if source else "*")
    lines += [" " * len(lines[0])] * (len(stack) + 1 - len(lines))
    for row, record in enumerate(stack, 1):
        lines[row] += f"   {tuple(record)}"
    return [line.rstrip() for line in lines] + list(step["variables"])


def as_text(n: int, search: Search, say: Translator) -> Iterator[str]:
    steps = search["steps"]
    for at, step in enumerate(steps):
        heading = " ".join([f"{at + 1}/{len(steps)} ", *map(say, step["notes"])]).rstrip()
        yield "\n".join([heading.replace("`", ""), *drawn(n, search, at), ""])
    yield "\n".join(map(say, search["ending"])).replace("`", "")


def play(n: int, search: Search, say: Translator) -> None:
    """Print each step. In a terminal, wait for Enter between them."""
    pause = sys.stdin.isatty() and sys.stdout.isatty()
    for number, text in enumerate(as_text(n, search, say), 1):
        print(text)
        if pause and number < len(search["steps"]):
            try:
                pause = not input(say(_("Enter: next step. Any letter and Enter: all the rest. ")))
            except EOFError:
                pause = False


def side_by_side(n: int, searches: list[Search], start: int = 0) -> dict[str, Any]:
    about = {"n": n, "stackWord": _("The stack, top first")}
    return for_script([s | {"about": about | {"origin": s["origin"]}} for s in searches], start)
