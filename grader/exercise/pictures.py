"""The notebook's figures, and the student's search beside the slides'."""

from itertools import zip_longest

from grader.checking import Failure, Picture, Reply, Student, _

from . import board
from .calls import EXAMPLE_BOARD, size_of
from .handout.watch_search import EVENTS, Frame, frames, picture
from .reference import hayConflicto, slides_tries
from .stack_search import follows_the_slides, traced, tries

_AFTER_PARTING = 60  # Frames kept of a search that goes on and on.

# The notebook's picture above each of these tasks.
FIGURES = {
    "disponibles": board.picture(8, [(0, 3), (1, 5)], (2, 1), origin=0),
    "pintaTablero": board.picture(8, list(enumerate(EXAMPLE_BOARD))[:-1], (7, EXAMPLE_BOARD[7]), 0),
    "hayConflicto": board.picture(4, [(1, 1)], (2, 2), origin=1),
}


def slides_frames(n: int) -> list[Frame]:
    tried = slides_tries(n)
    return list(frames(tried, "none" if hayConflicto(tried[-1]) else "found", n))


def student_frames(student: Student, reply: Reply) -> list[Frame]:
    result = "unfinished" if not reply.finished else "found" if reply.value else "none"
    return list(frames(tries(student, reply), result, size_of(reply.case)))


def player(n: int, mine: list[Frame] | None = None) -> Picture:
    """It opens where the two searches part. Without a student's search, it plays the slides'."""
    slides = slides_frames(n)
    pairs = enumerate(zip_longest(slides if mine is None else mine, slides))
    parting = next((index for index, (a, b) in pairs if a != b), None)
    shown = {"slides": slides}
    caption, text = _("The search for n = {n}, step by step.", n=n), ""
    if mine is not None:
        shown = {"mine": mine[: max(len(slides), (parting or 0) + _AFTER_PARTING)], **shown}
    if mine and parting is not None:
        caption = _(
            "For n = {n}, your search (first) and the slides' (second) part at step {step}.",
            n=n,
            step=parting + 1,
        )
        left, right = (
            picture(s[parting], n) if parting < len(s) else ["-"] for s in (mine, slides)
        )
        rows = zip_longest(left, right, fillvalue="")
        text = "\n".join(f"{a:{2 * n + 14}}{b}".rstrip() for a, b in rows)
    data = {"n": n, "searches": shown, "start": parting or 0, "events": EVENTS}
    return Picture(text, caption, "player.html", data)


def illustrate(student: Student, failure: Failure) -> Picture | None:
    if student.task.name != "resolverPila" or failure.reply is None:
        return None
    for reply in [*([failure.reply] if failure.reply.case.spied else []), *traced(student)]:
        if tries(student, reply) and not follows_the_slides(student, reply):
            return player(size_of(reply.case), student_frames(student, reply))
    return None
