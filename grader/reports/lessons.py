"""What to teach again: students gathered by named mistake, or else by what their code does."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from grader.feedback import Graded
from grader.i18n import Translator
from grader.judge.failures import Verdict
from grader.judge.feedback import Difference, Finding


@dataclass
class Lesson:
    mistake: str | None
    students: set[str] = field(default_factory=set)
    tasks: Counter[str] = field(default_factory=Counter)
    # What the first of the students was told, if the mistake has no name.
    example: str | None = None
    what: str = ""
    call: str | None = None
    difference: Difference | None = None


class Lessons:
    def __init__(self, say: Translator) -> None:
        self._say = say
        self._found: dict[Hashable, Lesson] = {}

    def add(self, graded: Graded) -> None:
        report = graded.report
        for task, points in report.points().items():
            result = report.tasks[task]
            if max(points, result.score) >= result.max_score:
                continue
            finding = next(iter(graded.feedback.findings.get(task, ())), None)
            key = result.mistake or (task, self._behaviour(graded, task, finding))
            if result.second_mistake:
                second = self._found.setdefault(
                    result.second_mistake, Lesson(result.second_mistake)
                )
                second.students.add(report.id)
                second.tasks[task] += 1
            lesson = self._found.setdefault(key, Lesson(result.mistake))
            lesson.students.add(report.id)
            lesson.tasks[task] += 1
            # Grades arrive in any order, and the page must not depend on it.
            if finding and not result.mistake and report.id <= (lesson.example or report.id):
                lesson.example, lesson.what = report.id, self._say(finding.what)
                lesson.call, lesson.difference = finding.call, finding.difference

    def commonest_first(self) -> list[Lesson]:
        return sorted(
            self._found.values(),
            key=lambda x: (-len(x.students), x.mistake or "~", sorted(x.tasks), min(x.students)),
        )

    def _behaviour(self, graded: Graded, task: str, finding: Finding | None) -> Hashable:
        """The same checks fail, and the smallest failing call goes wrong in the same way."""
        failed = tuple(
            (check.id, check.verdict)
            for check in graded.report.checks
            if check.task == task and check.verdict is not Verdict.PASSED
        )
        if finding is None:
            return failed
        # An error's message may hold the student's own names, so only its kind counts.
        outcome = finding.error.partition(":")[0] if finding.error else self._say(finding.what)
        return failed, finding.call, outcome, finding.difference
