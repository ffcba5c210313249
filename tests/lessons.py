"""A small exercise that a test writes for itself, and ways to grade a program by it."""

import re
import sys
import textwrap

from grader import api
from grader.course.submission import Grader
from grader.grading.program import ProgramGrader
from grader.i18n import ENGLISH
from grader.judge.as_text import finding_text
from grader.judge.program import Cell, Program
from grader.results import Identity, Submission
from tests.kit import queens, run, write


class Lesson:
    def __init__(self, folder, reference, checks, name="work", more=None):
        self.root, self.name = folder, name
        self.reference, self.checks = textwrap.dedent(reference), textwrap.dedent(checks)
        files = {f"solution/{name}.py": self.reference, f"checks/{name}_test.py": self.checks}
        self.folder = write(folder / "exercise", files | (more or {}))

    @property
    def exercise(self):
        return api.open_exercise(self.folder)

    def changed(self, old, new):
        assert self.reference.count(old) == 1, old
        return self.reference.replace(old, new)

    def grade(self, text, quick=True):
        exercise = self.exercise
        points = {name: task.points for name, task in exercise.tasks.items()}
        program = Program(f"{self.name}.py", (Cell(textwrap.dedent(text)),))
        grader = Grader(ProgramGrader(exercise, points, ENGLISH, quick))
        graded = grader(Submission(Identity("ana", "Ana"), (program,)))
        assert graded.report.score is not None, graded.report.reason
        return graded

    def failed(self, text):
        return failed(self.grade(text))

    def failed_under_plain_pytest(self, text):
        """The same with no kit and no sandbox, which is fine for a program of a test's own."""
        files = {f"{self.name}.py": textwrap.dedent(text), f"{self.name}_test.py": self.checks}
        folder = write(self.root / "plain", files)
        options = "-q", "--tb=no", "-rfE", "--disable-plugin-autoload"
        done = run(sys.executable, "-B", "-m", "pytest", *options, cwd=folder)
        assert done.returncode in (0, 1), done.stdout
        return set(map(short_name, re.findall(r"(?m)^\w*(?:FAILED|ERROR).*::(\S+)", done.stdout)))

    def told(self, text, task=None, quick=True):
        return told(self.grade(text, quick), task)

    def handout(self, *options):
        return queens("handout", "--exercise", self.folder, "--out", self.root / "home", *options)

    def at_home(self, text):
        home = write(self.root / "home", {f"{self.name}.py": textwrap.dedent(text)})
        return run(sys.executable, f"test_{self.name}.py", cwd=home)


def failed(graded):
    """The names of the tests that the program fails."""
    return {short_name(check.id) for check in graded.report.checks if check.verdict != "passed"}


def told(graded, task=None):
    """The first finding, as the terminal shows it, but with each sentence on one line."""
    findings = graded.feedback.findings
    first = (findings[task] if task else next(iter(findings.values())))[0]
    return re.sub(r"(?m)^(\S.*[^.:])\n(?=\S)", r"\1 ", finding_text(first, ENGLISH, "\n"))


def short_name(test):
    return re.sub(r"\[.*", "", test).rpartition(".")[2].removeprefix("test_")
