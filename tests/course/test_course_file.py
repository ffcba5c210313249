import re

import msgspec
import pytest

import grader
from grader.course.course_file import MAX_BYTES, read_course
from grader.course.policy import Course
from grader.course.ungraded import missing
from grader.errors import InputError
from grader.feedback import Feedback, Graded
from grader.flags import Flag
from grader.i18n import ENGLISH, Message
from grader.reports import account
from grader.results import Identity, Report, Status, TaskResult
from tests.kit import EXERCISE, ONLY_DRAWING, POINTS, ROOT, final, graded, write

EXAMPLE = ROOT / "course.example.toml"
LOOK = Flag("look", Message("Look."))


@pytest.fixture
def course(tmp_path):
    def read(text, language=None):
        path = write(tmp_path, {"course.toml": text}) / "course.toml"
        return read_course(path, EXERCISE.tasks, language)

    return read


def scored(points, id_="ana", **more):
    fields = {"status": Status.GRADED, "score": points, "max_score": 100}
    tasks = {name: TaskResult(most * points / 100, most, None) for name, most in POINTS.items()}
    return Graded(Report(id=id_, name="Ana", tasks=tasks, **fields | more), Feedback(), (LOOK,))


def test_the_example_states_the_defaults():
    assert read_course(EXAMPLE, EXERCISE.tasks) == read_course(None, EXERCISE.tasks)


def test_the_examples_commented_lines_work(course):
    policy = course(re.sub(r"(?m)^# (?=\[|\w+ = )", "", EXAMPLE.read_text("utf-8")))
    assert final(scored(100, "ana-ejemplo"), policy).report.score == 9
    assert final(scored(50, "beto-muestra"), policy).report.score == 6.5
    assert final(scored(100, submitted_at="2026-03-16 08:00"), policy).report.score == 8
    assert msgspec.json.decode(msgspec.json.encode(policy), type=Course) == policy
    assert policy.note and not policy.for_a_platform().groups
    assert final(scored(0, "lola-ejemplar"), policy).report.score == 7.5


@pytest.mark.parametrize(
    ("text", "points", "grade"),
    [
        ("", 87.125, 87.13),
        ("scale = 10", 87.5, 8.75),
        ("scale = 10\nround_to = 0.1", 86.5, 8.7),
        ("scale = 10\nround_to = 0.5", 87.4, 8.5),
        ('scale = 10\nround_to = 0.5\nrounding = "up"', 80.1, 8.5),
        ('scale = 10\nround_to = 0.5\nrounding = "down"', 99.9, 9.5),
        ('scale = 10\nround_to = 3\nrounding = "down"', 100, 10),
        ('scale = 10\nround_to = 3\nrounding = "up"', 95, 10),
        ('scale = 10\nround_to = 1\nrounding = "up"', 0, 0),
        ('scale = 10\nround_to = 1\nrounding = "up"', 3 * 6.6667, 2),
        ('scale = 10\nround_to = 1\nrounding = "down"', 3 * 3.3333, 1),
    ],
)
def test_a_grade_is_scaled_and_then_rounded(course, text, points, grade):
    assert final(scored(points), course(text)).report.score == grade


@pytest.mark.parametrize(
    ("change", "score", "attention"),
    [
        ("score = 9.25", 9.25, ()),
        ("score = 0", 0, ()),
        ("deduction = 0.3", 7.7, ("Look.",)),
        ("deduction = 9", 0, ("Look.",)),
        ("bonus = 0.5", 8.5, ("Look.",)),
        ("bonus = 3\ndeduction = 0.5", 10, ("Look.",)),
        ("tasks.resolver = 30", 8.6, ("Look.",)),
        ("tasks = {resolver = 0, hayConflicto = 10}", 5.8, ("Look.",)),
        ("", 8, ("Look.",)),
    ],
)
def test_a_manual_change_is_kept_apart_from_the_automatic_score(course, change, score, attention):
    policy = course(f'scale = 10\n[students.ana]\n{change}\ncomment = "Seen"')
    report = final(scored(80), policy).report
    assert (report.score, report.automatic_score, report.attention) == (score, 8, attention)
    assert report.adjustment.comment == "Seen"
    assert final(scored(80, "beto"), policy).report.score == 8


