"""The notebook's figures, and the student's search beside the slides'."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import zip_longest

from grader.checking import Failure, Picture, Reply, Student, _

from .attacks import attacker
from .calls import EXAMPLE_BOARD
from .common import board
from .common.answers import stacks_a_solution
from .common.player import RUN_DRAWING as RUN_DRAWING
from .common.player import Search, drawn, observed, returned, side_by_side
from .common.sizes import size_of
from .common.stack_search import follows_the_slides, traced, tries
from .reference import Stack, hayConflicto, slides_tries

_EVENTS = {
    "push": _("Push a queen on the next row."),
    "accept": _("No conflict: this row is settled."),
    "shift": _("Move the top queen to the right."),
    "pop": _("No room to the right: pop."),
}

# The notebook shows each of these, as text, above its task. pintaTablero has none: a board in text
# would be taken for what it must print.
FIGURES = {
    "disponibles": board.picture(8, [(0, 3), (1, 5)], (2, 1), origin=0),
    "primeraSolucion": board.picture(
        8, list(enumerate(EXAMPLE_BOARD))[:-1], (7, EXAMPLE_BOARD[7]), 0
    ),
    "hayConflicto": board.picture(4, [(1, 1)], (2, 2), origin=1),
}


def slides_frames(n: int) -> Iterator[tuple[str, Stack, int]]:
    """(event, stack, Filled) for each change. Only the slides' moves are known, not a student's."""
    last: Stack = []
    for stack in slides_tries(n):
        yield from (("pop", last[:h], h - 1) for h in range(len(last) - 1, len(stack) - 1, -1))
        yield "push" if len(stack) > len(last) else "shift", stack, len(stack) - 1
        if not hayConflicto(last := stack):
            yield "accept", stack, len(stack)
    if hayConflicto(last):
        yield from (("pop", last[:h], h - 1) for h in reversed(range(len(last))))


def slides_search(n: int, narrated: bool) -> Search:
    """Every move or, to stand beside a student's search, only the tries."""
    steps = []
    for event, stack, filled in slides_frames(n):
        is_try = event in ("push", "shift")
        conflict = is_try and hayConflicto(stack)
        notes = [_EVENTS[event]] * narrated + [_("There is a conflict.")] * conflict
        answer = "True" if conflict else "False" if event == "accept" or not narrated else ""
        step = {"stack": stack, "answer": answer, "variables": [f"Filled = {filled}"]}
        if narrated or is_try:
            steps.append({**step, "notes": notes or [_("There is no conflict.")]})
    ending = _("Solution found: `{stack}`.", stack=slides_tries(n)[-1])
    if hayConflicto(slides_tries(n)[-1]):
        ending = _("The stack runs empty: there is no solution for n = {n}.", n=n)
    search = {"title": _("The slides' search"), "origin": (1, 1), "ending": [ending]}
    return _with_attacks({**search, "steps": steps})


def student_search(student: Student, reply: Reply) -> Search:
    n, ending = size_of(reply.case), returned(str(reply.case), reply.show(reply.sent))
    try:
        student.must((reply.case,), stacks_a_solution)
    except Failure as failure:
        ending = failure.what
    asked = list(map(asdict, student.questions(reply)))
    search = observed(n, asked, ending, reply.trap is not None)
    for step in search["steps"] if "hayConflicto" in student.stand_ins else ():
        step["notes"].append(_("The answer comes from a correct `hayConflicto`, not from yours."))
    return _with_attacks(search)


def _with_attacks(search: Search) -> Search:
    """A line is drawn only where a queen really attacks, whatever hayConflicto answered."""
    for step in search["steps"]:
        stack = step["stack"]
        if stack and (source := attacker(stack[-1], stack[:-1])):
            step["attacker"] = source
            step["notes"].append(board.attack(source, stack[-1]))
    return search


def player(n: int, mine: Search | None = None) -> Picture:
    """It opens where the two searches part. Without a student's search, it plays the slides'."""
    searches = [*([mine] if mine else []), slides_search(n, narrated=not mine)]
    caption, start = _("The search for n = {n}, step by step.", n=n), 0
    still = min(len(search["steps"]) for search in searches) - 1  # Shown where no script runs.
    if mine:
        down, right = (1 - first for first in mine["origin"])
        stacks = [[(r + down, c + right) for r, c in step["stack"]] for step in mine["steps"]]
        pairs = enumerate(zip(stacks, slides_tries(n), strict=False))
        if (parting := next((at for at, (a, b) in pairs if a != b), None)) is not None:
            caption = _(
                "For n = {n}, your search (first) and the slides' (second) part at step {step}.",
                n=n,
                step=(still := parting) + 1,
            )
        else:
            caption = _("For n = {n}, your search (first) beside the slides' (second).", n=n)
        # Where one is the beginning of the other, they part at the first try that only one makes.
        start = 0 if stacks == slides_tries(n) else still + (parting is None)
    blocks = [drawn(n, search, still) for search in searches]
    width = max(map(len, blocks[0])) + 3
    rows = zip_longest(*blocks, fillvalue="")
    text = "\n".join("".join(part.ljust(width) for part in row).rstrip() for row in rows)
    notes = [
        s["steps"][still]["notes"] + s["ending"] * (still + 1 == len(s["steps"])) for s in searches
    ]
    data = {
        "for_script": side_by_side(n, searches, start),
        "without_script": list(zip([s["title"] for s in searches], blocks, notes, strict=True)),
    }
    return Picture(text, caption, "player.html", data)


def illustrate(student: Student, failure: Failure) -> Picture | None:
    if student.task.name != "resolverPila" or failure.reply is None:
        return None
    # The tries are recorded in a fresh module, so the reply must come from one too.
    failing = [student.ask(failure.reply.case)] if failure.reply.case.spied else []
    for reply in [*failing, *traced(student)]:
        if tries(student, reply) and not follows_the_slides(student, reply):
            mine = student_search(student, reply)
            return player(size_of(reply.case), mine) if mine["steps"] else None
    return None
