"""Watch your resolverPila search, one step at a time, as on the slides.

For a board of 4 x 4, run: python watch_search.py 4
"""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from support.public import Program
from support.words import _

Stack = Sequence[Sequence[int]]
Frame = tuple[str, Stack, int]

MAX_SIZE = 8
EVENTS = {
    "push": _("Push a queen on the next row"),
    "accept": _("No conflict: this row is settled"),
    "shift": _("Move the top queen to the right"),
    "pop": _("No room to the right: pop"),
}


def frames(tries: Sequence[Stack], result: str, n: int) -> Iterator[Frame]:
    """(event, stack, Filled) for each change. `result` is "found", "none" or "unfinished"."""
    last: Stack = []
    for stack in tries:
        if last and len(stack) > len(last):
            yield "accept", last, len(last)
        for height in range(len(last) - 1, len(stack) - 1, -1):
            yield "pop", last[:height], height - 1
        yield "push" if len(stack) > len(last) else "shift", stack, len(stack) - 1
        last = stack
    if result == "found" and last:
        yield "accept", last, len(last)
    # A search that gives up with room left never popped its way out.
    if result == "none" and all(column >= n for _row, column in last):
        for height in range(len(last) - 1, -1, -1):
            yield "pop", last[:height], height - 1


def picture(frame: Frame, n: int) -> list[str]:
    """The board, and beside it the stack, each record level with its row."""
    _event, stack, filled = frame
    queens = {(row, column) for row, column in stack}
    lines = []
    for row in range(1, max(n, len(stack)) + 1):
        squares = " ".join("*" if (row, column) in queens else "." for column in range(1, n + 1))
        record = "({}, {})".format(*stack[row - 1]) if row <= len(stack) else ""
        lines.append(f"{squares if row <= n else ' ' * len(squares)}   {record}".rstrip())
    return [*lines, f"Filled = {filled}"]


def play(shown: Sequence[Frame], n: int, say: Callable[[str], str] = str) -> None:
    """Print each frame. In a terminal, wait for Enter between them."""
    pause = sys.stdin.isatty() and sys.stdout.isatty()
    for number, frame in enumerate(shown, 1):
        print(f"{number}/{len(shown)}  {say(EVENTS[frame[0]])}", *picture(frame, n), "", sep="\n")
        if pause and number < len(shown):
            try:
                pause = not input(say(_("Enter: next step. Any letter and Enter: all the rest. ")))
            except EOFError:
                pause = False


def _is_a_stack(value: object) -> bool:
    records = value if isinstance(value, list) else []
    pairs = (isinstance(r, list) and [*map(type, r)] == [int, int] for r in records)
    return bool(records) and all(pairs)


def watch(n: int = 4, cells: Sequence[str] | None = None) -> None:
    """Play the search of reinas.py or, in a notebook, of the cells that have been run."""
    program = Program.of_history(cells) if cells else Program.in_folder(Path(__file__).parent)
    asked, value, problem = program.spy("resolverPila", (n,), "hayConflicto")
    tries = [stack for stack in asked if _is_a_stack(stack)][: 100 if problem else None]
    if not (tries or problem):
        problem = _("resolverPila never asks hayConflicto: nothing to show.")
    play(list(frames(tries, "unfinished" if problem else "found" if value else "none", n)), n)
    if problem:
        print(problem)


if __name__ == "__main__":
    size = "".join(sys.argv[1:]) or "4"
    if size not in map(str, range(1, MAX_SIZE + 1)):
        sys.exit(_("Give a board size from 1 to 8, as in: python watch_search.py 4"))
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        watch(int(size))
