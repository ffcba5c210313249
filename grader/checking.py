"""What an exercise may import beyond `task` and `mistake`. Later releases keep these names."""

from grader.errors import InputError
from grader.grading.oracle import Oracle
from grader.grading.reference import reference_of
from grader.i18n import ENGLISH, Message, Translator, _
from grader.judge.budget import BASE, HEADROOM
from grader.judge.cases import Case, Cases, Hidden, Reply
from grader.judge.failures import (
    Failure,
    Sketch,
    Verdict,
    blocked,
    first_difference,
    returned_but,
    unfinished,
)
from grader.judge.feedback import Difference, Picture
from grader.judge.guest.digests import digest
from grader.judge.guest.watch import NESTED
from grader.judge.mistakes import Evidence, Mistake, sign
from grader.judge.player import RunDrawing, for_script
from grader.judge.public_checks import Act, PublicCalls, public_check
from grader.judge.responses import Crash
from grader.judge.student import Rule, Student
from grader.judge.tasks import About

__all__ = [
    "BASE", "ENGLISH", "HEADROOM", "NESTED", "About", "Act", "Case", "Cases", "Crash", "Difference",
    "Evidence", "Failure", "Hidden", "InputError", "Message", "Mistake", "Oracle", "Picture",
    "PublicCalls", "Reply", "Rule", "RunDrawing", "for_script",
    "Sketch", "Student", "Translator", "Verdict", "_", "blocked",
    "digest", "first_difference", "public_check", "reference_of", "returned_but", "sign",
    "unfinished",
]  # fmt: skip
