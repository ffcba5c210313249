"""The guest's end of a conversation: one check's operations on one newly loaded module."""

import binascii
import contextlib
import importlib
import io
import json
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

from .calls import Batch, Options
from .crashes import describe
from .files import MemoryFiles
from .link import RAISE, RETURN, Link, Utterance, is_method_of
from .loader import Loader
from .mirrors import IS_A_METHOD
from .observer import Observer
from .operations import OPERATIONS
from .output import MAX_OUTPUT, print_to_the_sink, take_output
from .scripts import CrashedScript
from .specials import DELETE, DERIVE, GET, METHOD, SET, SPECIALS, TAKE
from .stand_ins import Borrowed
from .values import plain

LOAD = "load"
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def arrived(handle: list[Any]) -> Any:
    """The host's pickles name this for each handle. `_Unpickler` puts the link's method for it."""
    raise TypeError(handle)


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: str, link: Link) -> None:
        super().__init__(io.BytesIO(binascii.a2b_base64(packed)))
        self._link = link

    def find_class(self, module: str, name: str) -> Any:
        if name == arrived.__name__ and module.endswith("guest_link"):
            return self._link.resolve
        return super().find_class(module, name)


class GuestLink(Link):
    """It reads pickles, and writes the JSON of `responses.GuestMessage`.

    Beside its message, each pickle has what changed around the program: the shared containers, the
    files, and the parts of Python that the check has patched.
    """

    def __init__(
        self, loader: Loader, ask: Callable[[str], str], observer: Observer | None
    ) -> None:
        super().__init__(first_key=1)
        self._loader, self._ask, self._observer = loader, ask, observer
        self._files = MemoryFiles()
        self._while_open = contextlib.ExitStack()
        self._while_open.enter_context(self._files.in_use())
        self.close = self._while_open.close
        self._files_as_told: dict[str, bytes | None] = dict.fromkeys(self._files.entries)
        self._patches: list[tuple[str, str, Any]] = []
        self._errors = io.StringIO()

    def serve(self, packed: str) -> dict[str, Any]:
        """One operation of the check's, with all the callbacks that it leads to."""
        print_to_the_sink()
        if self._observer:
            self._observer.nesting = 0
        sys.stdin, sys.stderr = io.StringIO(), self._errors
        try:
            message = self._read(packed)
        except BaseException as error:  # The student's class could not make one of the arguments.
            return self._written(Utterance(RAISE, (error,), {}))
        observer = self._observer if message.operation != LOAD else None
        if not (self._patches or observer):  # Nearly every operation is such a one.
            return self._written(self.outcome(message))
        with (
            _patched(self._patches),
            observer.observing() if observer else contextlib.nullcontext(),
        ):
            outcome = self.outcome(message)
        return self._written(outcome)

    def exchange(self, message: Utterance) -> Utterance:
        return self._read(self._ask(_dumps(self._written(message))))

    def outcome(self, message: Utterance) -> Utterance:
        try:
            return Utterance(RETURN, (self.perform(*message),), {})
        except BaseException as error:
            return Utterance(RAISE, (error,), {})

    def perform(self, operation: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if operation in SPECIALS:
            return SPECIALS[operation].perform(*args, **keywords)
        if operation in OPERATIONS:
            return OPERATIONS[operation].perform(self._loader, args[0], args[1:], keywords)
        if operation == LOAD:
            return self._load(keywords)
        if operation == METHOD:
            return getattr(args[0], args[1])(*args[2:], **keywords)
        return _OTHER_OPERATIONS[operation](*args)

    def _load(self, borrowed: dict[str, Any]) -> None:
        """`borrowed` has the reference's classes and the like, which stand in for the student's."""
        self._loader.borrow({name: Borrowed(value) for name, value in borrowed.items()})
        Batch(self._loader, Options()).load()

    def resolve(self, handle: list[Any]) -> Any:
        match handle:
            case ["module"]:
                return self._loader.module
            case ["member", cls, name]:
                return getattr(self._loader.module, cls)[name]
            case ["record", cls, fields]:
                return getattr(self._loader.module, cls)(**fields)
        return super().resolve(handle)

    def _read(self, packed: str) -> Utterance:
        message, changed, dropped, around, to_print, chance = _Unpickler(packed, self).load()
        if chance:
            random.setstate(chance)
        if to_print:
            sys.stdout.write(to_print)
        self.shared.change(changed)
        self.shared.drop(dropped)
        if around:
            self._patches, self._files.folder, written, removed = around
            for path in removed:
                self._files.discard(self._files.absolute(path))
            for path, content in written.items():
                self._files.put(path, content)
            self._file_news()
        return Utterance(*message)

    def _written(self, message: Utterance) -> dict[str, Any]:
        operation, args, keywords = message
        sent: dict[str, Any] = {}
        if operation == RAISE:
            error = args[0]
            if isinstance(error, CrashedScript):
                operation, error, args = RETURN, error.args[0], error.args[1:]
            sent["crash"] = describe(error)
        changed, sent["dropped"] = self.shared.news()
        try:
            contents = self.shared.contents(changed)
            sent["changed"] = {key: self._plain(content) for key, content in contents.items()}
            sent["args"] = [self._plain(self.shared.outgoing(value)) for value in args]
            sent["keywords"] = {
                k: self._plain(self.shared.outgoing(v)) for k, v in keywords.items()
            }
        except Exception as error:  # An object of the student's failed when it was looked at.
            operation, sent["args"], sent["crash"] = RAISE, [None], describe(error)
        if self._observer:
            sent |= {"nesting": self._observer.nesting, "used": self._observer.used}
        return sent | self._printed() | self._file_news() | {"operation": operation}

    def _plain(self, value: Any) -> Any:
        return plain(value, refer=self.refer)

    def _printed(self) -> dict[str, Any]:
        with contextlib.suppress(AttributeError, ValueError):
            sys.stdout.flush()
        output, errors = take_output(), self._errors.getvalue()[:MAX_OUTPUT]
        self._errors.seek(0)
        self._errors.truncate()
        return {
            "output": output.decode("utf-8", "replace"),
            "errors": errors.encode("utf-8", "replace").decode(),
            "overflowed": len(output) > MAX_OUTPUT,
        }

    def _file_news(self) -> dict[str, Any]:
        """What the program has done to the files since the host last heard."""
        now, told = self._files.entries, self._files_as_told
        if now == told:
            return {}
        written = {p: c for p, c in now.items() if p not in told or told[p] != c}
        self._files_as_told = {p: None if c is None else bytes(c) for p, c in now.items()}
        return {
            "written": {path: None if c is None else c.hex() for path, c in written.items()},
            "removed": sorted(told.keys() - now.keys()),
        }


@contextlib.contextmanager
def _patched(patches: list[tuple[str, str, Any]]) -> Iterator[None]:
    places = [(importlib.import_module(module), name) for module, name, _value in patches]
    before = [getattr(module, name, None) for module, name in places]
    for (module, name), (*_place, value) in zip(places, patches, strict=True):
        setattr(module, name, value)
    try:
        yield
    finally:
        for (module, name), value in zip(places, before, strict=True):
            setattr(module, name, value)


def _get(target: object, name: str) -> Any:
    found = getattr(target, name)
    return IS_A_METHOD if is_method_of(found, target) else found


def _take(iterator: Iterator[Any], count: int) -> tuple[tuple[Any, ...], Exception | None]:
    """The next items of a long iteration, and the exception that comes after them, if any."""
    items: list[Any] = []
    try:
        while len(items) < count:  # Not by a `for`, whose `iter()` may start it anew.
            items.append(next(iterator))
    except Exception as error:
        return tuple(items), error
    return tuple(items), None


def _derive(base: type, name: str, methods: tuple[tuple[str, Callable[..., Any]], ...]) -> type:
    """A class like one that the check derived. Each of those methods calls back the check."""

    def as_a_method(callback: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, /, *args, **keywords: callback(self, *args, **keywords)

    own = {method: as_a_method(callback) for method, callback in methods}
    return type(base)(name, (base,), {"__module__": base.__module__, **own})


_OTHER_OPERATIONS: dict[str, Callable[..., Any]] = {
    GET: _get,
    SET: setattr,
    DELETE: delattr,
    TAKE: _take,
    DERIVE: _derive,
}
