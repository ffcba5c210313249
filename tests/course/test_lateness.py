"""From what a platform says of a submission's time to its cost."""

import sys

import pytest
from msgspec.structs import asdict

import grader
from grader.course.course_file import read_course
from grader.feedback import Feedback, Graded
from grader.gradebook.matching import match
from grader.gradebook.roster import read_roster
from grader.intake.classes import open_class
from grader.results import Report, Status
from tests.intake.downloads import from_moodle, moodle_sheet, run_grade
from tests.kit import EXERCISE, WANTED, final, run, write

LISTED = "listed"
PER_DAY = "per_day = 1\n"


@pytest.fixture
def cost(tmp_path):
    """Of the first student. One who is listed pays nothing."""

    def charged(late, files, sheet=None):
        write(tmp_path, {"course.toml": f"[late]\n{late}", "sheet.csv": sheet or ""})
        with open_class(write(tmp_path / "class", files), WANTED) as found:
            found = match(found, read_roster(tmp_path / "sheet.csv")) if sheet else found
        student = asdict(found.hand_ins[0].student)
        report = Report(**student, status=Status.GRADED, score=100, max_score=100)
        course = read_course(tmp_path / "course.toml", EXERCISE.tasks)
        report = final(Graded(report, Feedback()), course).report
        assert report.score == 100 - report.late_deduction
        return LISTED if report.attention and report.score == 100 else report.late_deduction

    return charged


def in_moodle(status, time="-"):
    sheet = moodle_sheet((1, "Ana", "", f'"{status}"')).replace(",-,-,", f',"{time}",-,')
    return from_moodle("Ana_1"), sheet


@pytest.mark.parametrize(
    ("status", "days"),
    [
        ("Enviado para calificar - 2 días 3 horas después", 3),
        ("Enviado para calificar - 1 día después - Calificado -  - ", 1),
        ("Submitted for grading - 5 mins 3 secs late", 1),
        ("Submetido para avaliação - '1 dia 2 horas' atrasado", 2),
        ("Enviado para avaliação - 23 horas 59 minutos atrasado", 1),
        ("Submitted for grading - 2 days late - Extension granted until: 14 March 2026, 9:00", 2),
        ("Submitted for grading - Extension granted until: 14 March 2026, 9:00", 0),
        ("Enviado para calificar - Calificado", 0),
        ("Enviado para calificar - 1 mes 3 días después", LISTED),
        ("Enviado para calificar - 2 días fuera de plazo", LISTED),
        ("Nenhum envio - Tarefa está atrasada há: 9 dias", LISTED),
        ("", LISTED),
    ],
)
def test_moodles_words_give_the_days_begun(cost, status, days):
    assert cost(PER_DAY, *in_moodle(status)) == days


def test_work_that_moodle_still_waits_for_is_not_known_to_be_late(cost):
    assert cost("deduction = 2", *in_moodle("Nenhum envio - Tarefa atrasada há: 9 dias")) == LISTED


@pytest.mark.parametrize(
    ("late", "points"),
    [
        ("deduction = 2", 2),
        ("deduction = 2\nper_day = 0.1", 2.3),
        ("per_day = 2\ncap = 5", 5),
        ("per_day = 2\n[students.1]\ndays_late = 0", 0),
        ("per_day = 2\n[students.1]\ndays_late = 1", 2),
        ("per_day = 2\n[students.1]\nscore = 100", 0),
    ],
)
def test_the_deduction_is_flat_or_daily_with_a_cap_and_a_person_may_overrule_it(cost, late, points):
    assert cost(late, *in_moodle("Submitted for grading - 2 days 3 hours late")) == points


@pytest.mark.parametrize(
    "due",
    [
        "2026-03-14",
        "2026-03-14 23:59:00",
        '"2026-03-14 23:59"',
        '" 2026/3/14  23:59 "',
        '"14/03/2026 23:59"',
        '"3/14/2026 11:59 p.m."',
        '"14.03.2026, 24:00"',
        '"14-mar-2026 23h59"',
        '"sábado, 14 de marzo de 2026 a las 23:59 h"',
        '"14 de março de 2026 às 23h59"',
        '"March 14th, 2026 at 11:59pm"',
    ],
)
@pytest.mark.parametrize(("time", "days"), [("14-23-59-59", 0), ("15-00-00-00", 1)])
def test_a_due_date_means_the_same_however_it_is_typed(cost, due, time, days):
    files = {f"Ejemplo Ana 31 aej/2026-03-{time}/reinas.py": ""}
    assert cost(f"{PER_DAY}due = {due}", files) == days


