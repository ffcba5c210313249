"""The student's search beside the slides', for the feedback page and for `queens trace`."""

from itertools import zip_longest

from grader.exercise.calls import size_of, slides_tries
from grader.exercise.home.watch_search import EVENTS, Frame, frames, picture
from grader.exercise.stack_search import follows_the_slides, traced, tries
from grader.feedback import Picture
from grader.grading.cases import Failure, Reply
from grader.grading.student import Student
from grader.i18n import _

_AFTER_PARTING = 60  # Frames kept of a search that goes on and on.


def slides_frames(n: int) -> list[Frame]:
    tried = slides_tries(n)
    return list(frames(tried, "none" if n in (2, 3) else "found", n))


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
