"""What `forked` imports once, so that no command has to."""

from importlib import import_module

from grader.handout import support
from grader.i18n import ENGLISH
from tests.kit import EXERCISE

for module in ("grader.commands", "nbgrader.apps"):
    import_module(module)
support.package(EXERCISE, list(EXERCISE.tasks), ENGLISH)  # It keeps the judge, ready to pack.
