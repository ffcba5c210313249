"""One check's operations on one newly loaded module, each with a budget, and each written down."""

import dataclasses
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from types import FrameType
from typing import Any

from grader.i18n import _
from grader.judge import budget
from grader.judge.cases import Hidden
from grader.judge.failures import Failure, Verdict
from grader.judge.guest.digests import digest
from grader.judge.guest.link import RAISE, Utterance, may_be_raised
from grader.judge.guest.mirrors import IS_A_METHOD, MirrorClass
from grader.judge.guest.operations import CALL, OPERATIONS
from grader.judge.guest.specials import GET, METHOD, SET, SPECIALS, TAKE
from grader.judge.guest.stand_ins import Unanswered
from grader.judge.guest.values import MAX_ITEMS, Other, text_of
from grader.judge.libraries import is_a_library, is_the_exercises
from grader.judge.live import lending
from grader.judge.live.context import CheckContext
from grader.judge.live.describing import Describer
from grader.judge.live.host_link import MODULE, Stopped
from grader.judge.live.operators import WILDCARD, by_content, equals_anything
from grader.judge.live.subclasses import LinkWithSubclasses
from grader.judge.live.turns import RESULT, SetUpByTheCheck, Turn, blurred
from grader.judge.responses import Crash, GuestMessage
from grader.judge.surroundings import Files, Patch
from grader.judge.task_run import TaskRun
from grader.text import one_line

FREE_OPERATIONS = 1000  # A check may make this many,
LENGTH_FACTOR = 20  # and this many times as many as on the reference.
_ONE_AT_A_TIME = MAX_ITEMS // FREE_OPERATIONS  # After so many items, an iterator is read ahead.
_MOST_AT_ONCE = 10_000
_MOST_ANSWERS = 300  # Of one callback, which feedback may repeat.
_CALLBACKS_COMPARED = 20
_LONGEST_FILE = 2000
_JUDGE = __name__.rpartition("live.")[0]


class Endless(Failure):
    """A loop in the check goes on and on, since the program's answers never end it."""


