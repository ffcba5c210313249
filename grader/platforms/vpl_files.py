"""`queens vpl`: what a teacher uploads to a VPL activity, and what its jail needs once."""

import base64
import hashlib
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from grader.course.course_file import read_course
from grader.course.policy import Course
from grader.course.ungraded import fault
from grader.disk import write_whole
from grader.grading.exercise import Exercise
from grader.handout.files import handout, require_room, scaled_points
from grader.handout.skeleton import notebook
from grader.platforms import bundle
from grader.platforms.vpl_grade import SKELETON, SKELETON_NOTEBOOK
from grader.reports.plain_text import feedback_text
from grader.reports.terminal import echo
from grader.results import Identity

MEMORY_MIB = 512  # What the activity must allow. docs/vpl.md has the measurements.
_RUNTIMES = "/usr/local/lib/queens-kit"


def write(
    exercise: Exercise, out: Path, language: str | None, course_file: Path | None, force: bool
) -> int:
    course = read_course(course_file, exercise.tasks, language)
    files = activity(exercise, course)
    if not force:
        require_room(out, files)
    for name, text in files.items():
        write_whole(out / name, text.encode())
    echo(
        f"The files are in {out}. Keep vpl_evaluate.sh from students: it holds the answers.\n"
        f"  Execution files:  vpl_evaluate.sh and vpl_run.sh\n"
        f"  Requested files:  requested/{exercise.stem}.py\n"
        f"  For notebooks:    requested/{exercise.stem}.ipynb "
        "(the handout's notebook is over VPL's size limit)\n"
        f"  Settings:         maximum grade {course.maximum:g}; memory {MEMORY_MIB} MiB\n"
        f"Unless the jail has {_RUNTIMES}/{edition(bundle.set_up_files())}, "
        "its administrator must run install_in_jail.sh."
    )
    return 0


def activity(exercise: Exercise, course: Course) -> dict[str, str]:
    public = {name: text.encode() for name, text in handout(exercise, course).items()}
    skeleton = public.pop(f"{exercise.stem}.py")
    public.pop(f"{exercise.stem}.ipynb", None)  # Neither may replace the student's own.
    say = exercise.translator(course.language)
    # With the tests in it, a notebook is over VPL's default limit for a file.
    small_notebook = notebook(exercise, scaled_points(course), say)
    untouched = {SKELETON: skeleton, SKELETON_NOTEBOOK: small_notebook.encode()}
    private = bundle.pack(exercise, course) | untouched
    set_up = bundle.set_up_files()
    words = {
        "RUNTIMES": _RUNTIMES,
        "EDITION": edition(set_up),
        "STEM": exercise.stem,
        "FAILED": feedback_text(fault(Identity("", ""), ""), say),
    }
    return {
        "vpl_evaluate.sh": _script("vpl_evaluate.sh", private, words),
        "vpl_run.sh": _script("vpl_run.sh", public, words),
        "install_in_jail.sh": _script("vpl_install.sh", set_up, words),
        f"requested/{exercise.stem}.py": skeleton.decode(),
        f"requested/{exercise.stem}.ipynb": small_notebook,
    }


def edition(set_up: Mapping[str, bytes]) -> str:
    """Named by its contents, so that exercises share one, and a new one replaces no other."""
    return hashlib.sha256(repr(sorted(set_up.items())).encode()).hexdigest()[:12]


def _script(name: str, carried: Mapping[str, bytes], words: Mapping[str, str]) -> str:
    filling = {key: shlex.quote(word) for key, word in words.items()}
    filling["ZIP"] = base64.encodebytes(bundle.zipped(carried)).decode().rstrip()
    return re.sub(r"@([A-Z]+)@", lambda found: filling[found[1]], bundle.script(name).decode())
