"""`make bench`: time the kit beside plain pytest and stock nbgrader."""

import argparse
import ast
import contextlib
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

import grader
from grader import api
from grader.authoring.new import STARTER
from grader.course.pool import usable_cores
from tools import rivals
from tools.rivals import EXERCISE

PROGRAMS = Path(__file__).parents[1] / "tests" / "programs"
_QUEENS = [sys.executable, "-m", "grader"]

Labelled = tuple[list[str], list[tuple[str, set[str]]]]


def labelled(work: Path) -> Labelled:
    """Right programs, and wrong ones with their task.

    Left out are those that never end, for which the others would only wait out a timeout, and
    those that print inside a helper, which only the kit's rules forgive.
    """
    right, wrong = [], []
    for task in EXERCISE.tasks:
        for label in tomllib.loads((PROGRAMS / f"{task}.toml").read_text("utf-8")).values():
            kept = [
                (ast.get_source_segment(EXERCISE.solution.source, node) or "").replace(
                    "cont", "hechas"
                )
                for name, node in EXERCISE.solution.functions.items()
                if name not in label["replaces"]
            ]
            text = "\n\n\n".join(["hechas = 0", *kept, label["code"]])
            (work / "one.py").write_text(text, "utf-8")
            checks = grader.grade(work / "one.py", quick=True).students[0].checks
            talks = task == "disponibles" and "print" in label["code"]
            if talks or any(check.verdict == "over-budget" for check in checks):
                continue
            if "loses" in label:
                wrong.append((text, set(label["loses"])))
            else:
                right.append(text)
    return right, wrong


def a_class(
    size: int, right: list[str], wrong: list[tuple[str, set[str]]]
) -> tuple[dict[str, str], rivals.Failed]:
    """A third of it is wrong, and no two files are the same."""
    chance = random.Random(8)
    programs, failed = {}, {}
    for number in range(size):
        student = f"s{number:04}"
        text, failed[student] = (
            chance.choice(wrong) if number % 3 == 0 else (chance.choice(right), set())
        )
        programs[student] = f"# {student}\n" + text.replace("hechas", f"hechas{number}")
    return programs, failed


def with_no_function_alike(programs: dict[str, str]) -> dict[str, str]:
    """Each function gets a docstring of its own, so that no result is reused for a classmate."""
    heading = re.compile(r"(?m)^def .*:\n(?=    \S)")
    return {
        student: heading.sub(rf'\g<0>    "By {student}."\n', text)
        for student, text in programs.items()
    }


def with_the_kit(
    programs: dict[str, str], work: Path, cores: int, flags: tuple[str, ...] = ()
) -> tuple[float, rivals.Failed]:
    (work / "class").mkdir(parents=True)
    for student, text in programs.items():
        (work / "class" / f"{student}.py").write_text(text, "utf-8")
    command = [
        *_QUEENS,
        "grade",
        str(work / "class"),
        "--out",
        str(work / "out"),
        "--jobs",
        str(cores),
        *flags,
    ]
    start, peaks = time.perf_counter(), dict[int, int]()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        try:
            process.wait(0.5)
            break
        except psutil.TimeoutExpired:
            with contextlib.suppress(psutil.Error):
                for each in (process, *process.children()):
                    peaks[each.pid] = max(peaks.get(each.pid, 0), each.memory_info().rss >> 20)
    seconds = time.perf_counter() - start
    main = peaks.pop(process.pid)
    print(f"  resident, sampled: main {main} MB, largest worker {max(peaks.values())} MB")
    students = json.loads((work / "out" / "results.json").read_bytes())["students"]
    return seconds, {
        s["id"]: {task for task, t in s["tasks"].items() if t["score"] < t["max_score"]}
        for s in students
    }


def grading_again(programs: dict[str, str], new: str, work: Path, cores: int) -> bool:
    """Time a second run, after an appeal and a late file. True if it gives a first run's files."""

    def timed(out: str) -> float:
        flags = ["--out", out, "--course", "course.toml", "--jobs", str(cores)]
        start = time.perf_counter()
        subprocess.run(
            [*_QUEENS, "grade", "class", *flags], cwd=work, capture_output=True, check=True
        )
        return time.perf_counter() - start

    def outputs(out: str) -> dict[Path, bytes]:
        files = (path for path in (work / out).rglob("*.*") if ".queens" not in path.parts)
        return {path.relative_to(work / out): path.read_bytes() for path in files}

    (work / "class").mkdir(parents=True)
    for student, text in programs.items():
        (work / "class" / f"{student}.py").write_text(text, "utf-8")
    (work / "course.toml").write_text("scale = 10\n", "utf-8")
    first = timed("out")
    (work / "class" / "late.py").write_text(new, "utf-8")
    appeal = f'[students.{min(programs)}]\ntasks = {{ resolver = "2/3" }}\n'
    (work / "course.toml").write_text(f"scale = 10\n{appeal}", "utf-8")
    second = timed("out")
    timed("from-nothing")
    is_same = outputs("out") == outputs("from-nothing")
    print(
        f"grading again: {first:.1f} s, then {second:.1f} s, {first / second:.1f} times as quick; "
        f"outputs {'identical to' if is_same else 'DIFFER from'} those of a run from nothing"
    )
    return is_same


