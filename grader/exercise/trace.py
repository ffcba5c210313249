"""`queens trace`: play the slides' search, or a student's, as text or as a page's picture."""

from grader.checking import ENGLISH, Failure, InputError, Message, Picture, Student, Translator

from .answers import stacks_a_solution
from .handout.watch_search import MAX_SIZE, Frame, play
from .pictures import player, slides_frames, student_frames
from .stack_search import spied_on


class Trace:
    task = "resolverPila"

    def __init__(self, n: int) -> None:
        if not 1 <= n <= MAX_SIZE:
            raise InputError(f"N must be from 1 to {MAX_SIZE}")
        self.n = n
        self.mine: list[Frame] | None = None
        self.ending: Message | None = None  # What is wrong with the end of the student's search.

    def follow(self, student: Student) -> None:
        if obstacle := student.obstacle():
            raise InputError(ENGLISH(obstacle.what).replace("`", ""))
        reply = student.ask(spied_on(self.n))
        self.mine = student_frames(student, reply)
        try:
            student.must((reply.case,), stacks_a_solution)
        except Failure as failure:
            self.ending = failure.what
        if not self.mine:
            why = ENGLISH(self.ending) if self.ending else f"{self.task} never asks hayConflicto."
            raise InputError(f"there is no search to show. {why}")

    def play(self, say: Translator) -> None:
        play(self.mine or slides_frames(self.n), self.n, say)

    def picture(self) -> Picture:
        return player(self.n, self.mine)
