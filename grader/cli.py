"""Arguments in, exit status out. The commands are imported late, so that --help answers at once."""

import contextlib
import functools
import gc
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader import __version__
from grader.errors import GraderFault, InputError
from grader.i18n import LANGUAGES

if TYPE_CHECKING:
    from grader.grading.exercise import Exercise

_PATH = click.Path(path_type=Path)
_language = click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The students' language. Default: the course's, or en.",
)
_course = click.option("--course", "course_file", type=_PATH, metavar="FILE", help="A course.toml.")
_force = click.option("--force", is_flag=True, help="Replace files that exist and differ.")


def _exercise(command: Callable[..., int]) -> Callable[..., int]:
    """Give a command the exercise as its first argument."""

    @click.option("--exercise", "folder", type=_PATH, metavar="DIR", help="Default: the queens.")
    @functools.wraps(command)
    def with_exercise(folder: Path | None, **arguments: Any) -> int:
        from grader import api
        from grader.reports.terminal import echo

        api.sandbox(lambda message: echo(message, err=True))
        exercise = api.open_exercise(folder)
        gc.freeze()  # All that exists by now will last, so no collection need look at it again.
        gc.set_threshold(10_000)  # From here on, garbage must not pile up in a worker.
        return command(exercise, **arguments)

    return with_exercise


@click.group(
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 done, 1 `check` fell short, 2 wrong call or input, 3 the grader failed.",
)
@click.version_option(__version__, prog_name="queens", message="%(prog)s %(version)s")
def queens() -> None:
    """Hand out and grade the N-queens exercise, or one of your own.

    \b
    Example: queens grade download.zip --out grades
    """


@queens.command()
@click.argument("path", metavar="CLASS", type=_PATH)
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where the reports go.")
@_language
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="How many students to grade at once. Default: one for each processor core.",
)
@_course
@click.option(
    "--roster",
    "roster_file",
    type=_PATH,
    metavar="FILE",
    help="Moodle's grading worksheet, Canvas's gradebook or a class list, as CSV. A copy with the "
    "grades goes in DIR/upload.",
)
@click.option("--column", metavar="HEADER", help="The roster's column that takes the grade.")
@click.option("--quick", is_flag=True, help="The same grades, with no search for the faulty line.")
@click.option(
    "--allow-drop", is_flag=True, help="Let this run drop students, or the course file, from DIR."
)
@click.option("--overwrite", is_flag=True, help="Upload over grades and comments entered by hand.")
@_exercise
def grade(exercise: "Exercise", **arguments: Any) -> int:
    """Grade a class: a folder, or a platform's download.

    \b
    Example: queens grade download.zip --out grades --roster worksheet.csv
    """
    from grader import commands

    return commands.grade(exercise, **arguments)


@queens.command()
@click.argument("path", metavar="SUBMISSION", type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help="Write JSON, JUnit and HTML reports here.")
@_language
@_course
@click.option("--min-score", type=float, metavar="X", help="The score to reach. Default: full.")
@_exercise
def check(exercise: "Exercise", **arguments: Any) -> int:
    """Grade one student: a file, a folder or a checkout.

    \b
    Example: queens check reinas.py --min-score 50 --out report
    """
    from grader import commands

    return commands.check(exercise, **arguments)


@queens.command()
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where the handout goes.")
@_language
@_course
@_force
@_exercise
def handout(
    exercise: "Exercise", out: Path, language: str | None, course_file: Path | None, force: bool
) -> int:
    """Write all that a student receives.

    \b
    Example: queens handout --out practica --lang es
    """
    from grader import commands

    return commands.handout(exercise, out, commands.policy(exercise, course_file, language), force)


@queens.command()
@click.argument("n", type=int)
@click.argument("submission", type=_PATH, required=False)
@click.option("--out", type=_PATH, metavar="PAGE.html", help="Write a page to project in class.")
@_language
@_exercise
def trace(exercise: "Exercise", **arguments: Any) -> int:
    """Play the stack search for size N: the slides', or a student's.

    \b
    Example: queens trace 4 --out search.html
    """
    from grader import commands

    return commands.trace(exercise, **arguments)


