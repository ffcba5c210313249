"""Read who is in the class, and where the grades go: Moodle's sheet, Canvas's, or a plain list."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.errors import InputError
from grader.gradebook.moodle_status import state_of
from grader.gradebook.sheet import Sheet, with_each_separator
from grader.gradebook.table import Table
from grader.text import folded, one_line

# Headers are compared without case, accents or punctuation.
_MOODLE_ID = ("identifier", "identificador", "numero de identificacao")
_MOODLE_CELL = re.compile(r"(?i)participante?\s*(\d+)")
_MAXIMUM = ("maximum grade", "calificacion maxima", "nota maxima")
_GRADE = ("grade", "calificacion", "nota", "avaliacao", "avaliar", "score")
_GRADED_AT = r"(last modified|ultima \w+) \w+"
_COMMENT = ("feedback comments", "comentarios de retroalimentacion", "comentarios de feedback")
_PLAIN_COMMENT = (*_COMMENT, "comment", "comments", "comentario", "comentarios", "feedback")
_SUBMITTED_AT = r"(last modified|ultima \w+) (submission|entrega|envio|submissao)"
_STATUS = ("status", "estado")
_DUE = ("due date", "fecha de entrega", "data de entrega", "data limite")
_SCALE = ("scale", "escala")
_CHANGEABLE = re.compile(r"can be changed|puede (ser )?(cambi|modific)|pode ser (alter|modific)")
_YES = ("", "yes", "si", "sim")
_GROUP = ("group", "grupo")
_NAME = ("full name", "nombre completo", "nome completo", "name", "nombre", "nome")
_PLAIN_NAME = (
    *(*_NAME, "student name", "apellidos nombre", "apellidos y nombre", "nombre y apellidos"),
    *("student", "alumno", "alumna", "alumno a", "estudiante", "aluno", "aluna", "estudante"),
)
_SURNAME = ("last name", "lastname", "surname", "apellido", "apellidos", "sobrenome")
_GIVEN_NAME = ("first name", "firstname", "nombres")
_PLAIN_ID = (
    *("id", "student id", "user id", "username", "login", "usuario", "matricula", "codigo"),
    *("github username", *_MOODLE_ID, "id number", "student number", "dni", "nia"),
    *("email", "e mail", "email address", "correo", "correo electronico", "direccion de correo"),
)
_LOGIN = (
    *("username", "nombre de usuario", "nome de usuario", "nome de utilizador", "id number"),
    *("numero de id", "sis login id", "sis user id", "email address", "direccion de correo"),
    *("endereco de email", "endereco de e mail", "e mail"),
)
_CANVAS_STUDENT = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)
_KNOWN = {*_PLAIN_ID, *_PLAIN_NAME, *_GIVEN_NAME, *_SURNAME, *_GRADE, *_GROUP}
_SURNAME_FIRST = re.compile(r"[^\W\d_a-z][^\d,]*, [^\d,]+")
_NO_STUDENT = re.compile(r"(?i)sep=|# |```")  # A spreadsheet's hint, a comment, or Markdown.
_TITLE_ROWS = 20
_CODE = re.compile(r"\d[\d ]*\w?|[a-z]{1,4} ?\d{3}[\w ]*")  # 1234, 2026-27, MAT-101.
_OTHER_LANGUAGE = (
    "it is a Moodle worksheet in a language that the kit does not read. Set your Moodle to "
    "English, Spanish or Portuguese, download it again, and upload it in that language too."
)


@dataclass(frozen=True)
class Row:
    """One student in a roster. `index` is the row's place in the sheet, from 0."""

    index: int
    id: str
    name: str
    maximum: float | None  # None means the course's own scale.
    group: str = ""
    logins: tuple[str, ...] = ()  # What else the student is known by: a username, an address.
    submitted_at: str = ""
    late: bool = False
    is_draft: bool = False
    is_submitted: bool = False
    is_locked: bool = False
    seconds_late: int | None = None
    has_own_deadline: bool = False
    due_at: str = ""


@dataclass(frozen=True)
class Roster:
    """A sheet and what it means. `header`, `grade` and `comment` are its row and columns."""

    kind: Literal["moodle", "canvas", "plain"]
    sheet: Sheet
    header: int | None
    rows: list[Row]
    grade: int
    comment: int | None
    decimal_mark: str
    student_columns: tuple[int, ...] = ()  # In Canvas's sheet, in the order that its import needs.

    def cell(self, row: Row, column: int | None) -> str:
        cells = self.sheet.rows[row.index]
        return cells[column].strip() if column is not None and column < len(cells) else ""


