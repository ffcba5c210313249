"""What each command does, from its arguments to its exit status.

Each imports what it alone needs, since imports take much of the time of `queens check`.
"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader import api
from grader.course.course_file import read_course
from grader.course.grading import grade_all
from grader.course.policy import Course
from grader.course.seen import without_seen
from grader.disk import is_same_file, write_whole
from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.intake.classes import one_student
from grader.intake.own_files import would_hide_work
from grader.judge.student import Student
from grader.reports import github
from grader.reports.plain_text import feedback_text
from grader.reports.terminal import echo
from grader.results import Results, Status

if TYPE_CHECKING:
    from grader.gradebook.folder import Folder


def policy(exercise: Exercise, course: Path | None, language: str | None) -> Course:
    return read_course(course, exercise.tasks, language)


def grade(exercise: Exercise, **arguments: Any) -> int:
    from grader.course.class_run import ClassRun

    reports = ClassRun(exercise, **arguments).run()
    return 3 if any(report.status is Status.GRADER_FAULT for report in reports) else 0


def check(
    exercise: Exercise,
    path: Path,
    out: Path | None,
    language: str | None,
    course_file: Path | None,
    min_score: float | None,
) -> int:
    course = policy(exercise, course_file, language)
    say = exercise.translator(course.language)
    if min_score is not None and not 0 <= min_score <= course.maximum:
        raise InputError(f"--min-score must be from 0 to {course.maximum:g}")
    if out and _leads_through_a_link(out, path):
        raise InputError(f"{out} is a link in the submission. Use another --out.")
    unread = None if out and would_hide_work(out, path) else out
    hand_in = one_student(path, skip=filter(None, [unread, course_file]))
    with ExitStack() as open_:
        target = _opened_for_one_student(out, open_) if out else None
        whole = next(grade_all(exercise, [hand_in], course))
        graded, entry = course.shown(whole), course.entry_for(whole.report)
        report = without_seen(whole, entry, hand_in.fingerprint, {}).stored_report()
        if target:
            from grader.reports import pages
            from grader.reports.junit import junit_xml

            target.stage("junit.xml").write_bytes(junit_xml(graded, exercise.stem, say))
            page = pages.feedback_page(graded, exercise, say)
            target.stage("feedback.html").write_bytes(page.encode())
            # The student may get the whole folder, as a job's artifact.
            target.commit(Results(1, (course.shown_report(report),)))

    echo(feedback_text(graded, say))
    for line in target.told() if target else ():
        echo(line, err=True)
    for note in report.attention if report.status is not Status.UNREADABLE else ():
        echo(f"Needs review: {note}", err=True)
    for unapplied in course.left_unapplied(hand_in.student):
        echo(f"Not applied from the course file: {unapplied}.", err=True)
    github.student_summary(graded, say(exercise.title), say)
    for annotation in github.annotations(graded, path, say) if github.is_runner() else ():
        click.echo(annotation)
    if report.status is Status.GRADER_FAULT:
        return 3
    needed = course.maximum if min_score is None else min_score
    return 0 if report.score is not None and report.score >= needed else 1


def _opened_for_one_student(out: Path, open_: ExitStack) -> "Folder":
    from grader.gradebook import folder

    target = open_.enter_context(folder.opened(out))
    if "grades.csv" in target.ours:
        raise InputError(f"{out} holds a class's results. Use another --out.")
    return target


def _leads_through_a_link(out: Path, submission: Path) -> bool:
    steps = (out.absolute(), *out.absolute().parents)
    return any(step.is_symlink() and submission.absolute() in step.parents for step in steps)


def handout(exercise: Exercise, out: Path, course: Course, force: bool) -> int:
    from grader.authoring.commands import warn_of_missing_translations
    from grader.handout import files

    contents = files.handout(exercise, course)
    if any(is_same_file(out / name, exercise.solution.path) for name in contents):
        raise InputError(f"the skeleton would replace the reference in {out}. Use another --out.")
    files.write(out, contents, force)
    warn_of_missing_translations(exercise, course.language)
    echo(f"The handout is in {out}.")
    return 0


def trace(
    exercise: Exercise, n: int, submission: Path | None, out: Path | None, language: str | None
) -> int:
    from grader.reports import pages

    if not (tracer := exercise.part("trace", "Trace")):
        raise InputError("this exercise has no search to trace")
    traced, say = tracer(n), exercise.translator(policy(exercise, None, language).language)
    if submission:
        with api.task_runs(exercise, submission) as task_runs:
            traced.follow(Student(task_runs[traced.task]))
    if out:
        page = pages.picture_page(traced.picture(), exercise, say)
        write_whole(out, page.encode(), mark=b'<body class="projected">')
        echo(f"Open {out}.")
    else:
        traced.play(say)
    return 0


def nbgrader(exercise: Exercise, root: Path, course: Course, force: bool) -> int:
    from grader.platforms.nbgrader_course import add_assignment

    add_assignment(exercise, root, course, force)
    echo(f"Added the assignment. In {root}, run: nbgrader generate_assignment {exercise.stem}")
    return 0


def gradescope(exercise: Exercise, out: Path, course: Course) -> int:
    from grader.platforms.gradescope_zip import autograder

    write_whole(out, autograder(exercise, course), mark=b"grader/platforms/run_autograder")
    echo(f"Upload {out} as the autograder, and set its points to {course.maximum:g}.")
    return 0
