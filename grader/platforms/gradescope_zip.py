"""The autograder zip: the scripts that Gradescope runs, and the bundle that they grade with."""

import json

from grader.course.policy import Course
from grader.course.ungraded import fault
from grader.grading.exercise import Exercise
from grader.platforms import bundle
from grader.platforms.gradescope_run import results
from grader.results import Identity


def autograder(exercise: Exercise, course: Course) -> bytes:
    say = exercise.translator(course.language)
    failed = results(fault(Identity("", ""), "it did not finish"), say)
    files = {
        **bundle.set_up_files(),
        **bundle.pack(exercise, course),
        "run_autograder": bundle.script("run_autograder"),
        "failed.json": json.dumps(failed).encode(),
    }
    return bundle.zipped(files, executable=("setup.sh", "run_autograder"))
