"""Find small edits after which a task gives the right replies to some calls.

A probe is one scenario, whose last case is judged. It has these keys:

    scenario    pickled, as `Batch.run` takes it
    steps       the lines that it may run
    prints      whether the answer is what it prints
    is_script   whether it is a script's run, whose answer is its gist
    spied       a helper whose calls must be right too, or None
    right       what `behaviour` gives for the reference
    refused     None, or else an answer and its changes: anything else that ends well will do
    salt        None, or else `right` has a digest with this salt in place of the answer

It runs the student's code with wrong edits in it. One that catches every exception may never end,
so the caller needs a limit of its own.
"""

import __future__

import ast
import math
import operator
import os
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from .calls import Batch, Options
from .digests import digest
from .edits import Edit, edits
from .loader import Loader
from .names import is_a_bare_constant
from .outline import CompiledStep
from .scripts import gist_of
from .shapes import ShapesSeen
from .statements import FILENAME, moved
from .values import rebuilt, tidy_lines

Probe = dict[str, Any]
PASSES = 100  # The nearness of a reply that is right.
_WEIGHT_OF_A_LOSS = 2


class _TooLong(BaseException):
    pass


class Repairs:
    def __init__(
        self,
        lines: list[str],
        steps: list[CompiledStep],
        loader_of: Callable[[list[CompiledStep]], Loader],
        options: Options,
        same_text: dict[str, str],
    ) -> None:
        """`lines` is the whole file."""
        self._lines, self._steps, self._loader_of = lines, steps, loader_of
        self._options, self._same_text = options, same_text
        warnings.simplefilter("ignore", SyntaxWarning)  # Many edits earn one.
        self._errors: set[str] = set()  # The kinds that the code as written has raised.
        self._limits: dict[bytes, int] = {}
        self.lines_run = 0  # By all the edits so far.
        self._last_compiled: tuple[int, list[CompiledStep]] = -1, []
        self._as_written: dict[int, int] = {}  # By the number of probes.
        self._texts: dict[int, list[str]] = {}
        self.edits: list[tuple[Edit, int]] = []  # Each with its step, the least intrusive first.

    def plan(
        self, editable: Sequence[int], failing: Sequence[Probe], typos: list[list[str]]
    ) -> None:
        """Edit only the steps given, and in a function only where a failing call ran.

        `typos` has pieces of text that the program gave, each with what was expected in its place.
        """
        seen = ShapesSeen()
        for probe in failing:
            self._try(self._loader_of(self._steps), probe, seen.note, is_as_written=True)
        has_a_type_error = not self._errors.isdisjoint(("TypeError", "AttributeError"))
        for index in editable:
            step = self._steps[index]
            span = range(step.line, step.last + 1)
            if step.defines and seen.by_line.keys().isdisjoint(span):
                continue
            lines = (at for at in span if at in seen.by_line or not step.defines)
            ran = {at - step.line: seen.by_line.get(at, {}) for at in (step.line, *lines)}
            try:
                text = self._texts[index] = _bare(self._lines[step.line - 1 : step.last])
                self.edits += [(edit, index) for edit in edits(text, ran, typos, has_a_type_error)]
            except (SyntaxError, ValueError, RecursionError):  # It holds a notebook's magic.
                continue
        unique: dict[object, tuple[Edit, int]] = {}
        for edit, index in sorted(self.edits, key=lambda pair: pair[0].rank):
            unique.setdefault((index, edit.start, edit.end, *edit.new), (edit, index))
        self.edits = list(unique.values())

    def line(self, number: int) -> int:
        """The line of the file that an edit points at."""
        edit, index = self.edits[number]
        return self._steps[index].line + edit.line

    def edited(self, number: int) -> list[str]:
        """Its step's new text."""
        edit, index = self.edits[number]
        return [*self._texts[index][: edit.start], *edit.new, *self._texts[index][edit.end :]]

    def found(self, number: int) -> list[Any]:
        """The fields of `responses.EditFound`."""
        edit = self.edits[number][0]
        return [self.edited(number), self.line(number), edit.rank, edit.kind]

    def nearness_as_written(self, probes: Sequence[Probe]) -> int:
        if len(probes) not in self._as_written:
            self._as_written[len(probes)] = self._nearness_of(self._steps, probes)
        return self._as_written[len(probes)]

    def nearness(self, number: int, probes: Sequence[Probe]) -> int:
        """`PASSES` for each probe that an edit passes, and less for the first that it does not."""
        steps = self._with_edit(number)
        return self._nearness_of(steps, probes) if steps else 0

    def _with_edit(self, number: int) -> list[CompiledStep] | None:
        """None if the edit does not compile."""
        if number != self._last_compiled[0]:
            index, steps = self.edits[number][1], list(self._steps)
            flags = __future__.annotations.compiler_flag
            try:
                code = compile("\n".join(self.edited(number)), FILENAME, "exec", flags)
            except (SyntaxError, ValueError, RecursionError):
                return None
            steps[index] = steps[index]._replace(code=moved(code, steps[index].line - 1))
            self._last_compiled = number, steps
        return self._last_compiled[1]

    def gains(self, numbers: Sequence[int], samples: Sequence[Probe]) -> dict[int, float]:
        """By edit, how much nearer to right it brings the samples.

        Each distinct answer weighs the same, so always giving the commonest one gains nothing.
        Putting one slip right seldom spoils a call, so a loss weighs more than a gain.
        """
        answers = [str(sample["right"]) for sample in samples]

        def nearness_of_each(steps: list[CompiledStep] | None) -> list[float]:
            loader = self._loader_of(steps or self._steps)
            return [
                self._try(loader, sample, None) / answers.count(answer)
                for sample, answer in zip(samples, answers, strict=True)
            ]

        as_written, gains = nearness_of_each(self._steps), {}
        for number in numbers:
            changes = map(operator.sub, nearness_of_each(self._with_edit(number)), as_written)
            gains[number] = sum(min(change, _WEIGHT_OF_A_LOSS * change) for change in changes)
        return gains

    def lines_run_by(self, number: int | None, probes: Sequence[Probe]) -> set[int]:
        ran: set[int] = set()
        steps = self._steps if number is None else self._with_edit(number)
        for probe in probes:
            self._try(self._loader_of(steps or self._steps), probe, lambda at: ran.add(at.f_lineno))
        return ran

    def is_a_bypass(self, number: int, probes: Sequence[Probe]) -> bool:
        """Whether it changes a condition so that lines which ran no longer do, in any call.

        The slip is then likely to be in those lines, and the condition to be right.
        """
        edit, index = self.edits[number]
        is_a_condition = re.match(r"\s*(if|elif|while)\b", self._texts[index][edit.line])
        if not is_a_condition or edit.end - edit.start != len(edit.new):
            return False
        step = self._steps[index]
        lost = self.lines_run_by(None, probes) - self.lines_run_by(number, probes)
        return any(step.line <= line <= step.last for line in lost)

    def _nearness_of(self, steps: list[CompiledStep], probes: Sequence[Probe]) -> int:
        loader, total = self._loader_of(steps), 0
        for probe in probes:
            total += (nearness := self._try(loader, probe, None))
            if nearness < PASSES:
                break
        return total

    def _limit(self, probe: Probe) -> int:
        """Many edits never end, so they get little more than the student's own code needed."""
        if probe["scenario"] not in self._limits:
            self._try(self._loader_of(self._steps), probe, None, is_as_written=True)
        return self._limits[probe["scenario"]]

    def _try(
        self,
        loader: Loader,
        probe: Probe,
        note: Callable[[FrameType], None] | None,
        is_as_written: bool = False,
    ) -> int:
        """`note` hears of each line that it runs. The code as written sets the others' limit."""
        left = limit = probe["steps"] if is_as_written else self._limit(probe)

        def enter(frame: FrameType, _event: str, _arg: object) -> Any:
            nonlocal left
            left -= 1
            if left < 0:
                raise _TooLong
            if frame.f_code.co_filename != FILENAME:
                return None
            return count_and_note if note else count

        def count(_frame: FrameType, _event: str, _arg: object) -> Any:
            nonlocal left
            left -= 1
            if left < 0:
                raise _TooLong
            return count

        def count_and_note(frame: FrameType, event: str, arg: object) -> Any:
            assert note is not None
            note(frame)
            count(frame, event, arg)
            return count_and_note

        options = self._options._replace(spied=probe["spied"]) if probe["spied"] else self._options
        batch = Batch(loader, options)
        batch.watch = enter  # type: ignore[assignment]
        batch.run(probe["scenario"])
        if is_as_written:
            self._errors.update(crash["kind"] for crash in batch.report["crashes"].values())
            needed = probe["steps"] // 4 if batch.report["crashes"] else 3 * (probe["steps"] - left)
            self._limits[probe["scenario"]] = max(probe["steps"] // 5, needed)
        else:
            self.lines_run += limit - left
        found = behaviour(batch.report, self._same_text if probe["prints"] else None)
        if probe["is_script"] and found[0]:
            found[0] = gist_of(rebuilt(found[0]), self._same_text)
        as_lists = self._options.as_lists
        if probe["refused"]:
            answer, _error, changed, _tries = found
            return PASSES * (not batch.report["crashes"] and [answer, changed] != probe["refused"])
        if probe["salt"]:
            found[0] = digest(probe["salt"], rebuilt(found[0], as_lists))
        right = probe["right"]
        if found == right or is_close(rebuilt(found, as_lists), rebuilt(right, as_lists)):
            return PASSES
        if crash := next(iter(batch.report["crashes"].values()), None):  # The later, the better.
            steps_run = limit - left
            return 0 if crash["kind"] == _TooLong.__name__ else min(1 + steps_run // 2, PASSES // 5)
        return PASSES // 4 + int(0.7 * PASSES * _likeness(found, right))


def _likeness(one: Any, other: Any) -> float:
    """From 0 to 1: how much their texts share, at the beginning and in their words."""
    texts = str(one)[:300], str(other)[:300]
    words = [set(text.split()) for text in texts]
    shared = len(words[0] & words[1]) / len(words[0] | words[1])
    return (shared + len(os.path.commonprefix(texts)) / max(map(len, texts))) / 2


def behaviour(report: dict[str, Any], same_text: dict[str, str] | None) -> list[Any]:
    """Of a batch's last call: its value, or its lines if it prints; its error; changes; tries."""
    last = len(report["values"]) - 1
    printed = report["outputs"].get(last, "")
    answer = report["values"][last] if same_text is None else tidy_lines(printed, same_text)
    error = report["crashes"].get(last, {}).get("base")
    return [answer, error, report["changed"].get(last), report["spied"].get(last)]


def is_close(got: Any, right: Any) -> bool:
    """As `==`, but the last digits of a float depend on the order of the sums."""
    if isinstance(right, float) and type(got) in (int, float):
        return abs(got) < 1e308 and math.isclose(got, right, abs_tol=1e-12)
    if type(got) is type(right) and isinstance(right, list | tuple) and len(got) == len(right):
        return all(map(is_close, got, right))
    if isinstance(got, dict) and isinstance(right, dict) and got.keys() == right.keys():
        return all(is_close(got[key], right[key]) for key in right)
    return bool(got == right)


def _bare(lines: list[str]) -> list[str]:
    """At the margin, and with no docstring or annotations, which each edit would compile again."""
    lines = textwrap.dedent("\n".join(lines).replace("\xa0", " ")).split("\n")
    node = ast.parse("\n".join(lines)).body[0]
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.body[0].lineno == 1:
        return lines
    first = node.body[0]
    # A second text would become the docstring, and its line would no longer run.
    if node.body[1:] and is_a_bare_constant(first) and not is_a_bare_constant(node.body[1]):
        for at in range(first.lineno - 1, first.end_lineno or 0):
            lines[at] = ""
    has_one_heading_line = first.lineno == 2 and node.lineno == 1
    if isinstance(node, ast.FunctionDef) and node.returns and has_one_heading_line:
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        lines[0] = f"def {node.name}({ast.unparse(node.args)}):"
    return lines
