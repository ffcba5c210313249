"""The HTML pages. Each is one file that needs no network."""

import html
import keyword
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from grader.feedback import Graded, Picture
from grader.grading.exercise import Exercise
from grader.i18n import ENGLISH, Translator
from grader.reports import story, terminal
from grader.results import Program, Report
from grader.templating import environment
from grader.text import printable

TEMPLATES = Path(__file__).with_name("templates")
_MAX_SHOWN = 100_000
_BINS = 10
# Pygments would cost a tenth of a student's time. This never backtracks, whatever the text.
_TOKEN = re.compile(
    r"(?P<c>#.*)"
    r"""|(?P<s>(?P<q>"{3}|'{3})(?s:.*?)(?:(?P=q)|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?)"""
    rf"|\b(?P<k>{'|'.join(keyword.kwlist)})\b|\b(?P<n>\d+)|(?<=def )(?P<f>\w+)|[<>&]"
)


class Listing(NamedTuple):
    cell: int | None
    lines: list[Markup]


def feedback_page(graded: Graded, exercise: Exercise, say: Translator) -> str:
    program, causes = graded.feedback.program, story.causes(graded)
    return _render(
        "feedback.html",
        exercise,
        say,
        graded=graded,
        report=graded.report,
        feedback=graded.feedback,
        causes=causes,
        kept=list(story.kept_points(graded)),
        manual=list(story.manual_change(graded)),
        listings=_listings(program) if program else [],
        marked={(line.cell, line.number) for c in causes for line in c.finding.lines},
        story=story,
    )


def picture_page(picture: Picture, note: str, exercise: Exercise, say: Translator) -> str:
    return _render("projected.html", exercise, say, picture=picture, note=note)


def index_page(reports: Sequence[Report], pages: Mapping[str, str], exercise: Exercise) -> str:
    maximum = reports[0].max_score
    spread = [0] * _BINS
    full: dict[str, list[bool]] = defaultdict(list)
    made: dict[str, dict[str, Report]] = defaultdict(dict)
    for report in reports:
        if report.score is not None:
            spread[min(int(report.score / maximum * _BINS + 1e-9), _BINS - 1)] += 1
        for task, result in report.tasks.items():
            full[task].append(result.score == result.max_score)
            if result.mistake:
                made[result.mistake][report.id] = report
    return _render(
        "index.html",
        exercise,
        ENGLISH,
        reports=reports,
        pages=pages,
        maximum=maximum,
        spread=spread,
        full=full,
        mistakes=sorted(made.items(), key=lambda pair: (-len(pair[1]), pair[0])),
        terminal=terminal,
    )


def _render(name: str, exercise: Exercise, say: Translator, **context: Any) -> str:
    template = environment(say, TEMPLATES, exercise.templates).get_template(name)
    return template.render(exercise=exercise, **context)


def _listings(program: Program) -> list[Listing]:
    room, listings = _MAX_SHOWN, []
    for cell in program.cells:
        if room > 3 and cell.text.strip():
            text = printable(cell.text.rstrip(), room)
            room -= len(text)
            listings.append(Listing(cell.number, _highlighted(text)))
    return listings


def _highlighted(text: str) -> list[Markup]:
    def styled(found: re.Match[str]) -> str:
        safe, opening = html.escape(found[0]), f'<span class="{found.lastgroup}">'
        if found.lastgroup is None:
            return safe
        return opening + safe.replace("\n", f"</span>\n{opening}") + "</span>"

    return [Markup(line) for line in _TOKEN.sub(styled, text).split("\n")]
