"""The public checks: try the examples, and say in plain words what goes wrong first.

The grader makes these very calls, among many others.
"""

import ast
import codecs
import contextlib
import doctest
import io
import json
import math
import os
import sys
from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from support import running
from support.words import _
from support.calls import Manner
from support.loader import Loader
from support.outline import outline
from support.values import rebuilt, tidy_lines

_SEARCH_STEPS = 300_000


@cache
def _exercise() -> Any:
    return json.loads(Path(__file__).with_name("examples.json").read_bytes())


class Program:
    def __init__(self, cells: Sequence[str], numbered: bool = False) -> None:
        self.tasks = _exercise()["tasks"]
        self._lines = [
            (number if numbered else None, at, text)
            for number, cell in enumerate(cells, 1)
            for at, text in enumerate(cell.split("\n"), 1)
        ]
        self.outline = outline(list(cells), self.tasks)
        self._endless: set[int] = set()
        self._untried = running.loaders(self.outline, self._endless)
        self._loaders = [next(self._untried)]
        self.has_twin = False  # The notebook beside this script holds work too.
        self._left_out = dict(self._loaders[0].failures)

    @classmethod
    def of_history(cls, history: Sequence[str]) -> "Program":
        """From a notebook's `In`: the cells that were run, under the numbers shown beside them."""
        return cls(history[1:], numbered=True)

    @classmethod
    def in_folder(cls, folder: Path) -> "Program":
        """The script or, if nothing is written there, the notebook."""
        stem = _exercise()["stem"]
        script, notebook = cls([_text(folder / f"{stem}.py")]), _text(folder / f"{stem}.ipynb")
        try:
            cells = json.loads(notebook)["cells"]
        except (ValueError, KeyError):
            return script
        code = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
        written = cls(code, numbered=True)
        script.has_twin = bool(written.outline.functions)
        return written if script.has_twin and not script.outline.functions else script

    @cached_property
    def faults(self) -> dict[str, str]:
        """For each task that fails, one message."""
        found = {task: self._fault_in_every_reading(task) for task in self.tasks}
        return {task: message for task, message in found.items() if message}

    def waits_for(self, task: str) -> str | None:
        """Why a failing task is not worth looking at yet: it calls another that fails."""
        function = self.outline.functions.get(task, {"reaches": []})
        for other in function["reaches"] if task in self.faults else []:
            circular = task in self.outline.functions.get(other, {"reaches": []})["reaches"]
            if other in self.faults and not circular:
                return _("{task} calls {other}. Mend {other} first.", task=task, other=other)
        return None

    def notes(self) -> list[str]:
        """Top-level lines that could not be run."""
        said = _("This line could not be run, so your functions were tested without it.")
        lines = {*(self.outline.steps[step].line for step in self._endless), *self._left_out}
        lines -= {function["line"] for function in self.outline.functions.values()}
        notes = {line: f"{said}\n{self._where([line])}" for line in lines}
        for line, error in self.outline.unreadable:
            notes[line] = f"{said}\n{self._unreadable(line, error)}"
        twin = _(
            "These tests tried {stem}.py. Your work in {stem}.ipynb was not tested.",
            stem=_exercise()["stem"],
        )
        return [notes[line] for line in sorted(notes)[:10]] + [twin] * self.has_twin

    def spy(self, task: str, args: Any, helper: str) -> tuple[list[Any], Any, str | None]:
        """What the task asks its helper about, what it returns, and anything that went wrong."""
        if problem := self._cannot_be_called(task):
            return [], None, problem
        manner = Manner(forgiving=True, spied=helper)
        report = running.call(self._loaders[0], task, (args, {}), _SEARCH_STEPS, manner)
        asked, call = report["spied"].get(0, []), f"{task}({', '.join(map(repr, args))})"
        return (
            asked,
            report["values"][0],
            self._crashed(call, report) if report["crashes"] else None,
        )

    def _cannot_be_called(self, task: str) -> str | None:
        function = self.outline.functions.get(task)
        if function is None:
            return _("{task} is not written yet.", task=task)
        return self._unreadable(*function["error"]) if function["error"] else None

    def _fault_in_every_reading(self, task: str) -> str | None:
        if problem := self._cannot_be_called(task):
            return problem
        if fault := self._fault(task, self._loaders[0]):
            self._loaders += self._untried
        others = (self._fault(task, loader) for loader in self._loaders[1:])
        return fault if fault and all(others) else None

    def _fault(self, task: str, loader: Loader) -> str | None:
        muted = [name for name, other in self.tasks.items() if not other["prints"] and name != task]
        forgiving = _exercise()["forgiving"]
        manner = Manner(forgiving, muted=muted * forgiving)
        for example in self.tasks[task]["examples"]:
            if "doctest" in example:
                run = partial(_first_untrue, example["doctest"], loader)
                report = running.call(loader, run, ((), {}), example["steps"], manner)
                if report["crashes"] or report["values"][0]:
                    return report["values"][0] or self._crashed(task, report)
                continue
            call, arguments = example["call"], ast.literal_eval(example["arguments"])
            report = running.call(loader, task, arguments, example["steps"], manner)
            if report["crashes"]:
                if report["crashes"][0].get("base") == (example["raises"] or "no error"):
                    continue
                return self._crashed(call, report)
            if example["raises"]:
                return _("{call} should raise {error}.", call=call, error=example["raises"])
            compare = _misprinted if self.tasks[task]["prints"] else _misreturned
            if problem := compare(example, report):
                return problem
            if report["asked"]:
                return _("{call} waits for input(). A function uses only its arguments.", call=call)
            if report["changed"].get(0) != example["changed"]:
                return _("{call} does not leave its arguments as it should.", call=call)
        name = self.outline.names[task]
        if name not in self.tasks[task]["names"]:
            return _("{name} should be called {task}.", name=name, task=task)
        return None

    def _crashed(self, call: str, report: dict[str, Any]) -> str:
        crash = report["crashes"][0]
        if crash["kind"] == "SyntaxError" and crash.get("lines"):
            return self._unreadable(crash["lines"][0], crash["message"])
        if not crash["kind"]:
            said = _("{call} does not end. It keeps going round these lines:", call=call)
        elif crash["kind"] == "EOFError":
            said = _("{call} waits for input(). A function uses only its arguments.", call=call)
        else:
            error = f"{crash['kind']}: {crash['message']}"
            said = _("{call} stops with the error {error}", call=call, error=error)
        return f"{said}\n{self._where(crash.get('lines', []))}".rstrip()

    def _unreadable(self, line: int, message: str) -> str:
        said = _("Python cannot read this line, or the one above: {error}", error=message)
        return f"{said}\n{self._where([line])}"

    def _where(self, lines: Sequence[int]) -> str:
        shown = []
        for cell, at, text in (self._lines[min(line, len(self._lines)) - 1] for line in lines):
            place = _("line {line}", line=at)
            place = _("cell {cell}, line {line}", cell=cell, line=at) if cell else place
            shown.append(f"    {place}: {text.strip()}")
        return "\n".join(shown)


