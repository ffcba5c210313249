"""Turn the operation that failed a check into a case that shows the same thing by itself.

That is the call alone if it will do, and otherwise the fewest lines that lead up to it. They are
run, on the student's program and on the reference, so what feedback says of them has been seen.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.judge.caller import trapped
from grader.judge.cases import Case, Reply
from grader.judge.guest.operations import LINES, SCRIPT, NotReached
from grader.judge.guest.specials import TAKE
from grader.judge.guest.values import rebuilt
from grader.judge.live.listing import PasteableLines, is_an_iterator
from grader.judge.live.turns import Observed, Turn, blurred
from grader.judge.responses import Crash
from grader.judge.task_run import TaskRun
from grader.text import words_in

MAX_LINES = 200  # A longer conversation is shown by its end, and is not run again.
MAX_TRIES = 60
_ITERATING = ("__iter__", "__next__", TAKE)


class Retold(NamedTuple):
    reply: Reply
    is_repeatable: bool  # Running its case gives this reply.


def as_reply(turn: Turn, case: Case) -> Reply:
    """What was seen in the conversation itself."""
    reply = trapped(case, turn.trap) if turn.trap else _reply(turn.answer, case)
    reply.exact = turn.is_exact
    return reply


def unlisted_case(turn: Turn, run: TaskRun, lines: Sequence[str] = ()) -> Case:
    """A case whose right reply is the one from the rehearsal. The reference is not asked it."""
    case = Case(run.task.name, tuple(lines), kind=LINES, rank=(len(lines),), work=1_000_000)
    case.right = _reply(turn.right or Observed(crash=Crash("")), case)
    return case


def _reply(answer: Observed, case: Case) -> Reply:
    sent = answer.sent
    return Reply(
        case, sent, rebuilt(sent), False, answer.output, answer.changed, crash=answer.crash
    )


def retell(turns: list[Turn], run: TaskRun, is_demanded: bool) -> Retold:
    """The last turn failed the check. With `is_demanded`, only the reference's answer would do."""
    if whole := _whole_iteration(turns, run):
        return whole
    turn = turns[-1]
    can_run_alone = not run.session.borrows
    if turn.case and turn.case.kind == SCRIPT:  # It owes nothing to what came before it.
        run.expected.answer((turn.case,))
        return Retold(run.note(as_reply(turn, turn.case)), can_run_alone)
    if turn.case and can_run_alone and (reply := _alone(turn, run, is_first=len(turns) == 1)):
        return Retold(reply, True)
    listing = _listing(turns, run)
    lines = listing.lines
    if turn.trap and can_run_alone:  # It would only burn its budget again.
        return Retold(run.note(as_reply(turn, unlisted_case(turn, run, lines))), True)
    if can_run_alone and len(lines) <= MAX_LINES:
        # The reference would ask a callback other questions than the lines can answer.
        case = unlisted_case(turn, run, lines) if listing.has_callbacks else _case(lines, run)
        run.expected.answer((case,))
        if not _is_as_rehearsed(case, turn):  # The lines use something that only the student has.
            case = unlisted_case(turn, run, lines)
        if _is_as_seen(reply := run.ask(case), turn):
            # A reply says nothing of files, so it cannot show which lines a wrong file needs.
            if case is _case(lines, run) and not turn.has_other_files:
                reply = _shortest(reply, run, is_demanded, listing)
            return Retold(reply, True)
    return Retold(run.note(as_reply(turn, unlisted_case(turn, run, lines))), False)


def texts_of_the_operands(retold: Retold, turn: Turn | None, run: TaskRun) -> list[tuple[str, str]]:
    """For a failed `a == b` of objects, each one's name and `repr`, if its class has one."""
    if not (turn and turn.operation in ("__eq__", "__ne__") and retold.is_repeatable):
        return []
    names = [name for name in re.split(" [=!]= ", str(retold.reply.case)) if name.isidentifier()]
    lines = *retold.reply.case.args[:-1], f"[{', '.join(f'repr({name})' for name in names)}]"
    reply = run.caller.run_alone(
        Case(run.task.name, lines, kind=LINES), run.budget_for(retold.reply.case)
    )
    texts = reply.value if type(reply.value) is list else []
    pairs = zip(names, map(str, texts), strict=False)
    return [(name, reply.quote(text)) for name, text in pairs if " object at 0x" not in text]


def _listing(turns: list[Turn], run: TaskRun) -> PasteableLines:
    taken = {
        *run.expected.names,
        *(name for step in run.session.outline.steps for name in step.names),
    }
    taken |= words_in(" ".join(line for line in run.session.source.lines if "import " in line))
    return PasteableLines(turns, run.expected.tasks, [name for name in taken if name])


def _case(lines: Sequence[str], run: TaskRun) -> Case:
    case = run.expected.operation(LINES, run.task.name, *lines)
    case.rank = (len(lines),)
    return case


