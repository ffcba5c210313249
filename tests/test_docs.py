import re

from grader.exercise.mistakes import MISTAKES
from grader.grading import budget, course, pool
from grader.intake import limits
from grader.sandbox import engine, session
from grader.sandbox.guest import calls, values
from tests.kit import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_table_of_limits_has_every_limit_as_it_is():
    table = page("architecture.md").partition("## Limits")[2]
    units = {"": 1, " MB": limits.MB, " MiB": 1 << 20}
    stated = [
        int(digits.replace(",", "")) * units[unit]
        for digits, unit in re.findall(
            r"\| ([\d,]+)( MB| MiB|)[^|]* \|\n", table.replace(" |\n", "  |\n")
        )
    ]
    real = [value for name, value in vars(limits).items() if name.isupper() and name != "MB"]
    real += [course.MAX_BYTES, session.MAX_DROPPED, session.SET_UP_FUEL, budget.FACTOR]
    real += [budget.PER_TASK, engine.MEMORY_LIMIT, calls.MAX_OUTPUT, values.MAX_ITEMS]
    assert sorted(stated) == sorted([*real, values.MAX_DEPTH, pool.STUDENT_SECONDS])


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
        and re.search(r"disponibles|resolver|Tablero|Solucion|Conflicto", path.read_text("utf-8"))
    ]
    assert set(knows) == {"exercise"}
