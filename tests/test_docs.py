import re

import grader.course.course_file as policy
from grader.grading import checks
from grader.intake import limits
from grader.judge import allowance, budget, locating, session, source
from grader.judge.guest import files, link, output, sharing, values
from grader.judge.live import channel, conversation, host_link
from grader.runners.sandbox import engine, instance
from tests.kit import MISTAKES, ROOT


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


LIMITS = {
    "Code in one file": limits.CODE_CHARACTERS,
    "One file": limits.FILE_BYTES,
    "Text typed online": limits.ONLINE_TEXT_BYTES,
    "Commas and opening brackets in a notebook": limits.NOTEBOOK_ITEMS,
    "Read or unpacked for one student": limits.STUDENT_BYTES,
    "Entries in one student's archives": limits.STUDENT_FILES,
    "Files opened for one student": limits.OPENED_FILES,
    "Programs graded for one student": limits.PROGRAMS,
    "Earlier attempts read for one student": limits.EARLIER_ATTEMPTS,
    "Nesting in Gradescope's metadata": limits.METADATA_NESTING,
    "Archives inside archives": limits.NESTED_ARCHIVES,
    "Files in a class": limits.CLASS_FILES,
    "A class in a tar, unpacked": limits.CLASS_TAR_BYTES,
    "A roster": limits.ROSTER_BYTES,
    "Rows in a roster": limits.ROSTER_ROWS,
    "A course file": policy.MAX_BYTES,
    "Fuel for all the work on one student": allowance.STUDENT_FUEL,
    "Of it, for top-level code": allowance.SET_UP_FUEL,
    "Fuel for one run of the top-level code": session.LOAD_FUEL,
    "Fuel for splitting and compiling a file": source.OUTLINE_FUEL,
    "Fuel for a call, beyond a small base": budget.FACTOR,
    "Fuel for a call of the reference": budget.REFERENCE_FUEL,
    "Fuel for the search for the line, for each task": locating.SEARCH_FUEL,
    "Time for one check: `grader-fault`": checks.CHECK_SECONDS,
    "The guest's memory": engine.MEMORY_LIMIT,
    "One call of a stand-in or a callback": instance.MAX_HELPER_CALL,
    "All the callbacks of one check": channel.MAX_ASKED,
    "Callbacks inside callbacks": host_link.MAX_NESTING,
    f"Operations in one check, beyond {conversation.LENGTH_FACTOR} times the reference's": conversation.FREE_OPERATIONS,
    "Objects that one check is given": link.MAX_OBJECTS,
    "Classes that one check is given": link.MAX_CLASSES,
    "Containers inside others that keep their identity, in one operation": sharing.MAX_SHARED,
    "Files and folders in the sandbox": files.MAX_FILES,
    "Bytes in them": files.MAX_BYTES,
    "Output of a call": output.MAX_OUTPUT,
    "Items in a returned value": values.MAX_ITEMS,
    "Nesting in a returned value": values.MAX_DEPTH,
    "Time for one student, as a last resort: `grader-fault`": allowance.STUDENT_SECONDS,
}


def test_the_table_of_limits_has_every_limit_as_it_is():
    table = page("architecture.md").partition("## Limits")[2]
    units = {"": 1, " MB": limits.MB, " MiB": 1 << 20}
    rows = re.findall(r"(?m)^\| (.+) \| ([\d,]+)( MB| MiB|)", table)
    assert {what: int(n.replace(",", "")) * units[unit] for what, n, unit in rows} == LIMITS


def test_every_mistakes_id_is_listed():
    listed = re.findall(
        r"`([a-z-]+)`", page("changing.md").partition("| Family")[2].partition("##")[0]
    )
    assert sorted(listed) == sorted({mistake.id for mistake in MISTAKES})


def test_only_the_exercise_knows_the_tasks():
    knows = [
        path.relative_to(ROOT / "grader").parts[0]
        for path in (ROOT / "grader").rglob("*")
        if path.suffix in (".py", ".html")
        and re.search(
            r"disponibles|resolver|Tablero|Solucion|Conflicto|watch_search", path.read_text("utf-8")
        )
    ]
    assert set(knows) == {"exercise"}


def test_nothing_outside_the_exercise_imports_it():
    outside = [p for p in (ROOT / "grader").rglob("*.py") if "exercise" not in p.parent.parts[-2:]]
    assert len(outside) > 50
    assert [p.name for p in outside if re.search(r"grader\.exercise\b", p.read_text("utf-8"))] == []