def _text(path: Path) -> str:
    """Students have the standard library only, so the grader's decoder cannot be used here."""
    data = path.read_bytes() if path.exists() else b""
    try:
        text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _first_untrue(examples: list[Any], loader: Loader) -> str | None:
    namespace = dict(loader.namespace)
    for source, want, error, options in examples:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            sys.displayhook, usual = sys.__displayhook__, sys.displayhook
            try:
                exec(compile(source, "<example>", "single"), namespace)
            except Exception as raised:
                if error and error.partition(":")[0].strip() in str(type(raised).__mro__):
                    continue
                raise
            finally:
                sys.displayhook = usual
        if not doctest.OutputChecker().check_output(want, printed.getvalue(), options):
            return _(
                "{call} gives {got}, but it should give {right}.",
                call=source.strip(),
                got=printed.getvalue().strip()[:200] or None,
                right=(error or want).strip(),
            )
    return None


def _misreturned(example: dict[str, Any], report: dict[str, Any]) -> str | None:
    sent = report["values"][0], example["value"]
    if _is_same(*(rebuilt(value, _exercise()["forgiving"]) for value in sent)):
        return None
    return _(
        "{call} returns {got}, but it should return {right}.",
        call=example["call"],
        got=repr(rebuilt(sent[0]))[:200],
        right=repr(rebuilt(sent[1])),
    )


def _is_same(got: Any, right: Any) -> bool:
    """As `==`, but the last digits of a float depend on the order of the sums."""
    if isinstance(right, float) and isinstance(got, int | float):
        return math.isclose(got, right, abs_tol=1e-12)
    if type(got) is type(right) and isinstance(right, list | tuple) and len(got) == len(right):
        return all(map(_is_same, got, right))
    if isinstance(got, dict) and isinstance(right, dict) and got.keys() == right.keys():
        return all(_is_same(got[key], right[key]) for key in right)
    return bool(got == right)


def _misprinted(example: dict[str, Any], report: dict[str, Any]) -> str | None:
    call, lines = (
        example["call"],
        tidy_lines(report["outputs"].get(0, ""), _exercise()["same_text"]),
    )
    for number, right in example["lines"]:
        if number <= len(lines) and lines[number - 1] != right:
            said = _("Line {number} of what {call} prints is wrong.", number=number, call=call)
            labels = _("It prints:"), _("It should print:")
            width = max(map(len, labels))
            got = lines[number - 1][:200]
            return f"{said}\n    {labels[0]:{width}} {got}\n    {labels[1]:{width}} {right}"
    if len(lines) == example["count"]:
        return None
    return _(
        "{call} prints the wrong number of lines: {count} instead of {right}.",
        call=call,
        count=len(lines),
        right=example["count"],
    )


def check_all(history: Sequence[str]) -> None:
    """For the notebook: one line for each task."""
    program = Program.of_history(history)
    for task in program.tasks:
        problem = program.waits_for(task) or program.faults.get(task)
        print(f"✗ {problem}" if problem else "✓ " + _("{task} passes its examples.", task=task))


def check(task: str, history: Sequence[str]) -> None:
    """For `nbgrader validate`: raise if the task fails."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise RuntimeError("This is no grade: nbgrader_config.py did not hand over to the kit.")
    program = Program.of_history(history)
    if task in program.faults:
        raise AssertionError(program.waits_for(task) or program.faults[task])
    print(_("{task} passes its examples.", task=task))
