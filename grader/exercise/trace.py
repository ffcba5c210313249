"""`queens trace`: play the slides' search, or a student's, as text or as a page's picture."""

from grader.checking import ENGLISH, InputError, Picture, Student, Translator

from .calls import spied_on
from .common.player import MAX_SIZE, Search, play
from .pictures import player, slides_search, student_search


class Trace:
    task = "resolverPila"

    def __init__(self, n: int) -> None:
        if not 1 <= n <= MAX_SIZE:
            raise InputError(f"N must be from 1 to {MAX_SIZE}")
        self.n = n
        self.mine: Search | None = None

    def follow(self, student: Student) -> None:
        if obstacle := student.obstacle():
            raise InputError(ENGLISH(obstacle.what).replace("`", ""))
        self.mine = student_search(student, student.ask(spied_on(self.n)))
        if not self.mine["steps"]:
            ending = ENGLISH(self.mine["ending"][-1]).replace("`", "")
            raise InputError(f"the search does not begin by giving hayConflicto a stack. {ending}")

    def play(self, say: Translator) -> None:
        play(self.n, self.mine or slides_search(self.n, narrated=True), say)

    def picture(self) -> Picture:
        return player(self.n, self.mine)
