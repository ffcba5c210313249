"""Watch your resolverPila search, one try at a time.

For a board of 4 x 4, run: python watch_search.py 4
"""

import contextlib
import html
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.handout.support.translated import _
from grader.sandbox.guest.values import rebuilt

Square = Sequence[int]
Step = dict[str, Any]  # stack, answer, variables, notes and perhaps attacker.
Search = dict[str, Any]  # title, origin, steps and ending.
Text = Callable[..., Any]  # The grader passes its own `_`, whose texts are translated later.

MAX_SIZE = 8
SCRIPT = Path(__file__).with_suffix(".html")


def observed(n: int, asked: Sequence[Any], ending: Any, stopped: bool, _: Text = _) -> Search:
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


def returned(call: str, value: str, _: Text = _) -> Any:
    if value == "None":
        return _("`{call}` returned `None`, which stands for no solution.", call=call)
    return _("`{call}` returned `{value}`.", call=call, value=value)


def grid(
    n: int, queens: Sequence[Square], source: Square | None, origin: Square, mark: str
) -> list[str]:
    """A numbered board, with a line from `source` to the last queen, who is drawn as `mark`."""
    marks = {tuple(queen): "*" for queen in queens}
    marks.update({tuple(queen): mark for queen in queens[-1:]})
    if source:
        rise, run = (a - b for a, b in zip(queens[-1], source, strict=True))
        stroke = "-" if not rise else "|" if not run else "\\" if rise == run else "/"
        for i in range(1, far := max(abs(rise), abs(run))):
            marks.setdefault((source[0] + i * rise // far, source[1] + i * run // far), stroke)
    inside = [range(first, first + n) for first in origin]
    reach = ([*inside[axis], *(queen[axis] for queen in queens)] for axis in (0, 1))
    rows, columns = (range(min(numbers), max(numbers) + 1) for numbers in reach)
    lines = ["   " + " ".join(str(c % 10) if c >= 0 else "-" for c in columns)]
    for r in rows:
        squares = (marks.get((r, c), " ."[r in inside[0] and c in inside[1]]) for c in columns)
        lines.append(f"{r:2} " + " ".join(squares))
    return lines


def drawn(n: int, search: Search, at: int) -> list[str]:
    """One step, with no words: the board, the stack beside it, and the variables."""
    step = search["steps"][at]
    source, stack = step.get("attacker"), step["stack"]
    lines = grid(n, stack, source, search["origin"], "x" if source else "*")
    lines += [" " * len(lines[0])] * (len(stack) + 1 - len(lines))
    for row, record in enumerate(stack, 1):
        lines[row] += f"   {tuple(record)}"
    return [line.rstrip() for line in lines] + list(step["variables"])


def as_text(n: int, search: Search, say: Text = str) -> Iterator[str]:
    steps = search["steps"]
    for at, step in enumerate(steps):
        heading = " ".join([f"{at + 1}/{len(steps)} ", *map(say, step["notes"])]).rstrip()
        yield "\n".join([heading.replace("`", ""), *drawn(n, search, at), ""])
    yield "\n".join(map(say, search["ending"])).replace("`", "")


def play(n: int, search: Search, say: Text = str) -> None:
    """Print each step. In a terminal, wait for Enter between them."""
    pause = sys.stdin.isatty() and sys.stdout.isatty()
    for number, text in enumerate(as_text(n, search, say), 1):
        print(text)
        if pause and number < len(search["steps"]):
            try:
                pause = not input(say(_("Enter: next step. Any letter and Enter: all the rest. ")))
            except EOFError:
                pause = False


def for_script(n: int, searches: list[Search], start: int = 0, _: Text = _) -> dict[str, Any]:
    words = [_("Back"), _("Forward"), _("Step"), _("The stack, top first")]
    return {"n": n, "searches": searches, "start": start, "words": words}


def watch(n: int = 4, cells: Sequence[str] | None = None) -> None:
    """Play the search of reinas.py or, in a notebook, of the cells that have been run."""
    from grader.handout.support.public import Program  # The grader uses the rest without it.

    program = Program.of_history(cells) if cells else Program.in_folder(Path(__file__).parent)
    asked, value, problem = program.spy("resolverPila", (n,), "hayConflicto")
    ending = problem or returned(f"resolverPila({n})", repr(rebuilt(value))[:200])
    search = observed(n, asked, ending, stopped=False)
    if not search["steps"]:
        print(
            problem
            or _("Nothing to show: resolverPila does not begin by giving hayConflicto a stack.")
        )
    elif "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        data, text = json.dumps(for_script(n, [search])), "\n".join(as_text(n, search))
        page = f'<div class="player" data-player="{html.escape(data)}"><pre>{html.escape(text)}'
        page += "</pre></div>" + SCRIPT.read_text("utf-8")
        sys.modules["IPython.display"].display({"text/html": page, "text/plain": text}, raw=True)
    else:
        play(n, search)


if __name__ == "__main__":
    size = "".join(sys.argv[1:]) or "4"
    if size not in map(str, range(1, MAX_SIZE + 1)):
        sys.exit(_("Give a board size from 1 to 8, as in: python watch_search.py 4"))
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        watch(int(size))