def read_roster(path: Path, column: str | None = None) -> Roster:
    sheets = with_each_separator(path)
    tables = []
    for sheet in sheets:
        filled = [index for index, row in enumerate(sheet.rows) if any(map(str.strip, row))]
        tables += [Table(sheet, i) for i in filled[:_TITLE_ROWS] if not _is_a_caption(sheet, i)]
    tables.sort(key=_likelihood, reverse=True)
    try:
        for reader in (_moodle, _canvas, _foreign_moodle, _plain):
            for table in tables:
                if roster := reader(table, column):
                    return _validated(roster)
        return _validated(_bare_list(sheets))
    except ValueError as error:
        raise InputError(f"{path}: {one_line(str(error), 1500)}") from error


def _likelihood(table: Table) -> tuple[int, bool]:
    """A header has known titles, and with the right separator no row is wider than it."""
    widest = max(map(len, table.sheet.rows[table.header :]))
    return len(_KNOWN.intersection(table.keys)), widest == len(table.titles)


def _is_a_caption(sheet: Sheet, index: int) -> bool:
    """Labels and their values, such as `Código;1234`, which stand above the header."""
    keys = [key for key in map(folded, sheet.rows[index]) if key]
    labels, values = keys[::2], keys[1::2]
    if len(labels) != len(values) or _KNOWN.intersection(values) or any(map(_CODE.search, labels)):
        return False
    named = [value for label, value in zip(labels, values, strict=True) if label in _KNOWN]
    below = [folded(row[0]) for row in sheet.rows[index + 1 : index + 5] if row]
    above_a_header = len(named) == 1 and _KNOWN.intersection(below) - {keys[0]}
    return bool(named) and (all(map(_CODE.fullmatch, named)) or bool(above_a_header))


def _moodle(table: Table, column: str | None) -> Roster | None:
    identifier, maximum = table.find(_MOODLE_ID), table.find(_MAXIMUM)
    dated = any(re.fullmatch(_GRADED_AT, key) for key in table.keys)
    if identifier is None or (maximum is None and not dated):
        return None
    if maximum is None and table.find(_SCALE) is None:
        raise ValueError(_OTHER_LANGUAGE)
    if maximum is None:
        raise ValueError("it has no maximum grade. The assignment must be graded in points.")
    named = [index for index, key in enumerate(table.keys) if key in _GRADE]
    grade = table.grade_column(column, named or [maximum - 1])
    name, group = table.find(_NAME), table.find(_GROUP)
    status, changeable = table.find(_STATUS), table.find(filter(_CHANGEABLE.search, table.keys))
    submitted = table.find(key for key in table.keys if re.fullmatch(_SUBMITTED_AT, key))
    due = table.find(_DUE)  # The column is there only if somebody has an override.
    deadlines = Counter(filter(None, (table.cell(i, due).strip("-") for i in table.body())))
    usual = max(deadlines, key=deadlines.__getitem__, default="")
    rows = []
    for index in table.body():
        if found := _MOODLE_CELL.fullmatch(table.cell(index, identifier)):
            state = state_of(table.cell(index, status))
            due_at = table.cell(index, due).strip("-")
            # An override of the cut-off alone leaves no due date, so the status never says "late".
            is_unjudged = bool(usual) and not (due_at or state.late or state.has_extension)
            row = Row(
                index,
                id=found[1],
                name=table.cell(index, name),
                maximum=table.number(index, maximum, "maximum grade"),
                group=table.cell(index, group),
                logins=_logins(table, index, _LOGIN),
                submitted_at=table.cell(index, submitted).strip("-"),
                late=state.late,
                is_draft=state.is_draft,
                is_submitted=state.is_submitted,
                is_locked=folded(table.cell(index, changeable)) not in _YES,
                seconds_late=None if is_unjudged else state.seconds_late,
                has_own_deadline=state.has_extension or due_at not in ("", usual),
                due_at=due_at,
            )
            rows.append(row)
        elif table.cell(index, maximum):
            cell = table.cell(index, identifier)
            raise ValueError(f'row {index + 1}: "{cell}" is not a participant\'s identifier')
    # Moodle reads a point rightly in every language. In English it cuts 7,5 down to 7.
    has_comma = rows and re.search(r",\d+$", table.cell(rows[0].index, maximum))
    mark = "," if has_comma and table.keys[identifier] != "identifier" else "."
    return Roster("moodle", table.sheet, table.header, rows, grade, table.find(_COMMENT), mark)


def _logins(table: Table, index: int, headers: tuple[str, ...]) -> tuple[str, ...]:
    """The row's cells under those headers. An address counts without its domain too."""
    cells = [cell for header in headers if (cell := table.cell(index, table.find([header])))]
    return (*cells, *(cell.partition("@")[0] for cell in cells if "@" in cell))


def _foreign_moodle(table: Table, _column: str | None) -> None:
    """By its shape in any language: numbered participants, two dates, and one maximum for all."""
    titles = [unicodedata.normalize("NFKC", title).strip() for title in table.titles]
    dates = [title for title in titles if re.fullmatch(r"[^(]+\(\D+\)", title)]
    if len(titles) < 7 or len(dates) < 2 or not _numbered(table):
        return
    columns = ({table.cell(i, at) for i in table.body()} for at in range(len(titles)))
    if any(len(cells) == 1 and re.fullmatch(r"\d[\d.,]*", min(cells)) for cells in columns):
        raise ValueError(_OTHER_LANGUAGE)


