"""What the review page says, and that each table which it offers does what it says."""

import html
import re
import shutil

import pytest

from tests.intake.downloads import from_moodle, moodle_sheet, run_grade
from tests.kit import ONLY_DRAWING, changed, notebook, write

ONE_DIAGONAL = changed("(c, c + k, c - k):", "(c, c + k):")  # disponibles earns 8 of its 20.
CACHE = "out/.queens/cache"
LATE = "Submitted for grading - 2 days 3 hours late"
POLICY = "scale = 10\nround_to = 0.5\n[late]\nper_day = 1\ncap = 2\n"


class OneStudent:
    def __init__(self, root, work, status=LATE, name="reinas.py"):
        self.root = root
        write(root, {f"class/Ana_1_assignsubmission_file/{name}": work})
        write(root, {"sheet.csv": moodle_sheet((1, "Ana", "", status))})

    def grade(self, course):
        write(self.root, {"course.toml": course})
        paths = (self.root / name for name in ("class", "out", "sheet.csv", "course.toml"))
        return run_grade(*paths)["1"]

    def source(self, page):
        return (self.root / "out" / page).read_text("utf-8")

    def text(self, page):
        shown = re.sub(r"(?s)<(style|script)>.*?</\1>", "", self.source(page))
        return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", shown)).split())

    def table(self, title, figure=None):
        """The first table under that title, as it would be copied after typing the figure."""
        pattern = rf'(?s)<div class="decision"(?: data-task="\w+")?>\s*<header><h3>{title}.*?<pre>(.*?)</pre>'
        table = re.search(pattern, self.source("review/1.html"))[1]
        return html.unescape(re.sub("<mark>(.*)</mark>", figure or r"\1", table))


@pytest.fixture(scope="module")
def anas_result(tmp_path_factory):
    ana = OneStudent(tmp_path_factory.mktemp("ana"), ONE_DIAGONAL)
    ana.grade("")
    return ana.root / CACHE


@pytest.fixture
def ana(tmp_path, anas_result):
    """Her results folder is new, but for a cache that spares grading her again."""
    shutil.copytree(anas_result, tmp_path / CACHE)
    return OneStudent(tmp_path, ONE_DIAGONAL)


@pytest.mark.parametrize("page", ["feedback/1.html", "review/1.html"])
def test_both_pages_show_the_sum_step_by_step_in_one_unit(ana, page):
    ana.grade(POLICY + '[students.1]\ntasks.disponibles = "1.4/2"\nbonus = 0.25')
    text = ana.text(page)
    assert (
        "Sum of the tasks, on a scale of 10 9.4 Rounding +0.1 Late (3 days) -3 "
        "Lateness costs no more than the cap +1 Bonus +0.25 Grade 7.75 / 10"
    ) in text
    assert "1.4 / 2" in text and not re.search(r"/ ?(20|30|100)\b", text)
    assert (
        "Changed by your instructor +0.6" if "feedback" in page else "by hand, from 0.8"
    ) in text


def test_each_table_keeps_what_the_course_file_had_and_does_what_it_says(ana):
    comment = 'comment = "Said \\"no\\" \\\\ <b>\\nTwice"'
    assert ana.grade(f"{POLICY}[students.1]\nbonus = 0.5\n{comment}")["score"] == 7.5

    found = ana.grade(POLICY + ana.table("A task&#39;s score", "1.5"))
    assert (found["score"], found["adjustment"]["tasks"]) == (8, {"disponibles": 15})
    found = ana.grade(POLICY + ana.table("Excuse the lateness"))
    assert (found["score"], found["adjustment"]["tasks"]) == (10, {"disponibles": 15})
    for page in ("feedback/1.html", "review/1.html", "index.html"):
        assert "Late, excused" in ana.text(page)
    found = ana.grade(POLICY + ana.table("A final score", "6.25"))
    assert (found["score"], found["adjustment"]["comment"]) == (6.25, 'Said "no" \\ <b>\nTwice')


def test_a_score_that_the_scale_cannot_spell_exactly_is_carried_over_unchanged(ana):
    policy = "scale = 10\n[late]\nper_day = 1\n[points]\nhayConflicto = 0\nresolverPila = 0\n"
    ana.grade(policy + "[students.1]\ntasks.disponibles = 15")
    assert ana.grade(policy + ana.table("Excuse"))["adjustment"]["tasks"] == {"disponibles": 15}


@pytest.fixture
def beto(tmp_path):
    work = notebook(ONLY_DRAWING, "def hayConflicto(pila):\n    return 'in <the> text cell'")
    start, _code, end = work.rpartition('"code"')
    return OneStudent(tmp_path, f'{start}"markdown"{end}', "Submitted", "reinas.ipynb")


def test_a_flag_shows_its_text_cell_and_goes_with_a_score_for_its_task(beto):
    assert "text cell" in beto.grade("scale = 10\n")["attention"][0]
    assert "in <the> text cell" in beto.text("review/1.html")
    table = beto.table("A task&#39;s score", "0.5")
    assert 'hayConflicto = "0.5/1"' in table
    assert beto.grade('scale = 10\n[students.1]\ntasks.resolver = "1/3"')["attention"]
    assert beto.grade("scale = 10\n" + table)["attention"] == []


def test_a_flag_that_was_seen_stays_seen_in_another_language(beto):
    beto.grade("scale = 10\n")
    found = beto.grade('scale = 10\nlanguage = "pt"\n' + beto.table("Mark the flags as seen"))
    assert found["attention"] == [] and len(found["seen"]) == 1


def test_a_check_that_was_not_run_names_the_failure_that_blocked_it(ana):
    checks = {check["id"]: check for check in ana.grade("")["checks"]}
    blocked = checks["disponibles.edges"]
    assert blocked["verdict"] == "blocked"
    assert blocked["message"] == "Not run, since the check “other board sizes” failed."
    assert blocked["message"] in ana.text("review/1.html")


def test_a_groups_page_offers_the_groups_table_too(tmp_path):
    write(tmp_path / "class", from_moodle("Red_57"))
    write(tmp_path, {"sheet.csv": moodle_sheet((1, "Ana", "Red"), (2, "Beto", "Red"))})
    run_grade(tmp_path / "class", tmp_path / "out", tmp_path / "sheet.csv")
    page = html.unescape((tmp_path / "out/review/1.html").read_text("utf-8"))
    assert '[groups."Red"]\nscore = "<mark>10</mark>/100"' in page