@pytest.mark.parametrize(
    ("status", "time", "days"),
    [
        ("Submitted", "Sunday, 15 March 2026, 12:05 AM", 1),
        ("Submitted", "Sunday, 15 March 2026, 11:59 PM", 1),
        ("Enviado", "martes, 17 de marzo de 2026, 09:26", 3),
        ("Enviado", "segunda-feira, 16 mar. 2026, 09:26", 2),
        ("Enviado - 3 días después", "sábado, 14 de marzo de 2026, 09:26", 0),
        ("Enviado - Prórroga concedida hasta: 20 de marzo de 2026", "17 de marzo de 2026, 9:26", 0),
        ("Enviado", "04/03/2026 09:26", LISTED),
        ("Enviado", "14 de marzo de 2026", LISTED),
    ],
)
def test_a_due_date_overrules_moodle_but_not_an_extension(cost, status, time, days):
    assert cost(PER_DAY + "due = 2026-03-14", *in_moodle(status, time)) == days


@pytest.mark.parametrize(("betos_day", "days"), [(14, 0), (20, LISTED)])
def test_an_override_in_moodle_is_never_charged(cost, betos_day, days):
    sheet = "Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)\n"
    for id_, name, day in [(1, "Ana", 20), (2, "Beto", betos_day), (3, "Carla", 14)]:
        sheet += f"Participant {id_},{name},Submitted,{day} March 2026,,10,17 March 2026 9:00\n"
    assert cost(PER_DAY + "due = 2026-03-14", from_moodle("Ana_1"), sheet) == days


@pytest.mark.parametrize(
    ("due", "days"),
    [
        ("due = 2026-03-14T23:59:00-03:00", 0),
        ('due = "2026-03-14 23:59 Europe/Madrid"', 1),
        ('due = "2026-03-14 23:59"', LISTED),
        ("", LISTED),
    ],
)
def test_a_time_zone_is_never_assumed(cost, due, days):
    files = {"ana/reinas/reinas.py": "", "ana/reinas/timestamp.txt": "2026-03-15 01:00:00.5 UTC"}
    assert cost(PER_DAY + due, files) == days


@pytest.mark.parametrize(
    ("file", "late", "points"),
    [
        ("ana_LATE_1_9_reinas.py", "deduction = 2", 2),
        ("ana_LATE_1_9_reinas.py", PER_DAY, LISTED),
        ("ana_1_9_reinas.py", PER_DAY, 0),
        ("Ana_1_assignsubmission_file/reinas.py", "deduction = 2", LISTED),
        ("ana.py", "deduction = 2\ndue = 2026-03-14", LISTED),
    ],
)
def test_a_student_is_listed_where_the_download_says_too_little(cost, file, late, points):
    assert cost(late, {file: ""}) == points


def stamped(**times):
    """nbgrader's submitted folder, with a time in UTC for each student."""
    files = {f"{who}/reinas/timestamp.txt": f"{time}:00 UTC" for who, time in times.items()}
    return files | {f"{who}/reinas/reinas.py": "" for who in times}


@pytest.mark.parametrize(
    ("due", "time", "days"),
    [
        ("2026-10-24 23:59", "2026-10-25 22:30", 1),  # 23:30 in Madrid, after a day of 25 hours.
        ("2026-10-24 23:59", "2026-10-25 23:00", 2),
        ("2026-03-28 23:59", "2026-03-29 22:15", 2),  # 00:15, after a day of 23 hours.
        ("2026-10-25 02:30", "2026-10-25 01:15", 1),  # The second 02:15 of that night.
    ],
)
def test_days_follow_the_local_clock(cost, due, time, days):
    assert cost(f'{PER_DAY}due = "{due} Europe/Madrid"', stamped(ana=time)) == days


def test_a_time_zone_is_known_on_a_system_that_has_none(tmp_path):
    code = "from grader.course.times import moment; print(moment('2026-07-01 9:00 Europe/Madrid'))"
    assert "+02:00" in run(sys.executable, "-c", code, PYTHONTZPATH=tmp_path).stdout


OVERRIDES = """\
Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)
Participant 1,Ana,Submitted for grading,,,10,16 March 2026 9:00
Participant 2,Beto,Submitted for grading - 1 day 9 hours late,14 March 2026 23:59,,10,16 March 2026 9:00
"""


