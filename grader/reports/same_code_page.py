"""review/same-code-N.html: one set of students, any two of whom can be set side by side."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from grader.grading.exercise import Exercise
from grader.i18n import Translator
from grader.reports import account, pages
from grader.reports.copies import Match
from grader.results import Report
from grader.text import printable


class _Team(NamedTuple):
    """One student, or the members of a group with one file."""

    members: list[Report]
    version: int  # Teams whose code is identical, to the last character, share one.


def same_code_page(
    number: int,
    match: Match,
    code_of: Callable[[str], str],
    reports: Mapping[str, Report],
    people: pages.People,
    exercise: Exercise,
    say: Translator,
) -> str:
    """Each version of the code is in the page once, so the page grows no faster than the set."""
    versions: dict[str, int] = {}
    teams = [
        _Team([reports[id_] for id_ in ids], versions.setdefault(code_of(ids[0]), len(versions)))
        for ids in match.teams
    ]
    return pages.render(
        "match.html",
        exercise,
        say,
        number=number,
        teams=teams,
        listings=[pages.listing(printable(code.rstrip(), pages.MAX_SHOWN)) for code in versions],
        people=people,
        lateness=account.lateness,
    )
