"""One assignment in a Spanish Moodle course of invented students, from handout to last upload."""

import csv
import html
import io
import re
import zipfile

import pytest

from tests.intake.downloads import moodle_sheet, zipped
from tests.kit import REFERENCE, changed, program, queens, students, write

COURSE = """\
language = "es"
scale = 10
feedback = "hints"
[late]
per_day = 0.5
cap = 2
"""
SENT = "Enviado para calificar"
PEOPLE = [
    (1, "Ana Ejemplo", "Ana", SENT),
    (2, "Beto Muestra", "Beto", f"{SENT} - 2 días 3 horas después"),
    (3, "Carla Ficticia", "Torres", SENT),
    (4, "Davi Exemplo", "Torres", SENT),
    (5, "Elena Inventada", "Elena", SENT),
    (6, "Fabio Modelo", "Fabio", SENT),
    (7, "Gabi Prueba", "Gabi", SENT),
    (8, "Hugo Amostra", "Hugo", SENT),
    (9, "Inés Supuesta", "Inés", "Sin entrega"),
]
ONE_DIAGONAL = changed("(c, c + k, c - k):", "(c, c + k):")  # 8.8 of 10.
POPS_ONCE = changed("while pila[-1][1] == n:", "if pila[-1][1] >= n:")  # 9 of 10.
GRADE, COMMENT, STATUS = 4, 8, 2


class Moodle:
    """The worksheet, whose maximum is 20, as uploads and a teacher change it."""

    def __init__(self, root):
        self.root = root
        self.header, *rows = csv.reader(io.StringIO(moodle_sheet(*PEOPLE, language="es")))
        self.rows = {row[0].removeprefix("Participante"): row for row in rows}
        self.files, self.pages = {}, {}

    def hand_in(self, group, name, content):
        self.files[group] = (f"{group}_assignsubmission_file/{name}", content)

    def grade(self, course):
        sheet = io.StringIO()
        csv.writer(sheet).writerows([self.header, *self.rows.values()])
        download = zipped(dict(self.files.values()))
        write(self.root, {"all.zip": download, "hoja.csv": sheet.getvalue(), "course.toml": course})
        flags = ["--out", "notas", "--roster", "hoja.csv", "--course", "course.toml", "--quick"]
        done = queens("grade", "all.zip", *flags, cwd=self.root)
        assert done.returncode == 0, done.stderr
        upload = self.root / "notas/upload"
        for row in list(csv.reader(io.StringIO((upload / "hoja.csv").read_text("utf-8"))))[1:]:
            self.rows[row[0].removeprefix("Participante")] = row
        with zipfile.ZipFile(upload / "moodle-feedback.zip") as archive:
            self.pages |= {n.split("_")[0]: archive.read(n).decode() for n in archive.namelist()}
        return {
            id_ for id_, student in students(self.root / "notas").items() if student["attention"]
        }

    def grades(self):
        return {row[1].split()[0]: row[GRADE] for row in self.rows.values()}

    def review(self, name):
        return (self.root / f"notas/review/{name}.html").read_text("utf-8")


@pytest.mark.slow
def test_each_grade_ends_as_the_teacher_expects(tmp_path):
    write(tmp_path, {"course.toml": COURSE})
    queens("handout", "--out", "practica", "--course", "course.toml", cwd=tmp_path)
    skeleton = (tmp_path / "practica/reinas.py").read_text("utf-8")
    moodle = Moodle(tmp_path)
    moodle.hand_in("Ana_51", "reinas.py", REFERENCE)
    moodle.hand_in("Beto_52", "reinas.py", changed("(c, c + k, c - k):", "(c - k, c, c + k):"))
    moodle.hand_in("Torres_53", "reinas.py", POPS_ONCE)
    moodle.hand_in("Elena_54", "informe.pdf", "%PDF-1.4")
    moodle.hand_in("Fabio_55", "reinas.py", ONE_DIAGONAL)
    moodle.hand_in("Gabi_56", "mio.py", "# Mío\n" + ONE_DIAGONAL.replace("libres", "huecos"))
    moodle.hand_in("Hugo_57", "reinas.py", skeleton)

    assert moodle.grade(COURSE) == {"5"}
    first = {"Ana": "20,00", "Beto": "17,00", "Carla": "18,00", "Davi": "18,00", "Elena": ""}
    first |= {"Fabio": "17,60", "Gabi": "17,60", "Hugo": "0,00", "Inés": ""}
    assert moodle.grades() == first
    assert re.search(r": -1[.,]5<br>\w+: 8[.,]5/10$", moodle.rows["2"][COMMENT])
    assert re.search(
        r"1[.,]5", moodle.pages["Beto"].partition("<header>")[2].partition("</header>")[0]
    )
    assert "informe.pdf" in moodle.pages["Elena"]
    assert set(re.findall(r'href="(\d)\.html', moodle.review("same-code-1"))) == {"6", "7"}
    assert not (tmp_path / "notas/review/same-code-2.html").exists()
    assert "Gabi" not in moodle.pages["Fabio"] + moodle.rows["6"][COMMENT]

    # Fabio appeals. The teacher sees the call that his page withheld, and settles it in Moodle.
    assert "<code>disponibles([1], 4)" in moodle.review(6)
    assert "<code>disponibles([1], 4)" not in moodle.pages["Fabio"]
    moodle.rows["6"][GRADE] = "19,00"
    # Hugo hands in again, a week late. The PDF is graded by hand, and the group earns a bonus.
    moodle.hand_in("Hugo_57", "reinas.py", program("def hayConflicto(pila):\n    return None"))
    moodle.rows["8"][STATUS] = f"{SENT} - 7 días 1 hora después - Calificado"
    course = COURSE + "[students.5]\nscore = 6\n[groups.Torres]\nbonus = 0.5\n"

    assert moodle.grade(course) == {"6"}
    last = first | {"Carla": "19,00", "Davi": "19,00", "Elena": "12,00"}
    last |= {"Fabio": "19,00", "Hugo": "14,00"}
    assert moodle.grades() == last

    course += "[students.6]\n" + html.unescape(re.search("seen = [^<]+", moodle.review(6))[0])
    assert moodle.grade(course) == set()
    assert moodle.grades() == last

    # The mark was for that flag on that work.
    moodle.hand_in("Fabio_55", "reinas.py", ONE_DIAGONAL + "# Otra vez")
    assert moodle.grade(course) == {"6"}
    assert moodle.grades() == last
