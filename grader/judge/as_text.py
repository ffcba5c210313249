"""A finding as text. The terminal, the platforms and the public tests all show it so."""

import textwrap
from collections.abc import Iterator, Sequence

from grader.i18n import Translator, _
from grader.judge.feedback import Difference, Finding, OwnRun
from grader.judge.program import SourceLine
from grader.text import one_line

_WIDTH = 88
_ROWS = 6  # Of a run's table.
_CODE_WIDTH = 44


def finding_text(finding: Finding, say: Translator, gap: str = "\n\n") -> str:
    return gap.join(_blocks(finding, say))


def _blocks(finding: Finding, say: Translator) -> Iterator[str]:
    if finding.title:
        yield wrapped(say(finding.title) + ".")
    yield wrapped(say(finding.what))
    if finding.earlier_calls:
        yield _indented("\n".join([*finding.earlier_calls, finding.call or ""]))
    if finding.lines:
        error = [finding.error] if finding.error and not finding.call else []
        yield _indented("\n".join([*_quoted(finding.lines, say), *error]))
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
    if finding.how_to_change:
        yield _indented("\n".join(_quoted(finding.lines_to_change, say)))
        yield wrapped(say(finding.how_to_change))
    if finding.run:
        yield from run_blocks(finding.run, say)


def run_blocks(run: OwnRun, say: Translator) -> Iterator[str]:
    yield say(_("Your run, with what each line changed:"))
    yield _indented(run_table(run, say))
    if run.why:
        yield wrapped(f"> {say(run.why)}")


def _quoted(lines: Sequence[SourceLine], say: Translator) -> Iterator[str]:
    for line in dedented(lines):
        opening = f"{say(line.place)}: "
        yield opening + line.text
        if line.column is not None:
            yield " " * (len(opening) + line.column) + "^"


def dedented(lines: Sequence[SourceLine]) -> list[SourceLine]:
    """Without the indentation that they all have, which a narrow screen has no room for."""
    margin = min((len(line.text) - len(line.text.lstrip()) for line in lines), default=0)
    return [line.less_a_margin(margin) for line in lines]


def run_table(run: OwnRun, say: Translator) -> str:
    """The steps that lead up to the one that matters, which is marked, or else the first ones."""
    steps = run.steps
    last = run.start if run.why or run.start else min(_ROWS, len(steps)) - 1
    told = [at for at in range(last) if not _is_told_by_the_next(run, at, say)]
    shown = [*told, last][-_ROWS:]
    lines = dedented([run.code[steps[at].line] for at in shown])
    changes = [one_line(_changes(run, at, say), 60) for at in shown]
    # A line with nothing beside it, such as a condition, may take the whole width.
    codes = [
        one_line(line.text, _CODE_WIDTH if change else _WIDTH - 12)
        for line, change in zip(lines, changes, strict=True)
    ]
    width = max(
        (len(code) for code, change in zip(codes, changes, strict=True) if change), default=0
    )
    rows = [
        f"{'>' if at == run.start and run.why else ' '} {line.number:>3}  "
        f"{code:{width}}  {change}".rstrip()
        for at, line, code, change in zip(shown, lines, codes, changes, strict=True)
    ]
    return "\n".join(rows)


def _is_told_by_the_next(run: OwnRun, at: int, say: Translator) -> bool:
    """A `return`, or a comprehension, is several steps on one line, and some change nothing."""
    return run.steps[at].line == run.steps[at + 1].line and not _changes(run, at, say)


def _changes(run: OwnRun, at: int, say: Translator) -> str:
    step = run.steps[at]
    if step.returned == "None" and "return" not in run.code[step.line].text:
        return say(_("the function ends"))
    if step.returned:
        return say(_("returns {value}", value=step.returned))
    for after in run.steps[at + 1 : at + 2]:
        # A generator expression goes deeper too, but adds no call, and may push an old one out.
        has_a_new_call = after.calls != step.calls and len(after.calls) >= len(step.calls)
        if after.depth > step.depth and has_a_new_call:
            return say(_("calls {call}", call=after.calls[-1]))
        changed = [
            f"{name} = {value}"
            for name, value in after.variables
            if (name, value) not in step.variables
        ]
        if printed := run.printed[step.printed : after.printed]:
            changed.append(say(_("prints {text}", text=repr(printed.removesuffix("\n")))))
        return ", ".join(changed) if after.depth == step.depth else ""
    return ""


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
    """Code stays on one line, ready to paste. A line that is all code is set apart."""
    return "\n".join(
        _wrapped_line(line, is_first=not at) for at, line in enumerate(text.split("\n"))
    )


def _wrapped_line(text: str, is_first: bool) -> str:
    pieces = [p.replace(" ", "\0") if i % 2 else p for i, p in enumerate(text.split("`"))]
    filled = textwrap.fill("".join(pieces), _WIDTH, break_long_words=False, break_on_hyphens=False)
    is_all_code = len(pieces) == 3 and not (pieces[0] or pieces[2])
    return "    " * (is_all_code and not is_first) + filled.replace("\0", " ")


def first_differing_column(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
