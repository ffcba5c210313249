"""A script's run as a terminal would show it, beside the run that was expected."""

import shlex
from collections.abc import Collection

from grader.i18n import _
from grader.judge.cases import Case, Reply, script_run
from grader.judge.expected import Expected
from grader.judge.failures import Failure, first_difference, unfinished
from grader.judge.feedback import Terminals
from grader.judge.responses import ScriptRun
from grader.judge.runner import Trap
from grader.text import printable

_MOST_LINES = 24  # Of the output, and of each file.
_WIDTH = 160


def wrong_run(reply: Reply, expected: Expected) -> Failure:
    """The failure for a script's case. It says how the run differs from the reference's."""
    case, right_reply = reply.case, reply.case.right
    run, right = script_run(reply), right_reply and script_run(right_reply)
    if run is None:
        failure = unfinished(reply if reply.trap else Reply(case, trap=Trap.MEMORY))
    elif reply.crash and not (right_reply and right_reply.crash):
        failure = unfinished(reply)
    else:
        failure = Failure(_("`{call}` does not do what is expected.", call=str(case)), reply)
        failure.allows_other_answers = True
        if right_reply and right:
            (lines, *rest), (right_lines, *right_rest) = map(
                expected.answer_in, (reply, right_reply)
            )
            if rest == right_rest:  # Otherwise the check may not mind what was printed.
                failure.difference = first_difference(reply, lines, right_lines)
    runs = [one for one in (run, right) if one]
    written = {name for one in runs for name in one.files if _is_written(name, one, case)}
    shows_status = any(one.returncode for one in runs)
    failure.terminals = Terminals(
        terminal_of(case, run, written, shows_status),
        terminal_of(case, right, written, shows_status) if right else None,
    )
    return failure


def terminal_of(
    case: Case, run: ScriptRun | None, written: Collection[str], shows_status: bool
) -> str:
    """The files that it was given, the run with what was typed, and the `written` files."""
    parts = [_cat(name, text) for name, text in case.keywords.get("files", {}).items()]
    if run is None:
        return "\n".join([*parts, f"$ {case}", *_cut(case.keywords.get("stdin", ""))])
    parts += [f"$ {case}", *_cut("".join(run.dialogue)), *_cut(run.stderr)]
    if shows_status:
        parts += ["$ echo $?", str(run.returncode)]
    parts += [_cat(name, run.files.get(name)) for name in sorted(written)[:_MOST_LINES]]
    return "\n".join(parts)


def _is_written(name: str, run: ScriptRun, case: Case) -> bool:
    given = case.keywords.get("files", {}).get(name)
    return given is None or (isinstance(given, str) and given != run.files[name])


def _cat(name: str, content: str | bytes | None) -> str:
    shown = printable(shlex.quote(name), _WIDTH).replace("\n", " ")
    if content is None:
        return f"$ cat {shown}\ncat: {shown}: No such file or directory"
    text = content.decode("utf-8", "replace") if isinstance(content, bytes) else content
    return "\n".join([f"$ cat {shown}", *_cut(text)])


def _cut(text: str) -> list[str]:
    lines = text.removesuffix("\n").split("\n") if text else []
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 4], "...", *lines[-3:]]
    return [printable(line, _WIDTH) for line in lines]