def median_seconds(job: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(job, number=1, repeat=9))


def one_student(work: Path) -> None:
    looping = work / "looping.py"
    looping.write_text(
        "".join(f"def {t}(*a):\n    while True: pass\n" for t in EXERCISE.tasks), "utf-8"
    )
    command = [*_QUEENS, "check", str(EXERCISE.solution.path)]
    checks, plain = [], []
    for turn in range(9):  # In turns, since the machine's speed drifts.
        start = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        checks.append(time.perf_counter() - start)
        plain.append(rivals.with_pytest({"one": EXERCISE.solution.source}, work / str(turn), 1)[0])
    cold, rival = statistics.median(checks), statistics.median(plain)
    EXERCISE.passes = EXERCISE.lines = None  # Or each repeat would reuse the one before.
    right, loops = (
        median_seconds(partial(grader.grade, p)) for p in (EXERCISE.solution.path, looping)
    )
    print(
        f"queens check on the reference: {cold:.2f} s, {cold / rival:.2f} times one pytest process"
    )
    print(
        f"Warm: right {right * 1000:.0f} ms, looping in every task {loops / right:.1f} times that"
    )


def a_small_class(size: int) -> tuple[dict[str, str], set[str]]:
    """For the starter, where most of the cost is the kit's own. It also says who is wrong."""
    right = (STARTER / "solution" / "subsets.py").read_text("utf-8")
    slips = [("<= target", "< target"), ("index + 1)", "index + 2)"), ("<= 0", "< 0")]
    texts = [right.replace(*slips[n // 3 % 3]) if n % 3 == 0 else right for n in range(size)]
    programs = with_no_function_alike({f"s{n:04}": text for n, text in enumerate(texts)})
    return programs, set(list(programs)[::3])


def small_exercise(work: Path, cores: int) -> bool:
    programs, wrong = a_small_class(400)
    exercise = ("--exercise", str(STARTER))
    runs = {
        "kit --quick": with_the_kit(programs, work / "quick", cores, (*exercise, "--quick")),
        "kit": with_the_kit(programs, work / "full", cores, exercise),
        "pytest": rivals.with_plain_checks(STARTER, programs, work / "pytest", cores),
    }
    for name, (seconds, _failed) in runs.items():
        times, each = runs["pytest"][0] / seconds, seconds / len(programs) * 1000
        print(f"starter, {name}: {each:.0f} ms each, {times:.1f} times pytest")
    return all({s for s in failed if failed[s]} == wrong for _seconds, failed in runs.values())


def queens(work: Path, cores: int, runs: list[tuple[str, int]], drawn_from: Labelled) -> bool:
    """Each run is a grader and a number of students. The rest are set beside the first."""
    verified, first = True, 0.0
    for name, size in runs:
        programs, expected = a_class(size, *drawn_from)
        if "no reuse" in name:
            programs = with_no_function_alike(programs)
        grade = _GRADERS[name.partition(",")[0]]
        seconds, failed = grade(programs, work / f"{name} {size}", cores)
        # The others also charge the callers of a wrong helper.
        agree = sum(
            failed[s] == tasks if name.startswith("kit") or not tasks else tasks <= failed[s]
            for s, tasks in expected.items()
        )
        verified &= agree == size
        first = first or seconds / size
        print(
            f"{name}: {size} students in {seconds:.1f} s, {seconds / size * 1000:.0f} ms each, "
            f"{first * size / seconds:.2f} times as quick as the first; {agree} graded as labelled"
        )
    return verified


_GRADERS: dict[str, Callable[..., tuple[float, rivals.Failed]]] = {
    "kit": with_the_kit,
    "kit --quick": partial(with_the_kit, flags=("--quick",)),
    "pytest": rivals.with_pytest,
    "nbgrader": rivals.with_nbgrader,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", action="store_true", help="500 and 5,000 students of the queens")
    parser.add_argument("--skip-nbgrader", action="store_true", help="it takes minutes")
    flags, cores = parser.parse_args(), usable_cores()
    api.sandbox(print)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        right, wrong = drawn_from = labelled(work)
        print(f"{cores} cores; drawing on {len(right)} right and {len(wrong)} wrong programs")
        if flags.scale:
            return int(not queens(work, cores, [("kit", 500), ("kit", 5000)], drawn_from))
        names = "pytest", "kit", "kit, no reuse", "kit --quick", "kit --quick, no reuse"
        runs = [(name, 200) for name in names] + [("nbgrader", 20)] * (not flags.skip_nbgrader)
        verified = queens(work, cores, runs, drawn_from)
        verified &= small_exercise(work / "small", cores)
        one_student(work)
        programs, _expected = a_class(200, right, wrong)
        verified &= grading_again(programs, wrong[0][0], work / "again", cores)
    return int(not verified)


if __name__ == "__main__":
    sys.exit(main())