def _alone(turn: Turn, run: TaskRun, is_first: bool) -> Reply | None:
    """The reply to the call by itself, if the student and the reference both answer as they did."""
    assert turn.case is not None
    if turn.trap:
        return run.note(as_reply(turn, turn.case)) if is_first else None
    if not run.can_ask_alone(turn.case):
        return None
    reply = run.ask(turn.case)
    return reply if _is_as_seen(reply, turn) and _is_as_rehearsed(reply.case, turn) else None


def _is_as_rehearsed(case: Case, turn: Turn) -> bool:
    right = case.right
    if right is None or (right.crash and right.crash.kind == NotReached.__name__):
        return False
    return turn.right is None or _gist(right) == _gist(_reply(turn.right, case))


def _gist(reply: Reply) -> tuple[object, ...]:
    kind = reply.crash and reply.crash.kind
    return blurred([reply.sent, reply.changed], keeps_names=False), reply.output, kind, reply.trap


def _is_as_seen(reply: Reply, turn: Turn) -> bool:
    return _gist(reply) == _gist(as_reply(turn, reply.case))


def _whole_iteration(turns: list[Turn], run: TaskRun) -> Retold | None:
    """An iterator that gives a wrong item is best shown with all that it gives."""
    start = len(turns) - 1
    while (
        turns[start].operation in _ITERATING
        and (maker := _maker_of_its_iterator(turns[: start + 1])) is not None
    ):
        start = maker
    if start == len(turns) - 1 or turns[-1].trap or run.session.borrows:
        return None
    listing = _listing(turns[: start + 1], run)
    if listing.has_callbacks or len(listing.lines) > MAX_LINES:
        return None
    *earlier, last = listing.lines
    all_of_it = f"list({last[len('iter(') : -1] if turns[start].operation == '__iter__' else last})"
    case = (turns[0].case if start == 0 else None) or _case([*earlier, all_of_it], run)
    run.expected.answer((case,))
    right = case.right
    if right is None or not right.finished or "'other'" in repr(right.sent):
        return None  # The reference's own items never end, or are objects.
    if _items(reply := run.ask(case)) == _items(right):
        return None
    return Retold(
        _shortest(reply, run, False, listing) if reply.case.kind == LINES else reply, True
    )


def _maker_of_its_iterator(turns: list[Turn]) -> int | None:
    """The place of the turn that gave the iterator which the last one uses, if it uses one."""
    used = turns[-1].args[0].get("other") if type(turns[-1].args[0]) is dict else None
    for at, turn in enumerate(turns[:-1]):
        cls, place = turn.objects.get(used or "", ("", "elsewhere"))
        if not place and (turn.operation == "__iter__" or is_an_iterator(cls)):
            return at
    return None


def _items(reply: Reply) -> object:
    return reply.finished and rebuilt(reply.sent, as_lists=True)


def _shortest(reply: Reply, run: TaskRun, is_demanded: bool, listing: PasteableLines) -> Reply:
    """Leave lines out for as long as the last one still goes wrong in the same way."""
    tries = MAX_TRIES
    while tries > 0:
        for lines in islice(_with_fewer(reply.case.args), tries):
            tries -= 1
            if _is_wrong_alike(shorter := _case(lines, run), reply, run, is_demanded):
                reply = run.ask(shorter)
                break
        else:
            break
    tidy = _case(listing.renumbered(reply.case.args), run)
    return run.ask(tidy) if _is_wrong_alike(tidy, reply, run, is_demanded=False) else reply


def _with_fewer(lines: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Without a run of the earlier lines, the longest first. Then without any two of them."""
    *earlier, last = lines
    size = len(earlier)
    while size:
        for start in range(0, len(earlier), size):
            yield *earlier[:start], *earlier[start + size :], last
        size //= 2
    for second in reversed(range(len(earlier))):
        for first in reversed(range(second)):
            yield *(line for at, line in enumerate(earlier) if at not in (first, second)), last


def _is_wrong_alike(case: Case, before: Reply, run: TaskRun, is_demanded: bool) -> bool:
    """Fewer lines may ask what the exercise leaves open, so the kind of both answers must stay."""
    run.expected.answer((case,))
    right, right_before = case.right, before.case.right
    if not (right and right_before) or _kind(right) != _kind(right_before):
        return False
    if right.crash and right.crash.kind == NotReached.__name__:
        return False
    if not is_demanded and _gist(right) != _gist(right_before):
        return False
    reply = run.ask(case)
    if _gist(reply) == _gist(before) and _gist(right) == _gist(right_before):
        return True
    return is_demanded and _kind(reply) == _kind(before) and _gist(reply)[::2] != _gist(right)[::2]


def _kind(reply: Reply) -> tuple[object, ...]:
    return type(reply.value), reply.crash and reply.crash.kind, reply.trap
