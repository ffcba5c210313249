"""`queens trace`: play the slides' search, or a student's, as text or as a page's picture."""

from grader.errors import InputError
from grader.exercise.home.watch_search import MAX_SIZE, Frame, play
from grader.exercise.player import player, slides_frames, student_frames
from grader.exercise.stack_search import spied_on
from grader.feedback import Picture
from grader.grading.cases import unfinished
from grader.grading.student import Student
from grader.i18n import ENGLISH, Message, Translator

TASK = "resolverPila"


class Trace:
    def __init__(self, n: int) -> None:
        if not 1 <= n <= MAX_SIZE:
            raise InputError(f"N must be from 1 to {MAX_SIZE}")
        self.n = n
        self.mine: list[Frame] | None = None
        self.ending: Message | None = None  # Why the student's search did not come to an end.

    def follow(self, student: Student) -> None:
        reply = student.ask(spied_on(self.n))
        self.mine = student_frames(student, reply)
        self.ending = None if reply.finished else unfinished(reply).what
        if not self.mine:
            why = ENGLISH(self.ending) if self.ending else f"{TASK} never asks hayConflicto."
            raise InputError(f"there is no search to show. {why}")

    def play(self, say: Translator) -> None:
        play(self.mine or slides_frames(self.n), self.n, say)

    def picture(self) -> Picture:
        return player(self.n, self.mine)
