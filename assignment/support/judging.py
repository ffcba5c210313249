"""All that is tried of one task: its answers, then a second call, then its method."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from support import data, faults
from support.asking import Asker, Call, as_value
from support.doctests import first_untrue
from support.faults import Fault
from support.source import Source
from support.translated import _

DEAR = 50_000  # Lines that the reference runs.
Found = Iterator[Fault | None]  # One item for each thing tried.


def tried(asker: Asker, source: Source) -> Found:
    calls = asker.about["calls"]
    for dear in (False, True):  # The cheap calls show how slow the program is, or that it is wrong.
        shown, more = (
            [c for c in asker.about[key] if (c["budget"] > DEAR) == dear]
            for key in ("calls", "more")
        )
        yield from (faults.of_reply(asker.alone(call), source) for call in shown)
        yield from _in_a_row(asker, source, more)
    yield from _doctests(asker, source)
    for first, second in asker.about["pairs"]:
        if not asker.ask(calls[first]).crash:
            yield _after(asker, source, (calls[first],), calls[second])
    for method in asker.about["methods"]:
        yield from _METHODS[method["kind"]](asker, method)
    name = source.outline.names[asker.task]
    if name not in asker.about["names"]:
        yield Fault(_("{name} should be called {task}.", name=name, task=asker.task))


def _doctests(asker: Asker, source: Source) -> Found:
    if call := asker.about.get("doctests"):
        reply = asker.ask(call, function=partial(first_untrue, call["examples"], asker.loader))
        if reply.crash:
            yield faults.of_crash(asker.task, reply.crash, source, reply)
        yield Fault(reply.sent, reply) if reply.sent else None


def _in_a_row(asker: Asker, source: Source, calls: list[Call]) -> Found:
    """A helper's many calls share a module, as they do when a search makes them."""
    earlier: tuple[Call, ...] = ()
    for call in calls:
        fault = _after(asker, source, earlier, call) if asker.about["is_helper"] else None
        if asker.about["is_helper"] and not fault:
            earlier = (*earlier[-2:], call)
        else:
            earlier = ()
            yield faults.of_reply(asker.alone(call), source) or fault


def _after(asker: Asker, source: Source, earlier: tuple[Call, ...], call: Call) -> Fault | None:
    """`earlier` are the last calls that the module has had."""
    fault = faults.of_reply(asker.ask(call, fresh=not earlier), source, again=True)
    if not (fault and earlier):
        return fault
    before = asker.alone(earlier[-1]).text
    what = _("It is right as a first call, but not after others. The last was {call}.", call=before)
    return replace(fault, what=f"{what}\n{fault.what}", earlier=earlier)


def _recursive(asker: Asker, method: dict[str, Any]) -> Found:
    """A recursive test of one square is over in a few lines. A search's recursion lasts."""
    replies = [reply for reply in map(asker.alone, method["calls"]) if not reply.crash]
    if not any(r.watch.longest_recursion > min(r.watch.steps / 3, 200) for r in replies):
        what = _("The search in {task} is not recursive.", task=asker.task)
        yield from (Fault(what, reply) for reply in replies[:1])


def _loop(asker: Asker, method: dict[str, Any]) -> Found:
    for reply in map(asker.alone, method["calls"]):
        if 3 * reply.watch.longest_recursion > reply.watch.steps:
            what = _("{task} searches by recursion, and a loop is asked for.", task=asker.task)
            yield Fault(what, reply)


def _stops_early(asker: Asker, method: dict[str, Any]) -> Found:
    smaller, larger = map(asker.alone, method["calls"])
    if larger.watch.steps > 2 * smaller.watch.steps + 100:
        what = _("{call} does far more work than the first solution needs.", call=larger.text)
        hint = _("Give up a choice as soon as it fails, and stop as soon as you have a solution.")
        yield Fault(what, larger, hint=hint)


def _order(asker: Asker, method: dict[str, Any]) -> Found:
    """Asking more once the search has ended, to confirm its result, is no further try."""
    for wanted in method["calls"]:
        reply = asker.alone(wanted)
        call, helper = reply.text, reply.call["spied"]
        mine = [data.digest(reply.call["arguments"], asked) for asked in reply.tries]
        parted = (at for at, one in enumerate(wanted["tries"]) if mine[at : at + 1] != [one])
        if (at := next(parted, None)) is None:
            continue
        if not mine:
            what = _(
                "{call} never asks {helper}, so its order cannot be seen.", call=call, helper=helper
            )
        else:
            what = _("{call} leaves the order asked for at try {number}.", call=call, number=at + 1)
        shown = list(enumerate(reply.tries, 1))[max(at - 2, 0) : at + 1]
        rows = (f"    {number}. {helper}({as_value(asked)})" for number, asked in shown)
        yield Fault("\n".join([what, *rows]), reply)


_METHODS: dict[str, Callable[[Asker, dict[str, Any]], Found]] = {
    "recursive": _recursive,
    "loop": _loop,
    "stops early": _stops_early,
    "order": _order,
}


def named(fault: Fault, asker: Asker, source: Source, doubted: set[str]) -> Fault:
    """With the title and hint of a listed mistake, if it answers all the calls as that one does."""
    about, seen = asker.about, []
    if not (about["mistakes"] and fault.reply) or fault.earlier:
        return fault
    if fault.reply.crash and not fault.reply.tries:  # Any code may crash, or never end.
        return fault
    for call in about["telling"]:
        reply = asker.alone(call)
        if reply.ran & doubted or (reply.crash and not reply.tries):
            return fault
        answer, changed = as_value(reply.sent), as_value(reply.changed)
        seen.append(data.conduct(answer, changed, reply.tries, not reply.crash))
        if reply.crash:
            break
    found, code = data.digest(*seen), re.sub(r'(?s:""".*?""")|#.*', "", source.own_code(asker.task))
    fitting = [m for m in about["mistakes"] if found in m["digests"] and re.search(m["code"], code)]
    if len(fitting) != 1:
        return fault
    return replace(fault, title=fitting[0]["title"], hint=fitting[0]["hint"])