@pytest.mark.parametrize(
    ("change", "expected"), [("score = 5", ("graded", 5)), ("deduction = 5", ("missing", None))]
)
def test_only_a_manual_score_grades_a_missing_student(course, change, expected):
    report = final(missing(Identity("7", "Ana")), course(f"[students.7]\n{change}")).report
    assert (report.status, report.score, report.automatic_score) == (*expected, None)


def test_a_change_with_no_score_to_change_is_reported(course):
    report = final(missing(Identity("7", "Ana")), course("[students.7]\nbonus = 1")).report
    assert "was not applied" in report.attention[0]


@pytest.mark.parametrize(
    ("group", "own", "score"),
    [
        ("bonus = 1", "", 9),
        ("deduction = 1", "deduction = 0.5", 6.5),
        ("score = 6", "bonus = 1", 7),
        ("bonus = 1", "score = 5", 5),
        ("tasks = {resolver = 30, hayConflicto = 10}", "tasks.resolver = 0", 5.8),
    ],
)
def test_a_members_change_comes_on_top_of_the_groups(course, group, own, score):
    policy = course(f"scale = 10\n[groups.Red]\n{group}\n[students.ana]\n{own}")
    assert final(scored(80, group="Red"), policy).report.score == score
    assert final(scored(80, "beto", group="Blue"), policy).report.score == 8
    with pytest.raises(InputError, match="no group work: Red"):
        policy.for_class([Identity("ana", "Ana", group="Blue")], {})


@pytest.mark.parametrize("scale", ["", "scale = 7\nround_to = 0.5", "scale = 1\nround_to = 0.001"])
@pytest.mark.parametrize(
    "change",
    ["", "score = 0.9", "bonus = 1", "deduction = 1", "tasks.resolver = '7/30'\nbonus = 0.1"],
)
def test_the_account_adds_up_to_the_grade(course, scale, change):
    policy = course(f"{scale}\n[late]\nper_day = 0.1\n[students.ana]\n{change}")
    for points in (0, 33.3333, 87.1, 100):
        report = final(scored(points, seconds_late=90_000), policy).report
        lines = account.lines(report, ENGLISH)
        *parts, total = (float(re.search(r": ([-+\d.]+)", line)[1]) for line in lines)
        assert sum(parts) == pytest.approx(total, abs=1e-9) and total == report.score
        assert lines[-1].endswith(f"/{policy.maximum:g}")


def test_the_guides_recipe_for_the_recursive_half_works(course):
    guide = (ROOT / "docs/course.md").read_text("utf-8").partition("## Only the recursive half")[2]
    policy = course(re.search(r"(?s)```toml\n(.*?)```", guide)[1])
    assert (list(policy.points), policy.maximum) == (list(POINTS)[:4], 10)


def test_feedback_reveals_as_much_as_the_course_allows(course):
    result = graded(ONLY_DRAWING.replace('"*"', '"Q"'))
    policies = [course(f'feedback = "{level}"') for level in ("full", "hints", "score")]
    full, hints, score = (policy.shown(result) for policy in policies)
    assert any(check.message for check in full.report.checks)
    assert not any(check.message for check in hints.report.checks)
    assert hints.report.checks and not score.report.checks
    [kept], whole = hints.feedback.findings["pintaTablero"], full.feedback.findings["pintaTablero"]
    assert kept.hint == whole[0].hint and kept != whole[0]
    assert score.feedback.findings == {}


def test_a_hint_about_a_line_keeps_its_line(course):
    result = graded(ONLY_DRAWING.replace("- 1", "- 2"), quick=False)
    [kept] = course('feedback = "hints"').shown(result).feedback.findings["pintaTablero"]
    assert [line.number for line in kept.lines] == [3] and kept.call is None


