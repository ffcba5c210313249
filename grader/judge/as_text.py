"""A finding as text. The terminal, the platforms and the public tests all show it so."""

import textwrap
from collections.abc import Iterator

from grader.i18n import Translator, _
from grader.judge.feedback import Difference, Finding

_WIDTH = 88


def finding_text(finding: Finding, say: Translator, gap: str = "\n\n") -> str:
    return gap.join(_blocks(finding, say))


def _blocks(finding: Finding, say: Translator) -> Iterator[str]:
    if finding.title:
        yield wrapped(say(finding.title) + ".")
    yield wrapped(say(finding.what))
    if finding.earlier_calls:
        yield _indented("\n".join([*finding.earlier_calls, finding.call or ""]))
    if finding.lines:
        lines = [f"{say(line.place)}: {line.text}" for line in finding.lines]
        yield _indented("\n".join(lines + [finding.error or ""] * (not finding.call)).rstrip())
    if finding.difference:
        yield _indented(_difference(finding.difference, say))
    if terminals := finding.terminals:
        yield say(_("Your program:"))
        yield _indented(terminals.got)
        if terminals.wanted:
            yield say(_("What is expected:"))
            yield _indented(terminals.wanted)
    for picture in finding.pictures:
        yield _indented(picture.text)
        yield wrapped(say(picture.caption))
    if finding.hint:
        yield wrapped(say(finding.hint))


def _difference(difference: Difference, say: Translator) -> str:
    labels = say(_("It prints:")), say(_("It should print:"))
    width, nothing = max(map(len, labels)), say(_("(nothing)"))
    got, wanted = difference.got or "", difference.wanted or ""
    return "\n".join(
        [
            say(_("Printed line {number}", number=difference.number)),
            f"{labels[0]:{width}} {got or nothing}",
            f"{labels[1]:{width}} {wanted or nothing}",
            " " * (width + 1 + first_differing_column(got, wanted)) + "^",
        ]
    )


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def wrapped(text: str) -> str:
    """Code stays on one line, ready to paste."""
    pieces = [p.replace(" ", "\0") if i % 2 else p for i, p in enumerate(text.split("`"))]
    filled = textwrap.fill("".join(pieces), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return filled.replace("\0", " ")


def first_differing_column(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