class Conversation(LinkWithSubclasses):
    """The program behaves as if it were imported into the check, though it runs somewhere else.

    An operation that crashes raises the program's own exception. One that has to be stopped raises
    a `Failure`. Either way it is the `result` of its turn, by which `blame` knows it.

        stack = conversation.look_up("Stack")()
        stack.push(1)
        assert [turn.operation for turn in conversation.turns] == ["call", "method"]
    """

    def __init__(self, run: TaskRun, context: CheckContext, turns: list[Turn]) -> None:
        super().__init__(run.session, run.expected.name, context.arguments, context.surroundings)
        self.turns = turns
        self._run, self._context, self._rehearsal = run, context, context.rehearsal
        self._describer = Describer(self)
        self._turn: Turn | None = None  # The one that is being performed.
        self._set_up = SetUpByTheCheck()  # Since the last turn.
        self._read_ahead: dict[int, tuple[list[Any], BaseException | None]] = {}  # By id.
        self._in_a_row = 0, 0  # An iterator's id, and how many items it has just given.
        context.links.enter_context(closing(self))

    def look_up(self, name: str, is_a_use: bool = True) -> Any:
        """One of the module's names."""
        if is_a_use:
            return self.request(GET, (MODULE, name), {})
        with self.unpacking():
            return self._named(name, self.request(GET, (MODULE, name), {}))

    def real_class_for(self, instance: object) -> type:
        real, names = super().real_class_for(instance), self._describer.names
        base = self.base_of(instance)
        if self._rehearsal.is_running and id(base) in names:
            self._rehearsal.names.add(names[id(base)])
        if real is not base:
            names[id(real)] = f"<{real.__name__}, a subclass of {base.__name__}>"
        return real

    def request(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if operation in OPERATIONS:
            self._run.names_used.add(args[0] if operation == CALL else None)
        elif any(argument is MODULE for argument in args):
            self._run.names_used.add(args[1] if operation == GET else None)
        try:
            return self._request(operation, args, keywords)
        except Failure as failure:
            self._context.failure = self._context.failure or failure
            raise

    def _request(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        caller = _caller()
        is_incidental = self.is_unpacking or self.trap or is_a_library(_module_of(caller))
        if is_incidental and operation == "__repr__":  # As for the message of a failed assertion.
            return f"<{type(args[0]).__name__} object>"
        is_a_probe = operation == GET and args[1].startswith("_") and args[1] != "__dict__"
        if is_a_probe and is_incidental and args[0] is not MODULE:
            raise AttributeError(args[1])
        if self.is_unpacking:
            return self._quietly(operation, args, keywords)
        if operation == "__next__" and not self._own:
            return self._next(args[0])
        self._in_a_row = 0, 0
        if operation in SPECIALS and SPECIALS[operation].family:
            return self._operate(operation, args)
        return self._take_turn(operation, args, keywords)

    def _quietly(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """An operation that the check did not ask for, and that is not written down."""
        if self._turn:
            return super().request(operation, args, keywords)
        try:
            self._prepare()
            return super().request(operation, args, keywords)
        except Stopped as stop:
            raise _stopped() from stop

    def _operate(self, operation: str, args: tuple[Any, ...]) -> Any:
        family, families = SPECIALS[operation].family, self._rehearsal.families
        if self._rehearsal.is_running:
            families.add(family)
        if family not in families and not all(map(self.is_mirror, args)):
            self._context.doubt = _(
                "{task} gives an object of the class {name}, where the reference gives plain data.",
                task=self._run.task.name,
                name=type(args[0]).__name__,
            )
            return by_content(operation, *args)
        result = self._take_turn(operation, args, {})
        says_equal = family == "equality" and bool(result) == (operation == "__eq__")
        ask = partial(self._says_equal, operation, args[0])
        if says_equal and WILDCARD not in families and equals_anything(ask, args[1]):
            self._found_a_wildcard(type(args[0]).__name__)
        return result

    def _says_equal(self, operation: str, mirror: object, decoy: object) -> bool:
        with self.unpacking(), suppress(Exception):
            return bool(self.request(operation, (mirror, decoy), {})) == (operation == "__eq__")
        return False

    def _found_a_wildcard(self, name: str) -> None:
        if not self._rehearsal.is_running:
            what = _("A `{name}` says that it equals anything, so `==` shows nothing.", name=name)
            raise Failure(what)
        self._rehearsal.families.add(WILDCARD)

    def _next(self, iterator: object) -> Any:
        """A long iteration is read ahead, since asking for each item would take too long."""
        given = self._in_a_row[1] if self._in_a_row[0] == id(iterator) else 0
        self._in_a_row = id(iterator), given + 1
        items, ending = self._read_ahead.get(id(iterator), ([], None))
        if not (items or ending):
            if given < _ONE_AT_A_TIME:
                return self._take_turn("__next__", (iterator,), {})
            count = min(given, _MOST_AT_ONCE)
            self._context.length += count // _ONE_AT_A_TIME
            match self._take_turn(TAKE, (iterator, count), {}):
                case (tuple(taken), error):
                    items, ending = list(taken)[::-1], error if may_be_raised(error) else None
            self._read_ahead[id(iterator)] = items, ending
        if items:
            return items.pop()
        del self._read_ahead[id(iterator)]
        self.turns[-1].result = ending = ending or StopIteration()
        raise ending

    def _take_turn(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self._count_one_more()
        if self.depth:  # It is a part of the callback that makes it.
            return super().request(operation, args, keywords)
        turn = self._begin(operation, args, keywords)
        try:
            self._prepare(turn)
            self._turn, self.heard = turn, []
            ending, (value,), _keywords = self.converse(Utterance(operation, args, keywords))
        except Stopped as stop:
            turn.trap, ending, value = stop.trap, RAISE, None
        finally:
            self._turn = None
        is_only_a_name = operation == GET and (value is IS_A_METHOD or self._is_named(args, value))
        if ending == RAISE or not is_only_a_name:
            self._end(turn, ending, value, [*args, *keywords.values()])
        if ending == RAISE:
            raise turn.result
        return value

    def _count_one_more(self) -> None:
        context, rehearsal = self._context, self._rehearsal
        context.length += 1
        if rehearsal.is_running:
            rehearsal.length = context.length
        elif context.length > FREE_OPERATIONS + LENGTH_FACTOR * rehearsal.length:
            what = _("The check kept asking, and the answers never brought it to an end.")
            raise Endless(what, verdict=Verdict.OVER_BUDGET)

    def _is_named(self, args: tuple[Any, ...], value: Any) -> bool:
        """A function or a class of the module. To read it is no operation yet."""
        if args[0] is not MODULE:
            return False
        self._rehearsal.names.update(args[1:2] if self._rehearsal.is_running else ())
        self._named(args[1], value)
        return isinstance(type(value), MirrorClass) or isinstance(value, MirrorClass)

    def _named(self, name: str, value: Any) -> Any:
        if self.is_mirror(value):
            self._describer.names[id(value)] = name
        return value

    def _begin(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Turn:
        describer = self._describer
        name = describer.names.get(id(args[0]))
        if self._rehearsal.is_running and (name or operation in OPERATIONS):
            self._rehearsal.names.add((name or args[0]).partition(".")[0])
        if operation == "__call__" and name and not name.startswith("<"):
            operation, args = CALL, (name, *args[1:])
        describer.saw_only_data = True
        sent = list(map(describer.argument, args))
        named = {key: describer.argument(value) for key, value in keywords.items()}
        turn = Turn(operation, sent, named, _line_in_the_check(), describer.loans)
        turn.answer.operation = operation
        turn.answer.question = digest(operation, blurred(sent), blurred(list(named.items())))
        if operation in OPERATIONS and describer.saw_only_data:
            turn.case = self._run.expected.operation(operation, *args, **keywords)
        answers, position = self._rehearsal.answers, self._context.position
        if position < len(answers) and answers[position].question == turn.answer.question:
            turn.right = answers[position]
            for mark, loan in turn.loans.items():
                loan.to_the_reference = self._rehearsal.callbacks.get(mark, [])
        return turn

    def _prepare(self, turn: Turn | None = None) -> None:
        """Load the module if this is the first operation, and set the budget."""
        if not (self._channel or self.trap):
            context = self._context
            forbidden = list(context.rules.forbidden) if context.is_observed else None
            self.load(self._run.expected.borrowed(self, context.links), forbidden)
        self.fuel = 2 * budget.BASE + budget.FACTOR * self._rehearsal.work
        if self._rehearsal.is_running:
            self.fuel = budget.REFERENCE_FUEL
        elif turn and turn.case and not turn.right and self._run.can_ask_alone(turn.case):
            # The student's own answers led to this call.
            self.fuel = max(self.fuel, self._run.budget_for(turn.case))

    def _end(self, turn: Turn, ending: str, value: Any, given: list[Any]) -> None:
        describer, answer = self._describer, turn.answer
        describer.saw_only_data = True
        answer.output = self.surroundings.anonymous("".join(m.output for m in self.heard))
        answer.crash = self._crash() if self.heard and not turn.trap else None
        if ending == RAISE:
            answer.crash = None if turn.trap else answer.crash or Crash("BaseException")
            turn.result = value if may_be_raised(value) else _stopped()
            turn.objects = dict(describer.objects_in(value))
        else:
            turn.result, answer.sent = value, describer.result(value)
            answer.kind, answer.is_data = type(value).__name__, describer.saw_only_data
            turn.objects = {} if answer.is_data else dict(describer.objects_in(value))
            turn.has_one_list_twice = _has_one_list_twice(value)
        places = [*range(len(turn.args)), *turn.keywords, RESULT]
        keys = zip(places, map(self.shared.key_of, [*given, value]), strict=True)
        turn.containers = {place: key for place, key in keys if key is not None}
        if any(key in m.changed for m in self.heard for key in turn.containers.values()):
            passed = given[2:] if turn.operation == METHOD else given[1:]
            answer.changed = list(map(describer.result, passed))
        waits = answer.crash and answer.crash.kind == Unanswered.__name__
        if waits and self._run.expected.helpers is None:
            raise Hidden
        if turn.operation == CALL and turn.case:
            turn.is_heard |= self._run.expected.prints(turn.case)
            if self.is_surrounded or any(message.written for message in self.heard):
                turn.case = None
        if turn.case and turn.operation == CALL and not self.turns:
            self._run.first_calls[turn.case] = None
        if turn.case and turn.operation == CALL and turn.is_exact:
            self._run.exact_calls[turn.case] = None
        turn.set_up, self._set_up = self._set_up, SetUpByTheCheck()
        self.turns.append(turn)
        self._context.position += 1
        if self._rehearsal.is_running:
            self._rehearse(
                turn, describer.saw_only_data and not isinstance(type(value), MirrorClass)
            )
        self._enforce_the_rules(turn)

    def _crash(self) -> Crash | None:
        crash = self.heard[-1].crash
        return crash and dataclasses.replace(
            crash, message=self.surroundings.anonymous(crash.message)
        )

    def _rehearse(self, turn: Turn, gave_data: bool) -> None:
        rehearsal = self._rehearsal
        rehearsal.answers.append(turn.answer)
        rehearsal.callbacks |= {mark: loan.answers for mark, loan in turn.loans.items()}
        rehearsal.work = max(rehearsal.work, self.fuel_used)
        if turn.operation == CALL and not (turn.case and gave_data):
            rehearsal.beyond_data.add(turn.args[0])

    def _enforce_the_rules(self, turn: Turn) -> None:
        last = self.heard[-1] if self.heard else GuestMessage("")
        turn.answer.nesting = last.nesting
        self._context.turns.append(turn)
        if last.used and last.used[0] in self._context.rules.forbidden:
            name, line = last.used
            failure = Failure(_("`{name}` is called here, which this task forbids.", name=name))
            failure.lines = (line,)
            raise failure

    # These are called from within an operation.

    def hear(self, received: GuestMessage) -> None:
        if not self.is_unpacking:
            self.heard.append(received)
        is_listening = self.surroundings.hear(received.output, received.errors)
        if self._turn:
            self._turn.is_heard = is_listening
        self.note_files(received)

    def note_files(self, received: GuestMessage) -> None:
        """What the program has written, or a borrowed object has written for it."""
        if self._turn and self.surroundings.has_paths:
            for path, content in received.written.items():
                text = _as_text(bytes.fromhex(content or ""))
                self._turn.answer.files[self.surroundings.anonymous(path)] = text

    def resolve(self, handle: list[Any]) -> Any:
        value = super().resolve(handle)
        factory = value.default_factory if type(value) is defaultdict else None
        if factory is not None and self.is_mirror(factory):
            value.default_factory = self._unrecorded(factory)
        if handle[0] == "class" and is_the_exercises(value):
            self._context.special_methods.update(vars(value))
        if handle[0] == "object" and type(handle[-1]) is str:
            self._describer.names.setdefault(id(value), handle[-1][:80])
        return value

    def _unrecorded(self, function: Callable[[], Any]) -> Callable[[], Any]:
        """For a function that Python calls, and that the check never names."""

        def call() -> Any:
            with self.unpacking():
                return function()

        return call

    def perform(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            value = super().perform(operation, args, keywords)
        except Exception as error:
            name = args[1] if operation in (GET, SET, METHOD) and args[1:] else None
            if type(name) is str and lending.is_kept_from_the_program(args[0], name):
                self._context.doubt = _(
                    "{task} uses {name} of an object of the check's, which the sandbox refuses.",
                    task=self._run.task.name,
                    name=one_line(name, 60),
                )
            if operation == "__call__" and (loan := self._describer.loan_of(args[0])):
                loan.last_error = text_of(error, repr)
                self._note_an_answer(operation, args, Other(loan.last_error))
            raise
        self._note_an_answer(operation, args, value)
        return value

    def _note_an_answer(self, operation: str, args: tuple[Any, ...], value: Any) -> None:
        loan = self._describer.loan_of(args[0])
        is_an_answer = operation in ("__call__", "__next__", METHOD)
        if loan and is_an_answer and len(loan.answers) < _MOST_ANSWERS:
            question = [self._describer.result(given) for given in args[1:]]
            loan.answers.append((question, self._describer.result(value)))
            compared = self._turn.answer.callbacks if self._turn else []
            if question and len(compared) < _CALLBACKS_COMPARED:
                compared.append(question[0] if len(question) == 1 else {"tuple": question})

    def note_edits(self, changed: dict[int, Any]) -> None:
        if not self.depth:
            self._set_up.edits |= {key: self._describer.argument(c) for key, c in changed.items()}

    def note_surroundings(self, patches: list[Patch], written: Files) -> None:
        if self._turn and self.heard:  # It happened within the operation, and not before it.
            return
        describe, anonymous = self._describer.argument, self.surroundings.anonymous
        self._set_up.patches += [(module, name, describe(value)) for module, name, value in patches]
        self._set_up.files |= {
            anonymous(p): _as_text(c) for p, c in written.items() if c is not None
        }


def _has_one_list_twice(value: Any) -> bool:
    rows = [id(row) for row in value if type(row) is list] if type(value) is list else []
    return len(set(rows)) < len(rows)


def _stopped() -> Failure:
    return Failure(_("The program had to be stopped."), verdict=Verdict.CRASHED)


def _as_text(content: bytes) -> str:
    return content[:_LONGEST_FILE].decode("utf-8", "replace")


def _module_of(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _caller() -> FrameType | None:
    """The nearest function outside the judge."""
    frame: FrameType | None = sys._getframe(1)
    while frame and _module_of(frame).startswith(_JUDGE):
        frame = frame.f_back
    return frame


def _line_in_the_check() -> int:
    frame = _caller()
    while frame and is_a_library(_module_of(frame)):
        frame = frame.f_back
    return frame.f_lineno if frame else 0