def test_a_members_change_that_the_groups_score_would_swallow_is_refused(course):
    policy = course("[groups.Red]\nscore = 15\n[students.ana]\ntasks.resolver = 30")
    with pytest.raises(InputError, match="would have no effect"):
        policy.for_class([Identity("ana", "Ana", group="Red")], {})


def test_points_decide_which_tasks_count_and_how_much(tmp_path):
    points = dict.fromkeys(POINTS, 0) | {"pintaTablero": 3, "hayConflicto": 1}
    text = "scale = 10\n[points]\n" + "".join(f"{k} = {v}\n" for k, v in points.items())
    write(tmp_path, {"ana.py": ONLY_DRAWING, "policy.toml": text})
    [report] = grader.grade(tmp_path, course=tmp_path / "policy.toml").students
    assert (report.score, list(report.tasks)) == (7.5, ["pintaTablero", "hayConflicto"])


def test_the_flag_overrides_the_courses_language(course):
    assert course('language = "ES"').language == "es"
    assert course('language = "es"', "pt").language == "pt"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_keeps_its_accents(course, encoding):
    policy = course('[students."João"]\r\ncomment = "Revisión"\r\n'.encode(encoding))
    assert policy.students["João"].comment == "Revisión"


def test_a_line_pasted_with_no_break_spaces_is_read(course):
    assert course("\xa0scale\xa0=\xa010").scale == 10


def test_an_id_matches_in_either_unicode_form(course):
    assert list(course('[students."Joa\u0303o"]').students) == ["João"]


def test_an_unknown_student_is_an_error_in_a_class_only(tmp_path):
    write(tmp_path, {"class/ana.py": ONLY_DRAWING, "course.toml": "[students.anna]\nscore = 1"})
    with pytest.raises(InputError, match="not in this class: anna"):
        grader.grade(tmp_path / "class", course=tmp_path / "course.toml")
    alone = grader.grade(tmp_path / "class/ana.py", course=tmp_path / "course.toml")
    assert alone.students[0].score == 10


