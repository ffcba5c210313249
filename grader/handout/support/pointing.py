"""Find the line: look for one small edit after which a task passes the public tests.

Wrong edits may never end, or fill the memory, so they run in a process that can be ended.
"""

import ast
import contextlib
import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.handout.support import faults, judging
from grader.handout.support.asking import Call
from grader.handout.support.faults import Fault
from grader.handout.support.source import Source
from grader.handout.support.translated import _
from grader.handout.support.verdicts import Judge
from grader.sandbox.guest import advice
from grader.sandbox.guest.loader import Loader
from grader.sandbox.guest.repairs import Repairs

MAX_LINES = 3
_MEMORY = 1 << 30
_START = "import sys; sys.path.insert(0, sys.argv[1]); import support.pointing as p; p.main()"


def pointed(fault: Fault, source: Source, task: str, seconds: float) -> Fault:
    """The fault, with the lines that were found in that time."""
    command = [sys.executable, "-I", "-c", _START, str(Path(__file__).resolve().parents[1])]
    request = json.dumps([source.cells, task]).encode()
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            done = subprocess.run(
                command, input=request, capture_output=True, timeout=seconds, cwd=folder
            )
        said = done.stdout
    except subprocess.TimeoutExpired as late:
        said = late.stdout or b""
    except (OSError, ValueError):  # A Python in a browser starts no process.
        return fault
    places = [json.loads(line) for line in said.split(b"\n")[:-1]]
    if len(places) > MAX_LINES:
        places = [place for place in places if place[0] == places[0][0]]
    if not 0 < len(places) <= MAX_LINES:
        return fault
    lines, hint = tuple(sorted(place[1] for place in places)), advice.TO_QUESTION[places[0][2]]
    if places[1:]:
        hint = _("One small change at any one of these lines is enough.")
    return replace(fault, to_question=(lines, hint))


def main() -> None:
    """Write each place as it is found, since the time may run out."""
    cells, task = json.loads(sys.stdin.buffer.read())
    results = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    for place in _places(Source([(None, cell) for cell in cells]), task):
        print(json.dumps(place), file=results, flush=True)
    os._exit(0)


def _places(source: Source, task: str) -> Iterator[tuple[int, int, str]]:
    """The rank, line and kind of each edit that works, the least intrusive first."""
    judge = Judge(source, other_variants=False)
    verdict = judge.verdict(task)
    if not (verdict.fault and verdict.fault.reply):
        return
    asker, outline = judge.asker(task, 0), source.outline
    variant = judge.loaders[0].variant
    probes = [_probe([*verdict.fault.earlier, verdict.fault.reply.call])]
    repairs = Repairs(
        source.lines,
        outline.steps,
        lambda steps: Loader(steps, variant, outline.names, {}),
        task,
        asker.manner,
        asker.same_text,
    )
    repairs.plan(source.own_steps(task), probes)
    probes += [_probe([call]) for call in asker.about["calls"][:3]]
    found: set[int] = set()
    for number, (edit, step) in enumerate(repairs.edits):
        if repairs.line(number) in found or not repairs.works(number, probes):
            continue
        edited = Judge(source.with_step(step, repairs.edited(number)))
        tried = judging.tried(edited.asker(task, 0), edited.source)
        fault = edited.obstacle(task) or next(filter(None, tried), None)
        if not fault:
            found.add(repairs.line(number))
            yield edit.rank, repairs.line(number), edit.kind
            if len(found) > MAX_LINES:
                return
        elif fault.reply:
            probes.insert(1, _probe([*fault.earlier, fault.reply.call]))


def _probe(calls: Sequence[Call]) -> dict[str, Any]:
    return {
        "calls": pickle.dumps([ast.literal_eval(call["arguments"]) for call in calls]),
        "steps": sum(1000 + 8 * call["steps"] for call in calls),
        "right": _Right(calls[-1], again=len(calls) > 1),
    }


class _Right:
    """It equals the behaviour that is right for a call, of which there may be only a digest."""

    def __init__(self, call: Call, again: bool) -> None:
        self._call, self._again = call, again

    def __eq__(self, behaviour: Any) -> bool:
        sent, error, changed, _tries = behaviour
        if (error, changed) != (self._call.get("raises"), self._call.get("changed")):
            return False
        return bool(error) or faults.is_right(self._call, sent, self._again)
