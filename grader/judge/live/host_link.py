"""The check's end of a conversation: it packs what is sent, and distrusts what comes back."""

import base64
import dataclasses
import enum
import io
import pickle
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grader.judge.arguments import Arguments
from grader.judge.decoder import decode
from grader.judge.guest.files import HOME
from grader.judge.guest.guest_link import LOAD, arrived
from grader.judge.guest.link import RAISE, RETURN, Link, Utterance
from grader.judge.guest.mirrors import MirrorClass
from grader.judge.guest.specials import GET
from grader.judge.guest.values import Handle, Items, Other, rebuilt
from grader.judge.live import lending
from grader.judge.live.channel import Channel
from grader.judge.responses import GuestMessage
from grader.judge.runner import Trap
from grader.judge.session import LOAD_FUEL, Session
from grader.judge.surroundings import Files, Patch, Surroundings

MODULE = Handle(["module"])  # As the object of an operation, it is the program's own module.
MAX_NESTING = 40  # Of callbacks that call the program, which calls back again.
_MODULES_OF_DATA = {
    *("collections", "datetime", "decimal", "fractions", "zoneinfo"),
    *("re", "uuid", "array", "operator", "ipaddress"),
}


class Stopped(BaseException):
    """The instance has ended, so the conversation is over."""

    def __init__(self, trap: Trap) -> None:
        self.trap = trap


