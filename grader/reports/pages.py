"""The HTML pages. Each is one file that needs no network."""

import html
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from grader.feedback import Graded
from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.judge import player
from grader.judge.as_text import dedented, first_differing_column, run_table
from grader.judge.feedback import Picture
from grader.judge.program import Program, SourceLine
from grader.reports import account, feedback_parts
from grader.results import Report
from grader.templating import environment
from grader.text import folded, printable

TEMPLATES = Path(__file__).with_name("templates")
MAX_SHOWN = 100_000
# Pygments takes ten times as long, which on a small exercise is a seventh of a student's time.
# This never backtracks, whatever the text.
_TOKEN = re.compile(
    r"(?P<c>#.*)"
    r"""|(?P<s>(?P<q>"{3}|'{3})(?s:.*?)(?:(?P=q)|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?)"""
    rf"|\b(?P<k>{'|'.join(keyword.kwlist)})\b|\b(?P<n>\d+)|(?<=def )(?P<f>\w+)|[<>&]"
)


class CodeListing(NamedTuple):
    cell_name: str
    namesake: int
    module: str
    html: Markup


class People:
    """How the instructor's pages name each student, and link to their pages."""

    def __init__(self, reports: Mapping[str, Report], file_names: Mapping[str, str]) -> None:
        self._reports = reports
        self._file_names = file_names
        self._namesakes = Counter(folded(report.name) for report in reports.values())

    def label(self, id_: str) -> str:
        """The name and, if a classmate has it too, the id."""
        name = self._reports[id_].name
        return f"{name} ({id_})" if self._namesakes[folded(name)] > 1 and name != id_ else name

    def page(self, id_: str) -> str:
        """The file's name in review/ and feedback/, fit for a link."""
        return f"{quote(self._file_names[id_])}.html"


def feedback_page(graded: Graded, exercise: Exercise, say: Translator) -> str:
    program, causes = graded.feedback.program, feedback_parts.causes(graded)
    marked = [line for _tasks, f in causes for line in (*f.lines, *f.lines_to_change)]
    return render(
        "feedback.html",
        exercise,
        say,
        graded=graded,
        report=graded.report,
        feedback=graded.feedback,
        causes=causes,
        kept=list(feedback_parts.kept_points(graded)),
        account=account.account_of(graded.report),
        lateness=account.lateness(graded.report),
        listings=listings(program, marked),
        overall_number=partial(_overall_number, program),
        dedented=dedented,
        played=player.played,
        run_table=run_table,
        feedback_parts=feedback_parts,
        first_differing_column=first_differing_column,
    )


def picture_page(picture: Picture, exercise: Exercise, say: Translator) -> str:
    return render("projected.html", exercise, say, picture=picture)


def render(name: str, exercise: Exercise, say: Translator, /, **context: Any) -> str:
    template = environment(say, TEMPLATES, exercise.templates).get_template(name)
    page = template.render(exercise=exercise, **context)
    drawing = exercise.run_drawing.script if exercise.run_drawing else ""
    has_a_player = re.search(r'<div class="player[^<>]* data-panes=', page)
    return page.replace("<!-- players -->\n", drawing + player.script() if has_a_player else "")


def _overall_number(program: Program | None, line: SourceLine) -> int:
    """Counted through all the cells together."""
    cells = program.cells if program else ()
    above = takewhile(lambda cell: (cell.module, cell.number) != (line.module, line.cell), cells)
    return sum(cell.text.count("\n") + 1 for cell in above) + line.number


def listings(program: Program | None, marked: Iterable[SourceLine] = ()) -> list[CodeListing]:
    """Each cell's code. A marked line can be linked to by its number through all the cells."""
    if program is None:
        return []
    places = {(line.module, line.cell, line.number) for line in marked}
    room, found, lines_above = MAX_SHOWN, [], 0
    for cell, (name, namesake) in zip(program.cells, program.cell_names, strict=True):
        if room > 3 and cell.text.strip():
            text = printable(cell.text.rstrip(), room)
            room -= len(text)
            here = (at for *where, at in places if where == [cell.module, cell.number])
            anchors = {at: lines_above + at for at in here}
            found.append(CodeListing(name, namesake, cell.module, listing(text, anchors)))
        lines_above += cell.text.count("\n") + 1
    return found


def listing(text: str, anchors: Mapping[int, int] | None = None) -> Markup:
    """Coloured code. `anchors` has the lines to mark, each with the number in its link."""
    openings = {n: f'<span class="at" id="line-{at}">' for n, at in (anchors or {}).items()}
    lines = enumerate(_coloured(text), 1)
    spans = "".join(f"{openings.get(number, '<span>')}{line}</span>" for number, line in lines)
    return Markup(f'<pre class="source">{spans}</pre>')


@lru_cache(maxsize=64)  # A student's two pages list the same cells.
def _coloured(text: str) -> list[str]:
    def styled(found: re.Match[str]) -> str:
        safe, opening = html.escape(found[0]), f'<span class="{found.lastgroup}">'
        if found.lastgroup is None:
            return safe
        return opening + safe.replace("\n", f"</span>\n{opening}") + "</span>"

    return _TOKEN.sub(styled, text).split("\n")
