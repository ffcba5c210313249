"""Name a mistake from behaviour, and only when it explains all that was seen."""

from grader.exercise.mistakes import attacks, drawing, general, search, stack
from grader.exercise.mistakes.evidence import Evidence, Mistake
from grader.grading.cases import Failure
from grader.grading.exercise import Diagnosis
from grader.grading.student import Student
from grader.i18n import Message

# The first that fits is named. The general ones fit more loosely, so they come last.
MISTAKES = [
    found
    for module in (attacks, search, drawing, stack, general)
    for found in vars(module).values()
    if isinstance(found, Mistake)
]


def diagnose(student: Student, failures: dict[str, Failure]) -> Diagnosis | None:
    seen = Evidence(student, failures)
    for mistake in MISTAKES:
        applies = student.task.name in mistake.tasks and mistake.needs_calls == seen.callable
        if applies and mistake.explains(seen):
            return Diagnosis(mistake.id, mistake.title, mistake.hint)
    return None


def title(mistake_id: str) -> Message:
    return next(mistake.title for mistake in MISTAKES if mistake.id == mistake_id)
