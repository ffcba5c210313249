"""What vpl_evaluate.sh calls: grade the files in HOME, and write HOME/vpl_execution.

It runs in the unpacked bundle. Without a grade it writes nothing, and prints why.
"""

import re
import shlex
import shutil
import sys
from pathlib import Path

from grader import api
from grader.course.policy import Course
from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Translator, _
from grader.platforms import bundle
from grader.reports.plain_text import feedback_text
from grader.results import Status
from grader.text import number, printable

SKELETON, SKELETON_NOTEBOOK = "skeleton.py", "skeleton.ipynb"
_EXECUTION = "vpl_execution"
_COMMENT_BYTES = 24_000  # Some jails cut the output at 32 KB, and the grade comes last.
_NOTES_BYTES = 4_000
_VARIABLE = re.compile(r"(?m)^export VPL_(SUBFILE\d+|GRADEMIN|GRADEMAX)=(.+)$")
_MARKER = re.compile(r":=(?=>>)|<\|(?=--)|--(?=\|>)")


def result(graded: Graded, say: Translator, lowest: float, highest: float) -> str:
    """In VPL's protocol. Only a teacher is shown what stands outside the comment."""
    report = graded.report
    assert report.score is not None
    comment = feedback_text(graded, say)
    if graded.flags:
        doubt = say(_("This grade needs a second look. Tell your instructor."))
        comment = f"{doubt}\n\n{comment}"
    notes = "\n".join(f"Needs review: {note}" for note in graded.stored_report().attention)
    grade = lowest + (highest - lowest) * report.score / report.max_score
    lines = [
        _inert(notes, _NOTES_BYTES) if notes else "",
        "<|--",
        _inert(comment, _COMMENT_BYTES),
        "--|>",
        f"Grade :=>> {number(grade)}",
    ]
    return "\n".join(lines)


def _inert(text: str, size: int) -> str:
    """As preformatted lines, in which VPL finds no marker, title or link."""
    broken = _MARKER.sub(r"\g<0> ", printable(text, size))
    data = (">" + broken.replace("\n", "\n>")).encode()
    cut = data[:size].decode(errors="ignore")
    return cut if len(data) <= size else cut.rstrip("\n") + "..."


def _variables(environment: Path) -> dict[str, str]:
    found = _VARIABLE.findall(environment.read_text("utf-8", "surrogateescape"))
    return {name: "".join(shlex.split(value)) for name, value in found}


def _copy_submission(home: Path, variables: dict[str, str], folder: Path) -> None:
    """VPL's own files lie among the student's, and must not be taken for work."""
    folder.mkdir()
    names = [Path(value) for key, value in variables.items() if key.startswith("SUBFILE")]
    for name in names:
        if name.parts[0] not in (_EXECUTION, "vpl_environment.sh"):  # These two are gone.
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(home / name, folder / name)


def _cause(exercise: Exercise, course: Course, kit: Path) -> str:
    """A fault's own words may quote what the student's code saw. The skeleton's cannot."""
    report = api.grade_one(exercise, kit / SKELETON, course).report
    if report.status is Status.GRADER_FAULT:
        return str(report.reason)
    return "To see the cause, an instructor can run `queens check` on this submission."


def _is_skeleton(file: Path, kit: Path) -> bool:
    untouched = [(kit / name).read_bytes().split() for name in (SKELETON, SKELETON_NOTEBOOK)]
    return file.is_file() and file.read_bytes().split() in untouched


def main(home: Path, kit: Path) -> None:
    exercise, course = bundle.unpack(kit)
    say, submission = exercise.translator(course.language), kit / "submission"
    variables = _variables(kit / "vpl_environment.sh")
    _copy_submission(home, variables, submission)
    graded = api.grade_one(exercise, submission, course)
    report = graded.report
    if report.status is Status.GRADER_FAULT:
        sys.exit(_cause(exercise, course, kit))
    if report.score is None:
        print(_inert(feedback_text(graded, say), _COMMENT_BYTES))
    elif _is_skeleton(submission / (report.file or ""), kit):
        # Put among the execution files by mistake, it would replace every student's work.
        print(say(_("Not graded. This is the handout's file, with no changes.")))
    else:
        lowest, highest = variables.get("GRADEMIN") or 0, variables.get("GRADEMAX") or 10
        text = result(graded, say, float(lowest), float(highest))
        script = f"#!/bin/bash\nprintf '%s\\n' {shlex.quote(text)}\n"
        (kit / _EXECUTION).write_text(script, "utf-8")
        (kit / _EXECUTION).chmod(0o700)
        (kit / _EXECUTION).replace(home / _EXECUTION)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path.cwd())
