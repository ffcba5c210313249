"""Make downloads and sheets as the platforms do, and read them without grading."""

import io
import tarfile
import zipfile

from msgspec.structs import replace

from grader import commands
from grader.intake.classes import open_class
from tests.kit import EXERCISE, ONLY_DRAWING, WANTED, students

NOT_DRAWING = "def pintaTablero(reinas):\n    print('no')\n"
MOODLE_HEADERS = {
    "en": "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),"
    "Last modified (grade),Feedback comments",
    "es": "Identificador,Nombre completo,Estado,Grupo,Calificación,Calificación máxima,"
    "Última modificación (entrega),Última modificación (calificación),"
    "Comentarios de retroalimentación",
    "pt": "Identificador,Nome completo,Status,Grupo,Nota,Nota máxima,Última modificação (envio),"
    "Última modificação (nota),Comentários de feedback",
}
CANVAS_SHEET = """\
Student,ID,SIS Login ID,Section,Sorting (70),Queens (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
"Ejemplo, Ana",4021,aejemplo,One,4.50,,90.00
"Muestra, Beto",4022,bmuestra,One,3.00,7.00,60.00
"Ficticia, Carla",4023,cficticia,One,,EX,
"""


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, _bytes(content))
    return data.getvalue()


def tarred(files, packing="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{packing}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_bytes(content))
            archive.addfile(member, io.BytesIO(_bytes(content)))
    return data.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def from_moodle(*prefixes):
    return {f"{prefix}_assignsubmission_file/reinas.py": ONLY_DRAWING for prefix in prefixes}


def moodle_sheet(*people, language="en"):
    """Each person is an id and a name, and then perhaps a group and a status."""
    word, most = ("Participant ", "20.00") if language == "en" else ("Participante", '"20,00"')
    lines = ["\ufeff" + MOODLE_HEADERS[language]]
    for id_, name, group, status in ((*person, "", "")[:4] for person in people):
        lines.append(f"{word}{id_},{name},{status},{group},,{most},-,-,")
    return "\n".join(lines) + "\n"


def read_class(path):
    """Each student's submission, with the flags of the hand-in too."""
    with open_class(path, WANTED) as found:
        read = ((hand_in, hand_in.read(WANTED)) for hand_in in found.hand_ins)
        return {h.student.id: replace(s, flags=h.flags + s.flags) for h, s in read}


def files_of(submission):
    return [program.file for program in submission.programs]


def run_grade(path, out, roster=None, course=None, **options):
    """`queens grade`, in this process and, unless it is asked for, with no search for the line."""
    options = {"roster_file": roster, "course_file": course, "jobs": 0, "quick": True, **options}
    assert commands.grade(options.pop("exercise", EXERCISE), path=path, out=out, **options) == 0
    return students(out)
