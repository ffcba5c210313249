"""A check may derive a class from the student's, inside a test."""

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from grader.judge.guest.specials import DERIVE, METHOD
from grader.judge.live.host_link import HostLink


class LinkWithSubclasses(HostLink):
    """Each instance of such a class is bound to a real object, of a like subclass in the sandbox.

    That subclass has a callback for each public method of the check's class. So the program's own
    `self.pop()` reaches the check's `pop`, as it would in one process.
    """

    def real_class_for(self, instance: object) -> type:
        base, cls = self.base_of(instance), type(instance)
        own = (vars(other) for other in cls.__mro__ if not self.is_mirror(other))
        names = {name for found in own for name in found if type(found[name]) is FunctionType}
        public = sorted(name for name in names if not name.startswith("_"))
        methods = tuple((name, partial(self._call_override, instance, name)) for name in public)
        if not methods:
            return base
        with self.unpacking():
            derived: type = self.request(DERIVE, (base, cls.__name__, methods), {})
        return derived

    def _call_override(self, instance: object, method: str, /, *args: Any, **keywords: Any) -> Any:
        """The first argument is the program's `self`. It is a mirror until it has been bound."""
        target = args[0]
        if self.is_mirror(target):
            real, target = target, instance
            if self.bound_to(instance) is not None:  # The program has made another, such as a copy.
                target = object.__new__(type(instance))
                vars(target).update(vars(instance))
            self._bound[id(target)] = target, real
        elif type(target) is not type(instance):
            raise TypeError(f"{method} needs an object of its own class")
        return getattr(target, method)(*args[1:], **keywords)

    def inherited(self, instance: object, method: str) -> Callable[..., Any]:
        base, real = self.base_of(instance), self.bound_to(instance)
        return lambda *args, **keywords: self.request(METHOD, (base, method, real, *args), keywords)

    def refer(self, value: Any) -> Any:
        return super().refer(self.real_of(value))

    def resolve(self, handle: list[Any]) -> Any:
        value = super().resolve(handle)
        return next((instance for instance, real in self._bound.values() if real is value), value)
