"""What run_autograder calls: grade ROOT/submission, and write ROOT/results/results.json."""

import json
import sys
from pathlib import Path
from typing import Any

from grader import api
from grader.disk import write_whole
from grader.feedback import Graded
from grader.i18n import Translator, _
from grader.platforms import bundle
from grader.reports.plain_text import feedback_text, task_text
from grader.reports.terminal import echo
from grader.results import Status


def results(graded: Graded, say: Translator) -> dict[str, Any]:
    report = graded.report
    scale = report.max_score / (sum(task.max_score for task in report.tasks.values()) or 1)
    doubt = [say(_("This grade needs a second look. Tell your instructor."))]
    heading = "\n\n".join([*(doubt if graded.flags else ()), report.file or ""])
    found: dict[str, Any] = {
        "output": feedback_text(graded, say) if report.score is None else heading,
        "output_format": "text",  # The default would read the student's text as HTML.
        "test_output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {
            "status": report.status.value,
            "attention": graded.stored_report().attention,
        },
        "tests": [
            {
                "name": task,
                "score": round(result.score * scale, 4),
                "max_score": round(result.max_score * scale, 4),
                "status": "passed" if result.score == result.max_score else "failed",
                "output": task_text(graded, task, say),
            }
            for task, result in report.tasks.items()
        ],
    }
    if report.status is Status.GRADER_FAULT:
        # With no score, Gradescope adds up the tests, and an empty list of them would come to 0.
        return {key: value for key, value in found.items() if key != "tests"}
    # It shows a message only beside a score, and a student whose file is unreadable must see why.
    return found | {"score": report.score or 0}


def main(root: Path) -> int:
    exercise, course = bundle.unpack(root / "source")
    graded = api.grade_one(exercise, root / "submission", course)
    found = results(graded, exercise.translator(course.language))
    write_whole(root / "results" / "results.json", json.dumps(found).encode())
    for note in graded.stored_report().attention:  # Only the staff are shown what is printed.
        echo(f"Needs review: {note}")
    return 3 if graded.report.status is Status.GRADER_FAULT else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