ERRORS = {
    "unknown field `scal`": "scal = 10",
    "unknown language `fr`": 'language = "fr"',
    ">= 0.0001 - at `$.scale`": "scale = 0",
    "`$.scale`": "scale = nan",
    "Remove the quotes: scale = 10": 'scale = "10"',
    "numbers take a decimal point": "scale = 7,5",
    "`$.round_to`": "round_to = 0",
    "round_to is a step": "scale = 1\nround_to = 2",
    "'even' - at `$.rounding`": 'rounding = "even"',
    "'all' - at `$.feedback`": 'feedback = "all"',
    "`$.points`": "points = 5",
    "unknown task `solve`": "[points]\nsolve = 5",
    "`resolver` in [points]": "[points]\nresolver = -1",
    "`language` in [points]": '[points]\nlanguage = "es"',
    "hayConflicto has 0 points, but resolverPila needs it": "[points]\nhayConflicto = 0",
    "every task has 0 points": "[points]\n" + "".join(f"{name} = 0\n" for name in POINTS),
    "`ana` in [students]: Object contains unknown field `grade`": "[students.ana]\ngrade = 1",
    "ana has both a score and a deduction": "[students.ana]\nscore = 1\ndeduction = 1",
    "ana: the number must be from 0 to 10": "scale = 10\n[students.ana]\nscore = 11",
    "ana: the number must be from 0 to 100": "[students.ana]\ndeduction = -1",
    "beto: the number must be": "[students.beto]\nscore = nan",
    "ana has both a score and a bonus": "[students.ana]\nscore = 1\nbonus = 1",
    "group Red: the number must be": "[groups.Red]\nbonus = -1",
    "`ana` in [students]: unknown task `solve`": "[students.ana]\ntasks.solve = 1",
    "score for resolver: the number must be from 0 to 30": "[students.ana]\ntasks.resolver = 31",
    "from the student's review page": "[students.ana]\nseen = true",
    "there is no [late]": "[students.ana]\ndays_late = 1",
    "[late] needs a deduction": "[late]\ncap = 1",
    "per_day in [late]: the number must be from 0 to 10": "scale = 10\n[late]\nper_day = 20",
    "`$.late.per_day`": '[late]\nper_day = "10%"',
    "either number could be the month": '[late]\nper_day = 1\ndue = "03/04/2026"',
    "is not a whole date": '[late]\nper_day = 1\ndue = "14 March"',
    '"2026-02-30": day': '[late]\nper_day = 1\ndue = "2026-02-30"',
    "dates go in straight quotes": "[late]\nper_day = 1\ndue = 14/03/2026",
    "Remove the quotes: deduction = 1": '[students.ana]\ndeduction = "1"',
    "Remove the quotes: per_day = 0.5": '[late]\nper_day = "0,5"',
    "Remove the quotes: 20": '[points]\nresolver = "20"',
    '"21/20" is more than full marks': '[students.ana]\ntasks.disponibles = "21/20"',
    'what it is out of, as in "10/20"': '[students.ana]\ntasks.disponibles = "15"',
    "a number before and after": '[students.ana]\nscore = "/100"',
    '[students."ana"] is there twice (at line 3)': "[students.ana]\nbonus = 1\n[students.ana]\n",
    "A key is there twice": "[students.ana]\nbonus = 1\nbonus = 2\n",
    "students must be tables": "students = 3",
    "nested too deeply": "a = " + "[" * 100_000,
    "not a text file": b"\x81\x8d\x00\xff",
    "larger than 5 MB": "#" * (MAX_BYTES + 1),
}


@pytest.mark.parametrize("message", ERRORS)
def test_a_mistake_is_named_in_one_line(course, message):
    with pytest.raises(InputError, match=r"^[^\n]*course\.toml[^\n]*$") as caught:
        course(ERRORS[message])
    assert message in str(caught.value)


def test_a_file_that_does_not_exist_is_an_error(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_course(tmp_path / "course.toml", EXERCISE.tasks)


@pytest.mark.parametrize(
    ("scale", "written", "points"),
    [
        (10, '"1.5/2"', 15),
        (10, '"15/20"', 15),
        (10, '" 1,5 / 2 "', 15),
        (10, "15", 15),
        (10, "0", 0),
        (100, "1.5", 1.5),
        (1000, "150", 15),
    ],
)
def test_a_tasks_score_is_read_in_the_unit_that_it_names_or_alone_fits(
    course, scale, written, points
):
    policy = course(f"scale = {scale}\n[students.ana]\ntasks = {{ disponibles = {written} }}")
    assert policy.students["ana"].tasks == {"disponibles": points}


@pytest.mark.parametrize("section", ["students", "groups"])
def test_a_bare_number_that_fits_both_units_is_refused_with_both_spellings(course, section):
    with pytest.raises(InputError, match='disponibles = "1.5/2" or disponibles = "1.5/20"'):
        course(f"scale = 10\n[{section}.ana]\ntasks = {{ disponibles = 1.5 }}")


def test_a_final_score_may_say_what_it_is_out_of(course):
    assert course('scale = 10\n[students.ana]\nscore = "75/100"').students["ana"].score == 7.5


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('rounding = "UP"', '"nearest", "up" or "down"'),
        ("[students.ana]\ndays_late = 0.5", "Give whole days"),
        ("[students.ana]\nbonus = 1\nscale = 10", "above the first"),
    ],
)
def test_a_slip_in_a_value_or_its_place_says_what_to_do(tmp_path, text, advice):
    with pytest.raises(grader.InputError, match=advice):
        read_course(write(tmp_path, {"course.toml": text}) / "course.toml", EXERCISE.tasks)
