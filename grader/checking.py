"""What an exercise may import beyond `task` and `mistake`. Later releases keep these names."""

from grader.errors import InputError
from grader.feedback import Difference, Picture
from grader.grading.budget import BASE, HEADROOM
from grader.grading.cases import (
    Case,
    Cases,
    Failure,
    Reply,
    Sketch,
    blocked,
    returned_but,
    unfinished,
)
from grader.grading.mistakes import Evidence, Mistake, sign
from grader.grading.oracle import Oracle
from grader.grading.reference import reference_of
from grader.grading.student import Rule, Student
from grader.grading.tasks import About
from grader.i18n import ENGLISH, Message, Translator, _
from grader.results import Verdict
from grader.sandbox.guest.watch import NESTED
from grader.sandbox.replies import Crash

__all__ = [
    "BASE", "ENGLISH", "HEADROOM", "NESTED", "About", "Case", "Cases", "Crash", "Difference",
    "Evidence", "Failure", "InputError", "Message", "Mistake", "Oracle", "Picture", "Reply", "Rule",
    "Sketch", "Student", "Translator", "Verdict", "_", "blocked", "reference_of", "returned_but",
    "sign", "unfinished",
]  # fmt: skip
