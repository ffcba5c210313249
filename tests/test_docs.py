import ast
import re
from importlib.util import resolve_name
from urllib.parse import unquote

import pytest

import grader.course.course_file as policy
from grader.grading import checks
from grader.intake import limits
from grader.judge import allowance, budget, locating, session, source
from grader.judge.guest import files, link, output, sharing, values
from grader.judge.live import channel, conversation, host_link
from grader.runners.sandbox import engine, instance
from tests.kit import EXERCISE, MISTAKES, ROOT, write

KIT = ROOT / "grader"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tests/*/README.md")])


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
    """The catalogues are left out, since `resolver` and `disponibles` are words of Spanish."""
    names = re.compile("|".join([*EXERCISE.tasks, "watch_search"]))
    knows = {
        path.relative_to(KIT).parts[0]
        for path in KIT.rglob("*")
        if path.is_file()
        and path.suffix not in (".po", ".pyc")
        and names.search(path.read_text("utf-8", "replace"))
    }
    assert knows == {"exercise"}


def reaches_the_exercise(code, package):
    """By an import in any spelling, or by a string that `import_module` might be given."""
    names = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Constant):
            names.append(str(node.value))
    return any(re.search(r"\bgrader\.exercise\b", name) for name in names)


@pytest.mark.parametrize(
    ("code", "reaches"),
    [
        ("import grader.exercise.calls", True),
        ("from grader import exercise", True),
        ("from ..exercise import calls", True),
        ("from .. import exercise", True),
        ("import_module('grader.exercise')", True),
        ("from . import exercise", False),
    ],
)
def test_an_import_of_the_exercise_is_seen_in_any_spelling(code, reaches):
    assert reaches_the_exercise(code, "grader.grading") == reaches


def test_nothing_outside_the_exercise_imports_it():
    outside = [path for path in KIT.rglob("*.py") if not path.is_relative_to(KIT / "exercise")]
    assert len(outside) > 50
    for path in outside:
        package = ".".join(path.relative_to(ROOT).parent.parts)
        assert not reaches_the_exercise(path.read_bytes(), package), path


def prose(path):
    return re.sub(r"(?ms)^ *(`{3,}).*?^ *\1$", "", path.read_text("utf-8"))


def anchors(path):
    """As GitHub makes them of the headings. One that is repeated gets a number."""
    found = []
    for heading in re.findall(r"(?m)^#+ +(.*)", prose(path)):
        text = re.sub(r"\]\(.*?\)", "", heading).strip().lower()
        found.append(re.sub(r"[^\w -]", "", text).replace(" ", "-"))
    return {
        f"{name}-{n}" if (n := found[:at].count(name)) else name for at, name in enumerate(found)
    }


def broken_links(path):
    text = re.sub(r"`[^`\n]*`", "", prose(path))
    for address in re.findall(r"""(?m)(?:\]\(|\b(?:src|href)="|^\[[^]]+\]: +)([^\s)"]+)""", text):
        if not re.match(r"\w+:", address):
            file, _, anchor = unquote(address).partition("#")
            target = path.parent / file if file else path
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield address


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(path):
    assert list(broken_links(path)) == []


def test_a_broken_link_is_seen(tmp_path):
    text = """\
# The `seen` key, again
```toml
# A comment
```
[Right](#the-seen-key-again), [right](b.md#steps-1), [elsewhere](https://example.org/#x).
[No heading](#a-comment), [no `file`](c.md), [no third](b.md#steps-2), <img src="d.png">.
"""
    write(tmp_path, {"a.md": text, "b.md": "# Steps\n## Steps\n"})
    assert list(broken_links(tmp_path / "a.md")) == ["#a-comment", "c.md", "b.md#steps-2", "d.png"]
