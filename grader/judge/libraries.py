"""Tell the code that an instructor wrote from that of Python, a package or the kit."""

import sys

from grader.judge.guest.mirrors import STUDENTS_MODULE, MirrorClass

_KIT = __name__.partition(".")[0]


def is_the_exercises(cls: type) -> bool:
    """Whether the instructor wrote the class: in a check, or in the reference."""
    if isinstance(cls, MirrorClass):
        return cls.__module__ == STUDENTS_MODULE
    return not is_a_library(str(cls.__module__))


def is_a_library(module: str) -> bool:
    """The standard library, an installed package, or the kit."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or ""
    package = module.partition(".")[0]
    if package == _KIT:
        return not module.startswith(f"{_KIT}.exercise.")
    is_installed = "site-packages" in file or "dist-packages" in file
    return package in sys.stdlib_module_names or is_installed