def _numbered(table: Table) -> bool:
    """Each row begins with the same word, and a number."""
    cells = [re.fullmatch(r"(\D{2,})\d+", table.cell(index, 0)) for index in table.body()]
    return all(cells) and len({found[1] for found in cells if found}) == 1


def _canvas(table: Table, column: str | None) -> Roster | None:
    identifier, section = table.find(["id"]), table.find(["section"])
    if identifier is None or section is None or table.find(["student", "lastname"]) is None:
        return None
    assignments = [i for i, title in enumerate(table.titles) if re.search(r"\(\d+\)\s*$", title)]
    first = table.find(["student", "lastname"])
    points = [i for i in table.body() if folded(table.cell(i, first)) == "points possible"]
    if not (points or assignments):
        return None  # A plain list may have these three titles too.
    if not points:
        raise ValueError('it has no "Points Possible" row, so the maximum is unknown')
    grade = table.grade_column(column, assignments)
    most = table.number(points[0], grade, "Points Possible")
    names = [first, table.find(["firstname"])]
    rows = [
        Row(
            i,
            table.cell(i, identifier),
            ", ".join(filter(None, (table.cell(i, c) for c in names))),
            most,
            logins=_logins(table, i, _LOGIN),
        )
        for i in table.body()
        if table.cell(i, identifier)
    ]
    mark = "," if re.search(r",\d+$", table.cell(points[0], grade)) else "."
    who = tuple(table.keys.index(key) for key in _CANVAS_STUDENT if key in table.keys)
    return Roster("canvas", table.sheet, table.header, rows, grade, None, mark, who)


def _plain(table: Table, column: str | None) -> Roster | None:
    identifiers = [table.keys.index(key) for key in _PLAIN_ID if key in table.keys]
    name, surname = table.find((*_GIVEN_NAME, *_PLAIN_NAME)), table.find(_SURNAME)
    if not identifiers and name is None:
        return None
    rows, group = [], table.find(_GROUP)
    for index in table.body():
        whole = f"{table.cell(index, name)} {table.cell(index, surname)}".strip()
        id_ = next(filter(None, (table.cell(index, at) for at in identifiers)), whole)
        if id_:
            logins = _logins(table, index, _PLAIN_ID + _LOGIN)
            rows.append(Row(index, id_, whole, None, table.cell(index, group), logins))
    named = [index for index, key in enumerate(table.keys) if key in _GRADE]
    grade = table.grade_column(column, named) if named or column else _added(table, "grade")
    comment = table.find(_PLAIN_COMMENT)
    comment = _added(table, "comment") if comment is None else comment
    mark = "," if table.sheet.separator == ";" else "."
    return Roster("plain", table.sheet, table.header, rows, grade, comment, mark)


def _added(table: Table, title: str) -> int:
    width = max(map(len, table.sheet.rows[table.header :]))
    table.titles += [""] * (width - len(table.titles)) + [title]
    return width


def _bare_list(sheets: list[Sheet]) -> Roster:
    """No header: an id or a name on each line, or an id and then a name."""
    sheet = max(sheets, key=lambda sheet: sum(len(row) > 1 for row in sheet.rows))
    if all(_SURNAME_FIRST.fullmatch(",".join(row)) for row in sheet.rows if row):
        sheet = sheets[-1]  # Each line is one name.
    rows = [
        Row(index, row[0].strip(), " ".join(row[1:2]).strip(), None, logins=(row[0].strip(),))
        for index, row in enumerate(sheet.rows[: sheet.end_of_students])
        if row and row[0].strip() and not _NO_STUDENT.match(row[0].strip())
        if not (index < _TITLE_ROWS and _is_a_caption(sheet, index))
    ]
    filled = (
        at for row in rows for at, cell in enumerate(sheet.rows[row.index], 1) if cell.strip()
    )
    width = max(filled, default=0)
    if width > 2:
        raise ValueError("no header was found. Give it an `id` or a `name` column.")
    mark = "," if sheet.separator == ";" else "."
    return Roster("plain", sheet, None, rows, width, width + 1, mark)


def _validated(roster: Roster) -> Roster:
    if not roster.rows:
        raise ValueError("it lists no students")
    if torn := next((row for row in roster.rows if re.search(r"[\r\n]", row.id + row.name)), None):
        raise ValueError(f"row {torn.index + 1} has a name of several lines. Is a quote left open?")
    who, times = Counter(row.id for row in roster.rows).most_common(1)[0]
    if times > 1:
        lines = " and ".join(str(row.index + 1) for row in roster.rows if row.id == who)
        raise ValueError(
            f'"{who}" is on rows {lines}. Each student needs one row, with its own id.'
        )
    return roster