@queens.command()
@click.argument("root", metavar="COURSE_DIR", type=_PATH)
@_language
@_course
@_force
@_exercise
def nbgrader(
    exercise: "Exercise", root: Path, language: str | None, course_file: Path | None, force: bool
) -> int:
    """Add the assignment to a new or existing nbgrader course.

    \b
    Example: queens nbgrader algorithms --lang pt
    """
    from grader import commands

    return commands.nbgrader(
        exercise, root, commands.policy(exercise, course_file, language), force
    )


@queens.command()
@click.option("--out", required=True, type=_PATH, metavar="ZIP", help="The zip to write.")
@_language
@_course
@_exercise
def gradescope(
    exercise: "Exercise", out: Path, language: str | None, course_file: Path | None
) -> int:
    """Build the autograder to upload to Gradescope.

    \b
    Example: queens gradescope --out autograder.zip
    """
    from grader import commands

    return commands.gradescope(exercise, out, commands.policy(exercise, course_file, language))


@queens.command()
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where the files go.")
@_language
@_course
@_force
@_exercise
def vpl(exercise: "Exercise", **arguments: Any) -> int:
    """Write the files of a Moodle VPL activity, which grades every try.

    \b
    Example: queens vpl --out activity --lang es
    """
    from grader.platforms import vpl_files

    return vpl_files.write(exercise, **arguments)


@queens.command()
@click.argument("target", metavar="DIR", type=_PATH)
@click.option("--copy", "is_copy", is_flag=True, help="Copy the queens, or the --exercise given.")
@click.option("--exercise", "folder", type=_PATH, metavar="DIR", help="The exercise to copy.")
@click.option("--rename", "renames", multiple=True, metavar="OLD=NEW", help="Rename a task.")
def new(**arguments: Any) -> int:
    """Start an exercise of your own, from a small one that works.

    \b
    Example: queens new subsets
    """
    from grader.authoring import commands

    return commands.start(**arguments)


@queens.command()
@click.argument("folder", metavar="DIR", type=_PATH)
def upgrade(folder: Path) -> int:
    """Bring an exercise from an earlier release up to date, with your edits.

    \b
    Example: queens upgrade reinas
    """
    from grader.authoring import commands

    return commands.bring_up_to_date(folder)


@queens.command()
@click.argument("language", type=click.Choice(LANGUAGES, case_sensitive=False))
@_exercise
def translate(exercise: "Exercise", language: str) -> int:
    """Bring an exercise's catalogue of translations up to date.

    \b
    Example: queens translate es --exercise subsets
    """
    from grader.authoring import commands

    return commands.translate(exercise, language)


@queens.command()
@_exercise
def mutants(exercise: "Exercise") -> int:
    """See whether the checks notice small changes to the reference.

    \b
    Example: queens mutants --exercise subsets
    """
    from grader.authoring import commands

    return commands.try_mutants(exercise)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # A narrow code page must not end a run.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(200_000)  # At the default, collecting takes a tenth of the start-up.
    status = _run()
    gc.freeze()  # Nor is there any use in it at exit.
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    if status == 130:  # A thread may still be inside the sandbox, which must not be torn down.
        os._exit(status)
    sys.exit(status)


def _run() -> int:
    try:
        return int(queens.main(prog_name="queens", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        return _fail(2, error.format_message())
    except InputError as error:
        return _fail(2, str(error))
    except click.Abort:
        return _fail(130, "interrupted")
    except GraderFault as error:
        return _fail(3, str(error))
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        return _fail(3, f"{error.strerror or error}{where}")
    except Exception as error:
        if os.environ.get("QUEENS_DEBUG"):
            traceback.print_exc()
        return _fail(3, f"the grader failed: {error!r}. Set QUEENS_DEBUG=1 for the traceback.")


def _fail(status: int, message: str) -> int:
    from grader.reports.terminal import echo

    echo("queens: " + " ".join(message.split("\n")), err=True)
    return status
