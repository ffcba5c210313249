"""What docs/architecture.md promises a newcomer."""

import ast
import doctest
import importlib
import re
import sys
from collections import Counter
from contextlib import ExitStack
from functools import cache

import pytest

from grader.judge.attempts import Judge
from grader.judge.student import Student
from tests.kit import EXERCISE, REFERENCE, ROOT

KIT = ROOT / "grader"
JUDGE = sorted((KIT / "judge").rglob("*.py"))


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@cache
def all_nodes(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def nodes(path, kind):
    return [node for node in all_nodes(path) if isinstance(node, kind)]


def test_each_term_of_the_glossary_is_a_class_with_its_contract_and_an_example():
    glossary = page("architecture.md").partition("## Glossary")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| ([\w-]+) \|.*`(\S+\.py)` \|$", glossary)
    assert len(rows) == 12
    for term, file in rows:
        classes = {node.name: node for node in nodes(KIT / "judge" / file, ast.ClassDef)}
        docstring = ast.get_docstring(classes[term.title().replace("-", "")])
        assert re.search(r"\n\n(>>> |    \S)", docstring), term


def test_no_class_name_is_defined_twice():
    names = Counter(node.name for path in KIT.rglob("*.py") for node in nodes(path, ast.ClassDef))
    assert len(names) > 100 and [name for name in names if names[name] > 1] == []


def test_the_judge_needs_only_the_standard_library():
    imported = {alias.name for p in JUDGE for n in nodes(p, ast.Import) for alias in n.names}
    imported |= {n.module for p in JUDGE for n in nodes(p, ast.ImportFrom) if not n.level}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"grader"}


@pytest.mark.parametrize(
    "path", [path for path in JUDGE if b"    >>> " in path.read_bytes()], ids=str
)
def test_the_examples_in_the_judges_docstrings_are_true(path):
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


def test_the_student_fixture_has_what_the_manual_lists_and_no_more():
    table = page("exercises.md").partition("| `student.` |")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)", " ".join(re.findall(r"(?m)^\| (.*?) \|", table)))
    with ExitStack() as sessions:
        judge = Judge(EXERCISE, EXERCISE.expected.source([REFERENCE]), sessions)
        student = Student(judge.run_of(EXERCISE.tasks["resolver"], judge.own))
    assert {name for name in dir(student) if name[0] != "_"} == set(listed)
    assert not hasattr(student, "session")


def test_only_the_public_tests_use_the_local_runner():
    users = [p for p in KIT.rglob("*.py") if "grader.runners.local" in p.read_text("utf-8")]
    assert [path.relative_to(KIT).as_posix() for path in users] == ["handout/home/recording.py"]
