"""A conversation as lines of Python, which a student can paste below their own code."""

import builtins
import json
import keyword
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from grader.judge.guest.operations import CALL, OPERATIONS
from grader.judge.guest.showing import shown
from grader.judge.guest.specials import DELETE, GET, METHOD, SET, SPECIALS, TAKE
from grader.judge.guest.values import rebuilt
from grader.judge.live.turns import MARK, RESULT, Callbacks, Loan, Turn
from grader.judge.tasks import Task
from grader.text import words_in

# What the text of a value needs, by a pattern that it then holds.
_IMPORTS = {
    r"\bDecimal\(": "from decimal import Decimal",
    r"\bFraction\(": "from fractions import Fraction",
    r"\bdeque\(": "from collections import deque",
    r"\bPath\(": "from pathlib import Path",
    r"\bMock\(": "from unittest.mock import Mock",
    r"\bdt\.\w": "import datetime as dt",
    r"\bcopy\.(deep)?copy\(": "import copy",
    r"^sys\.stdin = ": "import io, sys",
}


class PasteableLines:
    """One entry for each statement. The last is the expression of the last turn.

    A callback is written as the answers that it gave, never as its code. `taken` has the names that
    a variable must not have.

        PasteableLines(turns, tasks, taken={"Stack"}).lines  # ["stack = Stack()", "stack.pop()"]
    """

    def __init__(
        self, turns: Sequence[Turn], tasks: Mapping[str, Task], taken: Collection[str]
    ) -> None:
        self.lines: list[str] = []
        self.has_callbacks = False
        self._variables: dict[str, list[str]] = {}  # By the word that they are numbered from.
        self._tasks = tasks
        self._taken = {*taken, *vars(builtins), *keyword.kwlist}
        self._names: dict[str | int, str] = {}  # By an object's mark, or a container's key.
        self._uses = Counter(use for turn in turns for use in _uses_in(turn))
        for turn, following in zip(turns, [*turns[1:], None], strict=True):
            self._add(turn, following)
        text = re.sub(r"'[^'\n]*'", "''", "\n".join(self.lines))
        self.lines[:0] = [line for use, line in _IMPORTS.items() if re.search(f"(?m){use}", text)]

    def renumbered(self, some_lines: Sequence[str]) -> list[str]:
        """Some of its lines, with no gaps among the numbers of their variables."""
        words, renamed = words_in(" ".join(some_lines)), dict[str, str]()
        for names in self._variables.values():
            renamed |= zip((name for name in names if name in words), names, strict=False)
        return [
            re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), line) for line in some_lines
        ]

    def _add(self, turn: Turn, following: Turn | None) -> None:
        self._set_the_scene(turn)
        code = self._code(turn)
        if following is None:
            self.lines.append(code)
        elif not turn.answer.crash:
            self._keep(code, turn, following)
        elif turn.operation != GET:
            self._catch(code, turn.answer.crash.base or "Exception", turn)

    def _catch(self, code: str, kind: str, turn: Turn) -> None:
        """Add a line that raises, with a variable for its exception if a later line needs that."""
        if mark := next((mark for mark in turn.objects if self._uses[mark]), None):
            self._names[mark] = self._variable("error")
            self.lines.append(f"try: {code}\nexcept {kind} as raised: {self._names[mark]} = raised")
        else:
            self.lines.append(f"try: {code}\nexcept {kind}: pass")

    def _keep(self, code: str, turn: Turn, following: Turn) -> None:
        """Add the line, with a variable for its result if a later line needs that."""
        new = {
            m: about for m, about in turn.objects.items() if self._uses[m] and m not in self._names
        }
        key = turn.containers.get(RESULT)
        if turn.operation == GET and len(new) == 1:
            ((mark, (_cls, place)),) = new.items()
            if self._uses[mark] == 1 and mark in _uses_in(following):
                self._names[mark] = code + place
                return
        is_needed_whole = key is not None and self._uses[key] > 1 and key not in self._names
        if not (new or is_needed_whole):
            self.lines += [code] if turn.operation != GET else []
            return
        whole = next((cls for cls, place in new.values() if not place), "result")
        variable = self._variable("items" if is_an_iterator(whole) else whole)
        self._names |= {mark: variable + place for mark, (_cls, place) in new.items()}
        if key is not None:
            self._names.setdefault(key, variable)
        self.lines.append(f"{variable} = {code}")

    def _set_the_scene(self, turn: Turn) -> None:
        for name, text in turn.set_up.files.items():
            self.lines.append(f"Path({name!r}).write_text({text!r})")
        for module, name, sent in turn.set_up.patches:
            loan = turn.loans.get(sent.get("other", "") if type(sent) is dict else "")
            self._patch(module, name, loan, sent)
        for key, sent in turn.set_up.edits.items():
            if name := self._names.get(key, ""):
                content = self._text(sent, turn)
                is_a_list = type(sent) is list
                refill = f"{name}.clear(); {name}.update({content})"
                self.lines.append(f"{name}[:] = {content}" if is_a_list else refill)

    def _patch(self, module: str, name: str, loan: Loan | None, sent: Any) -> None:
        self.has_callbacks = True
        if loan and (module, name) == ("sys", "stdin"):
            typed = "".join(text for _asked, text in loan.answers if type(text) is str)
            self.lines.append(f"sys.stdin = io.StringIO({typed!r})")
        elif loan and module == "builtins":
            self.lines.append(f"{name} = {self._in_turn(loan, 'typed')}")
        else:  # To change a library's module would outlast these lines.
            self.lines.append(f"<{module}.{name} is replaced>")

    def _code(self, turn: Turn) -> str:
        operation = turn.operation
        parameters = self._parameters(turn)
        given = [self._argument(turn, at, sent, parameters) for at, sent in enumerate(turn.args)]
        named = [f"{k}={self._argument(turn, k, v, {})}" for k, v in turn.keywords.items()]
        if operation in SPECIALS:
            rest = ", ".join(given[1:] + named)
            return SPECIALS[operation].code.format(*given, rest=rest).replace(", )", ")")
        if operation == TAKE:
            return f"next({given[0]})"
        if operation == CALL:
            return f"{turn.args[0]}({', '.join(given[1:] + named)})"
        if operation in OPERATIONS:
            return str(turn.case or f"<{operation}>")
        attribute = f"{given[0]}.{turn.args[1]}".removeprefix(".")  # The module has no name.
        return {
            GET: attribute,
            SET: f"{attribute} = {given[-1]}",
            DELETE: f"del {attribute}",
            METHOD: f"{attribute}({', '.join(given[2:] + named)})",
        }[operation]

    def _parameters(self, turn: Turn) -> dict[int | str, str]:
        task = self._tasks.get(turn.args[0]) if turn.operation == CALL else None
        return dict(enumerate(task.parameters, 1)) if task else {}

    def _argument(
        self, turn: Turn, place: int | str, sent: Any, parameters: dict[int | str, str]
    ) -> str:
        wish = place if isinstance(place, str) else parameters.get(place, "")
        key = turn.containers.get(place)
        if key is None or self._uses[key] < 2:
            return self._text(sent, turn, wish)
        if key not in self._names:
            content, self._names[key] = self._text(sent, turn), self._variable(wish or "values")
            self.lines.append(f"{self._names[key]} = {content}")
        return self._names[key]

    def _text(self, sent: Any, turn: Turn, wish: str = "") -> str:
        def name_of(found: re.Match[str]) -> str:
            mark = found[0]
            if mark not in self._names and mark in turn.loans:
                self._names[mark] = self._lent(turn.loans[mark], wish)
            return self._names.get(mark, "<object>")

        return MARK.sub(name_of, _literal(sent))

    def _lent(self, loan: Loan, wish: str) -> str:
        self.has_callbacks = True
        if loan.name != "function":
            return f"<{loan.name} object>"
        variable = self._variable(wish or "function")
        table = None if loan.last_error else _as_a_table(loan.answers + loan.to_the_reference)
        definition = table or self._in_turn(loan, "answers")
        self.lines.append(f"{variable} = {definition}")
        return variable

    def _in_turn(self, loan: Loan, wish: str) -> str:
        """A function that gives the loan's answers one after another."""
        answers = _literal([sent for _question, sent in loan.answers])
        if loan.last_error:  # A mock raises those that are exceptions.
            return f"Mock(side_effect={answers})"
        variable = self._variable(wish)
        self.lines.append(f"{variable} = iter({answers})")
        return f"lambda *_: next({variable})"

    def _variable(self, wish: str) -> str:
        word = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", wish).lower() if wish.isidentifier() else "value"
        numbered = (f"{word}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in numbered if name not in self._taken)
        self._taken.add(name)
        self._variables.setdefault(word, []).append(name)
        return name


def is_an_iterator(class_name: str) -> bool:
    """Whether it is one of Python's own."""
    return "iterator" in class_name or class_name in (
        "generator",
        "map",
        "filter",
        "zip",
        "reversed",
    )


def _as_a_table(answers: Callbacks) -> str | None:
    """For a function of one argument that always answered alike, in whatever order it is asked."""
    table: dict[Any, Any] = {}
    with suppress(TypeError, ValueError):
        for (question,), answer in answers:
            if table.setdefault(rebuilt(question), rebuilt(answer)) != rebuilt(answer):
                return None
        return f"{table!r}.get" if table else None
    return None


def _literal(sent: Any) -> str:
    return re.sub(r"\bdatetime\.(?=date|time)", "dt.", shown(rebuilt(sent)))


def _uses_in(turn: Turn) -> list[str | int]:
    """The marks in its arguments, and the keys of its containers."""
    text = json.dumps([turn.args, turn.keywords, list(turn.set_up.edits.values())]).replace(
        "\\u0000", "\0"
    )
    marks = [found[0] for found in MARK.finditer(text)]
    return [*marks, *set(turn.containers.values()), *turn.set_up.edits]