@pytest.mark.parametrize(("due", "days"), [("due = 2026-03-14", 2), ("", LISTED)])
def test_an_override_of_the_cut_off_alone_excuses_nothing(cost, due, days):
    assert cost(PER_DAY + due, from_moodle("Ana_1", "Beto_2"), OVERRIDES) == days


def graded_with_due(root, due, times, more=""):
    write(root, {"course.toml": f'[late]\n{PER_DAY}due = "{due} UTC"\n{more}'})
    folder = write(root / "submitted", stamped(**dict(zip("abc", times, strict=False))))
    return [s.days_late for s in grader.grade(folder, course=root / "course.toml").students]


WEEK = ["2026-03-12 10:00", "2026-03-14 10:00", "2026-03-15 10:00"]


@pytest.mark.parametrize(
    ("due", "times", "cause"),
    [
        ("2025-03-14 23:59", WEEK, "365 days before most of the class"),
        ("2025-03-14 23:59", WEEK[:1], "days before most of the class"),
        ("2026-03-04 23:59", WEEK, "makes the whole class late"),
        ("2026-03-04 23:59", ["2026-03-01 10:00", *WEEK[1:]], "most of the class 10 days late"),
        ("2027-03-14 23:59", WEEK, "364 days after the last student"),
    ],
)
def test_a_due_date_that_cannot_be_this_classs_stops_the_run(tmp_path, due, times, cause):
    with pytest.raises(grader.InputError, match=cause):
        graded_with_due(tmp_path, due, times)


def test_a_plausible_due_date_or_lateness_given_by_hand_lets_it_go_on(tmp_path):
    assert graded_with_due(tmp_path / "one", "2026-03-14 23:59", WEEK) == [0, 0, 1]
    by_hand = "[students.a]\ndays_late = 8"
    assert graded_with_due(tmp_path / "two", "2026-03-04 23:59", WEEK, by_hand) == [8, 10, 11]


def test_a_whole_class_may_be_late_where_moodle_says_so_too(tmp_path):
    late = "Submitted for grading - 1 day 9 hours late"
    sheet = moodle_sheet(*((n, f"Prueba {n}", "", late) for n in (1, 2, 3)))
    write(tmp_path, {"sheet.csv": sheet.replace(",-,-,", ",16 March 2026 9:00,-,")})
    write(tmp_path, {"course.toml": f"[late]\n{PER_DAY}due = 2026-03-14"})
    write(tmp_path / "class", from_moodle(*(f"Prueba {n}_{n}" for n in (1, 2, 3))))
    found = run_grade(*(tmp_path / name for name in ("class", "out", "sheet.csv", "course.toml")))
    assert [student["score"] for student in found.values()] == [8, 8, 8]


def graded_by_moodle(root, due, statuses):
    """Perfect work for one task. `statuses` has each student's status, by their day in March."""
    sheet = moodle_sheet(*((day, f"Prueba {day}", "", said) for day, said in statuses.items()))
    for day in statuses:
        sheet = sheet.replace(",-,-,", f",{day} March 2026 9:00,-,", 1)
    write(root, {"sheet.csv": sheet, "course.toml": f"[late]\n{PER_DAY}due = {due}"})
    write(root / "class", from_moodle(*(f"Prueba {day}_{day}" for day in statuses)))
    return run_grade(*(root / name for name in ("class", "out", "sheet.csv", "course.toml")))


def test_one_early_student_does_not_hide_a_due_date_that_is_a_week_early(tmp_path):
    on_time = dict.fromkeys((2, 12, 13, 14), "Submitted for grading")
    with pytest.raises(grader.InputError, match="makes most of the class late"):
        graded_by_moodle(tmp_path, "2026-03-07", on_time)


@pytest.mark.parametrize("due", ["2026-03-09", "2026-03-30"])
def test_a_late_student_is_listed_where_due_is_far_from_moodles_deadline(tmp_path, due):
    statuses = dict.fromkeys((7, 8), "Submitted for grading")
    late = graded_by_moodle(tmp_path, due, statuses | {16: "Submitted for grading - 1 day late"})[
        "16"
    ]
    assert late["score"] == 10 and "another due date" in late["attention"][0]


def test_a_date_alone_may_have_a_zone_and_a_timestamp_a_long_one(cost):
    files = {
        "ana/reinas/reinas.py": "",
        "ana/reinas/timestamp.txt": "2026-10-31 21:30:00.000000 America/Los_Angeles",
    }
    assert cost(f'{PER_DAY}due = "2026-10-31 America/New_York"', files) == 1
