"""Why a task counts as not written, where the student may think that it is."""

import re
from itertools import takewhile
from keyword import iskeyword
from typing import NamedTuple

from grader.i18n import Message, _
from grader.judge.function_texts import is_code
from grader.judge.program import Program
from grader.judge.responses import Step
from grader.judge.task_run import TaskRun
from grader.text import words_in

_LONGEST_LINE = 200
_MOST_EMPTY_HELPERS = 20
# A simple statement. A heading will not do, since "if it is even:" may be English.
_STATEMENT = r"(return [\w.]*[(\[]|return \w+\s*$|[\w.\[\]]+ [-+]?= \S|[\w.]+\(.*\)\s*$)"
_CODE = re.compile(rf"\s+{_STATEMENT}")
_CODE_IN_A_COMMENT = re.compile(rf"(\s+#\s*|#\s{{2,}}){_STATEMENT}")


class Absence(NamedTuple):
    what: Message
    hint: Message
    line: int | None = None


def why_unwritten(run: TaskRun, program: Program) -> Absence | None:
    """None if the task is simply not there yet."""
    task, lines, outline = run.task, run.session.source.lines, run.session.outline
    if not program.code.strip() and not program.text_cells:
        return Absence(
            _("`{file}` is empty.", file=program.file),
            _("Make sure that your work was saved, and that this is the right file."),
        )
    heading = re.compile(
        rf"\b(def|class)\s+({'|'.join(map(re.escape, [task.name, *task.aliases]))})\b"
    )
    for cell in program.text_cells:
        if heading.search(cell.text) and not _is_the_skeletons(cell.text):
            return Absence(
                _("`{task}` is in a text cell, which Python never runs.", task=task.name),
                _("Change the type of that cell to Code."),
            )
    stubs = [span for span in outline.stubs if heading.search(lines[span[0] - 1])]
    for _first, last in stubs:
        below = next((at for at in range(last + 1, len(lines) + 1) if is_code(lines[at - 1])), 0)
        is_loose = below and not re.match(r"\s|(def|class|if __name__)\b|@", lines[below - 1])
        loose = list(takewhile(lambda line: not line.startswith(("def ", "class ")), lines[last:]))
        has_a_return = any(re.match(r"\s*return\b", line) for line in loose)
        if is_loose and (has_a_return or _uses_a_parameter(lines[below - 1 : below + 3], run)):
            return Absence(
                _(
                    "The lines below `{task}` are not indented, so they are no part of it.",
                    task=task.name,
                ),
                _("Every line of a function begins further right than its `def`."),
                below,
            )
    if first := body_in_comments(run):
        return _in_a_comment(run, first)
    if first := body_in_the_docstring(run):
        return Absence(
            _("The code of `{task}` is inside its docstring, where it never runs.", task=task.name),
            _("Move it below the closing quotes."),
            first,
        )
    in_a_stub = {line for first, last in outline.stubs for line in range(first, last + 1)}
    for at, line in enumerate(lines, 1):
        if (found := heading.search(line)) and at not in in_a_stub:
            if "#" in line[: found.start()]:
                return _in_a_comment(run, at)
            if _is_in_a_string(lines, at) and not _owner_of(at, run):
                return Absence(
                    _("`{task}` is between triple quotes, so it is only a text.", task=task.name),
                    _("Take away the quotes above and below it."),
                    at,
                )
            if line[:1].isspace() and _owner_of(at, run):
                return Absence(
                    _(
                        "`{task}` is inside `{other}`, where nothing else can call it.",
                        task=task.name,
                        other=_owner_of(at, run),
                    ),
                    _("Its `def` must begin at the left edge."),
                    at,
                )
    return None


def body_in_comments(run: TaskRun) -> int | None:
    """The first comment under an empty function's `def` that looks like a line of its code."""
    lines = run.session.source.lines
    for stub in _stubs_of(run):
        below = takewhile(lambda line: line[:1] in " \t#", lines[stub.line :])
        for at, line in enumerate(below, stub.line + 1):
            is_given = line.strip() in run.task.skeleton
            if _is_a_statement(_CODE_IN_A_COMMENT, line) and not is_given:
                return at
    return None


def body_in_the_docstring(run: TaskRun) -> int | None:
    """The same for an empty function's docstring. An example's lines begin with `>>>` or `...`."""
    lines = run.session.source.lines
    for stub in _stubs_of(run):
        inside = ((at, lines[at - 1]) for at in range(stub.line + 1, stub.last + 1))
        own = [(at, line) for at, line in inside if line.strip() not in run.task.skeleton]
        code = [(at, line) for at, line in own if _is_a_statement(_CODE, line)]
        if len(code) > 1 and re.match(r"\s*(return|print)\b", code[-1][1]):
            return code[0][0]
    return None


def _stubs_of(run: TaskRun) -> list[Step]:
    steps = run.session.outline.steps
    return [step for step in steps if step.is_stub and step.defines == run.spelling]


def _is_a_statement(pattern: re.Pattern[str], line: str) -> bool:
    """Unlike prose, code never has two words in a row, unless one of them is Python's own."""
    if len(line) > _LONGEST_LINE or not pattern.match(line):
        return False
    pairs = re.findall(r"(\w+) +(?=(\w+))", re.sub(r"([\"']).*?\1", "", line))
    return all(iskeyword(one) or iskeyword(other) for one, other in pairs)


def empty_helper(run: TaskRun) -> Absence | None:
    """A function of the student's own that has no code, though the task uses its result."""
    outline, own = run.session.outline, run.function.own_names if run.function else ()
    last = {step.defines: step for step in outline.steps if step.defines in own}
    empty = [s for s in last.values() if s.is_stub and s.defines not in outline.names.values()]
    for step in empty[:_MOST_EMPTY_HELPERS]:
        name = str(step.defines)
        result_used = re.compile(rf"(?!def |#).+\b{re.escape(name)}\(")
        if any(result_used.match(line.lstrip()) for line in run.session.source.lines):
            what = _(
                "`{task}` uses `{helper}`, which has no code yet.", task=run.spelling, helper=name
            )
            return Absence(what, _("Write that function first."), step.line)
    return None


def _in_a_comment(run: TaskRun, line: int) -> Absence:
    return Absence(
        _("`{task}` is in a comment, which Python never runs.", task=run.task.name),
        _("Take the `#` off its lines."),
        line,
    )


def _is_in_a_string(lines: list[str], line: int) -> bool:
    above = "\n".join(lines[: line - 1])
    return any(above.count(quotes) % 2 for quotes in ('"""', "'''"))


def _is_the_skeletons(text: str) -> bool:
    return "NotImplementedError" in text


def _uses_a_parameter(lines: list[str], run: TaskRun) -> bool:
    """One that no top-level line gives a value, as a try-out would have to."""
    given = {name for step in run.session.outline.steps for name in step.gives}
    used = words_in("\n".join(line for line in lines if not line.startswith("def ")))
    return bool(used.intersection(run.task.parameters) - given)


def _owner_of(line: int, run: TaskRun) -> str | None:
    steps = run.session.outline.steps
    return next((step.defines for step in steps if step.line < line <= step.last), None)
