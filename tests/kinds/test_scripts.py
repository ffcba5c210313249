"""A script as a task: arguments, typed input, files and the exit status."""

import json

import pytest

from grader import api
from grader.course.course_file import read_course
from tests.lessons import Lesson

REFERENCE = '''\
"""Copy the long words of a file to long.txt, and say how many there are.

$ cat poem.txt
verde que te quiero verde
$ python words.py poem.txt
At least: 6
Found: 1
$ cat long.txt
quiero

$ python words.py nothing.txt
There is no such file
$ echo $?
2
"""

import os
import sys

if not os.path.exists(sys.argv[1]):
    print("There is no such file")
    sys.exit(2)
least = int(input("At least: "))
with open(sys.argv[1]) as source:
    found = [word for word in source.read().split() if len(word) >= least]
with open("long.txt", "w") as target:
    target.writelines(word + "\\n" for word in found)
print("Found:", len(found))
'''
CHECKS = """\
from grader import run, task

POEM = {"poem.txt": "caminante no hay camino"}


@task("words", points=2)
def test_count(student):
    assert run(student, "poem.txt", stdin="3\\n", files=POEM).stdout.endswith("Found: 3\\n")


def test_file(student, reference):
    ours, theirs = (run(one, "poem.txt", stdin="6\\n", files=POEM) for one in (reference, student))
    assert theirs.files["long.txt"] == ours.files["long.txt"]


def test_missing(student):
    done = run(student, "nothing.txt")
    assert (done.stdout, done.returncode) == ("There is no such file\\n", 2)
"""
ANOTHER_WAY = """\
import csv
import sys
from pathlib import Path


def main():
    try:
        words = Path(sys.argv[1]).read_text(encoding="utf-8").split()
    except FileNotFoundError:
        print("There is no such file")
        exit(2)
    least = int(input("How long? "))
    found = [[word] for word in words if len(word) >= least]
    global never_closed
    never_closed = open("long.txt", "w", newline="")
    csv.writer(never_closed).writerows(found)
    print(f"Found: {len(found)}")


if __name__ == "__main__":
    main()
else:
    print("imported")
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("words"), REFERENCE, CHECKS, name="words")


def test_a_right_script_in_another_style_earns_full_marks_and_no_remark(lesson):
    graded = lesson.grade(ANOTHER_WAY)
    assert (graded.report.score, graded.flags, graded.feedback.left_out) == (4, (), ())


@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [
        (">= least", "> least", {"count", "file"}),
        ("sys.exit(2)", "sys.exit(1)", {"missing"}),
        ("sys.exit(2)", "sys.exit('There is no such file')", {"missing"}),
        ('"long.txt", "w"', '"longs.txt", "w"', {"file"}),
        ("least = int(", "input()\nleast = int(", {"count", "file"}),
        ("len(found))", "len(found)", {"count", "file", "missing"}),
    ],
)
def test_a_wrong_script_loses_the_checks_that_show_it(lesson, old, new, failed):
    assert lesson.failed(lesson.changed(old, new)) == failed


def test_feedback_shows_both_runs_as_a_terminal_would(lesson):
    wrong = ANOTHER_WAY.replace('"long.txt"', '"longs.txt"')
    graded = lesson.grade(wrong)
    [finding] = graded.feedback.findings["words"]
    assert finding.terminals.got == (
        "$ cat poem.txt\ncaminante no hay camino\n"
        "$ python words.py poem.txt\nHow long? 6\nFound: 2\n"
        "$ cat long.txt\ncat: long.txt: No such file or directory\n"
        "$ cat longs.txt\ncaminante\ncamino"
    )
    assert "At least: 6\nFound: 2\n$ cat long.txt\ncaminante\ncamino" in finding.terminals.wanted
    assert not graded.flags


def test_a_crash_is_shown_with_its_line_and_what_was_typed(lesson):
    told = lesson.told(lesson.changed('int(input("At least: "))', 'input("At least: ")'))
    assert "stopped with the error TypeError" in told
    assert "found = [word for word" in told
    assert "At least: 3" in told or "At least: 6" in told


def test_the_faulty_line_is_found_whatever_the_prompt(lesson):
    wrong = ANOTHER_WAY.replace(">= least", "> least")
    lines = lesson.grade(wrong, quick=False).report.tasks["words"].lines
    assert any("> least" in wrong.split("\n")[line - 1] for line in lines)


@pytest.mark.parametrize("loop", ["while True: pass", "while True: print('again' * 100)"])
def test_a_script_that_never_ends_is_stopped(lesson, loop):
    checks = lesson.grade(REFERENCE + loop).report.checks
    assert sorted(check.verdict for check in checks) == ["over-budget", "over-budget", "passed"]


@pytest.mark.slow
def test_the_examples_of_the_docstring_are_the_public_tests(lesson):
    assert lesson.handout().returncode == 0
    skeleton = (lesson.root / "home" / "words.py").read_text("utf-8")
    assert "$ python words.py poem.txt" in skeleton
    assert "import" not in skeleton
    assert "not written yet" in lesson.at_home(skeleton).stdout
    assert lesson.at_home(ANOTHER_WAY).returncode == 0
    wrong = lesson.at_home(ANOTHER_WAY.replace(">= least", "> least"))
    assert wrong.returncode == 1
    assert "How long? 6" in wrong.stdout
    assert "What is expected:" in wrong.stdout


def test_the_notebooks_checks_are_no_part_of_the_script(lesson):
    assert lesson.handout("--force").returncode == 0
    book = json.loads((lesson.root / "home" / "words.ipynb").read_bytes())
    path = lesson.root / "ana.ipynb"
    check = next(at for at, cell in enumerate(book["cells"]) if cell["id"].startswith("check-"))
    for source, share in [(book["cells"][check - 1]["source"], 0), (ANOTHER_WAY, 1)]:
        book["cells"][check - 1]["source"] = source
        path.write_text(json.dumps(book), "utf-8")
        course = read_course(None, lesson.exercise.tasks, "en")
        report = api.grade_one(lesson.exercise, path, course).report
        assert (report.score, report.attention) == (share * report.max_score, ())


def test_an_example_that_is_not_true_is_refused(tmp_path):
    lesson = Lesson(tmp_path, REFERENCE.replace("Found: 1", "Found: 2"), CHECKS, name="words")
    done = lesson.handout()
    assert done.returncode == 2
    assert "is not true: `$ python words.py poem.txt`" in done.stderr


@pytest.mark.slow
def test_with_no_example_the_public_tests_say_that_there_is_nothing_to_try(tmp_path):
    lesson = Lesson(tmp_path, REFERENCE[REFERENCE.index("import os") :], CHECKS, name="words")
    assert lesson.handout().returncode == 0
    done = lesson.at_home(ANOTHER_WAY)
    assert (done.returncode, "nothing to try" in done.stdout) == (0, True)


def test_a_wrong_function_is_not_charged_again_to_the_script_that_calls_it(tmp_path):
    reference = """\
        def double(x):
            return 2 * x

        if __name__ == "__main__":
            print(double(int(input())))
        """
    checks = """\
        import work
        from grader import run

        def test_double():
            assert work.double(4) == 8

        def test_script():
            assert run(work, stdin="5").stdout == "10\\n"
        """
    lesson = Lesson(tmp_path, reference, checks)
    assert lesson.failed(lesson.changed("2 * x", "3 * x")) == {"double"}
    assert lesson.failed(lesson.changed("int(input())", "input()")) == {"script"}


DOUBLING = '''\
"""Double the numbers that are typed.

