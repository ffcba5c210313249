"""The HTML pages. Each is one file that needs no network."""

import html
import keyword
import re
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from grader.feedback import Graded, Picture
from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.reports import account, feedback_parts
from grader.results import Program
from grader.templating import environment
from grader.text import printable

TEMPLATES = Path(__file__).with_name("templates")
_MAX_SHOWN = 100_000
# Pygments takes ten times as long, which on a small exercise is a seventh of a student's time.
# This never backtracks, whatever the text.
_TOKEN = re.compile(
    r"(?P<c>#.*)"
    r"""|(?P<s>(?P<q>"{3}|'{3})(?s:.*?)(?:(?P=q)|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?)"""
    rf"|\b(?P<k>{'|'.join(keyword.kwlist)})\b|\b(?P<n>\d+)|(?<=def )(?P<f>\w+)|[<>&]"
)


class CodeListing(NamedTuple):
    cell: int | None
    lines: list[Markup]


def feedback_page(graded: Graded, exercise: Exercise, say: Translator) -> str:
    program, causes = graded.feedback.program, feedback_parts.causes(graded)
    return render(
        "feedback.html",
        exercise,
        say,
        graded=graded,
        report=graded.report,
        feedback=graded.feedback,
        causes=causes,
        kept=list(feedback_parts.kept_points(graded)),
        manual=list(account.changes(graded.report, say)),
        listings=listings(program) if program else [],
        marked={(line.cell, line.number) for c in causes for line in c.finding.lines},
        feedback_parts=feedback_parts,
    )


def picture_page(picture: Picture, exercise: Exercise, say: Translator) -> str:
    return render("projected.html", exercise, say, picture=picture)


def render(name: str, exercise: Exercise, say: Translator, /, **context: Any) -> str:
    template = environment(say, TEMPLATES, exercise.templates).get_template(name)
    return template.render(exercise=exercise, **context)


def listings(program: Program) -> list[CodeListing]:
    room, found = _MAX_SHOWN, []
    for cell in program.cells:
        if room > 3 and cell.text.strip():
            text = printable(cell.text.rstrip(), room)
            room -= len(text)
            found.append(CodeListing(cell.number, highlighted(text)))
    return found


def highlighted(text: str) -> list[Markup]:
    def styled(found: re.Match[str]) -> str:
        safe, opening = html.escape(found[0]), f'<span class="{found.lastgroup}">'
        if found.lastgroup is None:
            return safe
        return opening + safe.replace("\n", f"</span>\n{opening}") + "</span>"

    return [Markup(line) for line in _TOKEN.sub(styled, text).split("\n")]
