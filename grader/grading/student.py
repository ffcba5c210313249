"""The two fixtures of one check."""

from grader.grading.oracle import Oracle
from grader.judge.arguments import Arguments
from grader.judge.student import Student
from grader.judge.task_run import TaskRun


class Fixtures:
    """`student` and `reference`. Call `undo` when the check ends, to put its values back."""

    def __init__(self, run: TaskRun) -> None:
        arguments = Arguments()
        self.student = Student(run, arguments)
        self.reference: Oracle = run.expected.fixture(arguments)
        self.undo = arguments.undo