class HostLink(Link):
    """It starts an instance and loads the module when it is first used. `close` frees that.

    `fuel` is the budget of the next operation. `heard` collects the guest's messages, for whoever
    wants to know what an operation printed or changed.

        with closing(HostLink(session, "stack")) as link:
            stack = link.request(GET, (MODULE, "Stack"), {})()
    """

    def __init__(
        self,
        session: Session,
        module_name: str,
        arguments: Arguments | None = None,
        surroundings: Surroundings | None = None,
    ) -> None:
        super().__init__(first_key=2)
        self.session = session
        self.fuel = LOAD_FUEL
        self.heard: list[GuestMessage] = []
        self.to_print = ""  # What a borrowed object has printed, for the program to print too.
        self.depth = 0  # How many callbacks are running.
        self.is_unpacking = False  # A mirror may be hashed meanwhile, which is none of the check's.
        self.trap: Trap | None = None
        self.module_name = module_name
        self.surroundings = surroundings or Surroundings()
        self._arguments = arguments or Arguments()
        self._added = lending.AddedAttributes()
        self._seed: object = None  # The last that the guest was given.
        self._channel: Channel | None = None
        self._forbidden: list[str] | None = None
        self._around: tuple[list[Patch], str, Files] = [], HOME, {}  # As the guest has it.

    @property
    def fuel_used(self) -> int:
        return self._channel.fuel_used if self._channel else 0

    @property
    def is_surrounded(self) -> bool:
        """Whether the program has patches or files of the check's."""
        return bool(self._around[0]) or self.surroundings.has_paths

    def load(self, borrowed: dict[str, Any], forbidden: list[str] | None = None) -> None:
        """`borrowed` has what stands in for some names. With `forbidden`, it is observed."""
        self._channel, self._forbidden = Channel(self.session), forbidden
        self.converse(Utterance(LOAD, (), borrowed))

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close(is_reusable=self.trap is None)
        self._added.remove_all()
        self.trap = self.trap or Trap.OTHER

    def converse(self, message: Utterance) -> Utterance:
        if self.trap:
            raise Stopped(self.trap)
        if not self._channel:
            self.load({})
        try:
            return super().converse(message)
        except Stopped as stop:
            self.trap = stop.trap
            raise
        except (pickle.PicklingError, RecursionError):  # Nothing was sent, so it can go on.
            raise
        except BaseException:  # A callback ended the check, and the guest still waits for it.
            self.trap = Trap.OTHER
            raise

    def exchange(self, message: Utterance) -> Utterance:
        assert self._channel is not None
        packed, may_ask = self._packed(message), bool(self._own)
        if message.operation == LOAD:
            body = self._channel.send(
                "begin", LOAD_FUEL, may_ask, packed, forbidden=self._forbidden
            )
        else:
            body = self._channel.send("converse", self.fuel, may_ask, packed)
        received = decode(body, GuestMessage)
        if isinstance(received, Trap):
            raise Stopped(received)
        if any(len(content or "") % 2 for content in received.written.values()):
            raise Stopped(Trap.OTHER)
        if received.overflowed or (received.crash and received.crash.kind == "MemoryError"):
            raise Stopped(Trap.MEMORY)
        is_an_outcome = received.operation in (RETURN, RAISE)
        if len(received.args) != 1 if is_an_outcome else not self._channel.is_asking:
            raise Stopped(Trap.OTHER)
        if message.operation != LOAD:
            self.hear(received)
        with self.unpacking():
            return self._unpacked(received)

    def hear(self, received: GuestMessage) -> None:
        self.heard.append(received)

    def outcome(self, message: Utterance) -> Utterance:
        if self.depth >= MAX_NESTING:
            raise Stopped(Trap.STACK)
        self.depth += 1
        try:
            return Utterance(RETURN, (self.perform(*message),), {})
        except (Exception, SystemExit) as error:
            return Utterance(RAISE, (error,), {})
        finally:
            self.depth -= 1

    def perform(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not (args and self.has_sent(args[0])):
            raise Stopped(Trap.OTHER)
        self._arguments.keep(args[0])
        return lending.perform(operation, args, keywords, self._added)

    def request(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self.trap and operation == "__repr__":
            return f"<{type(args[0]).__name__} object>"
        if self.trap and operation == GET and args[1].startswith("_"):
            raise AttributeError(args[1])
        return super().request(operation, args, keywords)

    @contextmanager
    def unpacking(self) -> Iterator[None]:
        before, self.is_unpacking = self.is_unpacking, True
        try:
            yield
        finally:
            self.is_unpacking = before

    def refer(self, value: Any) -> Any:
        """An enum or a dataclass of the reference's arrives as the student's of the same name."""
        cls = type(value)
        if cls.__module__ == self.module_name and not isinstance(cls, MirrorClass):
            if isinstance(value, enum.Enum):
                return Handle(["member", cls.__name__, value.name])
            if dataclasses.is_dataclass(value):
                names = [field.name for field in dataclasses.fields(value) if field.init]
                return Handle(["record", cls.__name__, {n: getattr(value, n) for n in names}])
        return super().refer(value)

    def _packed(self, message: Utterance) -> str:
        changed, dropped = self.shared.news()
        self.note_edits(changed)
        given = *message.args, *message.keywords.values()
        # A check sets things up after the import, and only its own operations are shown them.
        is_shown = message.operation != LOAD and not self.is_unpacking
        around = self._news_of_the_surroundings(given) if is_shown else None
        chance = self._new_seed() if is_shown else None
        contents = self.shared.contents(changed)
        self._arguments.keep(given)  # The program may change them, or give them back to be changed.
        args = tuple(map(self.shared.outgoing, message.args))
        keywords = {name: self.shared.outgoing(value) for name, value in message.keywords.items()}
        packed = io.BytesIO()
        _LinkPickler(packed, self).dump(
            ((message.operation, args, keywords), contents, dropped, around, self.to_print, chance)
        )
        self.to_print = ""
        return base64.b64encode(packed.getvalue()).decode()

    def _new_seed(self) -> object:
        before, self._seed = self._seed, self.surroundings.seed()
        return None if self._seed is before else self._seed

    def note_edits(self, changed: dict[int, Any]) -> None:
        """The check has changed these shared containers since the last message."""

    def note_surroundings(self, patches: list[Patch], written: Files) -> None:
        """The check has set these up since the last message."""

    def _news_of_the_surroundings(self, arguments: tuple[Any, ...]) -> Any:
        patches, (folder, files) = self.surroundings.patches(), self.surroundings.files(arguments)
        old_patches, old_folder, old_files = self._around
        is_patched_alike = [id(p[2]) for p in patches] == [id(p[2]) for p in old_patches]
        if is_patched_alike and (folder or HOME) == old_folder and files == old_files:
            return None
        self._around = patches, folder or HOME, files
        written = {path: data for path, data in files.items() if old_files.get(path, 0) != data}
        self.note_surroundings([] if is_patched_alike else patches, written)
        return patches, folder or HOME, written, sorted(old_files.keys() - files.keys())

    def _unpacked(self, received: GuestMessage) -> Utterance:
        if received.written or received.removed:
            self._store_files(received)
        contents = {key: self._value(sent) for key, sent in received.changed.items()}
        self.shared.change(contents)
        self.shared.drop(received.dropped)
        keywords = {name: self._value(sent) for name, sent in received.keywords.items()}
        return Utterance(received.operation, tuple(map(self._value, received.args)), keywords)

    def _store_files(self, received: GuestMessage) -> None:
        written = {p: None if c is None else bytes.fromhex(c) for p, c in received.written.items()}
        patches, folder, files = self._around
        files = files | self.surroundings.store(written, received.removed)
        self._around = (
            patches,
            folder,
            {p: c for p, c in files.items() if p not in received.removed},
        )

    def _value(self, sent: Any) -> Any:
        return rebuilt(sent, resolve=self.resolve)


class _LinkPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, link: Link) -> None:
        super().__init__(file, protocol=4)
        self._link = link

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Items:
            return iter, (list(value),)
        if type(value) is Other:
            return object, ()
        if value is arrived or goes_as_a_copy(value):
            return NotImplemented
        handle = self._link.refer(value)
        return (arrived, (handle.parts,)) if type(handle) is Handle else NotImplemented


def goes_as_a_copy(value: Any) -> bool:
    """The guest has its own of the standard library's functions and classes, and of its data.

    So `open` or `eval`, passed by a check, is the sandbox's.
    """
    cls = type(value)
    if isinstance(cls, MirrorClass) or cls is MirrorClass:
        return False
    if cls in (range, slice, types.MethodDescriptorType, types.WrapperDescriptorType):
        return True
    if isinstance(value, type | types.FunctionType | types.BuiltinFunctionType):
        module = str(value.__module__)
        is_there = getattr(sys.modules.get(module), "__dict__", {}).get(value.__name__) is value
        return is_there and module.partition(".")[0] in sys.stdlib_module_names
    return cls.__module__ in _MODULES_OF_DATA and not isinstance(value, BaseException)