$ python work.py
2
3
4 6
"""

import sys

def double(n):
    return 2 * n

if __name__ == "__main__":
    print(*(double(int(line)) for line in sys.stdin.read().split()))
    open("log.txt", "w").write("done")
'''
DOUBLING_CHECKS = """
    from grader import run
    from work import double

    def test_double():
        assert double(2) == 4

    def test_script(student):
        assert run(student, stdin="3\\n").stdout == "6\\n"
"""
DOUBLE = "def double(n):\n    return 2 * n\n"


@pytest.fixture(scope="module")
def doubling(tmp_path_factory):
    return Lesson(tmp_path_factory.mktemp("doubling"), DOUBLING, DOUBLING_CHECKS)


@pytest.mark.parametrize(
    ("rest", "failing"),
    [
        ("double = double(int(input()))\nprint(double)", set()),
        ("double = double(1)\nprint(double(int(input())))", {"script"}),
        ("if __name__ == 'main':\n    print(double(int(input())))", {"script"}),
    ],
)
def test_a_script_has_no_try_outs_and_its_guard_must_be_right(doubling, rest, failing):
    assert doubling.failed(DOUBLE + rest) == failing


def test_an_example_may_end_the_input_and_holds_only_to_the_files_that_it_shows(doubling):
    assert doubling.handout().returncode == 0
    assert doubling.at_home(doubling.changed('"done"', '"finished"')).returncode == 0
    assert doubling.at_home(doubling.changed("print(*(", "print(0, *(")).returncode == 1
