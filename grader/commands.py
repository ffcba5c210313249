"""What each command does, from its arguments to its exit status."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from grader import api
from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.grading.pool import usable_cores
from grader.grading.student import cast_for
from grader.grading.ungraded import missing
from grader.i18n import ENGLISH
from grader.intake.classes import one_student, open_class
from grader.intake.matching import Matched, match
from grader.intake.own_files import would_hide_work
from grader.intake.roster import read_roster
from grader.policy import flags
from grader.policy.course import Course
from grader.policy.reading import read_course
from grader.reports import class_folder, folder, github, pages, terminal
from grader.reports.junit import junit_xml
from grader.reports.outbox import Outbox
from grader.reports.plain_text import feedback_text
from grader.reports.terminal import echo
from grader.results import Status
from grader.text import one_line

SAMPLE_MARK = ".sample-students"


def policy(exercise: Exercise, course: Path | None, language: str | None) -> Course:
    return read_course(course, exercise.tasks, language)


def grade(
    exercise: Exercise,
    path: Path,
    out: Path,
    language: str | None,
    course_file: Path | None,
    jobs: int | None,
    roster_file: Path | None,
    column: str | None,
    allow_drop: bool,
    overwrite: bool = False,
    quick: bool = False,
) -> int:
    if column and not roster_file:
        raise InputError("--column names a column of the sheet given with --roster")
    if overwrite and not roster_file:
        raise InputError("--overwrite is about the rows of the sheet given with --roster")
    if out.resolve() == path.resolve():
        raise InputError("--out must not be the class's own folder")
    if would_hide_work(out, path):
        raise InputError(
            f"{out} is in the class, and may hold a student's work. Use another --out."
        )
    course = policy(exercise, course_file, language)
    roster = read_roster(roster_file, column) if roster_file else None
    with ExitStack() as open_:
        ours = filter(None, [out, course_file, roster_file])
        found = open_.enter_context(open_class(path, api.wanted(exercise), skip=ours))
        matched = match(found, roster) if roster else Matched(found.hand_ins, [], {}, {})
        handed_in = [hand_in.student.id for hand_in in matched.hand_ins]
        everyone = [*matched.hand_ins, *matched.missing]
        course.require_students([hand_in.student.id for hand_in in everyone])
        course.require_groups([hand_in.student for hand_in in everyone])
        target = open_.enter_context(folder.opened(out))
        if not allow_drop:
            by_hand = [id_ for id_, change in course.students.items() if change.score is not None]
            # Without a roster, an earlier run had a group's work under the download's id.
            in_the_download = [hand_in.student.id for hand_in in found.hand_ins]
            kept = [*handed_in, *by_hand, *in_the_download]
            class_folder.require_no_drop(target, kept, course_file is not None, exercise)
        outbox = (
            Outbox(roster, matched, exercise.translator(course.language), overwrite)
            if roster
            else None
        )
        written = class_folder.ClassFolder(target, exercise, course, everyone, outbox)

        echo(f"Recognised {found.layout}. Submissions found: {len(found.hand_ins)}.")
        if found.ignored:
            echo(f"Not taken for a student's: {one_line(', '.join(found.ignored))}.")
        workers = min(jobs or usable_cores(), len(handed_in))
        grading = open_.enter_context(
            closing(api.grade_all(exercise, matched.hand_ins, course, workers, None, quick))
        )
        with terminal.progress(len(handed_in)) as advance:
            for graded in grading:
                written.add(graded)
                advance()
        for absent in matched.missing:
            written.add(course.apply(missing(absent.student, absent.attention)))
        reports = written.finish()
        mark = path / SAMPLE_MARK
        samples = mark.read_text("utf-8", "replace").split() if mark.is_file() else []
        course_name = one_line(course_file.name) if course_file else None
        target.commit(reports, samples, course_name, written.history)

    terminal.closing_table(reports)
    if alike := sum(len(match.students) for match in written.desk.matches):
        echo(f"\nSame code as another student: {alike}. The class page shows them.", bold=True)
    if target.earlier:
        changed = list(class_folder.changes(target.earlier, reports))
        echo(f"\nChanged since the last run: {len(changed) or 'nobody'}", bold=True)
        for change in changed:
            echo(f"  {change}")
    echo(f"\nOpen {out / 'index.html'}. The grades are in {out / 'grades.csv'}.")
    for line in outbox.told(out, {report.id: report for report in reports}) if outbox else ():
        echo(line)
    github.class_summary(reports, ENGLISH(exercise.title))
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
        target = open_.enter_context(folder.opened(out)) if out else None
        if target and "grades.csv" in target.ours:
            raise InputError(f"{out} holds a class's results. Use another --out.")
        whole = next(api.grade_all(exercise, [hand_in], course, workers=0))
        graded, entry = course.shown(whole), course.entry_for(whole.report)
        report = flags.without_seen(whole.report, entry, hand_in.fingerprint())
        if target:
            target.stage("junit.xml").write_bytes(junit_xml(graded, exercise.stem, say))
            page = pages.feedback_page(graded, exercise, say)
            target.stage("feedback.html").write_bytes(page.encode())
            target.commit([report])

    echo(feedback_text(graded, say))
    for note in report.attention if report.status is not Status.UNREADABLE else ():
        echo(f"Needs a person: {note}", err=True)
    for unapplied in course.left_unapplied(hand_in.student):
        echo(f"Not applied from the course file: {unapplied}.", err=True)
    github.student_summary(graded, say(exercise.title), say)
    for annotation in github.annotations(graded, path, say) if github.is_runner() else ():
        click.echo(annotation)
    if report.status is Status.GRADER_FAULT:
        return 3
    needed = course.maximum if min_score is None else min_score
    return 0 if report.score is not None and report.score >= needed else 1


def _leads_through_a_link(out: Path, submission: Path) -> bool:
    steps = (out.absolute(), *out.absolute().parents)
    return any(step.is_symlink() and submission.absolute() in step.parents for step in steps)


def handout(exercise: Exercise, out: Path, course: Course, force: bool) -> int:
    from grader.authoring.commands import warn_of_missing_translations
    from grader.handout import files

    contents = files.handout(exercise, course)
    if not force:
        files.require_room(out, contents)
    for name, text in contents.items():
        folder.write_whole(out / name, text.encode())
    warn_of_missing_translations(exercise, course.language)
    echo(f"The handout is in {out}.")
    return 0


def trace(
    exercise: Exercise, n: int, submission: Path | None, out: Path | None, language: str | None
) -> int:
    if not (tracer := exercise.part("trace", "Trace")):
        raise InputError("this exercise has no search to trace")
    traced, say = tracer(n), exercise.translator(policy(exercise, None, language).language)
    if submission:
        with api.trials(exercise, submission) as trials:
            traced.follow(cast_for(trials[traced.task])[0])
    if out:
        page = pages.picture_page(traced.picture(), exercise, say)
        folder.write_whole(out, page.encode(), mark=b'<body class="projected">')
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

    folder.write_whole(out, autograder(exercise, course), mark=b"grader/platforms/run_autograder")
    echo(f"Upload {out} as the autograder, and set its points to {course.maximum:g}.")
    return 0
